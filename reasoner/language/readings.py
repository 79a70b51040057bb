"""A sentence's readings: its meanings as formulas, with those that are equivalent merged."""

from collections.abc import Callable, Iterator
from dataclasses import replace

from reasoner.core.limits import Limits
from reasoner.core.views import Text, View
from reasoner.language._forest import Walk
from reasoner.language.equivalence import Classes
from reasoner.language.forest import Forest
from reasoner.language.lambdas import expression_text, subexpressions, to_formula
from reasoner.language.results import Meaning
from reasoner.language.storage import MISSING, Interpreter
from reasoner.syntax.formulas import Formula

Refuter = Callable[[Formula, Limits], bool | None]
# How many trees the working shows with their meanings.
DRAWN_TREES = 4


def interpret(parsed: Meaning, forest: Forest, contradicts: Refuter | None, explain: bool) -> Meaning:
    """Add a parsed sentence's readings to its result."""
    interpreter = Interpreter(forest)
    classes = Classes(forest.limits)
    texts: list[str] = []
    formulas: list[Formula | None] = []
    merged: list[View] = []
    for meaning in interpreter.readings():
        formula = to_formula(meaning)
        same = classes.add(formula) if formula else None
        if same is None:
            texts.append(str(formula) if formula else expression_text(meaning))
            formulas.append(formula)
        else:
            merged.append(Text(f"{formula} is equivalent to reading {formulas.index(same) + 1}."))
    notes = [
        f"readings {formulas.index(one) + 1} and {formulas.index(other) + 1} may be equivalent"
        for one, other in classes.undecided
        if other in formulas
    ]
    verdicts = [formula and contradicts(formula, forest.limits) for formula in formulas] if contradicts else []
    unsettled = [n for n, verdict in enumerate(verdicts, 1) if verdict is None and formulas[n - 1]]
    notes += [f"whether reading {number} contradicts the axioms is unknown" for number in unsettled]
    return replace(
        parsed,
        count=len(texts),
        readings=texts,
        formulas=formulas,
        contradictory=[number for number, verdict in enumerate(verdicts, 1) if verdict],
        notes=notes,
        explanation=[*working(interpreter), *merged] if explain else (),
    )


def working(interpreter: Interpreter) -> Iterator[View]:
    """The first few trees, with what each phrase can mean when no quantifier is in store."""
    forest = interpreter.forest

    def note(vertex: int) -> str:
        cores = (sense.core for sense in interpreter.senses[vertex] if not sense.store)
        known = [core for core in cores if all(part.operator != MISSING for part in subexpressions(core))]
        texts = [expression_text(core) for core in known[:3]] + ["…"] * (len(known) > 3)
        return "" if forest.is_word(vertex) else "  or  ".join(texts)

    walk = Walk(forest.chart)
    for number in range(1, DRAWN_TREES + 1):
        if walk.advance():
            yield from (Text(f"Tree {number}"), forest.tree(walk, note))
