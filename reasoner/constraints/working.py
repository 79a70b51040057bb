"""The working of a search, recorded as the kernel reports it. Only the start of a long one is kept."""

from collections.abc import Sequence

from reasoner.constraints._repair import Repair
from reasoner.constraints._store import Store
from reasoner.constraints.evaluation import Column
from reasoner.constraints.flattening import Flat
from reasoner.constraints.results import set_text
from reasoner.constraints.variables import Variables
from reasoner.core.views import Step, Steps, Table, Text, View

# The working is for problems of the size of an exercise; a table of domains has a column for each variable.
MOST_VARIABLES, MOST_COLUMNS, MOST_VALUES = 100, 12, 1000
# How much of a long search is kept.
MOST_ROWS, MOST_STEPS = 100, 400
TOO_LARGE = Text(f"The working is shown for up to {MOST_VARIABLES} variables of up to {MOST_VALUES:,} values.")


def is_small(flat: Flat) -> bool:
    return len(flat.domain_of) <= MOST_VARIABLES and flat.domains[:, 1].max(initial=0) <= MOST_VALUES


class Trace:
    """The working of backtracking. With `arcs`, revisions that remove nothing are listed too."""

    def __init__(self, store: Store, variables: Variables, flat: Flat, arcs: bool) -> None:
        self.store, self.names, self.flat, self.arcs = store, variables.names, flat, arcs
        self.labels = [variables.label(number) for number in range(variables.count)]
        self.domains = self.snapshot()
        self.steps: list[Step] = []
        self.rows: list[tuple[str, list[str], str]] = []
        self.heading: list[str] = []
        self.cut_short = False

    def snapshot(self) -> list[list[int]]:
        return [self.store.values(number) for number in range(len(self.labels))]

    def text(self, codes: Sequence[int]) -> str:
        return set_text(self.names.decoded(codes))

    def note(self, text: str, reason: str = "") -> None:
        if len(self.steps) < MOST_STEPS:
            self.steps.append(Step(text, reason))
        else:
            self.cut_short = True

    def given(self, number: int, code: int) -> None:
        self.heading.append(f"{self.labels[number]} = {self.names.decoded([code])[0]}")
        self.note(f"Given {self.heading[-1]}")
        self.domains[number] = [code]

    def chose(self, depth: int, number: int, relation: str, code: int) -> None:
        self.domains = self.snapshot()
        value = self.text(self.domains[number]) if relation == "in" else self.names.decoded([code])[0]
        self.heading = [f"{depth}. {self.labels[number]} {relation} {value}"]
        self.note(f"Choice {self.heading[0]}")

    def revised(self, constraint: int, target: int, source: int, alive: bool) -> None:
        left = self.store.values(target) if alive else []
        removed = [code for code in self.domains[target] if code not in set(left)]
        self.domains[target] = left
        arc = self.labels[target] + (f" → {self.labels[source]}" if source >= 0 else "")
        if removed or self.arcs:
            change = f"removes {self.text(removed)}, leaving {self.text(left)}" if removed else "removes nothing"
            self.note(f"  {arc}: {change}", self.flat.text(constraint))

    def narrowed(self, constraint: int, alive: bool) -> None:
        for number in self.store.scope(constraint):
            if self.store.size(number) < len(self.domains[number]):
                self.revised(constraint, number, -1, True)
        if not alive:
            self.note("  cannot hold", self.flat.text(constraint))

    def settled(self, alive: bool, culprit: int, emptied: int) -> None:
        self.domains = self.snapshot()
        cells = list(map(self.text, self.domains))
        outcome = ""
        if not alive:
            outcome = "dead end: " + (self.flat.text(culprit) if culprit >= 0 else "that value is not left")
            if emptied >= 0:
                cells[emptied] = "∅"
        self.add_row(", ".join(self.heading) or "start", cells, outcome)

    def restarted(self) -> None:
        self.domains = self.snapshot()
        self.add_row("restart", list(map(self.text, self.domains)), "")

    def solved(self, outcome: str) -> None:
        if self.rows and self.store.recorder is not None:
            self.rows[-1] = (*self.rows[-1][:2], outcome)

    def add_row(self, heading: str, cells: list[str], outcome: str) -> None:
        self.rows.append((heading, cells, outcome))
        self.heading = []
        if len(self.rows) == MOST_ROWS:
            self.store.recorder, self.cut_short = None, True

    def views(self) -> list[View]:
        title = "Domains after each assignment"
        if len(self.labels) <= MOST_COLUMNS:
            table = Table(["", *self.labels, ""], [[head, *cells, end] for head, cells, end in self.rows], title)
        else:
            lines, before = [], [""] * len(self.labels)
            for head, cells, end in self.rows:
                triples = zip(self.labels, cells, before, strict=True)
                lines.append([head, "; ".join(f"{label} {new}" for label, new, old in triples if new != old), end])
                before = cells
            table = Table(["", "domains that changed", ""], lines, title)
        steps = [Steps(self.steps, "Revisions")] if any(step.reason for step in self.steps) else []
        return [table, *steps, *([Text("Only the start of the working is shown.")] if self.cut_short else [])]


class Moves:
    """The working of min-conflicts."""

    def __init__(self, repair: Repair, variables: Variables, assignment: Column) -> None:
        self.repair, self.variables = repair, variables
        self.domains = [block.domain for block in variables.ordered for _ in range(block.length)]
        values = enumerate(variables.names.decoded(assignment.tolist()))
        start = ", ".join(f"{variables.label(number)} = {value}" for number, value in values)
        self.start = Text(f"Start: {start}. Conflicts: {repair.conflicts}.")
        self.rows: list[list[str]] = []

    def moved(self, number: int, old: int, new: int, at_random: bool) -> None:
        decoded, domain = self.variables.names.decoded, self.domains[number]
        counts = (
            f"{value}: {self.repair.conflicts_at(number, code)}"
            for value, code in zip(decoded(domain), domain, strict=True)
        )
        move = " → ".join(map(str, decoded([old, new]))) + (" (at random)" if at_random else "")
        left = self.repair.conflicts + self.repair.conflicts_at(number, new)
        self.rows.append([str(self.repair.steps), self.variables.label(number), ", ".join(counts), move, str(left)])
        if len(self.rows) == MOST_ROWS:
            self.repair.recorder = None

    def views(self) -> list[View]:
        table = Table(["step", "variable", "conflicts of each value", "move", "conflicts left"], self.rows)
        rest = [Text("Only the start of the working is shown.")] if self.repair.steps > len(self.rows) else []
        return [self.start, *([table] if self.rows else []), *rest]
