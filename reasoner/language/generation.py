"""A grammar's sentences, the shortest first (Knuth's generalisation of Dijkstra's algorithm).

Each category and each state of the automaton collects the shortest distinct sequences of words that it can match. To
give n sentences, none needs more than n. A prefix is paired with a category's phrases one at a time, in their order,
so the work is about n a transition.
"""

import heapq
from collections import defaultdict
from collections.abc import Iterator
from itertools import count

from reasoner.core.limits import Limits
from reasoner.language.automaton import NONE, Automaton
from reasoner.language.features import Features

Phrase = tuple[int, ...]
# As in the chart: a state or ~symbol, and the variant that numbers its features.
Key = tuple[int, int]
# About what an entry of the agenda takes, for the memory limit.
BYTES_AN_ENTRY = 300


class Generator:
    """Iterating gives the sentences, as tuples of words."""

    def __init__(self, automaton: Automaton, features: Features | None, most: int, limits: Limits) -> None:
        self.automaton = automaton
        self.features = features
        self.most = most
        self.limits = limits
        self.phrases: defaultdict[Key, list[Phrase]] = defaultdict(list)
        self.seen: set[tuple[Key, Phrase]] = set()
        self.variants: defaultdict[int, list[int]] = defaultdict(list)
        self.waiting: defaultdict[int, list[tuple[Phrase, Key, int]]] = defaultdict(list)
        # The prefixes that have been paired with all of a category's phrases so far, each with the arc it leads to.
        self.parked: defaultdict[Key, list[tuple[Phrase, Key]]] = defaultdict(list)
        self.agenda: list[tuple[int, int, Phrase, Key, Key, int]] = []
        self.clock = count()
        self.size = 0

    def __iter__(self) -> Iterator[list[str]]:
        automaton = self.automaton
        for word in automaton.words.values():
            self.phrases[~word, 0].append((word,))
            self.variants[word].append(0)
        given: set[Phrase] = set()
        arcs: Iterator[tuple[Key, Phrase]] = (((category, 0), ()) for category in sorted(automaton.reachable()))
        for source in arcs, self.pairs():
            for arc, phrase in source:
                if self.add_arc(arc, phrase) and phrase not in given:
                    given.add(phrase)
                    yield [automaton.names[word] for word in phrase]

    def pairs(self) -> Iterator[tuple[Key, Phrase]]:
        while self.agenda:
            _, _, prefix, arc, child, index = heapq.heappop(self.agenda)
            self.limits.poll(1)
            self.limits.require(self.size + BYTES_AN_ENTRY * len(self.agenda), "generating")
            self.offer(prefix, arc, child, index + 1)
            yield arc, prefix + self.phrases[child][index]

    def offer(self, prefix: Phrase, arc: Key, child: Key, index: int) -> None:
        if len(self.phrases[arc]) >= self.most:
            return
        if index < len(self.phrases[child]):
            length = len(prefix) + len(self.phrases[child][index])
            heapq.heappush(self.agenda, (length, next(self.clock), prefix, arc, child, index))
        else:
            self.parked[child].append((prefix, arc))

    def join(self, prefix: Phrase, arc: Key, target: int, child: Key) -> None:
        variant = self.features.advance(*arc, ~child[0], child[1]) if self.features else 0
        if variant != NONE:
            self.offer(prefix, (target, variant), child, 0)

    def keep(self, key: Key, phrase: Phrase) -> bool:
        if len(self.phrases[key]) >= self.most or (key, phrase) in self.seen:
            return False
        self.seen.add((key, phrase))
        self.phrases[key].append(phrase)
        self.size += BYTES_AN_ENTRY + 8 * len(phrase)
        return True

    def add_arc(self, arc: Key, phrase: Phrase) -> bool:
        """Returns whether the phrase is a sentence."""
        automaton, (state, variant) = self.automaton, arc
        if not self.keep(arc, phrase):
            return False
        for symbol, target in automaton.moves[state].items():
            self.waiting[symbol].append((phrase, arc, target))
            for child_variant in self.variants[symbol]:
                self.join(phrase, arc, target, (~symbol, child_variant))
        if automaton.accepts[state] == NONE:
            return False
        finished = list(self.features.complete(state, variant)) if self.features else [0]
        for head_variant in finished:
            self.add_constituent((~automaton.heads[state], head_variant), phrase)
        return bool(finished) and automaton.heads[state] == automaton.start

    def add_constituent(self, child: Key, phrase: Phrase) -> None:
        if not self.keep(child, phrase):
            return
        index = len(self.phrases[child]) - 1
        for prefix, arc in self.parked.pop(child, ()):
            self.offer(prefix, arc, child, index)
        if not index:
            self.variants[~child[0]].append(child[1])
            for prefix, arc, target in self.waiting[~child[0]]:
                self.join(prefix, arc, target, child)
