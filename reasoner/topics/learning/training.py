"""`learn` and `crossvalidate`."""

from collections.abc import Collection, Mapping
from dataclasses import fields, replace
from typing import Any, Literal

from reasoner.core.errors import ReasonerError
from reasoner.core.options import with_options_of
from reasoner.knowledge.options import option_nodes, unknown_option
from reasoner.knowledge.question import Question
from reasoner.learning import LEARNERS, Learner, MultiLabel, evaluation
from reasoner.learning.results import CrossValidation, Learned
from reasoner.learning.tables import Table
from reasoner.syntax.values import name_of
from reasoner.topics.learning.predicates import define_model
from reasoner.topics.learning.tables import table_for

Method = Literal["tree", "naive_bayes", "multinomial", "bernoulli", "perceptron", "mlp"]
Names = list[str | int] | str | int | None
SHARED = ("method", "target", "ignore", "separator")


def listed_names(names: Names) -> list[str | int]:
    return names if isinstance(names, list) else [] if names is None else [names]


def check_known(question: Question, options: Mapping[str, Any], known: Collection[str], method: str) -> None:
    """The verb takes the options of every learner, and this refuses those that are not the chosen one's."""
    for name in options:
        if name not in known:
            raise unknown_option(option_nodes(question.node)[name], known, method)


def learner_for(
    question: Question, method: str, target: Names, separator: str | None, options: dict[str, Any]
) -> Learner | MultiLabel:
    check_known(question, options, [*SHARED, *(field.name for field in fields(LEARNERS[method]))], method)
    learner = LEARNERS[method](**options)
    return MultiLabel(learner, separator) if separator is not None or isinstance(target, list) else learner


def narrowed(table: Table, target: Names, ignore: Names) -> tuple[Table, Any]:
    """The table without the ignored columns, and the target by name."""
    if not table.columns or target == []:
        raise ReasonerError("there is no column to be the target")
    gone = {table[name].name for name in listed_names(ignore)}
    names = [table[name].name for name in listed_names(target)] or [name for name in table.names if name not in gone][
        -1:
    ]
    if not names or gone & set(names):
        raise ReasonerError("the target cannot be ignored")
    return table.without(*gone), names if isinstance(target, list) else names[0]


@with_options_of(*LEARNERS.values())
def learn(
    question: Question,
    *,
    method: Method | Literal["network"] = "tree",
    target: Names = None,
    ignore: Names = None,
    separator: str | None = None,
    structure: str | dict[Any, Any] | None = None,
    **options: Any,
) -> Learned:
    """`learn NAME from TABLE`: fit a model, and make it a predicate too."""
    name, source = question.node.children[:2]
    whole = table_for(question, source)
    if name_of(name) == name_of(source):
        raise ReasonerError("the model needs a name other than its table's", name.span)
    if question.using and (method != "network" or structure):
        raise ReasonerError("`using` is for `method = network`, in place of a `structure`", question.using.span)
    if method == "network":
        from reasoner.topics.learning.networks import learn_network

        given = {"target": target, "ignore": ignore, "separator": separator}
        check_known(
            question, options | {key: 1 for key in given if given[key]}, ["method", "structure", "smoothing"], method
        )
        return learn_network(question, name_of(name), whole, structure, **options)
    learner = learner_for(
        question, method, target, separator, options | ({"structure": structure} if structure else {})
    )
    _, chosen = narrowed(whole, target, ignore)
    result = learner.learn(
        whole, chosen, ignore=listed_names(ignore), explain=question.explain, draw=question.draw, limits=question.limits
    )
    define_model(
        question.knowledge, name_of(name), "multilabel" if isinstance(learner, MultiLabel) else method, learner
    )
    return replace(result, notes=[*whole.notes, *[f"the target is `{chosen}`"] * (target is None), *result.notes])


@with_options_of(*LEARNERS.values())
def crossvalidate(
    question: Question,
    *,
    method: Method = "tree",
    target: Names = None,
    ignore: Names = None,
    separator: str | None = None,
    folds: int = 5,
    mix: bool = False,
    seed: int = 0,
    **options: Any,
) -> CrossValidation:
    """`crossvalidate TABLE`. With `mix` the rows are shuffled first."""
    whole = table_for(question, question.node.children[0])
    seeded = any(field.name == "seed" for field in fields(LEARNERS[method]))
    if not (seeded or mix):
        question.refuse("for `mix = true`, or for a method that draws random numbers", "seed")
    learner = learner_for(question, method, target, separator, options | ({"seed": seed} if seeded else {}))
    table, chosen = narrowed(whole, target, ignore)
    result = evaluation.crossvalidate(
        learner,
        table,
        chosen,
        folds=folds,
        seed=seed if mix else None,
        executor=question.knowledge.executor,
        explain=question.explain,
        draw=question.draw,
        limits=question.limits,
    )
    return replace(result, notes=[*whole.notes, *[f"the target is `{chosen}`"] * (target is None), *result.notes])
