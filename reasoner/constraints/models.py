"""Problems with parameters: those written as `csp name(n = 8) { … }`, and the colourings of a graph."""

import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints.batches import Stated
from reasoner.constraints.flattening import VARIABLE_BYTES
from reasoner.constraints.grounding import AGGREGATES, ROW_BYTES, TOP, Grounder
from reasoner.constraints.problem import Problem
from reasoner.constraints.solving import Predicates
from reasoner.constraints.variables import Block
from reasoner.core.errors import MOST_ERRORS, LimitReached, ReadError, ReasonerError, listed, raise_together
from reasoner.core.limits import Limits
from reasoner.core.views import Picture
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

# A model that needs more than this is checked when it is first asked about, rather than when it is read.
CHECKED_BYTES = 32 << 20
# An entry that takes more than this is expanded again for each question.
REMEMBERED_BYTES = 1 << 20


class NeedsProgram(Exception):
    """An `if` calls a predicate, and there is no program yet."""


def no_program(name: str, values: Sequence[Any]) -> bool:
    raise NeedsProgram


class Model:
    """A family of problems.

    `model(n = 100)` is the `Problem` for those parameters. A default of None means that there is none.
    """

    defaults: dict[str, Any]
    notes: Sequence[str] = ()

    def __call__(self, **arguments: Any) -> Problem:
        return self.instance(arguments, None, Limits())[0]

    def instance(
        self, arguments: Mapping[str, Any], predicates: Predicates | None, limits: Limits
    ) -> tuple[Problem, Grounder]:
        """The problem, with a grounder that knows its names."""
        for name in arguments.keys() - self.defaults.keys():
            known = f"the parameters are {listed(self.defaults, 'and')}" if self.defaults else "this problem has none"
            raise ReasonerError(f"unknown parameter `{name}`: {known}")
        problem = Problem()
        problem.predicates = predicates
        grounder = Grounder(problem.variables, predicates, limits)
        values = {}
        for name, default in self.defaults.items():
            if name not in arguments and default is None:
                raise ReasonerError(f"`{name}` needs a value", hint=f"write ({name} = 4) after the problem's name")
            values[name] = arguments[name] if name in arguments else grounder.written(default)
            grounder.bind(name, values[name])
        self.fill(problem, grounder, values)
        return problem, grounder

    def fill(self, problem: Problem, grounder: Grounder, values: Mapping[str, Any]) -> None:
        raise NotImplementedError

    def pictures(self) -> list[Picture]:
        return self().pictures()


class Expansions(NamedTuple):
    """What a model's entries gave when its problem had these variables and named values.

    `entries` has, by an entry's place in the text, the values of the parameters that it mentions and its constraints.
    """

    variables: list[Block]
    names: list[Any]
    entries: dict[int, tuple[list[Any], list[Stated]]]


class Written(Model):
    """A problem from a `csp` block."""

    def __init__(self, node: Node) -> None:
        self.defaults = parameters_of(node)
        self.entries = [child for child in node.children if child.kind in ("entry", "minimize", "maximize")]
        self.words = {entry.start: set(re.findall(r"\w+", entry.text)) for entry in self.entries if is_pure(entry)}
        self.known = Expansions([], [], {})
        if None not in self.defaults.values():
            with suppress(NeedsProgram, LimitReached):
                self.instance({}, no_program, Limits(memory=CHECKED_BYTES))

    def fill(self, problem: Problem, grounder: Grounder, values: Mapping[str, Any]) -> None:
        """Declarations come first, wherever they stand."""
        others: list[Node] = []

        def declaration(entry: Node) -> None:
            if not declare(grounder, entry):
                others.append(entry)

        for_each(self.entries, declaration)
        known, variables = self.known, problem.variables
        if (known.variables, known.names) != (variables.ordered, variables.names.values):
            self.known = known = Expansions(variables.ordered[:], variables.names.values[:], {})
        for_each(others, partial(self.state, problem, grounder, values, known))

    def state(
        self, problem: Problem, grounder: Grounder, values: Mapping[str, Any], known: Expansions, entry: Node
    ) -> None:
        """Add an entry. One that mentions no list, such as a sudoku's rules, is seldom expanded twice."""
        if entry.kind != "entry":
            optimize = problem.minimize if entry.kind == "minimize" else problem.maximize
            optimize(grounder.value(entry.children[0], TOP), " ".join(entry.text.split()), entry.span)
            return
        names, words, before = problem.variables.names, self.words.get(entry.start), grounder.size
        setting = None
        if words is not None and words.isdisjoint(grounder.lists) and len(names.values) == len(known.names):
            setting = [values[name] for name in values if name in words]
        earlier, constraints = known.entries.get(entry.start, (None, []))
        if setting is not None and setting == earlier:
            problem.constraints += constraints
            return
        first = len(problem.constraints)
        for constraint, text, span, _ in stated(grounder, entry):
            # A loop's constraint holds in every row, which need not be said.
            while constraint.op == "and" and len(constraint.args) == 1 and constraint.args[0].op == "group":
                constraint = constraint.args[0].args[0]
            problem.add(constraint, text=text, span=span)
        # An entry can bring in a new name, whose code would be another in the next problem.
        if setting is not None and len(names.values) == len(known.names) and grounder.size - before < REMEMBERED_BYTES:
            problem.constraints[first:] = [each._replace(memory={}) for each in problem.constraints[first:]]
            known.entries[entry.start] = setting, problem.constraints[first:]


def is_pure(entry: Node) -> bool:
    """Whether it surely calls no predicate, whose answers could change."""
    waiting = [entry]
    for node in waiting:
        if node.kind == "application" and name_of(node.children[0]) not in (*AGGREGATES, "abs"):
            return False
        waiting += node.children
    return True


def for_each(entries: Sequence[Node], work: Callable[[Node], None]) -> None:
    """The entries' errors are reported together."""
    errors = []
    for entry in entries:
        try:
            work(entry)
        except LimitReached:
            raise
        except ReasonerError as error:
            errors.append(error.at(entry.span))
            if len(errors) == MOST_ERRORS:
                break
    raise_together(errors)


def parameters_of(statement: Node) -> dict[str, Any]:
    """The parameters in a statement's brackets, each with its value's node or None."""
    found: dict[str, Any] = {}
    for parameter in (each for parameters in statement.all("parameters") for each in parameters.children):
        name, *value = parameter.children
        if name.text in found:
            raise ReadError(f"the parameter `{name.text}` is given twice", name.span)
        found[name.text] = value[0] if value else None
    return found


def declare(grounder: Grounder, entry: Node) -> bool:
    """`X, Y[1..n] in 1..9` declares names that are new. Of others it is a constraint."""
    *targets, last = entry.children
    if entry.kind != "entry" or last.kind != "member":
        return False
    targets.append(last.children[0])
    if any(target.kind not in ("name", "element") for target in targets):
        return False
    names = [target.children[0] if target.kind == "element" else target for target in targets]
    if len(targets) == 1 and grounder.knows(name_of(names[0])) and not grounder.is_array(targets[0]):
        return False
    source = last.children[1]
    domain = grounder.interval(source) if source.kind == "interval" else grounder.written(source)
    if not isinstance(domain, range | list):
        raise ReadError("a domain is a range, such as 1..9, or a set, such as {red, green}", source.span)
    for name, target in zip(names, targets, strict=True):
        if grounder.knows(name_of(name)):
            raise ReadError(f"`{name.text}` is declared twice", name.span)
        is_value = name_of(name) in grounder.variables.names.codes and name_of(name) not in ("true", "false")
        if is_value or isinstance(domain, list) and name_of(name) in domain:
            raise ReadError(f"`{name.text}` is both a variable and a value", name.span)
        axes = tuple(map(grounder.interval, target.children[1:])) if target.kind == "element" else ()
        grounder.spend(grounder.variables.declare(name_of(name), axes, domain).extent * VARIABLE_BYTES // ROW_BYTES)
    return True


def stated(grounder: Grounder, node: Node) -> list[Stated]:
    """The constraints of an entry, or those after `given`."""
    return [Stated(grounder.value(item, TOP), " ".join(item.text.split()), item.span) for item in node.children]


class Colouring(Model):
    """The problem of colouring a graph.

    `Colour[v]`, from 1 to `colours`, differs at the ends of each edge. Vertices are numbered from 1.
    """

    def __init__(self, vertices: int, edges: Sequence[tuple[int, int]], notes: Sequence[str] = ()) -> None:
        self.defaults = {"colours": None}
        self.vertices, self.edges, self.notes = vertices, np.array(edges, np.int64).reshape(-1, 2), notes
        if self.edges.size and not 1 <= self.edges.min() <= self.edges.max() <= vertices:
            raise ReasonerError(f"the vertices are numbered from 1 to {vertices:,}")

    def instance(
        self, arguments: Mapping[str, Any], predicates: Predicates | None, limits: Limits
    ) -> tuple[Problem, Grounder]:
        respelled = {"colours" if name == "colors" else name: value for name, value in arguments.items()}
        return super().instance(respelled, predicates, limits)

    def fill(self, problem: Problem, grounder: Grounder, values: Mapping[str, Any]) -> None:
        if not isinstance(values["colours"], int) or values["colours"] < 0:
            raise ReasonerError("`colours` must be a whole number, and not negative")
        block = problem.variables.declare("Colour", (range(1, self.vertices + 1),), range(1, values["colours"] + 1))
        one, other = (problem.variables.column(block, ends - 1) for ends in self.edges.T)
        problem.add(one != other, text="the ends of an edge differ")

    def pictures(self) -> list[Picture]:
        return self(colours=0).pictures(domains=False)
