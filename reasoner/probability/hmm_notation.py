"""From the rows of an `hmm` block to a hidden Markov model. Each error names its row."""

from collections.abc import Sequence

from reasoner.core.errors import ReadError, did_you_mean, raise_together
from reasoner.core.numbers import Number, constant, decimal
from reasoner.probability.hmm import HiddenMarkovModel
from reasoner.probability.model import BOOLEAN
from reasoner.probability.results import START
from reasoner.probability.rows import Entry, Row, literals, read_entries, refuse_decisions
from reasoner.syntax.tree import Node
from reasoner.syntax.values import name_of

# Tags that nothing follows.
LAST_TAGS = ("end", "stop")


def read_hmm(model: Node) -> HiddenMarkovModel:
    """The model that an `hmm` block states."""
    refuse_decisions(model)
    transitions: dict[str, dict[str, Number]] = {}
    emissions: dict[str, dict[str, Number]] = {}
    sums: dict[tuple[str, bool], Number] = {}
    entries = read_entries(model)
    if any(event.first("negation") for entry in entries for event in (*entry.events, *entry.given)):
        return boolean_hmm(entries)
    # Where no word is quoted, a name that nothing follows and that cannot come first is a word.
    tags = {name_of(name) for entry in entries for event in entry.given for name in event.all("name")}
    tags |= {
        name_of(name)
        for entry in entries
        if entry.given and entry.given[0].text == START
        for name in entry.events[0].all("name")
    }
    has_quotes = any(entry.events[0].first("text") for entry in entries)
    reached = {START, *(name_of(name) for entry in entries for name in entry.events[0].all("name"))}
    errors = []
    for entry in entries:
        row = Row(entry, {}, {})
        parts = [event.children for event in (*entry.events, *entry.given)]
        if [*map(len, (entry.events, entry.given, *parts))] != [1] * 4 or parts[1][0].kind != "name":
            errors.append(row.error("is not a row of an hmm", 'write `P(N | start)`, `P(V | N)` or `P("flies" | N)`'))
            continue
        outcome, tag, is_word = name_of(parts[0][0]), name_of(parts[1][0]), parts[0][0].kind == "text"
        is_word = is_word or not has_quotes and outcome not in tags and outcome.lower() not in LAST_TAGS
        own = (emissions if is_word else transitions).setdefault(tag, {})
        before = sums.get((tag, is_word), 0)
        sums[tag, is_word] = total = before + (constant(entry.value) or 0)
        if tag not in reached:
            hint = did_you_mean(tag, reached)
            errors.append(row.error(f"has the unknown name `{tag}`: no transition leads to it", hint))
        elif START == (tag if is_word else outcome):
            errors.append(row.error("misuses `start`, which emits no word and follows no tag"))
        elif outcome in own:
            errors.append(row.error("repeats an earlier row"))
        elif before <= 1 < total:
            what = "words of" if is_word else "transitions from"
            errors.append(row.error(f"brings the sum of the {what} `{tag}` to {decimal(total)}, over 1"))
        own[outcome] = entry.value
    raise_together(errors)
    if START not in transitions:
        raise ReadError("this hmm has no row that says how it starts", model.span, "write `P(N | start) = …`")
    return HiddenMarkovModel.of(transitions, emissions)


def boolean_hmm(entries: Sequence[Entry]) -> HiddenMarkovModel:
    """One hidden variable and one that is seen, each true or false. Their complements are implied, as in a network."""
    rows = [Row(entry, literals(entry.events), literals(entry.given)) for entry in entries]
    names = [*dict.fromkeys(name for row in rows for name in row.given if name != START)]
    names += dict.fromkeys(name for row in rows for name in row.events if name not in names)
    tables: list[dict[str, dict[str, Number]]] = [{}, {}]
    for row in rows:
        events, given = [*row.events.items()], [*row.given.items()]
        if len(events) != 1 or len(given) != 1 or given[0][0] not in (START, names[0]) or events[0][0] not in names[:2]:
            raise row.error("is not a row of an hmm with `¬`, which has one hidden variable and one that is seen")
        (name, state), (condition, known) = events[0], given[0]
        if state not in BOOLEAN or known not in BOOLEAN or (condition, name) == (START, names[-1]) != (START, names[0]):
            raise row.error(
                "is not a row of an hmm with `¬`", "write `P(Rain | start)`, `P(Rain | ¬Rain)` or `P(wet | Rain)`"
            )
        chance = row.entry.value if state == "true" else 1 - row.entry.value
        own = {name: chance, f"¬{name}": 1 - chance}
        if tables[names.index(name)].setdefault("¬" * (known == "false") + condition, own) != own:
            raise row.error("contradicts an earlier row")
    if START not in tables[0]:
        raise ReadError("this hmm has no row that says how it starts", entries[0].node.span, "write `P(N | start) = …`")
    return HiddenMarkovModel.of(*tables)
