"""How a hot loop heeds a timeout and Ctrl-C without a call to Python at every turn.

A kernel's main class is a `Meter`, and its loops `spend` work in units of their own. After `interval` units the
`Limits` are polled. A class that holds much memory extends `poll` to check that too.
"""


class Meter:
    """Counts work towards the next poll, and `steps` towards the user's limit on those."""

    def heed(self, limits, interval):
        self.limits = limits
        self.fuel = self.interval = interval
        return 0

    def poll(self):
        fresh = self.steps - self.reported
        self.fuel, self.reported = self.interval, self.steps
        self.limits.poll(fresh)
        return 0
