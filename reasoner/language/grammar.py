"""A grammar, and the questions that it answers."""

import math
from array import array
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, Literal

from reasoner.core.errors import LimitReached, ReasonerError, ReasonerWarning, did_you_mean
from reasoner.core.limits import Limits, limits_for
from reasoner.core.options import entry_point
from reasoner.core.views import Text
from reasoner.language.automaton import Automaton
from reasoner.language.failure import Obstacle, few, obstacle, unknown_words
from reasoner.language.forest import Forest
from reasoner.language.results import Generated, Meaning, Parse
from reasoner.language.rules import Category, Rule
from reasoner.language.sentences import Lexicon

if TYPE_CHECKING:
    from reasoner.language.features import Features
    from reasoner.language.readings import Refuter

Strategy = Literal["bottom_up", "top_down", "left_corner"]
Sentence = str | Sequence[str]
# How many trees an answer lists by default. There may be millions.
TREES = 20
# The cost of a rule of weight 0: more than any tree of other rules, but finite, so that some tree is the best.
NEVER = 1e12


class Grammar:
    """A context-free grammar, perhaps with features, weights and meanings.

    The start is the first rule's head, unless it is given. A sentence is a text or a list of words.

    `doubts` are the warnings of whatever read the rules.
    """

    def __init__(self, rules: Sequence[Rule], start: str | None = None, doubts: Sequence[ReasonerWarning] = ()) -> None:
        if not rules:
            raise ReasonerError("a grammar needs at least one rule")
        self.rules = tuple(rules)
        self.start = start or rules[0].head.name
        self.doubts = doubts
        self.weighted = any(rule.weight is not None for rule in rules)
        for rule in rules if self.weighted else ():
            if not 0 <= (rule.weight or 0) <= 1:
                raise ReasonerError("a weight must be from 0 to 1", rule.span)
        self.automaton = Automaton(self.rules, self.start)
        self.has_features = any(type(leaf) is Category and leaf.features for leaf in self.automaton.leaves)
        self.lexicon = Lexicon(self.automaton.words)

    def __reduce__(self) -> tuple[Any, ...]:
        return Grammar, (self.rules, self.start, self.doubts)

    def __repr__(self) -> str:
        return f"<Grammar of {self.start}: {len(self.rules):,} rules, {len(self.automaton.words):,} words>"

    @entry_point
    def parse(
        self,
        sentence: Sentence,
        *,
        strategy: Strategy | None = None,
        trees: int = TREES,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Parse:
        """Count the sentence's trees, and give the first `trees` of them. The strategy changes only the working."""
        limits = limits_for(timeout, limits)
        if trees < 0:
            raise ReasonerError("`trees` cannot be negative")
        keys = self.analyse(sentence, strategy, explain, limits)
        forest: Forest | None = keys["forest"]
        if not forest:
            return Parse(status="no", count=0, trees=[], **keys)
        result = Parse(status="yes", count=forest.count, trees=forest.first(trees), **keys)
        if not self.weighted:
            return result
        walk, value = forest.most_probable()
        best = forest.text(walk)
        is_exact = not isinstance(value, float) and value.denominator < 10**30
        weighed = list(zip(result.trees, forest.weights(len(result.trees)), strict=True))
        listed = [(best, value), *(pair for pair in weighed if pair[0] != best)][:trees]
        total_cost = forest.packed.total_cost(self.costs.tobytes(), limits)
        total = None if total_cost is None else math.exp(min(-total_cost, 700))
        return replace(
            result,
            trees=[tree for tree, _ in listed],
            probabilities=[weight for _, weight in listed],
            total=sum(weight for _, weight in weighed) if len(weighed) == result.count else total,
            log_total=-total_cost if total_cost is not None and total_cost < NEVER else None,
            best=best,
            value=value,
            exact=str(value) if is_exact else None,
            log_value=-cost if (cost := math.fsum(self.costs[rule] for rule in walk.rules())) < NEVER else None,
        )

    @entry_point
    def meaning(
        self,
        sentence: Sentence,
        *,
        contradicts: "Refuter | None" = None,
        explain: bool = False,
        timeout: float | None = None,
        limits: Limits | None = None,
    ) -> Meaning:
        """The inequivalent readings. `contradicts(formula, limits)` says if one is ruled out, or None for unknown."""
        from reasoner.language.readings import interpret

        limits = limits_for(timeout, limits)
        keys = self.analyse(sentence, "left_corner", False, limits)
        forest: Forest | None = keys["forest"]
        if not forest:
            return Meaning(status="no", count=0, trees=[], readings=[], **keys)
        unread = Meaning(status="yes", count=0, trees=forest.first(TREES), readings=[], **keys)
        return interpret(unread, forest, contradicts, explain)

    @entry_point
    def generate(self, count: int, *, timeout: float | None = None, limits: Limits | None = None) -> Generated:
        """`count` different sentences, the shortest first, or all of them if there are fewer."""
        from reasoner.language.generation import Generator

        limits = limits_for(timeout, limits)
        if not isinstance(count, int) or count < 1:
            raise ReasonerError("the number of sentences must be a whole number, 1 or more")
        sentences: list[str] = []
        reason = None
        try:
            for words in Generator(self.automaton, self.features(), count, limits):
                sentences.append(" ".join(words))
                if len(sentences) == count:
                    break
        except LimitReached as limit:
            reason = limit.message
        status = "unknown" if reason else "yes" if sentences else "no"
        complete = len(sentences) < count and not reason
        return Generated(status=status, reason=reason, sentences=sentences, count=len(sentences), complete=complete)

    def knows(self, sentence: Sentence) -> bool:
        """Whether the grammar has all of the sentence's words."""
        return all(word in self.automaton.words for word in next(self.lexicon.spellings(sentence)))

    def analyse(self, sentence: Sentence, strategy: str | None, explain: bool, limits: Limits) -> dict[str, Any]:
        """The fields that `parse` and `meaning` share."""
        strategy = strategy or ("bottom_up" if explain else "left_corner")
        words, *others = self.lexicon.spellings(sentence)
        if unknown := unknown_words(words, self.automaton):
            return {"words": words, "forest": None, **vars(unknown)}
        forest = Forest(self, words, strategy, limits)
        failed: list[Forest] = []
        while not forest and others:
            failed.append(forest)
            forest = Forest(self, others.pop(0), strategy, limits)
        trouble: Obstacle | None = None
        if not forest:
            forest = (failed or [forest])[0]
            trouble = obstacle(forest)
        keys = {"words": forest.words, "forest": forest, **(vars(trouble) if trouble else {})}
        if explain:
            from reasoner.language.working import Working

            working = Working(forest)
            drawn = [view for n, tree in enumerate(islice(forest, 4), 1) for view in (Text(f"Tree {n}"), tree)]
            keys |= {"constituents": working.constituents, "arcs": working.arcs, "explanation": working.views() + drawn}
        return keys

    def features(self) -> "Features | None":
        """A fresh table of variants, for one piece of work."""
        if not self.has_features:
            return None
        from reasoner.language.features import Features

        return Features(self.automaton)

    @cached_property
    def costs(self) -> "array[float]":
        """Each rule's negative log weight, so that the likeliest tree is the cheapest."""
        weights = map(self.automaton.weight, range(len(self.rules)))
        return array("d", [-math.log(weight) if weight else NEVER for weight in weights])

    @cached_property
    def openings(self) -> list[str]:
        """How each symbol begins in a bracketed tree. A bracket as a word is quoted."""
        words = (
            f' "{word}"' if "(" in word or ")" in word or " " in word else f" {word}" for word in self.lexicon.words
        )
        return [*(f" ({name}" for name in self.automaton.categories), *words]

    @cached_property
    def parts_of_speech(self) -> set[int]:
        """The categories whose rules are each a single word."""
        automaton = self.automaton
        count = len(automaton.categories)
        return {
            category
            for category, moves in enumerate(automaton.moves[: automaton.defined])
            if category not in automaton.nullable and category != automaton.start
            if all(symbol >= count and not automaton.moves[target] for symbol, target in moves.items())
        }

    @cached_property
    def mentions(self) -> tuple[bytes, list[str]]:
        """To say what was expected: which categories stand for their several words, and how each symbol is written."""
        automaton, categories = self.automaton, range(len(self.automaton.categories))
        classes = bytes(number in self.parts_of_speech and len(automaton.moves[number]) > 1 for number in categories)
        return classes, [*automaton.categories, *(f"`{word}`" for word in automaton.words)]

    def warnings(self) -> list[ReasonerWarning]:
        """Of categories that have no rule, and of those that the start never leads to."""
        automaton = self.automaton
        defined, missing = automaton.names[: automaton.defined], list(automaton.categories)[automaton.defined :]
        found = list(self.doubts)
        if missing:
            hint = did_you_mean(missing[0], defined)
            message = f"{are(missing)} used but {'has' if len(missing) == 1 else 'have'} no rule"
            found.append(ReasonerWarning(message, automaton.first_use(automaton.defined).span, hint))
        reachable = automaton.reachable()
        if unused := [name for category, name in enumerate(defined) if category not in reachable]:
            span = next(rule.span for rule in self.rules if rule.head.name == unused[0])
            found.append(ReasonerWarning(f"{are(unused)} never reached from the start, `{self.start}`", span))
        return found


def are(categories: list[str]) -> str:
    names = few([f"`{name}`" for name in categories], "and")
    return f"the category {names} is" if len(categories) == 1 else f"the categories {names} are"
