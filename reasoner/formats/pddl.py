"""Reads PDDL: STRIPS with types, constants, negative preconditions, equality and action costs.

Case does not matter, so every name is put in small letters.
"""

import re
from collections.abc import Collection, Iterator, Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from reasoner.core.errors import ReadError, counted, did_you_mean
from reasoner.core.files import InputFile, read_source
from reasoner.core.limits import Limits
from reasoner.core.sources import Source, Span
from reasoner.planning.tasks import EQUALS, Action, Cost, Fact, Literal, Object, Task
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.terms import Variable
from reasoner.syntax.tree import Node

ROOT_TYPE, TOTAL_COST = "object", "total-cost"
# Files often declare more than they use, so one of these is refused only where it is used.
REQUIREMENTS = frozenset(
    ":strips :typing :negative-preconditions :equality :action-costs :adl :disjunctive-preconditions "
    ":existential-preconditions :universal-preconditions :quantified-preconditions :conditional-effects "
    ":derived-predicates :fluents :numeric-fluents".split()
)
UNSUPPORTED = {
    **dict.fromkeys(("or", "imply"), ":disjunctive-preconditions"),
    **dict.fromkeys(("exists", "forall"), ":adl"),
    **dict.fromkeys("< > <= >= + - * / increase decrease assign scale-up scale-down".split(), ":numeric-fluents"),
    "when": ":conditional-effects",
    "preference": ":preferences",
}
SUPPORTED = "reasoner reads :strips, :typing, :negative-preconditions, :equality and :action-costs"
AMOUNT = re.compile(r"[0-9]{1,30}(\.[0-9]{0,30})?")
Types = tuple[str, ...]


class Schema(NamedTuple):
    """An action whose parameters have types, and no objects yet."""

    action: Action
    types: dict[Variable, Types]


def word(node: Node, what: str = "a name", kind: str = "WORD") -> str:
    if node.kind != kind:
        raise ReadError(f"expected {what} here", node.span)
    return node.text.lower()


def head(node: Node) -> str:
    """The first word in a bracket."""
    if node.kind != "group" or not node.children or node.children[0].kind == "group":
        raise ReadError("expected a bracket that begins with a name here", node.span)
    return node.children[0].text.lower()


def parts(node: Node, count: int) -> list[Node]:
    """What follows the first word in a bracket, which must be so many things."""
    if len(node.children) != count + 1:
        raise ReadError(f"`{head(node)}` takes {counted(count, 'argument')}, not {len(node.children) - 1}", node.span)
    return node.children[1:]


def unsupported(what: str, node: Node) -> ReadError:
    return ReadError(f"{what} is not supported", node.span, SUPPORTED)


def amount(node: Node) -> Cost:
    if not AMOUNT.fullmatch(node.text):
        raise ReadError("expected a number that is not negative here", node.span)
    return int(node.text) if node.text.isdigit() else Fraction(node.text)


def conjuncts(node: Node) -> Iterator[Node]:
    pending = [node]
    while pending:
        part = pending.pop()
        if part.kind == "group" and (not part.children or head(part) == "and"):
            pending += reversed(part.children[1:])
        else:
            yield part


def typed_list(nodes: Sequence[Node], known: Collection[str] | None) -> Iterator[tuple[Node, Types]]:
    """`a b - t c` gives each item with its types: several after `either`. They must be `known`, if those are given."""
    waiting: list[Node] = []
    rest = iter(nodes)
    for node in rest:
        if node.kind != "DASH":
            waiting.append(node)
            continue
        if (written := next(rest, None)) is None:
            raise ReadError("a type must follow this `-`", node.span)
        names = written.children[1:] if written.kind == "group" and head(written) == "either" else [written]
        types = tuple(word(name, "a type") for name in names)
        for name, own in zip(names, types, strict=True):
            if known is not None and own not in known:
                raise ReadError(f"unknown type `{own}`", name.span, did_you_mean(own, known))
        yield from ((item, types) for item in waiting)
        waiting = []
    yield from ((item, (ROOT_TYPE,)) for item in waiting)


def sections(definition: Node, allowed: Sequence[str]) -> dict[str, list[Node]]:
    """A definition's brackets, by their keywords. Its requirements are checked on the way."""
    found: dict[str, list[Node]] = {keyword: [] for keyword in (":requirements", *allowed)}
    for section in definition.children[2:]:
        if (keyword := head(section)) not in found:
            raise unsupported(f"`{keyword}`", section)
        if found[keyword] and keyword != ":action":
            raise ReadError(f"`{keyword}` is given twice", section.span)
        found[keyword].append(section)
        for requirement in section.children[1:] if keyword == ":requirements" else ():
            if word(requirement) not in REQUIREMENTS:
                raise unsupported(f"the requirement `{word(requirement)}`", requirement)
    return found


def contents(found: Sequence[Node]) -> list[Node]:
    return [item for section in found for item in section.children[1:]]


class Domain:
    """The types, predicates and actions that a family of problems shares."""

    def __init__(self, name: str, definition: Node, limits: Limits) -> None:
        self.name = name
        found = sections(definition, (":types", ":constants", ":predicates", ":functions", ":action"))
        self.parents: dict[str, list[str]] = {ROOT_TYPE: []}
        for node, parents in typed_list(contents(found[":types"]), None):
            for own in word(node), *parents:
                self.parents.setdefault(own, [ROOT_TYPE])
            self.parents[word(node)] += parents
        self.constants = self.objects(found[":constants"])
        self.predicates = {EQUALS: 2} | {head(node): self.arity(node) for node in contents(found[":predicates"])}
        self.functions: dict[str, int] = {TOTAL_COST: 0}
        for node, types in typed_list(contents(found[":functions"]), None):
            if types not in (("number",), (ROOT_TYPE,)):
                raise unsupported("a function whose value is not a number (:object-fluents)", node)
            self.functions[head(node)] = self.arity(node)
        # The objects that actions name. Some domains leave it to their problems to declare them.
        self.named: dict[str, Span] = {}
        self.schemas = [self.schema(node) for node in limits.polling(found[":action"])]

    def objects(self, found: Sequence[Node]) -> list[tuple[str, Types]]:
        return [(word(node), types) for node, types in typed_list(contents(found), self.parents)]

    def arity(self, declaration: Node) -> int:
        arguments = typed_list(declaration.children[1:], self.parents)
        return len([word(node, "a variable", "VARIABLE") for node, _ in arguments])

    def schema(self, node: Node) -> Schema:
        if len(node.children) % 2:
            raise ReadError("an action has a name, and then keywords that each have one bracket", node.span)
        fields: dict[str, Node] = {}
        for key, value in zip(node.children[2::2], node.children[3::2], strict=True):
            if word(key, "a keyword") not in (":parameters", ":precondition", ":effect"):
                raise unsupported(f"`{word(key)}`", key)
            if value.kind != "group" or fields.setdefault(word(key), value) is not value:
                raise ReadError(f"`{word(key)}` must be given once, with a bracket", key.span)
        types: dict[Variable, Types] = {}
        for item, own in typed_list(fields[":parameters"].children if ":parameters" in fields else (), self.parents):
            if (parameter := Variable(word(item, "a variable", "VARIABLE"))) in types:
                raise ReadError(f"the parameter `{parameter.name}` is named twice", item.span)
            types[parameter] = own
        before, after = ([*conjuncts(fields[key])] if key in fields else [] for key in (":precondition", ":effect"))
        preconditions = [self.literal(part, types, self.named) for part in before]
        effects = [self.fluent(part, types, self.named) for part in after if head(part) != "increase"]
        costs = [self.cost(part, types) for part in after if head(part) == "increase"]
        return Schema(Action(word(node.children[1]), {}, preconditions, effects, costs), types)

    def cost(self, increase: Node, parameters: Collection[Variable]) -> Cost | Literal:
        target, value = parts(increase, 2)
        if head(target) != TOTAL_COST or len(target.children) > 1:
            raise unsupported("`increase` of anything but `total-cost` (:numeric-fluents)", target)
        if value.kind != "group":
            return amount(value)
        if head(value) == TOTAL_COST:
            raise unsupported("a cost that depends on `total-cost`", value)
        return atom(value, self.functions, "function", parameters, self.named)

    def literal(self, node: Node, parameters: Collection[Variable], named: dict[str, Span]) -> Literal:
        if head(node) != "not":
            return atom(node, self.predicates, "predicate", parameters, named)
        (inner,) = parts(node, 1)
        if head(inner) in ("and", "not"):
            raise unsupported(f"`not` around `{head(inner)}` (:disjunctive-preconditions)", node)
        return atom(inner, self.predicates, "predicate", parameters, named)._replace(positive=False)

    def fluent(self, node: Node, parameters: Collection[Variable], named: dict[str, Span]) -> Literal:
        """A literal that can be made true, and so is no equation."""
        if (literal := self.literal(node, parameters, named)).name == EQUALS:
            raise ReadError("`=` between objects may stand only in a precondition or the goal", node.span)
        return literal

    def members(self, objects: Sequence[tuple[str, Types]], limits: Limits) -> dict[str, dict[Object, None]]:
        """Each type's objects, with those of the types below it."""
        members: dict[str, dict[Object, None]] = {name: {} for name in self.parents}
        for name, types in limits.polling(objects):
            pending = [ROOT_TYPE, *types]
            while pending:
                if name not in members[own := pending.pop()]:
                    members[own][name] = None
                    pending += self.parents[own]
        return members


def atom(
    node: Node, arities: Mapping[str, int], what: str, parameters: Collection[Variable], named: dict[str, Span]
) -> Literal:
    """A predicate or function with its arguments. The objects among them are added to `named`."""
    if (name := head(node)) not in arities:
        if name in UNSUPPORTED:
            raise unsupported(f"`{name}` ({UNSUPPORTED[name]})", node)
        raise ReadError(f"unknown {what} `{name}`", node.children[0].span, did_you_mean(name, arities))
    args: list[Object | Variable] = []
    for part in parts(node, arities[name]):
        if part.kind == "group":
            raise unsupported(f"a function as an argument of `{name}` (:numeric-fluents, :object-fluents)", part)
        if part.kind != "VARIABLE":
            args.append(own := word(part))
            named.setdefault(own, part.span)
        elif (variable := Variable(part.text.lower())) in parameters:
            args.append(variable)
        else:
            raise ReadError(f"`{part.text}` is not a parameter", part.span)
    return Literal(name, tuple(args))


def read_problem(definition: Node, domains: Sequence[Domain], limits: Limits) -> Task:
    """A problem's task, under the last of the domains that has the name that it gives."""
    found = sections(definition, (":domain", ":objects", ":init", ":goal", ":metric"))
    for keyword in ":domain", ":init", ":goal":
        if not found[keyword]:
            raise ReadError(f"this problem lacks `{keyword}`", definition.span)
    (wanted,), (written_goal,) = parts(found[":domain"][0], 1), parts(found[":goal"][0], 1)
    by_name = {domain.name: domain for domain in domains}
    if (domain := by_name.get(word(wanted))) is None:
        hint = did_you_mean(word(wanted), by_name) or "load the domain's file first"
        raise ReadError(f"no domain called `{word(wanted)}` has been loaded", wanted.span, hint)
    members = domain.members([*domain.constants, *domain.objects(found[":objects"])], limits)
    named = dict(domain.named)
    start, values = read_start(contents(found[":init"]), domain, named, limits)
    goal = [domain.literal(part, (), named) for part in conjuncts(written_goal)]
    for name, span in named.items():
        if name not in members[ROOT_TYPE]:
            raise ReadError(f"unknown object `{name}`", span, did_you_mean(name, map(str, members[ROOT_TYPE])))
    for metric in found[":metric"]:
        direction, measure = parts(metric, 2)
        if word(direction) != "minimize" or head(measure) != TOTAL_COST or len(measure.children) > 1:
            raise unsupported("a `:metric` other than `minimize (total-cost)`", metric)
    actions = []
    for action, types in limits.polling(domain.schemas):
        ranges = {name: {one: None for kind in kinds for one in members[kind]} for name, kinds in types.items()}
        actions.append(action._replace(parameters=ranges, costs=action.costs if found[":metric"] else (1,)))
    is_uncounted = not found[":metric"] and any(schema.action.costs for schema in domain.schemas)
    notes = ["the problem has no `:metric`, so each action costs 1"] if is_uncounted else []
    return Task(actions, start, goal, values, notes)


def read_start(
    items: Sequence[Node], domain: Domain, named: dict[str, Span], limits: Limits
) -> tuple[list[Fact], dict[Fact, Cost]]:
    """The facts of `:init`, and the values that it gives to functions."""
    truths: dict[Fact, bool] = {}
    values: dict[Fact, Cost] = {}
    for item in limits.polling(items):
        if head(item) == EQUALS and parts(item, 2)[0].kind == "group":
            term, number = parts(item, 2)
            fact, value = atom(term, domain.functions, "function", (), named).fact({}), amount(number)
            if fact[0] == TOTAL_COST and value:
                raise unsupported("a `total-cost` that does not start at 0", item)
            is_consistent = values.setdefault(fact, value) == value
        else:
            literal = domain.fluent(item, (), named)
            is_consistent = truths.setdefault(literal.fact({}), literal.positive) == literal.positive
        if not is_consistent:
            raise ReadError("this contradicts an earlier entry", item.span)
    return [fact for fact, truth in truths.items() if truth], values


def read_pddl(file: InputFile, domains: Sequence[Domain], limits: Limits) -> tuple[Domain | None, Task | None]:
    """A file's domain, its problem, or both. `domains` are those that were read before."""
    source = read_source(file)
    try:
        tree = Driver("pddl", Source(source.text + "\0", source.name, source.path)).tree(0)
    except UnexpectedToken as error:
        problem = "a bracket is never closed" if error.terminal == "STOP" else "expected `(define …)` here"
        is_inside = "WORD" in error.expected and error.terminal != "STOP"
        raise ReadError("expected a name, a variable or a bracket here" if is_inside else problem, error.span) from None
    domain, task = None, None
    for definition in tree.all("group"):
        if head(definition) != "define" or len(definition.children) < 2:
            raise ReadError("expected `(define (domain …) …)` or `(define (problem …) …)` here", definition.span)
        title = definition.children[1]
        kind, name = head(title), word(parts(title, 1)[0])
        if kind == "domain" and domain is None and task is None:
            domain = Domain(name, definition, limits)
        elif kind == "problem" and task is None:
            task = read_problem(definition, [*domains, domain] if domain else domains, limits)
        else:
            raise ReadError("a file defines one domain, one problem, or a domain and then a problem", title.span)
    return domain, task
