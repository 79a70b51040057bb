"""Each category's rules as one deterministic automaton over its children.

A *position* is the start of a rule, or one symbol written in it (Glushkov). A *state* is the set of positions that some
sequence of children leads to, so each sequence has one path, however many rules match it and in however many ways.

Symbols are numbered categories first, then words. A category's first state has the category's own number.
"""

from array import array
from collections.abc import Collection, Sequence
from itertools import accumulate, chain

from reasoner.core.errors import ReasonerError
from reasoner.language._chart import Tables
from reasoner.language.rules import MAX_DEPTH, Category, Group, Item, Rule, Word, leaves

NONE = -1
# Plain rules need at most a state a position. Only repetition and options can need more.
SPARE_STATES = 50_000


class Automaton:
    """The rules of a grammar with their common beginnings merged, and the tables that the chart needs."""

    def __init__(self, rules: Sequence[Rule], start: str) -> None:
        self.rules = rules
        self.categories = {name: number for number, name in enumerate({rule.head.name: 0 for rule in rules})}
        self.defined = len(self.categories)
        self.start = self.categories.setdefault(start, len(self.categories))
        # For each position: its symbol, its rule, and the positions that can come next.
        self.leaves: list[Word | Category] = []
        self.owners: list[int] = []
        self.follows: list[list[int]] = []
        self.finals: set[int] = set()
        self.beginnings: list[int] = []
        for number, rule in enumerate(rules):
            self.beginnings.append(len(self.leaves))
            self.leaves.append(rule.head)
            self.follows.append([])
            self.finals.update(self.thread(rule.body, self.beginnings[-1:], 0))
            self.owners += [number] * (len(self.leaves) - len(self.owners))
        texts = {leaf.text: 0 for leaf in self.leaves if isinstance(leaf, Word)}
        self.words = {text: number for number, text in enumerate(texts, len(self.categories))}
        self.names = [*self.categories, *self.words]
        self.symbols = [(self.words if type(leaf) is Word else self.categories)[leaf[0]] for leaf in self.leaves]
        self.determinise()
        self.nullable = self.find_nullable()
        self.tables = self.tabulate()

    def thread(self, items: Sequence[Item], last: list[int], depth: int) -> list[int]:
        """Give positions to items that come after the positions `last`. Returns those where the items can end."""
        if depth > MAX_DEPTH:
            raise ReasonerError(f"a rule may be nested at most {MAX_DEPTH} deep")
        for item in items:
            position = len(self.leaves)
            if isinstance(item, Group):
                ends = {end for choice in item.alternatives for end in self.thread(choice, last, depth + 1)}
                if item.repeat:
                    entries = [entry for entry in self.follows[last[0]] if entry >= position]
                    for end in ends:
                        self.follows[end] = sorted({*self.follows[end], *entries})
                last = sorted(ends.union(last) if item.optional or item.repeat == "*" else ends)
                continue
            if isinstance(item, Category):
                self.categories.setdefault(item.name, len(self.categories))
            for before in last:
                self.follows[before].append(position)
            self.leaves.append(item)
            self.follows.append([])
            last = [position]
        return last

    def determinise(self) -> None:
        """The subset construction. A state `accepts` the weightiest rule that ends in it."""
        first: list[list[int]] = [[] for _ in self.categories]
        for position in self.beginnings:
            first[self.symbols[position]].append(position)
        self.states = states = [tuple(positions) for positions in first]
        self.heads = list(range(len(states)))
        self.moves: list[dict[int, int]] = []
        self.accepts: list[int] = []
        numbers: dict[tuple[int, ...], int] = {}
        symbols, follows, finals = self.symbols, self.follows, self.finals
        for positions, head in zip(states, self.heads, strict=True):
            onward: dict[int, list[int]] = {}
            ended = []
            for position in positions:
                for following in follows[position]:
                    onward.setdefault(symbols[following], []).append(following)
                if position in finals:
                    ended.append(self.owners[position])
            moves = {}
            for symbol, targets in onward.items():
                target = tuple(sorted(set(targets)) if len(targets) > 1 else targets)
                moves[symbol] = numbers.setdefault(target, len(states))
                if moves[symbol] == len(states):
                    states.append(target)
                    self.heads.append(head)
            self.moves.append(moves)
            self.accepts.append(NONE if not ended else ended[0] if len(ended) == 1 else max(ended, key=self.weight))
            if len(states) > len(symbols) + len(first) + SPARE_STATES:
                raise ReasonerError(
                    f"the rules for `{self.names[head]}` can match their children in too many ways",
                    self.rules[self.owners[positions[0]]].span,
                    "give a repeated or optional part a category of its own",
                )

    def weight(self, rule: int) -> float:
        weight = self.rules[rule].weight
        return 1.0 if weight is None else float(weight)

    def find_nullable(self) -> set[int]:
        """The categories that can be empty."""
        nullable: set[int] = set()
        if max(self.accepts[: len(self.categories)]) == NONE:
            return nullable
        blocked: dict[int, list[int]] = {}
        seen: set[int] = set()
        pending = list(range(len(self.categories)))
        while pending:
            if (state := pending.pop()) in seen:
                continue
            seen.add(state)
            if self.accepts[state] != NONE:
                nullable.add(self.heads[state])
                pending += blocked.pop(self.heads[state], ())
            for symbol, target in self.moves[state].items():
                (pending if symbol in nullable else blocked.setdefault(symbol, [])).append(target)
        return nullable

    def outlook(self, state: int) -> tuple[Collection[int], bool]:
        """The symbols that can come next, perhaps after empty ones, and whether the rule can end instead."""
        if not self.nullable or self.nullable.isdisjoint(self.moves[state]):
            return self.moves[state], self.accepts[state] != NONE
        reached, seen = [state], {state}
        for state in reached:
            fresh = {target for symbol, target in self.moves[state].items() if symbol in self.nullable} - seen
            seen |= fresh
            reached += fresh
        symbols = {symbol for state in reached for symbol in self.moves[state]}
        return symbols, any(self.accepts[state] != NONE for state in reached)

    def tabulate(self) -> Tables:
        """`neighbours` is a graph in which a word reaches the categories that it can begin, and those it can follow.

        With n categories, its vertices are: c, "begins c"; n + c, "follows c"; n + w, the word w; and last, the end.
        """
        count = len(self.categories)
        outlooks = [self.outlook(state) for state in range(len(self.states))]
        neighbours: list[set[int]] = [set() for _ in range(count + len(self.names))]
        of_symbol = neighbours[:count] + neighbours[2 * count :]
        starts: list[list[int]] = [[] for _ in self.names]
        explicit = [c in self.nullable or not self.nullable.isdisjoint(self.moves[c]) for c in range(count)]
        for category in range(count):
            for symbol in outlooks[category][0]:
                of_symbol[symbol].add(category)
            if not explicit[category]:
                for symbol, target in self.moves[category].items():
                    starts[symbol].append(target)
        for target in range(count, len(self.states)):
            if (before := self.symbols[self.states[target][0]]) < count:
                following, ends = outlooks[target]
                for symbol in following:
                    of_symbol[symbol].add(count + before)
                if ends:
                    neighbours[count + self.heads[target]].add(count + before)
        arrays = {
            "heads": array("i", self.heads),
            "accepts": array("i", self.accepts),
            "moves": rows([list(chain.from_iterable(moves.items())) for moves in self.moves]),
            "starts": rows(starts),
            "corners": rows([[symbol for symbol in moves if symbol < count] for moves in self.moves[:count]]),
            "neighbours": rows([*neighbours, {count + self.start}]),
            "nullable": array("i", [category in self.nullable for category in range(count)]),
            "explicit": array("i", explicit),
        }
        return Tables(count, len(self.names), {name: cells.tobytes() for name, cells in arrays.items()})

    def reachable(self) -> set[int]:
        """The categories that the start can lead to."""
        used: list[set[int]] = [set() for _ in self.categories]
        for head, moves in zip(self.heads, self.moves, strict=True):
            used[head].update(moves)
        seen, pending = {self.start}, [self.start]
        while pending:
            fresh = [symbol for symbol in used[pending.pop()] - seen if symbol < len(used)]
            seen.update(fresh)
            pending += fresh
        return seen

    def first_use(self, category: int) -> Rule:
        name = self.names[category]
        using = (r for r in self.rules if any(type(leaf) is Category and leaf[0] == name for leaf in leaves(r.body)))
        return next(using, self.rules[0])


def rows(table: Sequence[Collection[int]]) -> "array[int]":
    """The offset of each row and of the end, and then the rows."""
    return array("i", chain(accumulate(map(len, table), initial=len(table) + 1), chain.from_iterable(table)))
