"""The answers to questions about formulas."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, TypeVar

from reasoner.core.errors import counted
from reasoner.core.results import PRIVATE, Result
from reasoner.core.views import Table, Text, View
from reasoner.logic.proofs import Line, as_steps
from reasoner.syntax.formulas import Formula, write_name

# A longer proof is shown only by `explain`, and a larger model only in JSON and Python.
MOST_LINES = 40
# Of a printed model.
MOST_ENTRIES = 200


def model_text(title: str, model: Mapping[str, object]) -> Text:
    def entry(name: str, value: object) -> str:
        shown = "{" + ", ".join(value) + "}" if isinstance(value, list) else str(value).lower()
        return f"{name} = {shown}"

    entries = [entry(*item) for item, _ in zip(model.items(), range(MOST_ENTRIES), strict=False)]
    more = [f"and {len(model) - MOST_ENTRIES:,} more, which --json shows"] if len(model) > MOST_ENTRIES else []
    return Text(f"{title}: {', '.join(entries + more) or 'any'}")


@dataclass(frozen=True, kw_only=True)
class Proof(Result):
    """Whether the premises entail the goal, with the proof or a counter-model.

    `proved`, `not_entailed` or `unknown`. `szs` is the status in the TPTP world's words. `derived` has the new facts
    of forward chaining, in order. `glossary` has what the proof assumes of its new symbols.
    """

    kind: ClassVar[str] = "prove"
    answers: Sequence[Mapping[str, str]] | None = None
    model: Mapping[str, object] | None = None
    proof: Sequence[Line] | None = None
    derived: Sequence[str] | None = None
    glossary: Sequence[str] = ()
    szs: str = field(default="GaveUp", metadata=PRIVATE)

    def proof_views(self) -> list[View]:
        return [as_steps(self.proof or ()), *(Text(f"where {line}") for line in self.glossary)]

    def to_json(self) -> dict[str, Any]:
        """A long proof's lines are plain already, so they need not be gone through again."""
        data = Result.to_json(replace(self, proof=[] if self.proof else None))
        if self.proof:
            data["proof"] = [line.to_json() for line in self.proof]
        return data

    def summary(self) -> Sequence[View]:
        views: list[View] = []
        if self.proof and (self.explanation or len(self.proof) <= MOST_LINES):
            views += self.proof_views()
        hidden = f" in {len(self.proof):,} lines, which `explain` shows" if self.proof and not views else ""
        views.append(Text(self.status.replace("_", " ") + hidden))
        views += [Text(", ".join(f"{k} = {v}" for k, v in answer.items())) for answer in self.answers or () if answer]
        return views if self.model is None else [*views, model_text("counter-model", self.model)]


Found = TypeVar("Found", bound=Proof)


@dataclass(frozen=True, kw_only=True)
class Decision(Proof):
    """What the premises say about a goal: `proved`, `refuted`, `independent`, `inconsistent` or `unknown`.

    `proof` is of the goal, of its negation, or of a contradiction. Where the premises are inconsistent because both
    follow, `refutation` is the proof of the negation. The goal is true in `model`, and false in `counter_model`.
    """

    kind: ClassVar[str] = "decide"
    counter_model: Mapping[str, object] | None = None
    refutation: Sequence[Line] | None = None

    def __bool__(self) -> bool:
        """True for `proved` and false for `refuted`. The other statuses raise."""
        return False if self.status == "refuted" else super().__bool__()

    def proof_views(self) -> list[View]:
        if not self.refutation:
            return super().proof_views()
        return [
            Text("The goal follows:"),
            *super().proof_views(),
            Text("So does its negation:"),
            as_steps(self.refutation),
        ]

    def summary(self) -> Sequence[View]:
        titled = {"true in": self.model, "false in": self.counter_model}
        shown = [model_text(title, model) for title, model in titled.items() if model is not None]
        return [*Proof.summary(replace(self, model=None)), *shown]


@dataclass(frozen=True, kw_only=True)
class Models(Result):
    """How many models a propositional formula has, and the first of them. The status is `no` if it has none."""

    kind: ClassVar[str] = "models"
    count: int
    models: Sequence[Mapping[str, bool]]

    def summary(self) -> Sequence[View]:
        rows = [["T" if value else "F" for value in model.values()] for model in self.models]
        table = [Table(list(self.models[0]), rows)] if rows and rows[0] else []
        shown = f", of which {len(rows):,} are shown" if 0 < len(rows) < self.count else ""
        return [*table, Text(counted(self.count, "model") + shown)]


@dataclass(frozen=True, kw_only=True)
class Axioms(Result):
    """Axioms that were listed or withdrawn, each with its `name` and `formula`."""

    verb: str = field(metadata=PRIVATE)
    status: str = "yes"
    count: int
    axioms: Sequence[Mapping[str, str]]

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.verb

    def summary(self) -> Sequence[View]:
        if self.verb == "withdraw":
            return [Text(f"{counted(self.count, 'axiom')} withdrawn")]
        labels = [own["name"] and write_name(own["name"]) + ": " for own in self.axioms]
        lines = [Text(f"axiom {label}{own['formula']}.") for label, own in zip(labels, self.axioms, strict=True)]
        more = [Text(f"and {self.count - len(lines):,} more")] if self.count > len(lines) else []
        return [*lines, *more] or [Text("there are no axioms")]


@dataclass(frozen=True, kw_only=True)
class Verdict(Result):
    """The answer to `valid`, `satisfiable` or `equivalent`.

    `yes`, `no` or `unknown`. The model shows a `yes` to `satisfiable`, and a `no` to the others.
    """

    verb: str = field(metadata=PRIVATE)
    model: Mapping[str, object] | None = None
    szs: str = field(default="GaveUp", metadata=PRIVATE)

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.verb

    def summary(self) -> Sequence[View]:
        title = "model" if self.status == "yes" else "counter-model"
        return [Text(self.status), *([] if self.model is None else [model_text(title, self.model)])]


@dataclass(frozen=True, kw_only=True)
class NormalForm(Result):
    """A formula in a normal form. `clauses` are a CNF's disjunctions, or a DNF's conjunctions."""

    verb: str = field(metadata=PRIVATE)
    status: str = "yes"
    value: Formula = field(metadata=PRIVATE)
    formula: str
    clauses: Sequence[Sequence[str]] | None = None

    @property
    def kind(self) -> str:  # type: ignore[override]
        return self.verb

    def summary(self) -> Sequence[View]:
        return [Text(self.formula)]


@dataclass(frozen=True, kw_only=True)
class TruthTable(Result):
    """A row for each assignment to the atoms.

    For an entailment, `premises_hold` numbers from 1 the rows in which they all do, and `counterexamples` those of them
    in which the conclusion does not.
    """

    kind: ClassVar[str] = "truthtable"
    status: str = "yes"
    columns: Sequence[str]
    rows: Sequence[Sequence[bool]]
    verdict: str = ""
    premises_hold: Sequence[int] | None = None
    counterexamples: Sequence[int] | None = None

    @property
    def badge(self) -> str:
        return self.verdict

    def summary(self) -> Sequence[View]:
        rows = [["T" if value else "F" for value in row] for row in self.rows]
        if self.premises_hold is None:
            return [Table(self.columns, rows)]
        marks = dict.fromkeys(self.premises_hold, "✓") | dict.fromkeys(self.counterexamples or (), "✗")
        table = Table([*self.columns, "⊨"], [[*row, marks.get(number, "")] for number, row in enumerate(rows, 1)])
        if self.counterexamples:
            return [table, Text("no: in each row marked ✗ the premises are true, and the conclusion false")]
        reason = (
            "the conclusion is true in every row where the premises are (✓)"
            if marks
            else "the premises are never all true"
        )
        return [table, Text(f"yes: {reason}")]


@dataclass(frozen=True, kw_only=True)
class Unifier(Result):
    """The most general unifier of two terms. `reason` says why there is none."""

    kind: ClassVar[str] = "unify"
    unifier: Mapping[str, str] | None = None

    def summary(self) -> Sequence[View]:
        return [Text("no" if self.unifier is None else substitution_text(self.unifier))]


@dataclass(frozen=True, kw_only=True)
class Composition(Result):
    """The one substitution that does what several do in turn."""

    kind: ClassVar[str] = "compose"
    status: str = "yes"
    substitution: Mapping[str, str]

    def summary(self) -> Sequence[View]:
        return [Text(substitution_text(self.substitution))]


@dataclass(frozen=True, kw_only=True)
class Generality(Result):
    """Whether one substitution is more general than another.

    `substitution` is the θ that takes the more general one to the other.
    """

    kind: ClassVar[str] = "moregeneral"
    substitution: Mapping[str, str] | None = None

    def summary(self) -> Sequence[View]:
        return [Text("no" if self.substitution is None else f"yes, with θ = {substitution_text(self.substitution)}")]


def substitution_text(substitution: Mapping[str, str]) -> str:
    return "{" + ", ".join(f"{name}/{value}" for name, value in substitution.items()) + "}"
