"""Turns a Lark grammar into the tables that `reasoner.syntax._driver` runs. The build calls this.

All of a grammar's terminals make one DFA. Each parser state has a *context*: for each DFA state, the terminal that
ends there among those the parser can take, or whether none of them can end later. The longest match wins; of equally
long ones, the higher priority, then a literal before a pattern.

Characters outside ASCII that a grammar does not name are read as the stand-ins of `grammars/characters.lark`.
"""

import re
from array import array
from pathlib import Path
from typing import Any

import interegular
from interegular.fsm import anything_else
from lark import Lark
from lark.lexer import PatternStr
from lark.parsers.lalr_analysis import Shift

NOTHING_YET, DEAD = -1, -2
NEWLINE = "_NEWLINE"


def has_start(path: Path) -> bool:
    """Whether this is a whole grammar, rather than parts for others to import."""
    return bool(re.search(r"^[?!]?start\s*:", path.read_text("utf-8"), re.MULTILINE))


def sources_of(path: Path) -> list[Path]:
    imported = set(re.findall(r"^%import \.(\w+)", path.read_text("utf-8"), re.MULTILINE))
    return [path, *(source for name in imported for source in sources_of(path.with_stem(name)))]


def load(path: Path, **options: Any) -> Lark:
    return Lark.open(str(path), parser="lalr", strict=True, maybe_placeholders=False, **options)


def parse_table(lark: Any) -> Any:
    """Lark has no public way to its LALR table, so pyproject.toml admits only the releases that have been tried."""
    try:
        table = lark.parser.parser._parse_table
        if set(table.states) == set(range(len(table.states))) and "start" in table.end_states:
            return table
    except AttributeError:
        pass
    raise ImportError("this release of Lark keeps its parse table in another form: install lark>=1.2,<1.4")


def export(path: Path, **options: Any) -> dict[str, Any]:
    """The parser's and the scanner's tables, as plain data that `marshal` can write."""
    lark: Any = load(path, **options)
    terminals = sorted(lark.terminals, key=lambda t: (-t.priority, not isinstance(t.pattern, PatternStr), t.name))
    names = [str(terminal.name) for terminal in terminals]
    literals = [str(t.pattern.value) if isinstance(t.pattern, PatternStr) else "" for t in terminals]
    table = parse_table(lark)
    rules = {rule: number for number, rule in enumerate(lark.rules)}
    symbols = [*names, "$END", *dict.fromkeys(str(rule.origin.name) for rule in rules)]
    column = {symbol: number for number, symbol in enumerate(symbols)}

    actions = array("i", bytes(4 * len(table.states) * len(symbols)))
    contexts: dict[frozenset[int], int] = {}
    context_of = array("i")
    always = {*lark.ignore_tokens, NEWLINE}
    for state in range(len(table.states)):
        row = table.states[state]
        for symbol, (action, target) in row.items():
            actions[state * len(symbols) + column[symbol]] = target + 1 if action is Shift else -rules[target] - 1
        acceptable = frozenset(number for number, name in enumerate(names) if name in row or name in always)
        # The parser ends a statement: where only the end can come, nothing more is read.
        context_of.append(-1 if set(row) <= {"$END"} else contexts.setdefault(acceptable, len(contexts)))
    widest = contexts.setdefault(frozenset(range(len(names))), len(contexts))

    classes, transitions, ending, alive = scanner([terminal.pattern.to_regexp() for terminal in terminals])
    accepts = array("i")
    for context in contexts:
        for ends, continues in zip(ending, alive, strict=True):
            accepts.append(min(ends & context, default=NOTHING_YET) if continues & context else DEAD)
    return {
        "terminals": [name.rpartition("__")[2] for name in names],
        "literals": literals,
        "ignored": bytes(name in lark.ignore_tokens for name in names),
        "nesting": array("i", [(text in ("(", "[", "{")) - (text in (")", "]", "}")) for text in literals]).tobytes(),
        "newline": column.get(NEWLINE, -1),
        "width": len(symbols),
        "start": table.start_states["start"],
        "finish": table.end_states["start"],
        "actions": actions.tobytes(),
        "reductions": array("i", [n for r in rules for n in (column[r.origin.name], len(r.expansion))]).tobytes(),
        "shapes": [shape(rule) for rule in rules],
        "classes": classes,
        "transitions": transitions.tobytes(),
        "scanner_states": len(ending),
        "context_of": context_of.tobytes(),
        "widest": widest,
        "accepts": accepts.tobytes(),
    }


def shape(rule: Any) -> tuple[str, bool, bool, tuple[bool, ...]]:
    """How Lark shapes this rule's tree: its name, whether it is inlined always or when alone, which children stay."""
    origin = str(rule.origin.name)
    keeps = tuple(bool(rule.options.keep_all_tokens or not (s.is_term and s.filter_out)) for s in rule.expansion)
    name = str(rule.alias or origin).rpartition("__")[2]
    return name, origin.startswith("_"), bool(rule.options.expand1 and not rule.alias), keeps


def scanner(patterns: list[str]) -> tuple[dict[int, int], "array[int]", list[set[int]], list[set[int]]]:
    """The product DFA: character classes (class 0 is any other), transitions, each state's ended and live terminals.

    State 0 is dead, and state 1 the start.
    """
    machines: list[Any] = [interegular.parse_pattern(pattern).to_fsm() for pattern in patterns]
    machines = [machine.reduce() for machine in machines]
    live = [{state for state in machine.states if machine.islive(state)} for machine in machines]
    named = {key for machine in machines for key in machine.alphabet if key is not anything_else and len(key) == 1}
    signatures = {tuple(machine.alphabet[anything_else] for machine in machines): 0}
    classes = {
        ord(character): signatures.setdefault(tuple(m.alphabet[character] for m in machines), len(signatures))
        for character in sorted(named)
    }
    states: list[tuple[Any, ...]] = [(), tuple((number, machine.initial) for number, machine in enumerate(machines))]
    numbers = {state: number for number, state in enumerate(states)}
    transitions = array("i")
    for state in states:
        for signature in signatures:
            steps = ((n, machines[n].map.get(at, {}).get(signature[n])) for n, at in state)
            following = tuple((n, at) for n, at in steps if at in live[n])
            if following not in numbers:
                numbers[following] = len(states)
                states.append(following)
            transitions.append(numbers[following])
    ending = [{n for n, at in state if at in machines[n].finals} for state in states]
    return classes, transitions, ending, [{n for n, _ in state} for state in states]
