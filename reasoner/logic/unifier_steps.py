"""A unification as an answer: the unifier or the reason that there is none, and the working."""

from collections.abc import Mapping

from reasoner.core.views import Step, Steps
from reasoner.logic.results import Unifier
from reasoner.logic.unification import Pair, Substitution, applied, attempt, binding_of, written_size
from reasoner.syntax.formulas import write_argument
from reasoner.syntax.terms import Compound, Term, Variable

# Terms that share structure can be exponentially long when written out.
MOST_SYMBOLS = 100_000
# Substituting can make a term exponentially long. One with more symbols than this is shown without.
MOST_SHOWN = 200


def written(substitution: Mapping[Variable, Term]) -> dict[str, str]:
    """A substitution as text, by its variables' names."""
    return {variable.name: write_argument(value) for variable, value in substitution.items()}


def shown(pair: Pair, bindings: Substitution) -> list[str]:
    """The pair under the bindings made so far, unless that is too long to read."""
    terms = applied(list(pair), bindings, True)
    return [write_argument(term) for term in (terms if written_size(terms) <= MOST_SHOWN else pair)]


def why_not(pair: Pair, bindings: Substitution) -> str:
    if binding := binding_of(pair):
        return "{} occurs in {}, so no finite term can be both".format(*shown(binding, bindings))
    left, right = (f"{t.name}/{len(t.args)}" if isinstance(t, Compound) else write_argument(t) for t in pair)
    return f"{left} and {right} are different symbols"


def unification_result(left: Term, right: Term, *, explain: bool = False) -> Unifier:
    """The answer to `unify`."""
    unified, disagreements, bindings = attempt([(left, right)])
    steps: list[Step] = []
    so_far: Substitution = {}
    for number, pair in enumerate(disagreements if explain else (), 1):
        texts, binding = shown(pair, so_far), binding_of(pair)
        if not unified and number == len(disagreements):
            reason = "Occurs check fails" if binding else "Clash"
        elif binding:
            reason = "Bind {}/{}".format(*shown(binding, so_far))
            so_far[binding[0]] = binding[1]
        else:
            reason = "Compare the arguments"
        steps.append(Step(" ≐ ".join(texts), reason, f"{number}."))
    working = [Steps(steps)] if steps else []
    if not unified:
        return Unifier(status="no", reason=why_not(disagreements[-1], bindings), explanation=working)
    values = applied(list(bindings), bindings, True)
    if written_size(values) > MOST_SYMBOLS:
        note = f"fully applied it would have over {MOST_SYMBOLS:,} symbols, so its values mention its other variables"
        return Unifier(status="yes", unifier=written(bindings), notes=[note], explanation=working)
    return Unifier(status="yes", unifier=written(dict(zip(bindings, values, strict=True))), explanation=working)
