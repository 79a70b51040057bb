"""A short cut from tokens to formulas, for those that need none of `formula_reader.py`'s finer rules.

The grammar has accepted the tokens already, so this only builds, by recursive descent:

    ∀x (cat(x) → pet(x))      FORALL NAME OPEN NAME OPEN NAME CLOSE IMPLIES NAME OPEN NAME CLOSE CLOSE

It reports no errors. At anything else, such as arithmetic, a list or a variable that is bound twice, it gives up, and
the general reader takes the formula. `tests/logic/test_notations.py` holds the two to the same results.
"""

from cython import bint, cast, cclass, cfunc, declare
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.cpython.object import PyObject_GenericSetAttr
from cython.cimports.reasoner.core.native._types import Address, Size
from cython.cimports.reasoner.syntax._driver import Driver, Events, event_count, events_of
from cython.cimports.reasoner.syntax._nodes import untrack

from reasoner.syntax._driver import UnexpectedToken
from reasoner.syntax.formulas import (
    EQUALS, MAX_DEPTH, TRUTHS, VARIABLE_NAME, And, Atom, Exists, ForAll, Iff, Implies, Not, Or,
)  # fmt: skip
from reasoner.syntax.terms import Compound, String, Variable

SPELLINGS = {
    Token.AND: "∧ &", Token.OR: "∨ |", Token.XOR: "⊕", Token.IMPLIES: "→ ⇒ -> =>", Token.IFF: "↔ ⇔ <-> <=>",
    Token.NOT: "¬ ~", Token.FORALL: "∀ forall all", Token.EXISTS: "∃ exists", Token.DOT: ".", Token.COMMA: ",",
    Token.OPEN: "(", Token.CLOSE: ")", Token.EQUAL: "=", Token.UNEQUAL: "≠ !=", Token.COLON: ":",
}  # fmt: skip
TERMINALS = {
    "NAME": Token.NAME, "NUMBER": Token.NUMBER, "QUOTED": Token.QUOTED, "STRING": Token.STRING, "_END": Token.END,
    "_STOP": Token.END,
}  # fmt: skip
# Each level of brackets may add a few levels of connectives, and the sum must stay within MAX_DEPTH.
DEEPEST = declare(Size, MAX_DEPTH - 10)
LEVELS_A_ROW = declare(Size, 8)
LONGEST_NUMBER = declare(Size, 18)
MOST_RETRIES = declare(Size, 8)
tokens_by_grammar = declare(dict, {})
new = declare(object, object.__new__)


class Unusual(Exception):
    """The formula is one for the general reader."""


@cfunc
def tokens_of(tables: dict) -> bytes:
    """The `Token` for each of a grammar's terminals."""
    spelled = {text: token for token, texts in SPELLINGS.items() for text in texts.split()}
    pairs = zip(tables["terminals"], tables["literals"], strict=True)
    return bytes([spelled.get(literal) or TERMINALS.get(name, Token.OTHER) for name, literal in pairs])


@cfunc
def settled(item):
    """A formula has no cycles, and a large file has millions of parts for Python's collector to pass over."""
    untrack(cast(Address, item))
    return item


@cfunc
def single(kind, field: str, value):
    """`kind(value)`, without the cost of a frozen class's `__init__`."""
    item = new(kind)
    PyObject_GenericSetAttr(item, field, value)
    return settled(item)


@cfunc
def double(kind, field: str, value, other_field: str, other):
    item = single(kind, field, value)
    PyObject_GenericSetAttr(item, other_field, other)
    return item


@cfunc
def frozen(items: list) -> tuple:
    return settled(tuple(items))


@cclass
class Builder:
    """Builds formulas from one driver's tokens.

    `uses` counts the occurrences of each variable that is now bound. `closed` are those whose quantifiers have ended.
    """

    driver: Driver
    tokens: bytes
    events: Events
    at: Size
    retries: Size
    is_premise: bint
    uses: dict
    closed: set
    variables: dict

    def __init__(self, driver: Driver, is_premise: bint):
        self.driver, self.is_premise = driver, is_premise
        if driver.grammar not in tokens_by_grammar:
            tokens_by_grammar[driver.grammar] = tokens_of(driver.grammar.tables)
        self.tokens = tokens_by_grammar[driver.grammar]
        self.uses, self.closed, self.variables = {}, set(), {}

    @cfunc
    def token(self, ahead: Size) -> Size:
        at: Size = self.at + ahead
        return self.tokens[self.events[at].symbol] if at < event_count(self.driver) else Token.OTHER

    @cfunc
    def takes(self, token: Size) -> bint:
        if self.token(0) != token:
            return False
        self.at += 1
        return True

    @cfunc
    def text(self, token: Size) -> str:
        if not self.takes(token):
            raise Unusual
        return self.driver.text[self.events[self.at - 1].start : self.events[self.at - 1].end]

    @cfunc
    def unquoted(self, token: Size) -> str:
        """The text within quotes, if it has no escapes."""
        whole = self.text(token)
        inner: str = whole[1 : len(whole) - 1]
        if "\\" in inner or whole[0] in inner:
            raise Unusual
        return inner

    @cfunc
    def scan(self, start: Size):
        self.driver.run(start, False)
        self.events, self.at = events_of(self.driver), 0

    @cfunc
    def whole(self):
        """The formula that goes from here to the statement's end."""
        self.closed.clear()
        self.retries = 0
        formula = self.row(0)
        if not self.takes(Token.END):
            raise Unusual
        return formula

    @cfunc
    def row(self, depth: Size):
        """Operands and connectives. Its first quantifiers cover it all if they have a dot or bind something later."""
        run: list = []
        reaches: bint = False
        while self.token(0) == Token.FORALL or self.token(0) == Token.EXISTS:
            run.append(self.quantifier())
            reaches = self.takes(Token.DOT) or reaches
        depth += LEVELS_A_ROW + len(run)
        formula = self.operand(depth)
        start: Size = self.at
        if Token.AND <= self.token(0) <= Token.IFF:
            counts = self.counts(run)
            first, formula = formula, self.joined(formula, Token.IFF, depth)
            if not reaches and run and counts == self.counts(run):
                # Rows inside it are read again too, so nesting would double the work at each level.
                self.at, self.retries = start, self.retries + 1
                if self.retries > MOST_RETRIES:
                    raise Unusual
                return self.joined(self.covered(run, first), Token.IFF, depth)
        return self.covered(run, formula)

    @cfunc
    def counts(self, run: list) -> list:
        return [self.uses[name] for _, names in run for name in names]

    @cfunc
    def joined(self, formula, loosest: Size, depth: Size):
        """The formula, with what follows it as far as a connective that is looser than this."""
        level: Size = self.token(0)
        while Token.AND <= level <= loosest:
            parts: list = [formula]
            while self.takes(level):
                parts.append(self.joined(self.operand(depth), level - 1, depth))
            if level <= Token.OR:
                formula = single(And if level == Token.AND else Or, "parts", frozen(parts))
            elif len(parts) > 2:
                raise Unusual
            else:
                formula = double(Implies if level == Token.IMPLIES else Iff, "left", formula, "right", parts[1])
                if level == Token.XOR:
                    formula = single(Not, "body", formula)
            level = self.token(0)
        return formula

    @cfunc
    def quantifier(self) -> tuple:
        kind = ForAll if self.token(0) == Token.FORALL else Exists
        self.at += 1
        names: list = [self.text(Token.NAME)]
        while self.takes(Token.COMMA):
            names.append(self.text(Token.NAME))
        for name in names:
            if name in self.uses:
                raise Unusual
            self.uses[name] = 0
        return kind, frozen(names)

    @cfunc
    def covered(self, run: list, formula):
        """The formula under these quantifiers, which end here."""
        for kind, names in reversed(run):
            for name in names:
                if not self.uses.pop(name):
                    raise Unusual
                self.closed.add(name)
            formula = double(kind, "names", names, "body", formula)
        return formula

    @cfunc
    def operand(self, depth: Size):
        if depth > DEEPEST:
            raise Unusual
        if self.takes(Token.NOT):
            return single(Not, "body", self.operand(depth + 1))
        if self.token(0) == Token.FORALL or self.token(0) == Token.EXISTS:
            run: list = [self.quantifier()]
            return self.covered(run, self.operand(depth + 1))
        if self.takes(Token.OPEN):
            formula = self.row(depth)
            if not self.takes(Token.CLOSE):
                raise Unusual
            return formula
        is_quoted: bint = self.token(0) == Token.QUOTED
        name = self.unquoted(Token.QUOTED) if is_quoted else self.text(Token.NAME)
        arguments = self.arguments(depth) if self.takes(Token.OPEN) else ()
        sign: Size = self.token(0)
        if sign != Token.EQUAL and sign != Token.UNEQUAL:
            if name in TRUTHS or name == EQUALS:
                raise Unusual
            return double(Atom, "name", name, "args", arguments)
        self.at += 1
        left = self.named(name, arguments, is_quoted)
        formula = double(Atom, "name", EQUALS, "args", frozen([left, self.term(depth)]))
        return formula if sign == Token.EQUAL else single(Not, "body", formula)

    @cfunc
    def arguments(self, depth: Size) -> tuple:
        terms: list = [self.term(depth)]
        while self.takes(Token.COMMA):
            terms.append(self.term(depth))
        if not self.takes(Token.CLOSE):
            raise Unusual
        return frozen(terms)

    @cfunc
    def term(self, depth: Size):
        if depth > DEEPEST:
            raise Unusual
        if self.token(0) == Token.NUMBER:
            digits = self.text(Token.NUMBER)
            if len(digits) > LONGEST_NUMBER or not digits.isdigit():
                raise Unusual
            return int(digits)
        if self.token(0) == Token.STRING:
            return String(self.unquoted(Token.STRING))
        is_quoted: bint = self.token(0) == Token.QUOTED
        name = self.unquoted(Token.QUOTED) if is_quoted else self.text(Token.NAME)
        return self.named(name, self.arguments(depth + 1) if self.takes(Token.OPEN) else (), is_quoted)

    @cfunc
    def named(self, name: str, arguments: tuple, is_quoted: bint):
        """The term with this name. One in quotes is never a variable."""
        if arguments:
            return double(Compound, "name", name, "args", arguments)
        return name if is_quoted else self.lone_name(name)

    @cfunc
    def lone_name(self, name: str):
        if name in self.uses:
            self.uses[name] += 1
        elif name in self.closed or name == "X" or name == "Y" or name == "Z":
            raise Unusual
        elif not ("u" <= name[0] <= "z" and VARIABLE_NAME.fullmatch(name)):
            return name
        elif not self.is_premise:
            raise Unusual
        if name not in self.variables:
            self.variables[name] = single(Variable, "name", name)
        return self.variables[name]


def plain_formula(driver: Driver, is_premise: bint):
    """The formula that is the driver's whole text, or None if it is one for the general reader."""
    builder = Builder(driver, is_premise)
    builder.scan(0)
    try:
        return builder.whole()
    except Unusual:
        return None


def plain_axioms(driver: Driver, position: Size, infixes: dict, premise: type) -> tuple:
    """The run of statements `axiom [name:] F.` that begins here, each as a `premise`, and the position after them.

    It stops before one that may be Prolog, because the word after `axiom` is one of the `infixes`.
    """
    builder = Builder(driver, True)
    text = driver.text
    found: list = []
    others = tuple(premise(None))[2:]
    try:
        while text.startswith("axiom ", start := driver.skip_layout(position)):
            builder.scan(start)
            builder.at = 1
            if text[builder.events[1].start : builder.events[1].end] in infixes:
                break
            name = ""
            if builder.token(1) == Token.COLON:
                name = builder.text(Token.NAME)
                builder.at += 1
            found.append(settled(tuple.__new__(premise, (builder.whole(), name) + others)))
            position = driver.position
            PyErr_CheckSignals()
    except (Unusual, UnexpectedToken):
        pass
    return found, position
