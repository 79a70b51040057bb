"""Reads Prolog terms into cells: the precedence step over the tokens and brackets that `prolog.lark` finds.

It is an operator-precedence parser with its own stack. It alternates between reading an operand and extending it by an
operator; when no operator fits, the innermost waiting context is closed around it.

The method is Dijkstra's shunting yard, with ISO Prolog's priorities. In `1 + 2 * 3`, just after the 3:

    operands   1  2          contexts   + (500)   * (400)          closing gives 2 * 3, and then 1 + (2 * 3)
"""

import re

import cython
from cython import bint, cast, cfunc, declare, sizeof
from cython.cimports.reasoner.core.native._memory import push, reserve
from cython.cimports.reasoner.core.native._types import Long, Size
from cython.cimports.reasoner.syntax._cells import (
    FLOAT, HEADER, INT, NIL, REF, STR, STRING_BIT, Area, Atoms, Cell, arguments, float_word, functor_of, known,
    name_of, place, small, tag, text_of,
)  # fmt: skip
from cython.cimports.reasoner.syntax._driver import Driver, Events, event_count, events_of
from cython.cimports.reasoner.syntax._objects import to_object

from reasoner.core.errors import ReadError, Unfinished
from reasoner.core.sources import Span
from reasoner.syntax._cells import big
from reasoner.syntax._driver import UnexpectedToken, grammar_named
from reasoner.syntax.quoting import LOOKALIKES, unescape, unquote
from reasoner.syntax.terms import Variable


@cfunc
def terminal(name: str) -> Size:
    return grammar_named("prolog").tables["terminals"].index(name)


NAME = declare(Size, terminal("NAME"))
SYMBOLS = declare(Size, terminal("SYMBOLS"))
SOLO = declare(Size, terminal("SOLO"))
QUOTED = declare(Size, terminal("QUOTED"))
VARIABLE = declare(Size, terminal("VARIABLE"))
INTEGER = declare(Size, terminal("INTEGER"))
BASED = declare(Size, terminal("BASED"))
CHARACTER = declare(Size, terminal("CHARACTER"))
DECIMAL = declare(Size, terminal("FLOAT"))
STRING = declare(Size, terminal("STRING"))
CODES = declare(Size, terminal("CODES"))
COMMA = declare(Size, terminal("COMMA"))
BAR = declare(Size, terminal("BAR"))
OPEN = declare(Size, terminal("OPEN"))
CLOSE = declare(Size, terminal("CLOSE"))
OPEN_LIST = declare(Size, terminal("OPEN_LIST"))
CLOSE_LIST = declare(Size, terminal("CLOSE_LIST"))
OPEN_BRACE = declare(Size, terminal("OPEN_BRACE"))
CLOSE_BRACE = declare(Size, terminal("CLOSE_BRACE"))
END = declare(Size, terminal("END"))

# Kinds of context, beside OPEN, OPEN_LIST, OPEN_BRACE and END.
OPERATOR = declare(Size, -1)
ARGUMENTS = declare(Size, -2)
LIST_TAIL = declare(Size, -3)
PAIRS = declare(Size, -4)
# In place of a term: an operand comes next.
WANTED = declare(Cell, HEADER)

BRACES = declare(Cell, known("{}"))
MINUS = declare(Cell, known("-"))
DICT = declare(Cell, known("$dict"))
DOTTED = declare(Cell, known("$dot"))
STANDARD_ESCAPE = r"""\\([abfnrtv\\'"`\n]|[0-7]+\\|x[0-9a-fA-F]+\\)"""
STANDARD_TOKEN = rf"""0'(''|[^'\\\t\n]|{STANDARD_ESCAPE})|['"`]([^\\\t\n]|{STANDARD_ESCAPE})*"""


@cfunc
def is_name(token: Events) -> bint:
    return token.symbol == NAME or token.symbol == SYMBOLS or token.symbol == QUOTED or token.symbol == SOLO


@cfunc
def is_numeral(token: Events) -> bint:
    return token.symbol == INTEGER or token.symbol == DECIMAL or token.symbol == BASED or token.symbol == CHARACTER


@cfunc
def has_arguments(token: Events) -> bint:
    return token[1].symbol == OPEN and token[1].start == token.end


@cfunc
def check_standard(reader: Reader) -> cython.int:
    """With the flag `iso`, refuse the escapes and raw characters that only SWI-Prolog has."""
    for index in range(event_count(reader)):
        token = events_of(reader) + index
        if token.symbol in (CHARACTER, QUOTED, STRING, CODES):
            if not re.fullmatch(STANDARD_TOKEN, reader.text[token.start : token.end]):
                raise ReadError("ISO Prolog has no such character or quoted text", reader.span_of(token))
    return 0


@cfunc
def check_bracketed(reader: Reader, name: Cell, token: Events) -> cython.int:
    """With the flag `iso`, an operator that is the operand of another needs brackets."""
    text = text_of(reader.area.atoms, name)
    if text != "," and (text in reader.prefix or text in reader.infix or text in reader.postfix):
        if (cast(Contexts, reader.contexts.cells + reader.contexts.size) - 1).kind == OPERATOR or is_name(token + 1):
            raise ReadError(f"as an operand, the operator `{text}` needs brackets", reader.span_of(token))
    return 0


@cfunc
def is_in_arguments(reader: Reader) -> bint:
    """Whether the innermost open bracket is that of a compound term, where a bar is an operator."""
    context = cast(Contexts, reader.contexts.cells + reader.contexts.size) - 1
    while context.kind == OPERATOR:
        context -= 1
    return context.kind == ARGUMENTS


@cfunc
def opens_dict(reader: Reader, token: Events) -> bint:
    """Whether this name or variable is the tag of a dict."""
    return token[1].symbol == OPEN_BRACE and token[1].start == token.end and not reader.iso


@cfunc
def open_dict(reader: Reader, label: Cell) -> Cell:
    """Begin a dict, at its brace. Its operands are the tag, and then each key and its value."""
    reader.index += 1
    if events_of(reader)[reader.index].symbol == CLOSE_BRACE:
        reader.index += 1
        return reader.area.wrap(DICT, label)
    reader.open(PAIRS, DICT, 0, 1200, False)
    push(reader.operands, label)
    return take_key(reader)


@cfunc
def take_key(reader: Reader) -> Cell:
    """Read a dict's key and its colon."""
    token = events_of(reader) + reader.index
    negative: bint = token.symbol == SYMBOLS and reader.spelling(token) == "-" and token[1].symbol == INTEGER
    token += negative
    key: Cell = WANTED
    if is_name(token):
        key = reader.area.atoms.intern(reader.spelling(token))
    elif token.symbol == INTEGER and tag(reader.number(token, negative)) == INT:
        key = reader.number(token, negative)
    if key == WANTED or token[1].symbol != SYMBOLS or reader.spelling(token + 1) != ":":
        raise ReadError("expected `key: value` in this dict", reader.span_of(token), "a key is a name or an integer")
    reader.index += 2 + negative
    push(reader.operands, key)
    return WANTED


@cfunc
def order_pairs(reader: Reader, first: Size) -> cython.int:
    """Sort the keys and values from this operand on by key, in the standard order."""
    cells = reader.operands.cells
    pairs: dict = {}
    for index in range(first, reader.operands.size, 2):
        key = (0, reader.area.number(cells[index])) if tag(cells[index]) == INT else None
        key = key or (1, text_of(reader.area.atoms, cells[index]))
        if key in pairs:
            closing = reader.span_of(events_of(reader) + reader.index - 1)
            raise ReadError(f"this dict has the key `{key[1]}` twice", closing)
        pairs[key] = cells[index], cells[index + 1]
    for key in sorted(pairs):
        cells[first], cells[first + 1] = pairs[key]
        first += 2
    return 0


@cfunc
def is_dotted(reader: Reader, term: Cell, token: Events) -> bint:
    """Whether this token is the dot of `Dict.key`. After a term that can be no dict, it is more likely a full stop."""
    if token.symbol != SYMBOLS or token.end != token.start + 1 or reader.text[token.start] != ".":
        return False
    if reader.iso or "." in reader.infix or (token - 1).end != token.start or token[1].start != token.end:
        return False
    if token[1].symbol not in (NAME, QUOTED, VARIABLE, INTEGER):
        return False
    return tag(term) == REF or (tag(term) == STR and name_of(functor_of(reader.area.cells, term)) in (DICT, DOTTED))


@cfunc
def after_dot(reader: Reader, term: Cell, token: Events) -> Cell:
    """Read the key or function that begins at this token."""
    reader.has_dots = True
    reader.index += 2
    key: Cell
    if token.symbol == VARIABLE:
        key = reader.variable(token)
    elif token.symbol == INTEGER:
        key = reader.number(token, False)
    else:
        key = reader.area.atoms.intern(reader.spelling(token))
        if has_arguments(token) and token[2].symbol == CLOSE:
            reader.index += 2
            key = reader.area.structure(key, 0)
        elif has_arguments(token):
            reader.open(OPERATOR, DOTTED, 0, 0, reader.commas)
            push(reader.operands, term)
            return reader.after_name(key, token)
    return reader.area.pair(DOTTED, term, key)


@cfunc
def evaluated(reader: Reader, is_goal: bint):
    if not reader.has_dots:
        return reader.term()
    from reasoner.syntax.dots import without_dots

    return without_dots(reader.term(), is_goal)


@cfunc
def read_clause(reader: Reader) -> cython.int:
    reader.run(reader.start, False)
    reader.area.size = reader.operands.size = reader.contexts.size = reader.anonymous.size = reader.index = 0
    reader.has_dots = False
    if reader.iso:
        check_standard(reader)
    reader.variables.clear()
    reader.lonely.clear()
    term = reader.open(END, NIL, 0, 1200, True)
    while reader.contexts.size:
        term = reader.operand() if term == WANTED else reader.extend(term)
    reader.root = term
    return 0


@cfunc
def reads_across_lines(reader: Reader) -> bint:
    """Read the clause again, letting its quoted atoms span lines. False if it is still faulty."""
    usual, reader.grammar = reader.grammar, grammar_named("multiline")
    try:
        read_clause(reader)
    except ReadError:
        return False
    finally:
        reader.grammar = usual
    return True


class Reader(Driver):
    """Reads the clauses of one text.

    After `advance`, the clause is `root` in `area`, and lies from `start` to `position` in the text.
    """

    def __init__(self, source, notation, atoms: Atoms):
        Driver.__init__(self, "prolog", source)
        self.notation = notation
        self.prefix, self.infix, self.postfix = notation.prefix, notation.infix, notation.postfix
        self.area = Area(atoms)
        self.operands = Area()
        self.contexts = Area()
        self.anonymous = Area()
        self.variables = {}
        self.lonely = {}

    def advance(self, start: Size) -> bint:
        """Read the next clause from `start`. False at the end of the text."""
        self.start = self.position = self.skip_layout(start)
        if self.start == len(self.text):
            return False
        if self.iso != self.notation.iso:
            self.iso = self.notation.iso
            self.grammar = grammar_named("iso" if self.iso else "prolog")
        try:
            read_clause(self)
        except UnexpectedToken as error:
            if self.iso or error.terminal or error.span.text != "'" or not reads_across_lines(self):
                raise
        return True

    def term(self):
        """The clause as a Python object, its variables named as written."""
        names = {cell: Variable(name) for name, cell in self.variables.items()}
        for index in range(self.anonymous.size):
            names[self.anonymous.cells[index]] = Variable()
        return to_object(self.area, self.root, names, 1 << 62)

    def goal(self):
        """As `term`, for a query or directive that is to be run: its functional notation has become calls."""
        return evaluated(self, True)

    def clause(self):
        """The same, for a fact or rule."""
        return evaluated(self, False)

    @property
    def full_stop(self) -> int:
        return events_of(self)[event_count(self) - 1].start

    def line(self) -> Size:
        if self.start < self.counted:
            self.counted = self.newlines = 0
        for index in range(self.counted, self.start):
            self.newlines += self.text[index] == "\n"
        self.counted = self.start
        return self.newlines + 1

    def open(self, kind: Size, name: Cell, priority: Size, limit: Size, commas: bint) -> Cell:
        cells = sizeof(Context) // sizeof(Cell)
        reserve(self.contexts, cells)
        context = cast(Contexts, self.contexts.cells + self.contexts.size)
        self.contexts.size += cells
        context[0] = Context(kind, self.limit, priority, name, self.operands.size, self.commas)
        self.limit = 999 if self.iso and not commas and kind != OPERATOR else limit
        self.commas = commas
        return WANTED

    def operand(self) -> Cell:
        """Read up to the end of the next operand, opening a context for each prefix operator or bracket on the way."""
        token = events_of(self) + self.index
        self.index += 1
        self.priority = 0
        if is_name(token):
            return self.after_name(self.area.atoms.intern(self.spelling(token)), token)
        if token.symbol == VARIABLE:
            return open_dict(self, self.variable(token)) if opens_dict(self, token) else self.variable(token)
        if is_numeral(token):
            return self.number(token, False)
        if token.symbol == OPEN:
            return self.open(OPEN, NIL, 0, 1201, True)
        if token.symbol == OPEN_LIST or token.symbol == OPEN_BRACE:
            if token[1].symbol == CLOSE_LIST or token[1].symbol == CLOSE_BRACE:
                self.index += 1
                return self.after_name(NIL if token.symbol == OPEN_LIST else BRACES, token + 1)
            return self.open(token.symbol, BRACES, 0, 1200, token.symbol == OPEN_BRACE)
        if token.symbol == STRING or token.symbol == CODES:
            style = self.notation.double_quotes if token.symbol == STRING else "codes"
            if style == "string" or style == "atom":
                return self.area.atoms.intern(self.spelling(token)) | (STRING_BIT if style == "string" else 0)
            return self.area.characters(self.spelling(token), style == "codes")
        raise UnexpectedToken(self.span_of(token), self.token_at(token.start)[0], {"TERM": ""})

    def after_name(self, name: Cell, token: Events) -> Cell:
        if has_arguments(token):
            if token[2].symbol == CLOSE and not self.iso:
                self.index += 2
                return self.area.structure(name, 0)
            self.index += 1
            return self.open(ARGUMENTS, name, 0, 1200, False)
        if name == MINUS and is_numeral(token + 1) and (self.iso or token[1].start == token.end):
            if token.symbol != QUOTED or self.iso:
                self.index += 1
                return self.number(token + 1, True)
        operator = self.prefix.get(text_of(self.area.atoms, name))
        if opens_dict(self, token) and is_name(token) and token.symbol != SOLO:
            if token.symbol == QUOTED or operator is None:
                return open_dict(self, name)
        if operator is None or (token.symbol == QUOTED and not self.iso) or not self.starts_operand(token + 1):
            if self.iso and token.symbol != CLOSE_LIST and token.symbol != CLOSE_BRACE:
                check_bracketed(self, name, token)
            return name
        priority: Size = operator[0]
        if priority > self.limit:
            if self.iso:
                self.index -= 1
                self.stuck(OPERATOR)
            return self.open(OPERATOR, name, self.limit, self.limit, self.commas)
        return self.open(OPERATOR, name, priority, operator[2], self.commas)

    def starts_operand(self, token: Events) -> bint:
        """Whether the prefix operator before this token applies to something, or is a plain atom."""
        if is_name(token):
            name = self.spelling(token)
            if name not in self.infix or name in self.prefix or has_arguments(token):
                return True
            if token.symbol == QUOTED and not self.iso:
                return True
            token += 1
            return token.symbol in (END, CLOSE, CLOSE_LIST, CLOSE_BRACE, COMMA, BAR)
        return token.symbol not in (END, CLOSE, CLOSE_LIST, CLOSE_BRACE, COMMA, BAR)

    def extend(self, term: Cell) -> Cell:
        token = events_of(self) + self.index
        if not (is_name(token) or (self.commas and (token.symbol == COMMA or token.symbol == BAR))):
            if token.symbol != BAR or self.iso or not is_in_arguments(self):
                return self.close(term)
        if is_dotted(self, term, token):
            return after_dot(self, term, token + 1)
        text = self.spelling(token)
        infix = self.infix.get(text) if token.symbol != QUOTED or text not in (",", "|") else None
        postfix = self.postfix.get(text)
        if infix is not None and (postfix is None or self.starts_operand(token + 1)):
            if infix[0] <= self.limit and self.priority <= infix[1]:
                self.index += 1
                self.open(OPERATOR, self.area.atoms.intern(text), infix[0], infix[2], self.commas)
                push(self.operands, term)
                return WANTED
        elif postfix is not None and postfix[0] <= self.limit and self.priority <= postfix[1]:
            self.index += 1
            self.priority = postfix[0]
            return self.area.wrap(self.area.atoms.intern(text), term)
        return self.close(term)

    def close(self, term: Cell) -> Cell:
        """Close the innermost context around this term, or go on to its next argument."""
        context = cast(Contexts, self.contexts.cells + self.contexts.size) - 1
        kind = context.kind
        if kind != OPERATOR:
            symbol = events_of(self)[self.index].symbol
            if (symbol == COMMA and (kind == ARGUMENTS or kind == OPEN_LIST)) or (symbol == BAR and kind == OPEN_LIST):
                if symbol == BAR:
                    context.kind = LIST_TAIL
                self.index += 1
                push(self.operands, term)
                return WANTED
            if symbol == COMMA and kind == PAIRS:
                self.index += 1
                push(self.operands, term)
                return take_key(self)
            if symbol not in (END, CLOSE, CLOSE_LIST, CLOSE_BRACE):
                self.stuck(kind)
            self.index += 1
        if kind == OPEN_LIST or kind == LIST_TAIL:
            if kind == OPEN_LIST:
                push(self.operands, term)
            term = self.area.sequence(self.operands.size - context.first, NIL if kind == OPEN_LIST else term)
            for index in range(context.first, self.operands.size):
                self.area.cells[place(term) + 2 * (index - context.first)] = self.operands.cells[index]
        elif kind != OPEN and kind != END:
            push(self.operands, term)
            if kind == PAIRS:
                order_pairs(self, context.first + 1)
            term = self.assemble(context.name, context.first)
        self.operands.size = context.first
        self.limit, self.priority, self.commas = context.limit, context.priority, context.commas
        self.contexts.size -= sizeof(Context) // sizeof(Cell)
        return term

    def assemble(self, name: Cell, first: Size) -> Cell:
        term = self.area.structure(name, self.operands.size - first)
        for index in range(first, self.operands.size):
            arguments(self.area.cells, term)[index - first] = self.operands.cells[index]
        return term

    def stuck(self, kind: Size) -> cython.int:
        token = events_of(self) + self.index
        text = self.spelling(token) if is_name(token) else ""
        if text in self.infix or kind == OPERATOR:
            hint = "add brackets to say which applies first"
            raise ReadError(f"the operator `{text}` cannot stand here: priorities clash", self.span_of(token), hint)
        expected = {
            END: {"OPERATOR": "", "END": ""},
            OPEN: {"OPERATOR": "", "CLOSE": ")"},
            OPEN_BRACE: {"OPERATOR": "", "CLOSE_BRACE": "}"},
            ARGUMENTS: {"COMMA": ",", "CLOSE": ")"},
            OPEN_LIST: {"COMMA": ",", "BAR": "|", "CLOSE_LIST": "]"},
            LIST_TAIL: {"CLOSE_LIST": "]"},
            PAIRS: {"COMMA": ",", "CLOSE_BRACE": "}"},
        }
        raise UnexpectedToken(self.span_of(token), self.token_at(token.start)[0], expected[kind])

    def span_of(self, token: Events):
        return Span(self.source, token.start, token.end)

    def spelling(self, token: Events) -> str:
        if token.symbol == QUOTED or token.symbol == STRING or token.symbol == CODES:
            text = self.text[token.start + 1 : token.end - 1]
            if "\\" in text or self.text[token.start] in text:
                return unquote(self.span_of(token))
            return text
        text = self.text[token.start : token.end]
        if token.symbol == SYMBOLS and self.text[token.end] == "*":
            raise Unfinished("this comment is never closed", self.span_of(token), "end it with `*/`")
        return text.translate(LOOKALIKES) if token.symbol == SYMBOLS and not text.isascii() else text

    def variable(self, token: Events) -> Cell:
        name = self.text[token.start : token.end]
        if name == "_":
            push(self.anonymous, self.area.variable())
            return self.anonymous.cells[self.anonymous.size - 1]
        cell = self.variables.get(name)
        if cell is None:
            cell = self.variables[name] = self.area.variable()
            self.lonely[name] = token.start
        else:
            self.lonely.pop(name, None)
        return cell

    def number(self, token: Events, negative: bint) -> Cell:
        """The cell for a number's token."""
        if token.symbol == INTEGER and token.end - token.start <= 18:
            value: Long = 0
            for index in range(token.start, token.end):
                if self.text[index] not in "_ ":
                    value = value * 10 + ord(self.text[index]) - 48
            return small(-value if negative else value)
        text = self.text[token.start : token.end]
        if token.symbol == DECIMAL:
            real: cython.double = float(text[len(text) - 3 :] if text.endswith(("Inf", "NaN")) else text)
            if real - real != 0 and not text.endswith(("Inf", "NaN")):
                raise ReadError(f"`{text}` is too large for a float", self.span_of(token))
            return self.area.box(FLOAT, float_word(-real if negative else real))
        whole: object
        if token.symbol == INTEGER:
            whole = big(text.replace("_", "").replace(" ", ""))
        elif token.symbol == CHARACTER:
            text = unescape(Span(self.source, token.start + 2, token.end), "'")
            if len(text) != 1:
                raise ReadError("expected one character after `0'`", self.span_of(token))
            whole = ord(text)
        else:
            base, _, digits = text.partition("'")
            try:
                whole = int(digits, int(base)) if digits else int(text, 0)
            except ValueError:
                raise ReadError(f"`{digits}` is not a number in base {base}", self.span_of(token)) from None
        return self.area.integer(-whole if negative else whole)
