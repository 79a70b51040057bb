"""Counts, trees, the working, and what is said when there is no parse."""

import math
import time
from fractions import Fraction
from itertools import islice

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.errors import LimitReached, ReadErrors, ReasonerWarning
from reasoner.core.limits import Limits
from reasoner.language import Category, Grammar, Group, Rule, Word
from tests.language.oracle import grammar
from tests.support import ROOT, ask, json_lines, reasoner
from tests.syntax.oracle import driver_shape, lark_shape

ALLEN = """S → NP VP; NP → ART ADJ N | ART N | ADJ N; VP → AUX VP | V NP
ART → the; ADJ → large; N → can | hold | water; AUX → can; V → can | hold | water"""


@pytest.mark.parametrize("length", [1, 2, 5, 36, 37, 38, 150])
def test_bracketings_are_counted_by_catalans_numbers(length):
    assert grammar("S → S S | a").parse(["a"] * length).count == math.comb(2 * length - 2, length - 1) // length


def test_a_count_too_long_for_json_is_text():
    result = grammar("S → S W | W; W → a | A | B; A → a; B → a").parse(["a"] * 10_000, trees=0)
    assert result.count == 3**10_000
    assert len(result.to_json()["count"]) == 4772
    assert result.summary()[0].text == "1.631350e+4771 parses"


@pytest.mark.parametrize("rules", ["S → S a | a", "S → a S | a", "S → a+"])
def test_a_long_sentence_takes_linear_work_and_no_host_stack(rules):
    limits = Limits(steps=200_000)
    result = grammar(rules).parse(["a"] * 20_000, limits=limits)
    assert result.count == 1 and result.trees[0].count(" a") == 20_000
    assert next(iter(result.forest)).label == "S"


def test_trees_are_made_only_when_asked_for():
    forest = grammar("S → S S | a").parse(["a"] * 60).forest
    assert len(set(islice(forest.bracketed(), 1000))) == 1000


def test_two_ways_to_match_the_same_children_are_one_tree():
    assert grammar("S → [a] [a] a* | a a | a a").parse("a a").trees == ["(S a a)"]


def test_a_cycle_that_the_sentence_cannot_use_leaves_its_count_finite():
    cyclic = grammar("S → a | B; B → B | b")
    assert (cyclic.parse("a").count, cyclic.parse("b").count) == (1, math.inf)


def test_the_bottom_up_chart_is_the_textbooks():
    result = grammar(ALLEN).parse("the large can", explain=True)
    assert {(entry.text, entry.start, entry.end) for entry in result.constituents} == {
        *[("ART", 0, 1), ("ADJ", 1, 2), ("N", 2, 3), ("AUX", 2, 3), ("V", 2, 3), ("NP", 1, 3), ("NP", 0, 3)]
    }
    assert {(entry.text, entry.start, entry.end) for entry in result.arcs} == {
        *[("NP → ART • ADJ N", 0, 1), ("NP → ART • N", 0, 1), ("NP → ADJ • N", 1, 2), ("NP → ART ADJ • N", 0, 2)],
        *[("S → NP • VP", 0, 3), ("S → NP • VP", 1, 3), ("VP → AUX • VP", 2, 3), ("VP → V • NP", 2, 3)],
    }
    entries = {entry.text: entry for entry in [*result.constituents, *result.arcs]}
    pair = f"{entries['NP → ART • ADJ N'].id} and {entries['ADJ'].id}"
    assert entries["NP → ART ADJ • N"].reasons == [f"fundamental rule on {pair}"]


def test_prediction_leaves_out_what_cannot_be_used():
    def chart(strategy):
        result = grammar(ALLEN).parse("the large can can hold the water", strategy=strategy, explain=True)
        assert result.count == 1
        return {(entry.text, entry.start, entry.end) for entry in result.constituents}

    assert chart("left_corner") <= chart("top_down") < chart("bottom_up")
    assert ("NP", 1, 3) not in chart("top_down")


@pytest.mark.parametrize(
    ("sentence", "message"),
    [
        ("the pan can hold the whisky", "the grammar does not have the words `pan` and `whisky`"),
        ("can hold", "expected `the` or `large` at the start, but word 1 is `can`"),
        ("the large the", "expected N after `large`, but word 3 is `the`"),
        ("the can hold the", "expected N or `large` after the last word, `the`"),
        ("the can hold the can can", "expected the end of the sentence after `can`, but word 6 is `can`"),
        ("", "expected `the` or `large` but the sentence is empty"),
    ],
)
def test_no_parse_says_why(sentence, message):
    result = grammar(ALLEN).parse(sentence)
    assert (result.status, result.count, result.message) == ("no", 0, message)


@pytest.mark.parametrize(
    ("sentence", "words"),
    [
        ("Bill sleeps.", "Bill sleeps"),
        ("mary sleeps", "Mary sleeps"),
        ("bill sleeps", "Bill sleeps"),
        ("Bill Mary!", "bill Mary"),
        ("Bill mary ?", "bill Mary"),
        ("Mary doesn’t, Bill", "Mary doesn't , Bill"),
        ("Mary's bill...", "Mary 's bill"),
        (["Bill", "sleeps", "."], "Bill sleeps"),
    ],
)
def test_capitals_and_final_punctuation_do_not_matter(sentence, words):
    rules = """S → Name sleeps | bill Name | Name doesn't "," Name | Name "'s" bill; Name → Bill | Mary"""
    result = grammar(rules).parse(sentence)
    assert (result.count, result.words) == (1, words.split())


def test_an_accent_may_be_a_character_of_its_own():
    assert grammar("S → caf\u00e9").parse("Cafe\u0301.").count == 1


def test_punctuation_is_a_word_where_the_grammar_has_it():
    marked = grammar('S → go "." | go "?" | go "?" "!"')
    assert [marked.parse(text).words[1:] for text in ("go?", "go", "Go?!")] == [["?"], ["."], ["?", "!"]]


def test_the_most_probable_parse_is_exact_even_with_cycles():
    result = grammar("S → S @ 1 | A @ 1/3 | B @ 0.5; A → a @ 0.9; B → a @ 0.5 | a a @ 0").parse("a")
    assert (result.best, result.value, result.exact) == ("(S (A a))", Fraction(3, 10), "3/10")
    assert result.trees[0] == result.best and len(set(result.trees)) == 20


def test_features_agree():
    rules = """S → NP(Num) V(Num); NP(Num) → Det(Num) Adj(Num)* N(Num); Det(_) → the; Det(sg) → a
    Adj(sg) → one; Adj(pl) → two; N(sg) → sheep | cat; N(pl) → sheep; V(sg) → sleeps; V(_) → slept"""
    agreeing = grammar(rules)
    counts = {"a cat sleeps": 1, "the two sheep sleeps": 0, "the one two sheep slept": 0, "the two two sheep slept": 1}
    assert {text: agreeing.parse(text).count for text in counts} == counts
    assert agreeing.parse("a cat slept").trees == ["(S (NP (Det a) (N cat)) (V slept))"]
    assert sorted(agreeing.parse("the sheep slept").trees) == [
        f"(S (NP[{number}] (Det the) (N[{number}] sheep)) (V slept))" for number in ("pl", "sg")
    ]
    assert "`sleeps` is V[sg], which does not fit" in agreeing.parse("the two sheep sleeps").message
    assert all(agreeing.parse(text).count for text in agreeing.generate(40).sentences)


def test_features_have_the_occurs_check_and_separate_variables():
    assert grammar("S → A(X, f(X)); A(Y, Y) → a").parse("a").count == 0
    assert grammar("S → A(p, _) A(q, _); A(X, X) → a").parse("a a").count == 1


def test_features_that_grow_for_ever_are_unknown():
    assert ask('parse "a".', "grammar g { S → A(_); A(z) → a; A(s(X)) → A(X) }").status == "unknown"


def test_limits_stop_a_parse():
    ambiguous = grammar("S → S S | a")
    with pytest.raises(LimitReached, match="memory"):
        ambiguous.parse(["a"] * 1000, limits=Limits(memory=10**7))
    start = time.monotonic()
    result = ask(f'parse "{"a " * 3000}" with timeout = 0.1.', "grammar g { S → S S | a }")
    assert result.status == "unknown" and time.monotonic() - start < 3


def test_a_finite_language_is_generated_whole():
    result = grammar("S → [a] (b | c) | S").generate(100)
    assert (sorted(result.sentences), result.complete) == (["a b", "a c", "b", "c"], True)
    assert grammar("S → S a").generate(1).status == "no"


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ("S → NP VP; NP → John", "`VP` looks like a category but has no rule"),
        ("S → a; Spare → b", "`Spare` is never reached"),
        ("S → a | X(sg)", "`X` is used but has no rule"),
    ],
)
def test_slips_get_a_warning(rules, message):
    with pytest.warns(ReasonerWarning, match=message):
        grammar(rules)


@pytest.mark.parametrize(
    ("rule", "column", "message"),
    [
        ("S a b", 3, "expected"),
        ("S → a |", 8, "before the end of the line"),
        ("S → a @ 2", 9, "from 0 to 1"),
        ("S → a (b, c)", 11, "comma"),
        ("S → a(b | c)", 7, "expected a feature"),
        ("S(a) → S(a, b)", 8, "1 feature elsewhere"),
        ("S → a : $2", 9, "no child"),
        ("S → a : p → q → r", 15, "needs brackets"),
        ("S → " + "(" * 500 + "a" + ")" * 500, 106, "nested at most"),
        ("S → a : " + "¬" * 2000 + "p", 9, "nested at most"),
        ("S → a : f(" + "x, " * 2000 + "x)", 9, "nested at most"),
        ("S → (a | b)* a" + " (a | b)" * 20, 1, "too many ways"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_a_faulty_rule_is_refused_with_its_place(rule, column, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        grammar(rule)
    assert (caught.value.line, caught.value.column) == (2, column)


def test_a_grammars_errors_come_together_and_nothing_is_defined():
    kb = KnowledgeBase()
    with pytest.raises(ReadErrors) as caught:
        kb.tell("grammar fine { S → a }\ngrammar g {\nS → a @ 7\nS → b : $3\n}")
    assert [error.line for error in caught.value.errors] == [3, 4]
    assert "fine" not in kb


def test_a_grammar_can_be_piped_in_over_several_lines():
    text = """grammar g {  % a comment, with a full stop.
      S -> A [B
              | c]*   % an open bracket continues the line.
        | d
      A -> don't; B -> "."

      B -> '}'
    }
    parse "don't c . }".
    generate 2.
    """
    assert [answer["count"] for answer in json_lines(stdin=text)] == [1, 2]
    assert "expected" in reasoner(stdin="grammar g {\nS → a\n").stderr


def test_the_grammar_with_the_words_is_chosen():
    program = "grammar one { S → a | c }\ngrammar two { S → b | c }"
    assert ask('parse "b".', program).count == 1
    with pytest.raises(ReasonerError, match="could each answer"):
        ask('parse "c".', program)


def test_a_grammar_can_be_made_of_python_objects():
    rules = [Rule(Category("S"), (Word("x"), Group(((Category("S"),),), optional=True)))]
    assert Grammar(rules).parse(["x", "x"]).trees == ["(S x (S x))"]


@pytest.mark.parametrize("name", ["grammar", "english"])
def test_lark_reads_the_examples_as_the_driver_does(name):
    text = (ROOT / "kb" / f"{name}.kb").read_text("utf-8")
    model = text[text.index("\ngrammar ") + 1 : text.index("\n}") + 2]
    assert driver_shape("grammar", model) == lark_shape("grammar", model)
