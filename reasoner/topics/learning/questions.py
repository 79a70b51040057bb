"""`gains`, `bag`, `classify`, `teach` and `evaluate`."""

from dataclasses import replace
from typing import Any

from reasoner import learning
from reasoner.core.errors import ReadError, ReasonerError, a_model, did_you_mean
from reasoner.formats.cells import cleaned
from reasoner.knowledge.question import Question
from reasoner.learning.results import Bag, Classified, Evaluation, Gains, Learned
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of
from reasoner.topics.learning import CLASSIFIERS
from reasoner.topics.learning.predicates import define_model
from reasoner.topics.learning.tables import table_for
from reasoner.topics.learning.training import Names, narrowed


def entries(node: Node | None) -> dict[str, str]:
    found: dict[str, str] = {}
    for entry in node.children if node else ():
        name, value = (cleaned(name_of(part)) for part in entry.children)
        if name in found:
            raise ReadError(f"`{name}` is given twice", entry.span)
        found[name] = value
    return found


def example_in(question: Question) -> dict[str, str] | str:
    node = question.node.children[0]
    return entries(node) if node.kind == "example" else name_of(node)


def columns_of(model: Any) -> tuple[set[str], set[str], bool]:
    """The columns that it knows, those that it needs in a table, and whether it can be given a text."""
    if isinstance(model, learning.Neurons):
        return set(model.columns), set(model.columns), False
    learner = next(iter(model.models.values())) if isinstance(model, learning.MultiLabel) else model
    inputs = learner.inputs
    return {*inputs.columns, learner.target_}, {own.name for own in inputs.used}, len(inputs.textual) == 1


def classifier(question: Question, fits: Any) -> Any:
    models = question.knowledge.models
    names = [name for name, entry in models.items() if entry.kind in CLASSIFIERS]
    if (using := question.using) and (name := name_of(using)) not in names:
        problem = (
            f"`{name}` is {a_model(models[name].kind)}, which does not classify"
            if name in models
            else f"there is no model called `{name}`"
        )
        raise ReasonerError(problem, using.span, did_you_mean(name, names))
    if not names:
        raise ReasonerError("nothing has been learned yet", hint="first `learn name from table`, or define `neurons`")
    return question.model(*CLASSIFIERS, fits=fits)


def model_for(question: Question, example: dict[str, str] | str) -> Any:
    if isinstance(example, str):
        return classifier(question, lambda model: columns_of(model)[2])
    return classifier(question, lambda model: example.keys() <= columns_of(model)[0])


def gains(question: Question, *, target: str | int | None = None, ignore: Names = None) -> Gains:
    whole = table_for(question, question.node.children[0])
    table, chosen = narrowed(whole, target, ignore)
    given = entries(question.node.first("given"))
    result = learning.gains(table, chosen, given, explain=question.explain, limits=question.limits)
    return replace(result, notes=[*whole.notes, *[f"the target is `{chosen}`"] * (target is None), *result.notes])


def bag(question: Question) -> Bag:
    return learning.bag(name_of(question.node.children[0]), limits=question.limits)


def classify(question: Question) -> Classified:
    example = example_in(question)
    model = model_for(question, example)
    result: Classified = model.classify(example, explain=question.explain, draw=question.draw, limits=question.limits)
    return result


def teach(question: Question) -> Learned:
    knowledge, example, label = question.knowledge, example_in(question), question.node.first("cell")
    model = model_for(question, example)
    name, entry = next((name, entry) for name, entry in knowledge.models.items() if entry.model is model)
    if not isinstance(model, learning.Learner):
        raise ReasonerError(f"`{name}` cannot learn an example at a time: naive Bayes and perceptrons can")
    result = model.taught(
        example, cleaned(name_of(label)) if label else None, explain=question.explain, limits=question.limits
    )
    outer, knowledge.origin = knowledge.origin, entry.origin
    try:
        define_model(knowledge, name, entry.kind, result.model)
    finally:
        knowledge.origin = outer
    return replace(result, pictures=result.model.pictures()) if question.draw else result


def evaluate(question: Question, *, target: Names = None) -> Evaluation:
    table = table_for(question, question.node.children[0])
    model = classifier(question, lambda model: columns_of(model)[1] <= set(table.names))
    result = learning.evaluate(model, table, target, explain=question.explain, limits=question.limits)
    return replace(result, notes=[*table.notes, *result.notes])
