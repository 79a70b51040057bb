"""The chart as a tutor writes it: word by word, each entry with what made it.

One arc of the parser stands for all the dotted rules that have matched the same children. Here each has its own line.
A finished one is shown as its constituent.
"""

from collections.abc import Iterator
from dataclasses import dataclass

from reasoner.core.views import Step, Steps, Text, View
from reasoner.language.automaton import NONE
from reasoner.language.forest import Forest
from reasoner.language.rules import rule_text

# How much of a chart is written out, and how many ways of making one entry.
MAX_ENTRIES = 5000
MAX_REASONS = 4


@dataclass(frozen=True)
class Entry:
    """A constituent, whose `text` is its category, or an arc. Words lie between the positions 0, 1, 2, …"""

    id: int
    text: str
    start: int
    end: int
    reasons: list[str]


def summarised(reasons: list[str]) -> str:
    more = len(reasons) - MAX_REASONS
    return "; ".join(reasons[:MAX_REASONS] + [f"and {more} more"] * (more > 0))


class Working:
    """Numbers the chart's entries, and says which rule made each."""

    def __init__(self, forest: Forest) -> None:
        self.forest = forest
        self.chart = forest.chart
        self.automaton = forest.automaton
        self.constituents: list[Entry] = []
        self.arcs: list[Entry] = []
        self.entries: list[Entry] = []
        self.of_constituent: dict[int, Entry] = {}
        self.of_arc: dict[tuple[int, int], Entry] = {}
        self.written: dict[tuple[str, int, int], Entry] = {}
        self.cut = False
        for vertex in range(len(self.chart)):
            forest.limits.poll()
            if len(self.entries) >= MAX_ENTRIES:
                self.cut = True
                break
            if vertex != self.chart.root:
                self.enter(vertex)
        for vertex, entry in self.of_constituent.items():
            by_rule: dict[str, dict[str, None]] = {}
            for arc, _ in self.chart.ways(vertex):
                for position in self.positions(arc, vertex):
                    rule = rule_text(self.automaton.rules[self.automaton.owners[position]])
                    by_rule.setdefault(rule, {}).update(dict.fromkeys(self.reasons(arc, position)))
            entry.reasons.extend(f"{rule}, by {summarised(list(ways))}" for rule, ways in by_rule.items())
        for (arc, position), entry in self.of_arc.items():
            entry.reasons.extend(self.reasons(arc, position))
        for entry in self.entries:
            entry.reasons[:] = dict.fromkeys(entry.reasons)

    def new_entry(self, text: str, start: int, end: int, kind: list[Entry]) -> Entry:
        self.entries.append(Entry(len(self.entries) + 1, text, start, end, []))
        kind.append(self.entries[-1])
        return self.entries[-1]

    def positions(self, arc: int, constituent: int | None = None) -> list[int]:
        """Where in the rules the arc stands; or where, in those that give the constituent, it has finished."""
        state, variant, _, _ = self.chart.vertex(arc)
        features = self.forest.features
        found = [item[0] for item in features.items(state, variant)] if features else list(self.automaton.states[state])
        if constituent is None:
            return found
        rules = self.forest.finished_rules(arc, constituent)
        return [at for at in found if at in self.automaton.finals and self.automaton.owners[at] in rules]

    def enter(self, vertex: int) -> None:
        key, variant, start, end = self.chart.vertex(vertex)
        automaton, features = self.automaton, self.forest.features
        if key < 0:
            if not self.forest.is_word(vertex):
                self.of_constituent[vertex] = self.new_entry(self.forest.label(vertex), start, end, self.constituents)
            return
        # The top-down rule would list the whole lexicon at every word.
        if key in self.forest.grammar.parts_of_speech:
            return
        values = dict(features.items(key, variant)) if features else {}
        for position in self.positions(vertex):
            if automaton.follows[position]:
                rule = automaton.owners[position]
                text = rule_text(automaton.rules[rule], position - automaton.beginnings[rule])
                text += features.bindings(rule, values[position]) if features else ""
                if (text, start, end) not in self.written:
                    self.written[text, start, end] = self.new_entry(text, start, end, self.arcs)
                self.of_arc[vertex, position] = self.written[text, start, end]

    def reasons(self, arc: int, position: int) -> Iterator[str]:
        ways = self.chart.ways(arc)
        if not ways:
            yield self.prediction(arc)
        for before, child in ways:
            self.forest.limits.poll()
            taken = f"`{self.forest.label(child)}`" if self.forest.is_word(child) else self.number(child)
            if before == NONE or self.chart.vertex(before)[0] in self.forest.grammar.parts_of_speech:
                yield f"the word {taken}" if self.forest.is_word(child) else f"bottom-up rule on {taken}"
                continue
            for earlier in self.positions(before):
                if position in self.automaton.follows[earlier] and (before, earlier) in self.of_arc:
                    yield f"fundamental rule on {self.of_arc[before, earlier].id} and {taken}"

    def number(self, constituent: int) -> str:
        entry = self.of_constituent.get(constituent)
        return str(entry.id) if entry else self.forest.label(constituent)

    def prediction(self, arc: int) -> str:
        category, _, _, end = self.chart.vertex(arc)
        symbols, follows = self.automaton.symbols, self.automaton.follows
        for (other, position), entry in self.of_arc.items():
            if other < arc and entry.end == end and any(symbols[p] == category for p in follows[position]):
                return f"top-down rule on {entry.id}"
        return "the start" if category == self.automaton.start and not end else "an empty beginning"

    def views(self) -> list[View]:
        words = self.forest.words
        numbered = " ".join(["0", *(f"{word} {end}" for end, word in enumerate(words, 1))])
        columns: dict[int, list[Step]] = {}
        for entry in self.entries:
            step = Step(f"{entry.start}–{entry.end}  {entry.text}", summarised(entry.reasons), f"  {entry.id}.")
            columns.setdefault(entry.end, []).append(step)
        strategy = self.forest.strategy.replace("_", "-")
        views: list[View] = [Text(f"The chart, by the {strategy} strategy, of: {numbered}")]
        for end, steps in columns.items():
            views.append(Steps(steps, f"Word {end}: {words[end - 1]}" if end else "Before the first word"))
        return views + [Text(f"The chart goes on; only its first {len(self.entries):,} entries are shown.")] * self.cut
