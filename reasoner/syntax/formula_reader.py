"""From the nodes of `grammars/formulas.lark` to formulas: grouping, the reach of quantifiers, and which names vary.

A quantifier covers the next unit, unless it has a dot or one of its variables occurs free later in the same bracket.
Then it *reaches* to the end of that bracket.
"""

import re
from collections.abc import Sequence
from typing import Literal

from reasoner.core.errors import ReadError, ReasonerError
from reasoner.core.sources import Source, Span
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax._plain import plain_formula
from reasoner.syntax.diagnosis import diagnose
from reasoner.syntax.formulas import (
    CONS,
    EQUALS,
    MAX_DEPTH,
    NIL,
    OPERATORS,
    TOO_DEEP,
    TRUTHS,
    VARIABLE_NAME,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    check_depth,
)
from reasoner.syntax.terms import Compound, String, Term, Variable
from reasoner.syntax.tree import Node
from reasoner.syntax.values import MAX_EXPONENT, name_of

# What an unbound `x` is. In a premise it is a variable, left free; in a goal an error; in a model a constant.
# Among the `goals` of a Prolog program it is a constant too, and a name with a capital or `_` is a variable.
Role = Literal["premise", "goal", "model", "goals"]
LOOSENESS = {
    "conjunction": 0,
    "caret": 0,
    "disjunction": 1,
    "bar": 1,
    "exclusion": 2,
    "implication": 3,
    "equivalence": 4,
}
EXCLUSION, IMPLICATION, LOOSEST = 2, 3, 4
SPELLINGS = {"<=": "≤", "=<": "≤", "⩽": "≤", ">=": "≥", "⩾": "≥", "×": "*", "·": "*"}
DECIMAL = re.compile(r"[0-9]+(\.[0-9]+)?")
REVERSED_ARROW = re.compile(r"<-(?![0-9])")
Bound = frozenset[str]


def read_formula(node: Node, role: Role = "premise", bound: Bound = frozenset()) -> Formula:
    """`?Who` in a goal becomes the free `Variable("?Who")`. `bound` are names to read as variables."""
    reader = FormulaReader(role)
    reader.free_names(node, 0)
    try:
        return check_depth(reader.row(node.children, 0, bound))
    except ReasonerError as error:
        raise error.at(node.span) from None


def parse_formula(text: str, role: Role = "premise", *, name: str = "<text>") -> Formula:
    """The formula that is the whole of a text, which may end with a full stop. An error calls the text by `name`."""
    if "\0" in text:
        raise ReadError("the character U+0000 cannot stand in a formula")
    driver = Driver("formula", Source(text + "\n\0", name))
    try:
        if role in ("premise", "goal") and (formula := plain_formula(driver, role == "premise")) is not None:
            return formula
        node = driver.tree(0)
    except UnexpectedToken as error:
        if error.span.start > len(text):
            error.span = Span(error.span.source, len(text.rstrip()), len(text.rstrip()))
        raise diagnose(error, 0) from None
    return read_formula(node.children[0], role)


def read_term(node: Node, role: Role = "premise", bound: Bound = frozenset()) -> Term:
    """The term of logic at a node. `bound` are names to read as variables."""
    reader = FormulaReader(role)
    reader.free_names(node, 0)
    return reader.term(node, bound)


def binders(quantifier: Node) -> tuple[str, ...]:
    """The names that a quantifier binds."""
    if spaced := quantifier.first("BINDERS"):
        return tuple(spaced.text[:-1].split())
    return tuple(binder.text for binder in quantifier.all("binder"))


def has_dot(quantifier: Node) -> bool:
    return quantifier.children[-1].kind in ("dot", "BINDERS")


def numeral_value(text: str, node: Node) -> int | float:
    if len(text) > MAX_EXPONENT:
        raise ReadError(f"a written number may have at most {MAX_EXPONENT} digits", node.span)
    return int(text) if text.lstrip("-").isdigit() else float(text)


def by_precedence(row: list[Term]) -> Term:
    """The term for operands with operators between them. Each operator groups to the left."""
    for tightness in 2, 1:
        rest, row = row[1:], row[:1]
        for operator, operand in zip(map(str, rest[::2]), rest[1::2], strict=True):
            if OPERATORS[operator] == tightness:
                row[-1] = Compound(operator, row[-1], operand)
            else:
                row += operator, operand
    return row[0]


def opposite(term: Term) -> Term:
    """-term. Only a number has a sign of its own."""
    return -term if isinstance(term, int | float) else Compound("-", 0, term)


def between(first: Node, last: Node) -> str:
    return first.source.text[first.start : last.end]


class FormulaReader:
    """Reads one formula."""

    def __init__(self, role: Role) -> None:
        self.role = role
        self.reaching: set[Node] = set()

    def free_names(self, node: Node, depth: int) -> set[str]:
        """The unbound names in argument position. On the way, it decides which quantifiers reach."""
        if depth > MAX_DEPTH:
            raise ReadError(TOO_DEEP, node.span)
        if node.kind == "term" and len(node.children) == 1:
            return {node.text, *node.text.split("-")} if node.children[0].kind == "JOINED" else {node.text}
        names: set[str] = set()
        if not node.kind.endswith("formula"):
            for child in node.children:
                names |= self.free_names(child, depth + 1)
            return names
        self.check_carets(node.children)
        for operand in node.children[::-2]:
            *prefixes, unit = operand.children
            own = set() if unit.kind == "term" and len(unit.children) == 1 else self.free_names(unit, depth + 1)
            reaches = False
            run: list[Node] = []
            for prefix in reversed(prefixes):
                if prefix.kind == "negation":
                    reaches, run = False, []
                    continue
                run.append(prefix)
                variables = binders(prefix)
                reaches = reaches or has_dot(prefix) or not names.isdisjoint(variables)
                if reaches:
                    self.reaching.update(run)
                    own, names, run = own | names, set(), []
                if absent := [name for name in variables if name not in own]:
                    binder = next((part for part in prefix.all("binder") if part.text == absent[0]), prefix)
                    message = f"the variable `{absent[0]}` does not occur in what its quantifier covers"
                    hint = "a space must follow the variable, as in `∀x P(x)`"
                    if VARIABLE_NAME.fullmatch(absent[0]) or len(absent[0]) == 1:
                        hint = "use the variable there, or leave the quantifier out"
                    raise ReadError(message, binder.span, hint)
                own.difference_update(variables)
            names |= own
        return names

    def row(self, nodes: Sequence[Node], skipped: int, bound: Bound, depth: int = 0) -> Formula:
        """Operands with connectives between them. The first has had `skipped` of its prefixes read already."""
        if depth > MAX_DEPTH:
            raise ReadError(TOO_DEEP, nodes[0].span)
        operands: list[Formula] = []
        for index in range(0, len(nodes), 2):
            if index:
                self.check_word(nodes[index - 1])
            first = 0 if index else skipped
            *prefixes, unit = nodes[index].children[first:]
            if unit.kind == "equation" and prefixes and prefixes[-1].text == "-":
                hint = f"write `¬({unit.text})` or `0 - {unit.text}`"
                raise ReadError("it is not clear whether this `-` means not or minus", prefixes[-1].span, hint)
            cut = next((at for at, prefix in enumerate(prefixes) if prefix in self.reaching), None)
            reaches = cut is not None and index + 1 < len(nodes)
            if cut is not None and reaches:
                while cut + 1 < len(prefixes) and prefixes[cut + 1] in self.reaching:
                    cut += 1
                prefixes = prefixes[: cut + 1]
                self.check_reach(nodes, index, prefixes)
            inner = bound.union(*map(binders, prefixes))
            if reaches:
                formula = self.row(nodes[index:], first + len(prefixes), inner, depth + 1)
            else:
                formula = self.unit(unit, inner, depth + 1)
            for prefix in reversed(prefixes):
                quantifier = ForAll if prefix.children[0].kind == "forall" else Exists
                formula = Not(formula) if prefix.kind == "negation" else quantifier(binders(prefix), formula)
            operands.append(formula)
            if reaches:
                break
        return self.grouped(operands, nodes, LOOSEST)

    def check_carets(self, nodes: Sequence[Node]) -> None:
        """`^` is NLTK's "and". Beside a variable or a number, a power was meant."""
        for index in range(1, len(nodes), 2):
            if nodes[index].kind == "caret":
                left, right = nodes[index - 1].children[-1].text, nodes[index + 1].children[-1].text
                if VARIABLE_NAME.fullmatch(left) or VARIABLE_NAME.fullmatch(right) or DECIMAL.match(right):
                    raise ReadError('`^` means "and"', nodes[index].span, "write a power as `x * x` or `power(x, y)`")

    def check_word(self, connective: Node) -> None:
        following = connective.source.text[connective.end]
        if connective.text.isalpha() and (following.isalnum() or following == "_"):
            raise ReadError("expected a connective before this name", connective.span)

    def check_reach(self, nodes: Sequence[Node], index: int, prefixes: Sequence[Node]) -> None:
        """Without a dot, a quantifier may not take operands from a negation or connective on its left."""
        start = len(prefixes) - 1
        while start and prefixes[start - 1].kind == "quantifier":
            start -= 1
        if any(map(has_dot, prefixes[start:])):
            return
        left = LOOSENESS[nodes[index - 1].kind] if index else len(LOOSENESS)
        right = 0
        for at in range(index + 1, len(nodes), 2):
            right = max(right, LOOSENESS[nodes[at].kind])
            if not self.reaching.isdisjoint(nodes[at + 1].children):
                break
        if start or left < right or left == right == IMPLICATION:
            text, end, last = nodes[0].source.text, prefixes[-1].end, nodes[-1].end
            wide = f"{text[nodes[0].start : end]} ({text[end:last].strip()})"
            narrow = f"({between(nodes[0], nodes[index])}){text[nodes[index].end : last]}"
            message = "it is not clear how far this quantifier reaches"
            raise ReadError(message, prefixes[start].span, f"write `{wide}` or `{narrow}`")

    def grouped(self, operands: Sequence[Formula], nodes: Sequence[Node], level: int) -> Formula:
        """Split at the loosest connectives. Operand `i` is `nodes[2 * i]`."""
        if len(operands) == 1:
            return operands[0]
        cuts = [at for at in range(1, len(operands)) if LOOSENESS[nodes[2 * at - 1].kind] == level]
        runs = list(zip([0, *cuts], [*cuts, len(operands)], strict=True))
        parts = [self.grouped(operands[start:end], nodes[2 * start : 2 * end], level - 1) for start, end in runs]
        if len(parts) == 1:
            return parts[0]
        if level < EXCLUSION:
            return (Or if level else And)(tuple(parts))
        if level == IMPLICATION and len(parts) > 2:
            a, b, c = (between(nodes[2 * start], nodes[2 * end - 2]) for start, end in runs[:3])
            hint = f"write `{a} → ({b} → {c})` or `({a} → {b}) → {c}`"
            raise ReadError("a chain of implications needs brackets", nodes[2 * cuts[1] - 1].span, hint)
        formula = parts[0]
        for part in parts[1:]:
            formula = (Implies if level == IMPLICATION else Iff)(formula, part)
            formula = Not(formula) if level == EXCLUSION else formula
        return formula

    def unit(self, node: Node, bound: Bound, depth: int) -> Formula:
        if node.kind == "group":
            return self.row(node.children[0].children, 0, bound, depth)
        if node.text in TRUTHS:
            return Truth(TRUTHS[node.text])
        if node.kind == "equation":
            left, sign, right = node.children
            if REVERSED_ARROW.match(sign.source.text, sign.start):
                hint = (
                    f"write an implication from left to right with `→`, or a comparison as `{left.text} < {right.text}`"
                )
                raise ReadError("`<-` is not a connective", sign.span, hint)
            name = SPELLINGS.get(sign.text, sign.text) if sign.kind == "order" else EQUALS
            equation = Atom(name, (self.term(left, bound), self.term(right, bound)))
            return Not(equation) if sign.kind == "differs" else equation
        head, *arguments = node.children
        if head.kind in ("ASKED", "numeral"):
            raise ReadError(f"`{head.text}` is a term, and a formula is needed here", head.span)
        return Atom(name_of(head), tuple([self.term(argument, bound) for argument in arguments]))

    def term(self, node: Node, bound: Bound) -> Term:
        """The term at a node. `bound` are the names that a quantifier has bound here."""
        if node.kind == "STRING":
            return String(name_of(node))
        if node.kind == "items":
            rest = node.first("rest")
            chain = self.term(rest.children[0], bound) if rest else NIL
            for item in reversed(node.children[: -1 if rest else None]):
                chain = Compound(CONS, self.term(item, bound), chain)
            return chain
        if node.kind == "marked":
            if not isinstance(stem := self.term(node.children[0], bound), str):
                raise ReadError("expected a term after this `+`", node.children[-1].span)
            return stem + "+" * (len(node.children) - 1)
        if node.kind == "bracket":
            return self.term(node.children[0], bound)
        if node.kind != "term" or node.children[0].kind == "JOINED":
            return by_precedence(self.arithmetic(node, bound))
        head, *arguments = node.children
        if arguments:
            return Compound(name_of(head), *[self.term(argument, bound) for argument in arguments])
        if head.kind == "numeral":
            return numeral_value("".join(child.text for child in head.children), head)
        return self.lone_name(head, head.text, bound)

    def arithmetic(self, node: Node, bound: Bound) -> list[Term]:
        """The operands at a node, with the operators between them."""
        if node.kind == "sum":
            row: list[Term] = []
            for index, child in enumerate(node.children):
                row += [SPELLINGS.get(child.text, child.text)] if index % 2 else self.arithmetic(child, bound)
            return row
        if node.kind == "minus":
            first, *others = self.arithmetic(node.children[0], bound)
            return [opposite(first), *others]
        if node.kind != "term" or node.children[0].kind != "JOINED":
            return [self.term(node, bound)]
        # `x-1` is a subtraction, and `lg-34` a name.
        head, *arguments = node.children
        name, pieces = head.text, head.text.split("-")
        varies = [piece in bound or self.role != "model" and VARIABLE_NAME.fullmatch(piece) for piece in pieces]
        if not arguments and all(own or DECIMAL.fullmatch(piece) for own, piece in zip(varies, pieces, strict=True)):
            values = [
                self.lone_name(head, piece, bound) if own else numeral_value(piece, head)
                for own, piece in zip(varies, pieces, strict=True)
            ]
            return [part for value in values for part in ("-", value)][1:]
        if not bound.isdisjoint(pieces):
            hint = f"write `{' - '.join(pieces)}` or `'{name}'`"
            raise ReadError(f"it is not clear whether `{name}` is a subtraction or a name", head.span, hint)
        factor = pieces[0].lstrip("0123456789")
        if factor != pieces[0] and (factor in bound or VARIABLE_NAME.fullmatch(factor)):
            hint = f"write `{pieces[0].removesuffix(factor)} * {factor}`, or `'{name}'` for a name"
            raise ReadError("a product needs its `*`", head.span, hint)
        return [Compound(name, *[self.term(argument, bound) for argument in arguments]) if arguments else name]

    def lone_name(self, head: Node, name: str, bound: Bound) -> Term:
        """A variable or a constant."""
        if self.role == "goals":
            is_variable = head.kind == "ASKED" or head.kind == "NAME" and (name[0].isupper() or name[0] == "_")
            return Variable(name) if is_variable else name_of(head)
        if head.kind == "ASKED" and self.role != "goal":
            raise ReadError(f"`{name}` asks for a value, which only the goal of `prove` can do", head.span)
        if name in bound or head.kind == "ASKED":
            return Variable(name)
        if self.role != "model" and (VARIABLE_NAME.fullmatch(name) or name in ("X", "Y", "Z")):
            if self.role == "premise" and name.islower():
                return Variable(name)
            asking = f", `?{name}` to ask for its value" if self.role == "goal" else ""
            hint = f"write `∀{name}` or `∃{name}` before it{asking}, or `'{name}'` for a constant"
            raise ReadError(f"no quantifier binds `{name}`", head.span, hint)
        return name_of(head)
