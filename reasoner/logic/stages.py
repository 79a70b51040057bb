"""The sets of premises that a question is tried on, in order: the relevant few of a large number, and then all."""

from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from reasoner.core.collector import collector_paused
from reasoner.core.limits import Limits
from reasoner.logic.arithmetic import arithmetic_atoms, is_settled, lemma_sets, lemmas
from reasoner.logic.clauses import Premise
from reasoner.logic.relevance import Facts, Relevance

# With more premises than this, the relevant ones are tried before the rest are even made into clauses.
MANY_PREMISES = 1000
# For the relevance filter: a narrow selection of the premises is tried, and then a wide one.
TOLERANCES = (1.5, 5.0)
# Searching a selection costs about this many times as much, for each premise, as following definite clauses does.
DEARER = 200


class Stage(NamedTuple):
    """Some premises. A proof from them always stands, but a model only if their `scope` is `all`.

    some      a selection, which is worth a brief search
    rules     all, with the `facts`, for their definite clauses
    numbers   all, with a part of arithmetic
    """

    premises: list[Premise]
    scope: Literal["some", "rules", "numbers", "all"]
    facts: Sequence[Facts] = ()


def stages(premises: list[Premise], facts: Sequence[Facts], limits: Limits) -> Iterator[Stage]:
    """The premises end with the negated goal, if there is one, and so does a stage of `rules`."""
    if (facts or len(premises) > MANY_PREMISES) and any(premise.from_goal for premise in premises):
        with collector_paused():
            relevance = Relevance(premises, limits, facts)
        calculates = relevance.may_calculate() and bool(arithmetic_atoms(premises))
        total = len(premises) + sum(table.size for table in facts)
        waiting = [Stage(premises, "rules", facts)]
        for chosen in selections(relevance):
            yield Stage([*lemmas(chosen, 1, limits), *chosen] if calculates else chosen, "some")
            if waiting and len(chosen) * DEARER >= total:
                yield waiting.pop()
        yield from waiting
    else:
        calculates = bool(arithmetic_atoms(premises))
    everything = [*(fact for table in facts for fact in table.everything()), *premises]
    if not calculates:
        yield Stage(everything, "all")
        return
    scope: Literal["all", "numbers"] = "all" if is_settled(everything) else "numbers"
    for extra in lemma_sets(everything, limits):
        yield Stage([*extra, *everything], scope)


def selections(relevance: Relevance) -> Iterator[list[Premise]]:
    """Ever larger sets of relevant premises, each about twice the one before."""
    for tolerance in TOLERANCES:
        chosen: list[Premise] = []
        tried = 0
        for layer in relevance.layers(tolerance):
            if len(chosen) > tried and len(chosen) + len(layer) > max(2 * tried, 50):
                yield list(chosen)
                tried = len(chosen)
            chosen += layer
            if len(chosen) > 10 * MANY_PREMISES:
                break
        else:
            yield chosen
