"""`P(…)`, `marginals`, `mpe`, `sample`, `independent`, `choose` and `worth`."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any, TypeVar

from reasoner.core.errors import ReasonerError
from reasoner.core.options import with_options_of
from reasoner.knowledge.question import Question
from reasoner.probability.choosing import Chosen, DecisionNetwork, Worth
from reasoner.probability.model import Model
from reasoner.probability.network import Joint, Network
from reasoner.probability.results import Independence, Marginals, MostProbable, Probability, Samples
from reasoner.syntax.formulas import And, Atom, joined
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of

Answer = TypeVar("Answer", Probability, Marginals, MostProbable, Chosen, Worth)


def model_for(question: Question, names: Mapping[str, Node], kind: type[Model] = Model) -> Network | Joint:
    def fits(model: Model) -> bool:
        return isinstance(model, kind) and names.keys() <= model.numbers.keys()

    model: Network | Joint = question.model("network", "joint", fits=fits)
    for name, node in names.items():
        try:
            model.number(name)
        except ReasonerError as error:
            raise error.at(node.span) from None
    return model


def pictured(question: Question, model: Network | Joint, result: Answer) -> Answer:
    if not question.draw:
        return result
    return replace(result, pictures=model.pictures(question.subject.given, [*question.subject.names], question.limits))


@with_options_of(Network.probability)
def probability(question: Question, **options: Any) -> Probability:
    query, given, names = question.subject
    model = model_for(question, names)
    options |= {"explain": question.explain, "limits": question.limits}
    bare = [part.name for part in query if isinstance(part, Atom) and not part.args]
    if len(bare) == len(query) and not all(model.is_true_or_false(model.number(name)) for name in bare):
        return pictured(question, model, model.distribution(bare, given, **options))
    return pictured(question, model, model.probability(joined(And, query), given, **options))


@with_options_of(Network.marginals)
def marginals(question: Question, **options: Any) -> Marginals:
    _, given, names = question.subject
    model = model_for(question, names)
    result = model.marginals(given, explain=question.explain, limits=question.limits, **options)
    return pictured(question, model, result)


@with_options_of(Network.mpe)
def mpe(question: Question, **options: Any) -> MostProbable:
    _, given, names = question.subject
    model = model_for(question, names)
    result = model.mpe(given, explain=question.explain, limits=question.limits, **options)
    return pictured(question, model, result)


@with_options_of(Network.sample)
def sample(question: Question, **options: Any) -> Samples:
    _, given, names = question.subject
    return model_for(question, names).sample(
        number_of(question.node.children[0]), given, limits=question.limits, **options
    )


def deciding_model(question: Question) -> DecisionNetwork:
    model = model_for(question, question.subject.names, DecisionNetwork)
    if not isinstance(model, DecisionNetwork):
        raise ReasonerError("this model has no decision", hint="write `decision Name in {one, other}` in a `network`")
    return model


def choose(question: Question) -> Chosen:
    model = deciding_model(question)
    result = model.choose(question.subject.given, explain=question.explain, limits=question.limits)
    return pictured(question, model, result)


def worth(question: Question) -> Worth:
    model, watched = deciding_model(question), [*map(name_of, question.node.children[0].children)]
    result = model.worth(watched, question.subject.given, explain=question.explain, limits=question.limits)
    return pictured(question, model, result)


def independent(question: Question) -> Independence:
    sides = [{name_of(name): name for name in side.children} for side in question.node.children[:-1]]
    model = model_for(question, {name: node for side in sides for name, node in side.items()})
    result = model.independent(*map(list, sides), explain=question.explain, limits=question.limits)
    if not question.draw:
        return result
    from reasoner.probability.pictures import structure_graph

    given = dict.fromkeys(sides[2] if len(sides) > 2 else (), "given")
    return replace(result, pictures=[structure_graph(model, given, [*sides[0], *sides[1], *result.path])])
