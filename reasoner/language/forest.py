"""All of one sentence's trees, packed."""

import math
import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING

from reasoner.core.limits import Limits
from reasoner.core.views import Tree
from reasoner.language._chart import Chart
from reasoner.language._forest import Packed, Walk
from reasoner.language.automaton import NONE

if TYPE_CHECKING:
    from fractions import Fraction

    from reasoner.language.grammar import Grammar


class Forest:
    """A parsed sentence.

    Iterating gives its trees, each made when it is asked for. `count` is `math.inf` if a cycle can be used.
    """

    def __init__(self, grammar: "Grammar", words: list[str], strategy: str, limits: Limits) -> None:
        self.grammar = grammar
        self.words = words
        self.strategy = strategy
        self.limits = limits
        self.automaton = automaton = grammar.automaton
        self.numbers = [automaton.words[word] for word in words]
        self.features = grammar.features()
        self.chart = Chart(automaton.tables, self.numbers, automaton.start, strategy, self.features, limits)
        self.packed = Packed(self.chart)

    def __reduce__(self) -> tuple[object, ...]:
        """The chart is the kernel's own memory, so a copy parses the words again."""
        return Forest, (self.grammar, self.words, self.strategy, Limits(memory=self.limits.memory))

    def __bool__(self) -> bool:
        return self.chart.root != NONE

    @cached_property
    def count(self) -> int | float:
        """The number of trees."""
        return math.inf if self.packed.cyclic else self.packed.count(self.limits)

    def __iter__(self) -> Iterator[Tree]:
        walk = Walk(self.chart)
        while walk.advance():
            yield self.tree(walk)

    def bracketed(self) -> Iterator[str]:
        """The trees as text: `(S (NP John) (VP sleeps))`."""
        walk = Walk(self.chart)
        while walk.advance():
            yield self.text(walk)

    def first(self, most: int) -> list[str]:
        """The first trees, in brackets."""
        texts, size = [], 0
        for text in islice(self.bracketed(), min(most, sys.maxsize)):
            texts.append(text)
            size += len(text) + 64
            self.limits.poll()
            self.limits.require(size, "the list of trees")
        return texts

    def most_probable(self) -> tuple[Walk, "Fraction | float"]:
        """The forest must have a tree. A rule without a weight has the weight 1."""
        walk = self.packed.cheapest(self.grammar.costs.tobytes(), self.limits)
        walk.advance()
        return walk, self.weight(walk)

    def weight(self, walk: Walk) -> "Fraction | float":
        """The product of the weights of the rules in the walk's current tree."""
        weights = (self.grammar.rules[rule].weight for rule in walk.rules())
        return math.prod(weight for weight in weights if weight is not None)

    def weights(self, most: int) -> "list[Fraction | float]":
        """Those of the first trees."""
        walk, found = Walk(self.chart), list["Fraction | float"]()
        while len(found) < most and walk.advance():
            self.limits.poll()
            found.append(self.weight(walk))
        return found

    def finished_rules(self, arc: int, constituent: int) -> list[int]:
        """The rules by which the arc gives the constituent."""
        state, variant, _, _ = self.chart.vertex(arc)
        if self.features:
            return self.features.complete(state, variant)[self.chart.vertex(constituent)[1]]
        automaton = self.automaton
        return [automaton.owners[position] for position in automaton.states[state] if position in automaton.finals]

    def suffix(self, variant: int) -> str:
        return self.features.label(variant) if self.features and variant else ""

    def label(self, vertex: int) -> str:
        key, variant, _, _ = self.chart.vertex(vertex)
        return self.automaton.names[~key] + self.suffix(variant)

    def is_word(self, vertex: int) -> bool:
        return ~self.chart.vertex(vertex)[0] >= len(self.automaton.categories)

    @cached_property
    def distinctions(self) -> dict[int, str]:
        """A tree shows a constituent's features only where another differs from it in nothing else."""
        alike: dict[tuple[int, int, int], dict[int, str]] = {}
        for vertex in self.packed.order() if self.features else ():
            key, variant, start, end = self.chart.vertex(vertex)
            if key < 0:
                alike.setdefault((key, start, end), {})[vertex] = self.suffix(variant)
        return {vertex: suffix for group in alike.values() if len(group) > 1 for vertex, suffix in group.items()}

    def text(self, walk: Walk) -> str:
        """The walk's current tree, in brackets."""
        return walk.bracketed(self.grammar.openings, self.distinctions)

    def tree(self, walk: Walk, note: Callable[[int], str] = lambda _: "") -> Tree:
        """The walk's current tree, as a view."""
        unfinished: list[list[Tree]] = [[]]
        for vertex in walk.visits():
            if vertex == NONE:
                unfinished.pop()
                continue
            name = self.automaton.names[~self.chart.vertex(vertex)[0]]
            children: list[Tree] = []
            unfinished[-1].append(Tree(name + self.distinctions.get(vertex, ""), children, note(vertex)))
            if not self.is_word(vertex):
                unfinished.append(children)
        return unfinished[0][0]
