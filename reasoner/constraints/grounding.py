"""Turns the expressions of `constraints.lark` into columns.

A `for` does not loop. It multiplies the rows of its scope, and what it covers is read once, for all of them.
"""

import json
import math
import re
from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache
from itertools import takewhile
from typing import Any, NamedTuple

import numpy as np

from reasoner.constraints.evaluation import Column, evaluate
from reasoner.constraints.expressions import (
    DEEPEST,
    NO_VALUES,
    Expression,
    apply,
    constant,
    ends,
    everywhere,
    group,
    holds,
    literal,
    runs,
    starts_of,
    truth,
)
from reasoner.constraints.scheduling import global_constraint, listed, picked
from reasoner.constraints.solving import Predicates, tester
from reasoner.constraints.variables import Variables
from reasoner.core.errors import ReadError, ReasonerError, near
from reasoner.core.limits import Limits
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of, number_of

# Each relation, and whether its sides change places.
RELATIONS = {
    spelling: (op, swaps)
    for op, swaps, spellings in [
        ("=", False, "= == =:="),
        ("≠", False, "≠ != \\= =\\="),
        ("<", False, "<"),
        ("<", True, ">"),
        ("≤", False, "≤ <= =<"),
        ("≤", True, "≥ >="),
    ]
    for spelling in spellings.split()
}
OPERATORS = {
    "iff": "iff",
    "implies": "implies",
    "disjunction": "or",
    "conjunction": "and",
    "negation": "not",
    "power": "**",
    "opposite": "negative",
}
FACTORS = {"×": "*", "·": "*", "div": "//"}
AGGREGATES = {name: name for name in ("sum", "min", "max", "alldifferent")}
AGGREGATES |= {"all": "and", "any": "or"} | dict.fromkeys(("all_different", "alldiff", "Alldiff"), "alldifferent")
SIGNATURES = {
    "no_overlap": ("starts", "durations"),
    "cumulative": ("starts", "durations", "uses", "capacity"),
    "table": ("terms", "rows"),
    "circuit": ("successors",),
}
PLAIN_LOOP = re.compile(r"for (\w+) in ([0-9]{1,9})\.\.([0-9]{1,9})")
MOST_KEPT_ROWS = 1000
# A column holds one 64-bit number for each row.
ROW_BYTES = 8
LISTS = (list, tuple, range)


class Scope(NamedTuple):
    """The loop variables in force. A row for each combination of the enclosing loops' values."""

    rows: int
    columns: Mapping[str, Expression]

    def take(self, rows: Column) -> "Scope":
        return Scope(len(rows), {name: column.take(rows) for name, column in self.columns.items()})


class Indexed(NamedTuple):
    """An array of variables or of constants. `items` gives those at some places, counted from 0 in row order."""

    axes: tuple[range, ...]
    items: Callable[[Column], Expression]


TOP = Scope(1, {})


@lru_cache(64)
def plain_scope(loops: tuple[tuple[str, int, int], ...]) -> Scope:
    """The scope inside loops, each given by its name and its first and last number."""
    grids = np.meshgrid(*(np.arange(first, last + 1) for _, first, last in loops), indexing="ij")
    return Scope(grids[0].size, {loop[0]: constant(grid.ravel()) for loop, grid in zip(loops, grids, strict=True)})


class Grounder:
    """Expands a model's loops and arrays into expressions. `size` estimates the bytes that have been used."""

    def __init__(self, variables: Variables, predicates: Predicates | None, limits: Limits) -> None:
        self.variables, self.limits = variables, limits
        self.test = tester(variables.names, predicates)
        self.scalars: dict[str, Expression] = {}
        self.lists: dict[str, Indexed] = {}
        self.size = self.depth = 0

    def spend(self, rows: float) -> None:
        self.size += ROW_BYTES * int(rows)
        self.limits.require(self.size, "this problem")
        self.limits.poll()

    def knows(self, name: str) -> bool:
        return name in self.scalars or name in self.lists or name in self.variables.blocks

    def bind(self, name: str, value: Any) -> None:
        """A parameter: a number, a name, or lists of them, which are indexed from 1."""
        items, axes = [value.tolist() if isinstance(value, np.ndarray) else value], []
        while set(map(type, items)) != {int} and any(isinstance(item, LISTS) for item in items):
            if not all(isinstance(item, LISTS) and len(item) == len(items[0]) for item in items):
                raise ReasonerError(f"the rows of `{name}` must be equally long")
            axes.append(range(1, len(items[0]) + 1))
            items = [part for item in items for part in item]
        for item in items if set(map(type, items)) != {int} else ():
            if isinstance(item, str):
                self.variables.names.code(item, add=True)
        column = literal(items, self.variables.names)
        if axes:
            self.lists[name] = Indexed(tuple(axes), column.take)
        else:
            self.scalars[name] = column

    def written(self, node: Node, depth: int = 0) -> Any:
        """A constant as Python's own value. A name that means nothing else is itself."""
        if depth > DEEPEST:
            raise ReadError(f"a list may be nested at most {DEEPEST} deep", node.span)
        if node.kind == "NUMBER":
            return numeral(node)
        if node.kind == "WHOLE_NUMBERS":
            return json.loads(node.text)
        if node.kind == "name" and not self.knows(name_of(node)):
            return name_of(node)
        if node.kind in ("sequence", "choices"):
            items: list[Any] = []
            for child in node.children:
                item = self.written(child, depth + 1)
                items += item if child.kind in ("interval", "each") else [item]
            return items
        if node.kind == "interval":
            whole = self.interval(node)
            self.spend(10 * len(whole))
            return list(whole)
        column = self.known(node, self.operand(node, TOP))
        column = column.args[0] if column.op == "group" else column
        self.spend(10 * column.rows)
        values = self.variables.names.decoded(column.data.tolist())
        values = [Fraction(value, column.scale) for value in values] if column.scale > 1 else values
        return values if node.kind == "each" or self.is_array(node) else values[0]

    def interval(self, node: Node) -> range:
        if node.kind != "interval":
            raise ReadError("expected a range, such as 1..8", node.span)
        first, last = (int(self.whole(end, TOP)[0]) for end in node.children)
        return range(first, max(first, last + 1))

    def known(self, node: Node, value: Expression) -> Expression:
        if (value.args[0] if value.op == "group" else value).op != "constant":
            raise ReadError("this must be a constant, and cannot depend on a variable", node.span)
        return value

    def whole(self, node: Node, scope: Scope) -> Column:
        if node.kind == "NUMBER" and (text := node.text).isdigit() and len(text) < 18:
            return np.full(scope.rows, int(text))
        value = self.known(node, self.value(node, scope))
        if value.kind != "number" or value.scale > 1:
            raise ReadError("expected a whole number", node.span)
        column: Column = value.data
        return column

    def value(self, node: Node, scope: Scope) -> Expression:
        self.depth += 1
        try:
            if self.depth > DEEPEST:
                raise ReadError(f"an expression may be nested at most {DEEPEST} deep")
            if node.kind not in ("NUMBER", "name"):
                self.spend(scope.rows)
            return self.built(node, scope).stretched(scope.rows)
        except ReasonerError as error:
            raise error.at(node.span) from None
        finally:
            self.depth -= 1

    def built(self, node: Node, scope: Scope) -> Expression:
        """The expression that a node stands for, with a row for each row of the scope."""
        kind, children = node.kind, node.children
        if kind == "NUMBER":
            return literal([numeral(node)], None)
        if kind == "name":
            return self.named(name_of(node), scope)
        if kind == "implies" and len(children) > 2:
            raise ReadError("`A → B → C` can be read two ways", hint="write `(A → B) → C` or `A → (B → C)`")
        if kind in OPERATORS:
            return apply(OPERATORS[kind], *(self.value(child, scope) for child in children))
        if kind in ("sum", "product", "comparison"):
            return chained(kind, [self.value(child, scope) for child in children[::2]], children[1::2])
        if kind in ("member", "stranger"):
            item = self.value(children[0], scope)
            parts = [item]
            inside = self.membership(item, children[1], scope, parts)
            # Like any comparison, `not in` is false where one of its terms has no value.
            defined = [everywhere(part) for part in parts if part.guards or part.op == "group"]
            return inside if kind == "member" else apply("and", ~inside, *defined) if defined else ~inside
        if kind == "application":
            return self.application(name_of(children[0]), children[1:], scope)
        if kind == "element" and not self.is_array(node):
            return self.element(node, scope)[0]
        if kind == "each":
            return apply("and", self.operand(node, scope))
        raise ReadError("expected one value here, not several", hint="take them one at a time with `for`")

    def named(self, name: str, scope: Scope) -> Expression:
        if (found := scope.columns.get(name, self.scalars.get(name))) is not None:
            return found
        block = self.variables.blocks.get(name)
        if name in self.lists or (block and block.axes):
            raise ReadError(f"`{name}` is an array", hint=f"give an index, as in {name}[1]")
        if block:
            return self.variables.column(block, np.zeros(1, np.int64))
        names = self.variables.names
        if name in names.codes:
            return literal([name], names)
        others = [*scope.columns, *self.scalars, *self.lists, *self.variables.blocks, *map(str, names.values)]
        similar = [other for other in others if other.lower() == name.lower()] or near(name, others)
        hint = f"did you mean `{similar[0]}`?" if similar else f"declare it, as in `{name} in 1..9`"
        raise ReadError(f"`{name}` is not a variable, a parameter or a value", hint=hint)

    def application(self, name: str, arguments: Sequence[Node], scope: Scope) -> Expression:
        if name in AGGREGATES:
            return apply(AGGREGATES[name], *(self.operand(argument, scope) for argument in arguments))
        if name in SIGNATURES and (arguments[0].kind == "sequence" or self.is_array(arguments[0])):
            return self.global_constraint(name, arguments, scope)
        if name == "abs":
            if len(arguments) != 1:
                raise ReadError("`abs` takes one number")
            return abs(self.value(arguments[0], scope))
        for argument in arguments:
            word = name_of(argument) if argument.kind == "name" else ""
            if word and not (argument.text[0].isupper() or self.knows(word) or word in scope.columns):
                self.variables.names.code(word, add=True)
        return holds(name, *(self.value(argument, scope) for argument in arguments))

    def global_constraint(self, name: str, arguments: Sequence[Node], scope: Scope) -> Expression:
        if len(arguments) != len(SIGNATURES[name]):
            raise ReadError(f"write {name}({', '.join(SIGNATURES[name])})")
        groups = [self.several(argument, scope) for argument in arguments]
        if name == "circuit":
            # The successors are the array's own indices, and for a list they count from 1.
            whole = arguments[0]
            first = np.ones(scope.rows, np.int64)
            if whole.kind != "sequence":
                array, last = self.array(whole.children[0] if whole.kind == "element" else whole), whole.children[-1:]
                assert array is not None
                is_sliced = whole.kind == "element" and last[0].kind == "interval"
                first = self.span(last[0], scope)[0] if is_sliced else first * array.axes[-1].start
            groups.append(listed([constant(first)], scope.rows))
        if name == "table":
            rows = arguments[1]
            for row in rows.children if rows.kind == "sequence" else ():
                if row.kind != "each" and (self.several(row, scope).data != groups[0].data).any():
                    raise ReadError("each row of a table needs one value for each of its terms", row.span)
            array = self.array(rows) if rows.kind == "name" else None
            if array and len(array.axes) > 1 and (np.diff(groups[0].data) != len(array.axes[-1])).any():
                raise ReadError("each row of a table needs one value for each of its terms", rows.span)
        return global_constraint(name, groups)

    def several(self, node: Node, scope: Scope, depth: int = 0) -> Expression:
        """An argument of a global constraint, as a group. Lists in it are run together."""
        if depth > DEEPEST:
            raise ReadError(f"a list may be nested at most {DEEPEST} deep", node.span)
        if node.kind == "sequence":
            return listed([self.several(child, scope, depth + 1) for child in node.children], scope.rows)
        if node.kind == "each" and node.children[0].kind == "sequence":
            inner, starts = self.within(node, scope)
            items = self.several(node.children[0], inner, depth + 1)
            return group(items.args[0], items.data[starts])
        return listed([self.operand(node, scope)], scope.rows)

    def within(self, each: Node, scope: Scope) -> tuple[Scope, Column]:
        """The scope inside a `for`, and where the rows that each outer row gives start."""
        starts = np.arange(scope.rows + 1)
        clauses = each.children[1:]
        if scope is TOP:
            # Loops between plain numbers come to the same in every question.
            plain = list(takewhile(bool, (PLAIN_LOOP.fullmatch(clause.text) for clause in clauses)))
            loops = tuple((found[1], int(found[2]), int(found[3])) for found in plain if found)
            if loops and math.prod(max(1, last - first + 1) for _, first, last in loops) <= MOST_KEPT_ROWS:
                scope, clauses = plain_scope(loops), clauses[len(loops) :]
                starts *= scope.rows
        for clause in clauses:
            scope, counts = self.loop(clause, scope) if clause.kind == "loop" else self.filtered(clause, scope)
            starts = starts_of(counts)[starts]
        return scope, starts

    def membership(self, item: Expression, collection: Node, scope: Scope, parts: list[Expression]) -> Expression:
        """`parts` gains the collection's terms."""
        if collection.kind == "interval":
            first, last = (self.value(end, scope) for end in collection.children)
            parts += first, last
            is_whole = [apply("=", item * item.scale % item.scale, 0)] if item.scale > 1 else []
            return apply("and", item >= first, item <= last, *is_whole)
        tests = [constant(np.zeros(scope.rows, bool))]
        for part in collection.children if collection.kind in ("choices", "sequence") else [collection]:
            if part.kind == "interval":
                tests.append(self.membership(item, part, scope, parts))
            elif (values := self.operand(part, scope)).op == "group":
                parts += [values] if values.args[0].guards else []
                owners = np.arange(scope.rows).repeat(np.diff(values.data))
                tests.append(group(apply("=", item.take(owners), values.args[0]), values.data))
            elif part is collection:
                raise ReadError("expected a range or a set", part.span)
            else:
                parts.append(values)
                tests.append(apply("=", item, values))
        return apply("or", *tests)

    def array(self, node: Node) -> Indexed | None:
        name = name_of(node)
        if (block := self.variables.blocks.get(name)) and block.axes:
            return Indexed(block.axes, lambda places: self.variables.column(block, places))
        return self.lists.get(name)

    def is_array(self, node: Node) -> bool:
        """Whether it is a whole array, or a slice of one."""
        if node.kind != "element":
            return node.kind == "name" and self.array(node) is not None
        array, indices = self.array(node.children[0]), node.children[1:]
        return array is not None and (len(indices) < len(array.axes) or any(i.kind == "interval" for i in indices))

    def operand(self, node: Node, scope: Scope) -> Expression:
        """Where several values may stand: a `for`, an array or a slice is a group."""
        if node.kind == "each":
            scope, starts = self.within(node, scope)
            return group(self.value(node.children[0], scope), starts)
        if self.is_array(node) and not (node.kind == "name" and name_of(node) in scope.columns):
            return group(*self.element(node, scope))
        return self.value(node, scope)

    def multiplied(self, scope: Scope, counts: Column) -> Scope:
        rows = counts.sum(dtype=float)
        self.spend(rows * (1 + len(scope.columns)))
        return scope.take(np.arange(scope.rows).repeat(counts)) if scope.columns else Scope(int(rows), {})

    def span(self, node: Node, scope: Scope) -> tuple[Column, Column]:
        first, last = self.whole(node.children[0], scope), self.whole(node.children[1], scope)
        return first, np.maximum(last - first + 1, 0)

    def loop(self, clause: Node, scope: Scope) -> tuple[Scope, Column]:
        name, source = clause.children
        if source.kind == "interval":
            first, counts = self.span(source, scope)
            inner, column = self.multiplied(scope, counts), constant(runs(first, counts))
        elif self.is_array(source):
            column, starts = self.element(source, scope)
            inner = self.multiplied(scope, counts := np.diff(starts))
        elif source.kind in ("choices", "sequence"):
            items, counts = self.listed(source), np.empty(scope.rows, np.int64)
            counts[:] = items.rows
            inner, column = self.multiplied(scope, counts), items.take(np.tile(np.arange(items.rows), scope.rows))
        else:
            raise ReadError("`for` goes over a range, a set or an array", source.span)
        return Scope(inner.rows, {**inner.columns, name.text: column}), counts

    def listed(self, node: Node) -> Expression:
        """Constants, or variables of one kind."""
        if node.children and all(
            child.kind == "name" and name_of(child) in self.variables.blocks for child in node.children
        ):
            parts = [self.value(child, TOP) for child in node.children]
            if len({part.kind for part in parts}) == 1:
                numbers = np.concatenate([part.data for part in parts])
                return max(parts, key=lambda part: part.size).like((), len(parts), numbers)
        values = self.written(node)
        for value in values:
            if isinstance(value, str):
                self.variables.names.code(value, add=True)
        return literal(values, self.variables.names)

    def filtered(self, clause: Node, scope: Scope) -> tuple[Scope, Column]:
        condition = truth(self.value(clause.children[0], scope))
        if mentions_variable(condition):
            hint = "for a condition on variables, write `condition → constraint`"
            raise ReadError("`if` cannot depend on a variable", clause.span, hint)
        kept = evaluate(condition, NO_VALUES, self.test)[0]
        return scope.take(np.flatnonzero(kept)), kept

    def element(self, node: Node, scope: Scope) -> tuple[Expression, Column]:
        """The items that the indices pick, and where those of each row start."""
        name, *indices = node.children if node.kind == "element" else [node]
        if (array := self.array(name)) is None:
            self.value(name, scope)
            raise ReadError(f"`{name.text}` is not an array", name.span)
        if len(indices) > len(array.axes):
            raise ReadError(f"too many indices: `{name.text}` takes {len(array.axes)}", node.span)
        starts = np.arange(scope.rows + 1) if self.is_array(node) else np.zeros(0, np.int64)
        place: Any = 0
        for depth, axis in enumerate(array.axes):
            index = indices[depth] if depth < len(indices) else None
            if index is None or index.kind == "interval":
                whole = np.full(scope.rows, axis.start), np.full(scope.rows, len(axis))
                first, counts = self.span(index, scope) if index else whole
                scope, starts = self.multiplied(scope, counts), starts_of(counts)[starts]
                place, column = place.repeat(counts) if depth else 0, runs(first, counts)
            elif (value := self.value(index, scope)).op != "constant" and not len(starts):
                return self.looked_up(array, [self.value(index, scope) for index in indices]), starts
            else:
                column = value.data if value.op == "constant" and value.scale == 1 else self.whole(index, scope)
            if len(column) and not all(map(axis.__contains__, ends(column))):
                wrong = column[(column < axis.start) | (column >= axis.stop)][:1].tolist()
                shown = self.variables.names.decoded(wrong)[0]
                message = f"the index {shown} is outside `{name.text}`'s {axis.start}..{axis.stop - 1}"
                raise ReadError(message, (index or node).span)
            place = place * len(axis) + (column - axis.start) if depth else column - axis.start
        return array.items(place), starts

    def looked_up(self, array: Indexed, indices: list[Expression]) -> Expression:
        self.spend(10 * indices[0].rows * math.prod(map(len, array.axes)))
        return picked(array.axes, array.items, indices)


def numeral(node: Node) -> Any:
    return int(text) if (text := node.text).isdigit() and len(text) < 20 else number_of(node)


def chained(kind: str, operands: list[Expression], signs: Sequence[Node]) -> Expression:
    first, rest = operands[0], list(zip(signs, operands[1:], strict=True))
    if kind == "sum":
        return apply("sum", first, *(term if sign.text == "+" else -term for sign, term in rest))
    if kind == "product":
        for sign, factor in rest:
            first = apply(FACTORS.get(sign.text, sign.text), first, factor)
        return first
    tests = []
    for left, (sign, right) in zip(operands, rest, strict=False):
        op, swaps = RELATIONS[sign.text]
        tests.append(apply(op, right, left) if swaps else apply(op, left, right))
    return apply("and", *tests) if len(tests) > 1 else tests[0]


def mentions_variable(expression: Expression) -> bool:
    return expression.op == "variable" or any(map(mentions_variable, expression.args))
