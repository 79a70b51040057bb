"""Semantic tableaux (Smullyan, 1968): break formulas down until each branch has a contradiction, or one is a model.

    α  A ∧ B  adds A and B          γ  ∀x A  adds A for each term on the branch
    β  A ∨ B  splits the branch     δ  ∃x A  adds A for a new constant

Universals meet the branch's terms one term at a time, when nothing else is left to do, so every proof is found in the
end. A split that a contradiction did not use is dropped with its other branches, and so is every unused line.
"""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.core.limits import Limits
from reasoner.core.views import Edge, Graph, Step, Steps, Vertex
from reasoner.logic.checker import FaultyProof
from reasoner.logic.clauses import Premise
from reasoner.logic.hintikka import check_size, checked_model, refuse_equality
from reasoner.logic.interpretations import constant_key
from reasoner.logic.normal_forms import names_in
from reasoner.logic.results import Proof
from reasoner.logic.search import Problem, Satisfied
from reasoner.logic.unification import applied
from reasoner.syntax.formulas import (
    FALSE,
    TRUE,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    atoms,
    children,
    closure,
    free_variables,
    rebuilt,
    subterms,
    write_argument,
)
from reasoner.syntax.terms import Term, Variable, is_ground

SIGNS: dict[type, str] = {Not: "¬", And: "∧", Or: "∨", Implies: "→", Iff: "↔", ForAll: "∀", Exists: "∃"}
# About what a line takes, and a split's note of a line that is above it.
LINE_BYTES, COPY_BYTES = 1000, 200


@dataclass(eq=False)
class Line:
    """A formula, and the line that it came from. `term` is what a quantifier's variable became."""

    formula: Formula
    source: "Line | None" = None
    term: Term | None = None
    reason: str = "Premise"


@dataclass(eq=False)
class Segment:
    """Lines with no split between them. It ends in a split, in the lines that contradict each other, or open."""

    lines: list[Line]
    below: list["Segment"] = field(default_factory=list)
    clash: tuple[Line, ...] = ()


def alternatives(formula: Formula) -> list[list[Formula]] | None:
    """The branches that a connective gives, each as the formulas that it adds."""
    match formula:
        case Not(Not(inner)):
            return [[inner]]
        case And(parts):
            return [[*parts]]
        case Not(Or(parts)):
            return [[*map(Not, parts)]]
        case Not(Implies(left, right)):
            return [[left, Not(right)]]
        case Or(parts):
            return [[part] for part in parts]
        case Not(And(parts)):
            return [[Not(part)] for part in parts]
        case Implies(left, right):
            return [[Not(left)], [right]]
        case Iff(left, right):
            return [[left, right], [Not(left), Not(right)]]
        case Not(Iff(left, right)):
            return [[left, Not(right)], [Not(left), right]]
    return None


def instantiated(formula: Formula, term: Term) -> Formula:
    """A quantified formula, or its negation, with the term for its first variable."""
    if isinstance(formula, Not):
        return Not(instantiated(formula.body, term))
    assert isinstance(formula, ForAll | Exists)
    name, *others = formula.names

    def replaced(part: Formula) -> Formula:
        if isinstance(part, Atom):
            args = applied(list(part.args), {Variable(name): term})
            check_size(args)
            return Atom(part.name, tuple(args))
        is_hidden = isinstance(part, ForAll | Exists) and name in part.names
        return part if is_hidden else rebuilt(part, map(replaced, children(part)))

    return replaced(type(formula)(tuple(others), formula.body) if others else formula.body)


def opposites(formula: Formula) -> tuple[Formula, ...]:
    """The formulas that close a branch which has this one."""
    return (Not(formula), formula.body) if isinstance(formula, Not) else (Not(formula),)


class Split(NamedTuple):
    """A line that waits for a β rule, with its `options` also as sets."""

    line: Line
    options: list[list[Formula]]
    sets: list[frozenset[Formula]]


class Branch:
    """What is on one path from the root, and what is still to be done with it."""

    def __init__(self, above: "Branch | None" = None) -> None:
        self.lines: dict[Formula, Line] = dict(above.lines) if above else {}
        self.terms: dict[Term, Term] = dict(above.terms) if above else {}
        self.splits: list[Split] = list(above.splits) if above else []
        # The formulas that would close the branch.
        self.false: set[Formula] = set(above.false) if above else {FALSE, Not(TRUE)}
        # Each universal, with the number of terms that it has met. It may meet the first `reach`.
        self.universals: dict[Line, int] = dict(above.universals) if above else {}
        self.reach: int = above.reach if above else 0
        self.agenda: deque[Line] = deque()
        self.segment = Segment([])

    def add(self, line: Line) -> None:
        if self.segment.clash or line.formula in self.lines:
            return
        self.lines[line.formula] = line
        self.false.update(opposites(line.formula))
        self.segment.lines.append(line)
        self.agenda.append(line)
        terms = subterms(arg for atom in atoms(line.formula) for arg in atom.args)
        self.terms.update((constant_key(term), term) for term in terms if is_ground(term))
        if line.formula in (FALSE, Not(TRUE)):
            self.segment.clash = (line,)
        elif line.formula in self.false:
            self.segment.clash = next(filter(None, map(self.lines.get, opposites(line.formula)))), line

    def best_split(self) -> Split | None:
        """Of those that the branch does not satisfy already, the one that leaves the fewest branches open."""
        true = set(self.lines)
        self.splits = [split for split in self.splits if not any(map(true.issuperset, split.sets))]
        return min(self.splits, key=lambda split: sum(map(self.false.isdisjoint, split.sets)), default=None)


@dataclass
class Fork:
    """A split that is being worked through. `used` has the lines that its closed branches needed."""

    branch: Branch
    line: Line
    options: list[list[Formula]]
    used: set[Line] = field(default_factory=set)


class Tableau:
    """The search, depth first. `forks` are the splits above the branch in hand."""

    def __init__(self, formulas: Iterable[Formula], limits: Limits) -> None:
        taken = {name for formula in formulas for name in names_in(formula)}
        self.constants = (name for number in count(1) if (name := f"c{number}") not in taken)
        self.limits, self.forks, self.size = limits, list[Fork](), 0

    def extend(self, branch: Branch, line: Line) -> None:
        self.limits.poll()
        self.limits.require(self.size + LINE_BYTES * len(branch.lines), "this tableau")
        branch.add(line)

    def expand(self, branch: Branch, line: Line) -> None:
        """Apply an α or δ rule now, or keep the line for a β or γ rule later."""
        match line.formula, alternatives(line.formula):
            case ((Exists() | Not(ForAll())), _):
                constant = next(self.constants)
                self.extend(branch, Line(instantiated(line.formula, constant), line, constant))
            case ((ForAll() | Not(Exists())), _):
                branch.universals[line] = 0
            case _, [only]:
                for formula in only:
                    self.extend(branch, Line(formula, line))
            case _, list(options):
                branch.splits.append(Split(line, options, [*map(frozenset, options)]))

    def grow(self, branch: Branch) -> Fork | None:
        """Go on until the branch must split; or until it is closed or complete, and then give None."""
        while not branch.segment.clash:
            self.limits.poll()
            if branch.agenda:
                self.expand(branch, branch.agenda.popleft())
            elif behind := [(line, met) for line, met in branch.universals.items() if met < branch.reach]:
                terms = list(branch.terms.values())
                for line, met in behind:
                    branch.universals[line] += 1
                    self.extend(branch, Line(instantiated(line.formula, terms[met]), line, terms[met]))
            elif split := branch.best_split():
                return Fork(branch, split.line, split.options)
            elif branch.universals and branch.reach < max(len(branch.terms), 1):
                if not branch.terms:
                    constant = next(self.constants)
                    branch.terms[constant] = constant
                branch.reach += 1
            else:
                break
        return None

    def next_branch(self, fork: Fork) -> Branch:
        branch, below = Branch(fork.branch), fork.branch.segment.below
        self.size += COPY_BYTES * len(branch.lines)
        for formula in fork.options[len(below)]:
            self.extend(branch, Line(formula, fork.line))
        below.append(branch.segment)
        return branch

    def close(self, segment: Segment) -> bool:
        """Pass a contradiction up through the splits that it finishes, and say whether it reached the root."""
        used: set[Line] = set(segment.clash)
        while True:
            for line in reversed(segment.lines):
                if line in used and line.source:
                    used.add(line.source)
            segment.lines = [line for line in segment.lines if line in used]
            if not self.forks:
                return True
            fork = self.forks[-1]
            above = fork.branch.segment
            self.size -= COPY_BYTES * len(fork.branch.lines)
            if any(line.source is fork.line for line in segment.lines):
                self.size += LINE_BYTES * len(segment.lines)
                fork.used |= used.difference(segment.lines)
                if len(above.below) < len(fork.options):
                    return False
                used = fork.used
            else:
                above.lines, above.below, above.clash = above.lines + segment.lines, segment.below, segment.clash
            segment = self.forks.pop().branch.segment

    def search(self, branch: Branch) -> Branch | None:
        """A branch that is complete and open, or None if all are closed."""
        while True:
            if fork := self.grow(branch):
                self.forks.append(fork)
            elif not branch.segment.clash:
                return branch
            elif self.close(branch.segment):
                return None
            branch = self.next_branch(self.forks[-1])


def segments(root: Segment) -> Iterator[tuple[Segment, Segment | None, str, str]]:
    """Each from the top left, with the one above it, and the margin of its first line and of its others."""
    pending: list[tuple[Segment, Segment | None, str, str]] = [(root, None, "", "")]
    while pending:
        yield (entry := pending.pop())
        segment, _, _, margin = entry
        for below in reversed(segment.below):
            first, rest = ("└─ ", "   ") if below is segment.below[-1] else ("├─ ", "│  ")
            pending.append((below, segment, margin + first, margin + rest))


def check_closed(root: Segment, limits: Limits) -> None:
    """The premises and the instances must contradict each other by their connectives alone, as the SAT solver finds.

    For this a quantified formula is an atom, which implies each of its instances.
    """
    names: dict[Formula, Atom] = {}

    def abstract(formula: Formula) -> Formula:
        if isinstance(formula, Atom | ForAll | Exists):
            return names.setdefault(formula, Atom(f"p{len(names)}"))
        return rebuilt(formula, map(abstract, children(formula)))

    premises = [
        Premise(abstract(Implies(line.source.formula, line.formula) if line.source else line.formula))
        for segment, *_ in limits.polling(segments(root))
        for line in segment.lines
        if line.source is None or line.term is not None
    ]
    if isinstance(Problem(premises, limits, ()).decide_ground(), Satisfied):
        raise FaultyProof("the tableau is closed, but its formulas do not contradict each other")


def rule_of(line: Line, numbers: dict[Line, int]) -> str:
    """ "3 ¬→", "2 ∀ c1"."""
    if line.source is None:
        return line.reason
    formula = line.source.formula
    sign = SIGNS[type(formula)] + (SIGNS[type(formula.body)] if isinstance(formula, Not) else "")
    return f"{numbers[line.source]} {sign}" + ("" if line.term is None else f" {write_argument(line.term)}")


def views(root: Segment, limits: Limits) -> tuple[Steps, Graph]:
    """The tableau as numbered lines, and as a picture."""
    numbers: dict[Line, int] = {}
    steps, vertices, edges = list[Step](), [], []
    ends: dict[Segment | None, str] = {}
    for segment, above, first, margin in segments(root):
        rows = []
        for line in limits.polling(segment.lines):
            numbers[line] = len(numbers) + 1
            rows.append(Step(str(line.formula), rule_of(line, numbers), f"{numbers[line]}."))
        if not segment.below:
            clash = ", ".join(str(numbers[line]) for line in segment.clash)
            rows.append(Step("×", clash) if clash else Step("open"))
        for at, row in enumerate(rows):
            key = str(len(steps))
            steps.append(Step((margin if at else first) + row.text, row.reason, row.label))
            label = f"{row.label} {row.text}".strip()
            vertices.append(Vertex(key, label, row.reason, "" if row.label else "bad" if segment.clash else "main"))
            if previous := ends.get(segment if at else above):
                edges.append(Edge(previous, key, directed=False))
            ends[segment] = key
    return Steps(steps), Graph(vertices, edges)


def prove_by_tableau(
    goal: Formula | None, premises: Sequence[Formula], explain: bool, draw: bool, limits: Limits
) -> Proof:
    """Whether the premises entail the goal: a closed tableau, or the model that an open branch gives."""
    if goal and (asked := free_variables(goal)):
        raise ReasonerError(f"a tableau does not find the value of `{asked[0]}`", hint="write `∃` instead")
    lines = [Line(closure(premise)) for premise in premises]
    lines += [Line(Not(goal), reason="Negated query")] if goal else []
    formulas = [line.formula for line in lines]
    refuse_equality(formulas, "a tableau")
    tableau, trunk = Tableau(formulas, limits), Branch()
    for line in lines:
        tableau.extend(trunk, line)
    model = None
    if branch := tableau.search(trunk):
        true = [formula for formula in branch.lines if isinstance(formula, Atom)]
        model = checked_model(true, list(branch.terms.values()), formulas, limits)
    else:
        check_closed(trunk.segment, limits)
    shown = views(trunk.segment, limits) if explain or draw else None
    statuses = ("CounterSatisfiable", "Theorem") if goal else ("Satisfiable", "Unsatisfiable")
    return Proof(
        status="not_entailed" if branch else "proved",
        szs=statuses[branch is None],
        model=model,
        explanation=[shown[0]] if shown and explain else (),
        pictures=[shown[1]] if shown and draw else (),
    )
