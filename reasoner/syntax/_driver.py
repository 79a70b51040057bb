"""The one LALR(1) parser (DeRemer, 1969) and scanner, which runs the tables that `export.py` makes of every grammar.

It reads one statement from a position and stops, so the caller can choose another grammar for the next.

Parsing leaves a flat list of events, which `tree` makes into nodes and the Prolog reader takes as they are:

    help load.      token "help" | token NAME | reduce name | token END | reduce ending | reduce help
"""

import marshal
import os
import unicodedata

import cython
from cython import bint, cast, cfunc, inline
from cython.cimports.cpython.exc import PyErr_CheckSignals
from cython.cimports.reasoner.core.native._memory import Vector, push, reserve
from cython.cimports.reasoner.core.native._types import Bytes, Ints, Size

from reasoner.core.errors import ReadError
from reasoner.core.sources import Span
from reasoner.syntax.quoting import LOOKALIKES
from reasoner.syntax.tree import Node

CURLY_QUOTES = "‘’“”"
grammars = {}


def grammar_named(name: str) -> Grammar:
    """A built-in grammar, whose tables the build exported; or an outside topic's `.lark` file, exported now."""
    if name not in grammars and name.endswith(".lark"):
        from reasoner.syntax.outside import tables_of

        grammars[name] = Grammar(tables_of(name))
    elif name not in grammars:
        with open(os.path.join(os.path.dirname(__file__), f"{name}.tables"), "rb") as file:
            grammars[name] = Grammar(marshal.loads(file.read()))
    return grammars[name]


def stand_in(character: str) -> str:
    """What a grammar sees of a character outside ASCII that it does not name (see `grammars/characters.lark`)."""
    if ord(character) in LOOKALIKES:
        return character.translate(LOOKALIKES)
    category = unicodedata.category(character)
    if category in ("Lu", "Lt"):
        return "\ue000"
    if character.isspace() or character in "\ufeff\u200b":
        return "\ue004"
    # An overlaid slash negates the sign beside it, so it must not pass for a part of a name.
    if character in CURLY_QUOTES or category[0] == "C" or character in "\u0337\u0338\u20d2\u20e5":
        return "\ue005"
    return {"L": "\ue001", "M": "\ue002", "N": "\ue002"}.get(category[0], "\ue003")


class UnexpectedToken(ReadError):
    """`terminal` is the one found: a name, "" where none matches, or "$END". `expected` are those that could come."""

    def __init__(self, span, found, expected):
        super().__init__(f"unexpected `{span.text}`", span)
        self.terminal = found
        self.expected = expected


@cfunc
def ints(data: bytes) -> Ints:
    return cast(Ints, cast(cython.p_char, data))


class Grammar:
    """One grammar's tables, as C arrays."""

    def __init__(self, tables: dict):
        self.tables = tables
        self.classes = {code: number for code, number in tables["classes"].items() if not 0xE000 <= code <= 0xE005}
        for code in range(128):
            self.ascii_classes[code] = self.classes.get(code, 0)
        self.actions = ints(tables["actions"])
        self.reductions = ints(tables["reductions"])
        self.transitions = ints(tables["transitions"])
        self.context_of = ints(tables["context_of"])
        self.accepts = ints(tables["accepts"])
        self.nesting = ints(tables["nesting"])
        self.ignored = cast(Bytes, ints(tables["ignored"]))
        self.width = tables["width"]
        self.scanner_states = tables["scanner_states"]
        self.class_count = len(tables["transitions"]) // 4 // self.scanner_states
        self.start = tables["start"]
        self.finish = tables["finish"]
        self.end_symbol = len(tables["terminals"])
        self.newline = tables["newline"]
        self.widest = tables["widest"]

    def class_of(self, character: cython.Py_UCS4) -> Size:
        code = ord(character)
        if code not in self.classes:
            self.classes[code] = self.tables["classes"].get(ord(stand_in(character)), 0)
        return self.classes[code]


@cfunc
@inline
def record(events: Vector, symbol: Size, start: Size, end: Size) -> cython.int:
    reserve(events, 3)
    events.cells[events.size] = symbol
    events.cells[events.size + 1] = start
    events.cells[events.size + 2] = end
    events.size += 3
    return 0


class Driver:
    """Parses statements of one text by one grammar."""

    def __init__(self, grammar: str, source):
        self.grammar = grammar_named(grammar)
        self.source = source
        self.text = source.text
        self.events = Vector()
        self.states = Vector()

    def scan(self, start: Size, context: Size) -> Size:
        """The terminal with the longest match at `start`, or -1. Its end is left in `token_end`."""
        grammar = self.grammar
        text = self.text
        accepts = grammar.accepts + context * grammar.scanner_states
        found: Size = -1
        state: Size = 1
        for index in range(start, len(text)):
            character: cython.Py_UCS4 = text[index]
            kind: Size = grammar.ascii_classes[ord(character)] if character < 128 else grammar.class_of(character)
            state = grammar.transitions[state * grammar.class_count + kind]
            if accepts[state] >= 0:
                found = accepts[state]
                self.token_end = index + 1
            elif accepts[state] == -2:
                break
        return found

    def skip_layout(self, start: Size) -> Size:
        """Where the next token starts, or the length of the text."""
        while True:
            symbol = self.scan(start, self.grammar.widest)
            if symbol < 0 or not self.grammar.ignored[symbol]:
                return start
            start = self.token_end

    def token_at(self, start: Size) -> tuple:
        """The terminal at `start` ("" if there is none) and its end, whatever the parser could take there."""
        symbol = self.scan(start, self.grammar.widest)
        return ("", start + 1) if symbol < 0 else (self.grammar.tables["terminals"][symbol], self.token_end)

    def last_token(self) -> tuple:
        """As `token_at`, for the last token of the text. It is None if there are none."""
        last: Size = -1
        start = self.skip_layout(0)
        while start < len(self.text):
            last = start
            start = self.skip_layout(start + 1 if self.scan(start, self.grammar.widest) < 0 else self.token_end)
        return None if last < 0 else self.token_at(last)

    def run(self, start: Size, reductions: bint) -> cython.int:
        """Parse one statement into `events`, in postfix order, and leave `position` after it."""
        grammar = self.grammar
        states = self.states
        states.size = self.events.size = 0
        state = grammar.start
        push(states, state)
        depth: Size = 0
        self.position = first = start
        while True:
            symbol = grammar.end_symbol
            while grammar.context_of[state] >= 0 and start < len(self.text):
                symbol = self.scan(start, grammar.context_of[state])
                if symbol < 0:
                    self.reject(start)
                if not (grammar.ignored[symbol] or (symbol == grammar.newline and depth > 1)):
                    break
                start = self.token_end
                symbol = grammar.end_symbol
            if self.careful and not self.would_take(symbol):
                self.reject(start)
            action: Size = grammar.actions[state * grammar.width + symbol]
            while action < 0:
                rule = grammar.reductions + 2 * (-action - 1)
                states.size -= rule[1]
                state = grammar.actions[states.cells[states.size - 1] * grammar.width + rule[0]] - 1
                push(states, state)
                if reductions:
                    record(self.events, action, self.position, self.position)
                if state == grammar.finish and symbol == grammar.end_symbol:
                    return 0
                action = grammar.actions[state * grammar.width + symbol]
            if not action:
                # The reductions have lost what else could have come, so go over it again, looking before each step.
                self.careful = True
                try:
                    return self.run(first, reductions)
                finally:
                    self.careful = False
            state = action - 1
            push(states, state)
            depth += grammar.nesting[symbol]
            record(self.events, symbol, start, self.token_end)
            self.position = start = self.token_end
            if not self.events.size & 0xFFFF:
                PyErr_CheckSignals()

    def would_take(self, symbol: Size) -> bint:
        """Whether `symbol` can come next. LALR would reduce before it found out, and forget what else could."""
        grammar = self.grammar
        kept = self.states.size
        pushed: Size = 0
        state: Size = self.states.cells[kept - 1]
        while True:
            action: Size = grammar.actions[state * grammar.width + symbol]
            if action >= 0:
                return action > 0
            rule = grammar.reductions + 2 * (-action - 1)
            kept -= max(0, rule[1] - pushed)
            pushed = max(0, pushed - rule[1])
            reserve(self.states, pushed + 1)
            trial = self.states.cells + self.states.size
            state = trial[pushed - 1] if pushed else self.states.cells[kept - 1]
            state = grammar.actions[state * grammar.width + rule[0]] - 1
            if state == grammar.finish and symbol == grammar.end_symbol:
                return True
            trial[pushed] = state
            pushed += 1

    def reject(self, start: Size) -> cython.int:
        tables = self.grammar.tables
        expected = {}
        for symbol in range(self.grammar.end_symbol):
            if self.would_take(symbol):
                expected[tables["terminals"][symbol]] = tables["literals"][symbol]
        if start < len(self.text):
            found, end = self.token_at(start)
            raise UnexpectedToken(Span(self.source, start, end), found, expected)
        raise UnexpectedToken(Span(self.source, self.position, self.position), "$END", expected)

    def tree(self, start: Size):
        """Parse one statement into nodes, shaped by Lark's rules."""
        self.run(start, True)
        terminals: list = self.grammar.tables["terminals"]
        shapes: list = self.grammar.tables["shapes"]
        parts: list = []  # A node, or the list of an inlined rule's children.
        starts = Vector()
        for index in range(event_count(self)):
            event = events_of(self)[index]
            if event.symbol >= 0:
                parts.append(Node(terminals[event.symbol], [], self.source, event.start, event.end))
                push(starts, event.start)
                continue
            name, inlined, collapses, keeps = shapes[-event.symbol - 1]
            first = len(parts) - len(keeps)
            children: list = []
            start = -1
            for offset in range(len(keeps)):
                part = parts[first + offset]
                if start < 0:
                    start = starts.cells[first + offset]
                if type(part) is not list:
                    if keeps[offset]:
                        children.append(part)
                elif children:
                    children.extend(part)
                else:
                    children = part
            del parts[first:]
            starts.size = first
            push(starts, start)
            if inlined:
                parts.append(children)
            elif collapses and len(children) == 1:
                parts.append(children[0])
            else:
                parts.append(Node(name, children, self.source, event.end if start < 0 else start, event.end))
        return parts[0]
