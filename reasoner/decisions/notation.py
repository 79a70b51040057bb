"""Reads the models of `grammars/mdp.lark`. Each error names its entry."""

from collections.abc import Callable
from itertools import count
from typing import Any, NamedTuple, TypeVar

from reasoner.core.errors import MOST_ERRORS, ReadError, ReasonerError, raise_together
from reasoner.core.numbers import Number, constant
from reasoner.decisions.grids import grid_world
from reasoner.decisions.labels import hint_among, written_label
from reasoner.decisions.model import MDP, Row, RowError, checked, checked_discount
from reasoner.syntax.amounts import Amounts
from reasoner.syntax.terms import Compound
from reasoner.syntax.tree import Node
from reasoner.syntax.values import MAX_NESTING, NUMERALS, name_of, number_of, value_of

AFTER_THE_END = "done"
Made = TypeVar("Made")
SYNONYMS = {"γ": "discount", "gamma": "discount", "δ": "delta", "R": "r", "p": "P"}
# For each entry, how it is written, and the lengths that its lists of arguments may have.
FORMS: dict[str, tuple[str, list[tuple[int, ...]]]] = {
    "discount": ("γ = 0.9", [()]),
    "start": ("start = s", [(), (1,)]),
    "delta": ("δ(s, a) = t", [(2,)]),
    "P": ("P(t | s, a) = 0.8", [(1, 2)]),
    "r": ("r(s, a) = 5", [(1,), (2,), (3,)]),
    "grid": ('grid = ["S.+"]', [()]),
    "slip": ("slip = 0.2", [()]),
    "exit": ('exit("+") = 1', [(1,)]),
    "restart": ('restart("C") = -100', [(1,)]),
    "transition": ("transition = predicate", [()]),
    "reward": ("reward = predicate", [()]),
    "gym": ('gym = "FrozenLake-v1"', [()]),
}
# The ways to give a model: the entry that marks each, and the others that it may have.
WAYS = {
    "grid": ("slip", "r", "exit", "restart"),
    "transition": ("reward",),
    "gym": (),
    "delta": ("P", "r"),
}


class Entry(NamedTuple):
    """One line of a model, with its value."""

    node: Node
    value: Any


class Recipe(NamedTuple):
    """A model that is made when its statement runs, from predicates or from Gymnasium's tables."""

    discount: Number
    start: Any
    transition: Any
    reward: Any
    gym: Any


Entries = dict[str, dict[tuple[Any, ...], Entry]]


def plain_value(node: Node, depth: int = 0) -> Any:
    """What stands after `=`, where that is not arithmetic."""
    if depth > MAX_NESTING:
        raise ReadError(f"a value may be nested at most {MAX_NESTING} deep", node.span)
    if node.kind in ("NAME", "QUOTED", "STRING"):
        return name_of(node)
    if node.kind in NUMERALS:
        return number_of(node)
    if node.kind == "opposite" and node.children[0].kind in NUMERALS:
        return -number_of(node.children[0])
    if node.kind not in ("applied", "several", "items"):
        raise ReadError(
            "expected a name, and not arithmetic", node.span, f"a name with signs is quoted: '{node.text:.40}'"
        )
    parts = [plain_value(child, depth + 1) for child in node.children]
    return Compound(*parts) if node.kind == "applied" else tuple(parts) if node.kind == "several" else parts


class PlainLabels(dict[str, Any]):
    """The state or action that each part of a PLAIN_ARGUMENTS token stands for."""

    def __missing__(self, text: str) -> Any:
        word = text.strip()
        label = self[text] = int(word) if word.isdigit() else word
        return label


def arguments_in(groups: list[Node], labels: PlainLabels) -> tuple[tuple[int, ...], tuple[Any, ...]]:
    """How many arguments there are on each side of any `|`, and all of them."""
    if groups and groups[0].kind == "PLAIN_ARGUMENTS":
        text = groups[0].text[1:-1]
        parts = text.replace("|", ",").split(",")
        before = text.count(",", 0, bar) + 1 if (bar := text.find("|")) >= 0 else 0
        return (before, len(parts) - before) if before else (len(parts),), tuple(map(labels.__getitem__, parts))
    key = tuple([written_label(value_of(part)) for group in groups for part in group.children])
    return tuple([len(group.children) for group in groups]), key


def read_entry(
    node: Node, amounts: Amounts, labels: PlainLabels, seen: dict[tuple[str, str], Number]
) -> tuple[str, tuple[Any, ...], Any]:
    """What an entry sets, for which states and actions, and to what.

    A large model repeats its numbers, so `seen` keeps what each text was read as.
    """
    head, *groups, right = node.children
    word = SYNONYMS.get(word := head.text, word)
    if word not in FORMS:
        raise ReadError(
            f"an mdp has no entry `{head.text}`", head.span, hint_among(head.text, FORMS, "the entries are")
        )
    shape, key = arguments_in(groups, labels)
    if shape not in FORMS[word][1]:
        raise ReadError(f"this entry is written `{FORMS[word][0]}`", node.span)
    if word == "grid":
        if right.kind != "STRING" and not (right.kind == "items" and all(r.kind == "STRING" for r in right.children)):
            raise ReadError("a grid is a list of rows, each in double quotes", right.span)
        return word, key, plain_value(right)
    if word in ("delta", "transition", "reward", "gym") or (word == "start" and not key):
        return word, key, written_label(plain_value(right))
    if (use := (word, right.text)) not in seen:
        seen[use] = read_amount(word, right, amounts)
    return word, key, seen[use]


def read_amount(word: str, right: Node, amounts: Amounts) -> Number:
    """The number or formula after `=`, checked for the kind of entry that it is in."""
    value = amounts.read(right)
    if (plain := constant(value)) is not None:
        try:
            (checked_discount if word == "discount" else checked)(plain)
        except ReasonerError as error:
            raise error.at(right.span) from None
        if word in ("P", "slip") and not 0 <= plain <= 1:
            raise ReadError(f"the probability {right.text} is outside 0..1", right.span)
    return value if plain is None else plain


def read_mdp(model: Node) -> MDP | Recipe:
    """The model that an `mdp` block states, or the recipe for one that predicates or Gymnasium will give."""
    amounts = Amounts(model)
    entries: Entries = {word: {} for word in FORMS}
    errors: list[ReasonerError] = []
    labels, seen = PlainLabels(), dict[tuple[str, str], Number]()
    for node in model.all("entry"):
        try:
            word, key, value = read_entry(node, amounts, labels, seen)
            if (first := entries[word].setdefault(key, Entry(node, value)).node) is not node:
                raise ReadError(f"this repeats the entry on line {first.span.line}", node.span)
        except ReasonerError as error:
            errors.append(error.at(node.span))
            if len(errors) == MOST_ERRORS:
                break
    way = next((way for way in WAYS if entries[way]), "delta")
    for word in FORMS.keys() - {"discount", "start", way, *WAYS[way]}:
        owner = next(other for other in WAYS if word in (other, *WAYS[other]))
        fault = f"needs `{FORMS[owner][0]}`" if way == "delta" else f"does not go with `{way} = …`"
        errors += [ReadError(f"this entry {fault}", entry.node.span) for entry in [*entries[word].values()][:1]]
    raise_together(sorted(errors, key=lambda error: error.span.start if error.span else 0))

    def setting(word: str, default: Any = None) -> Any:
        return entries[word][()].value if () in entries[word] else default

    discount = setting("discount", next((amounts.symbols[n] for n in ("γ", "gamma") if n in amounts.symbols), 1))
    start = {
        key[0] if key else entry.value: entry.value if key else 1 for key, entry in entries["start"].items()
    } or None
    if way in ("transition", "gym"):
        return Recipe(discount, start, setting("transition"), setting("reward"), setting("gym"))
    if way == "grid":
        marks = {word: marks_of(entries[word]) for word in ("r", "exit", "restart")}
        options: dict[str, Any] = {
            "rewards": marks["r"],
            "exits": marks["exit"],
            "restarts": marks["restart"],
            "start": start,
        }
        return placed(
            lambda: grid_world(setting("grid"), discount, slip=setting("slip", 0), **options), entries["grid"][()].node
        )
    rows, places = written_rows(entries)
    try:
        made = MDP(rows, discount)
    except RowError as error:
        assert error.pair
        raise error.at(places[error.pair].span) from None
    if start:
        made.starts = placed(lambda: made.weights(start), next(iter(entries["start"].values())).node)
    return made


def placed(make: Callable[[], Made], node: Node) -> Made:
    try:
        return make()
    except ReasonerError as error:
        raise error.at(node.span) from None


def marks_of(entries: dict[tuple[Any, ...], Entry]) -> dict[str, Number]:
    for key, entry in entries.items():
        if len(key) > 1:
            raise ReadError(
                "in a grid, a reward is for entering a kind of cell", entry.node.span, 'write `r(".") = -1`'
            )
    return {str(key[0]): entry.value for key, entry in entries.items()}


def written_rows(entries: Entries) -> tuple[list[Row], dict[tuple[Any, Any], Node]]:
    """Also each pair's first entry. Of r(s, a, t), r(s, a) and r(s), the first that is written counts."""
    moves: list[Any] = [(entry.node, *key, entry.value, 1) for key, entry in entries["delta"].items()]
    moves += [(entry.node, key[1], key[2], key[0], entry.value) for key, entry in entries["P"].items()]
    rewards, rows, errors = entries["r"], [], list[ReasonerError]()
    places: dict[tuple[Any, Any], Node] = {}
    known: set[tuple[Any, ...]] = set()  # The rewards that are for some move.
    lengths = sorted({*map(len, rewards)}, reverse=True)
    if entries["delta"]:
        moves.sort(key=lambda move: move[0].start)
    for node, state, action, target, chance in moves:
        if places.setdefault((state, action), node) is not node and (state, action) in entries["delta"]:
            errors.append(ReadError(f"({state}, {action}) has both a δ and probabilities", node.span))
        move, reward = (state, action, target), None
        for length in lengths:
            if (found := rewards.get(key := move[:length])) is not None:
                known.add(key)
                reward = reward or found
        rows.append((state, action, target, chance, reward.value if reward else 0))
    if len(known) == len(rewards):
        raise_together(errors)
        return rows, places
    known.update(row[:length] for row in rows for length in (1, 2, 3))
    targets = {(row[2],) for row in rows}
    ends = [key for key in rewards if key not in known and key in targets]
    known.update(ends)
    # An end state's reward is paid on leaving it, so that it is that state's value.
    beyond = (
        next(name for name in (AFTER_THE_END + "_" * n for n in count()) if all(name not in row[::2] for row in rows))
        if ends
        else None
    )
    for key in ends:
        if rewards[key].value:
            rows.append((key[0], "exit", beyond, 1, rewards[key].value))
    for key in [key for key in rewards if key not in known][:MOST_ERRORS]:
        length = next(length for length in (1, 2, 3) if key[:length] not in known)
        fault = (f"`{key[0]}` has no actions", "has no action", "cannot lead to")[length - 1]
        fault = fault if length == 1 else f"`{key[length - 2]}` {fault} `{key[length - 1]}`"
        others = dict.fromkeys(row[length - 1] for row in rows if row[: length - 1] == key[: length - 1])
        hint = hint_among(key[length - 1], others, "there can be a reward for")
        errors.append(ReadError(f"this reward can never be paid: {fault}", rewards[key].node.span, hint))
    raise_together(errors)
    return rows, places


def read_choices(pairs: list[Node]) -> dict[Any, Any]:
    """Each state's action, or the probabilities of its actions."""
    choices: dict[Any, Any] = {}
    for pair in pairs:
        try:
            state, choice = written_label(value_of(pair.children[0])), value_of(pair.children[1])
            if state in choices:
                raise ReadError(f"the state `{state}` is named twice")
            is_mixed = isinstance(choice, dict)
            choices[state] = {written_label(key): choice[key] for key in choice} if is_mixed else written_label(choice)
        except ReasonerError as error:
            raise error.at(pair.span) from None
    return choices
