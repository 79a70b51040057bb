"""The parser and the generator against brute force."""

import math
from contextlib import suppress
from itertools import islice

import pytest

from tests.language.oracle import TooMany, brute_trees, grammar, random_rules, rules_text, sentences

pytestmark = pytest.mark.filterwarnings("ignore::reasoner.core.errors.ReasonerWarning")
STRATEGIES = ("left_corner", "bottom_up", "top_down")


@pytest.mark.parametrize("first", [0, 100])
def test_trees_are_those_of_brute_force(first):
    finite = infinite = 0
    for seed in range(first, first + 100):
        rules = random_rules(seed)
        ours = grammar(rules_text(rules))
        for words in sentences(3):
            results = [ours.parse(words, strategy=strategy, trees=150) for strategy in STRATEGIES]
            assert len({result.count for result in results}) == 1, (seed, words)
            # Without a cycle no path meets a category twice over one span, and nothing empty is repeated.
            height, repeats = 3 * (len(words) + 1), len(words) + 1
            with suppress(TooMany):
                expected = brute_trees(rules, words, height, repeats)
                if brute_trees(rules, words, 2 * height, repeats + 1) != expected:
                    assert results[0].count == math.inf, (seed, words)
                    assert len(set(results[0].trees)) == 150
                    infinite += 1
                    continue
                assert results[0].count == len(expected), (seed, words)
                assert all(sorted(result.trees) == sorted(expected) for result in results if result.count <= 150)
                finite += bool(expected)
    assert finite > 50 and infinite > 5


def test_generated_sentences_are_the_shortest_that_parse():
    for seed in range(150):
        ours = grammar(rules_text(random_rules(seed)))
        accepted = [" ".join(words) for words in sentences(4) if ours.parse(words, trees=0).count]
        generated = ours.generate(len(accepted) + 1).sentences
        assert sorted(generated[: len(accepted)]) == sorted(accepted), seed
        assert all(len(extra.split()) > 4 and ours.parse(extra).count for extra in generated[len(accepted) :])
        few = ours.generate(3).sentences
        assert [len(text) for text in few[: len(accepted)]] == [len(text) for text in accepted[:3]], seed


def test_lazy_trees_are_the_written_ones():
    def written(tree):
        return f"({' '.join([tree.label, *map(written, tree.children)])})" if tree.label.isupper() else tree.label

    for seed in range(60):
        result = grammar(rules_text(random_rules(seed))).parse(["a", "b"])
        assert [written(tree) for tree in islice(result.forest or (), 20)] == result.trees


def test_every_line_of_the_working_has_a_reason():
    for seed in range(60):
        ours = grammar(rules_text(random_rules(seed)))
        for strategy in STRATEGIES if ours.knows("a b") else ():
            result = ours.parse("a b a", strategy=strategy, explain=True)
            assert all(entry.reasons for entry in [*result.constituents, *result.arcs]), (seed, strategy)
