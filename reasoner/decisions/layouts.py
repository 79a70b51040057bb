"""The drawing that a grid world was made from, kept so that it can be drawn and saved as a grid."""

from typing import NamedTuple

from reasoner.core.numbers import Number

WALL, FREE, START = "#", ".", "S"


class Layout(NamedTuple):
    """A grid's rows, the chance of slipping sideways, and what each mark pays."""

    rows: list[str]
    slip: Number
    rewards: dict[str, Number]
    exits: dict[str, Number]
    restarts: dict[str, Number]

    @property
    def payments(self) -> dict[str, Number]:
        """What entering each kind of cell pays."""
        free = self.rewards.get(FREE, 0)
        return {FREE: free, START: free, **self.rewards, **self.exits, **self.restarts}
