"""NLTK's files, with NLTK as the oracle."""

import random

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.errors import ReasonerWarning
from tests.support import SHARED, json_lines, needs_shared
from tests.syntax.oracle import driver_shape, lark_shape

ODD = """# A remark
%start S/NP
Other -> S/NP
S/NP -> a NP-SBJ^S<1> | \\
    'it' "'s" |
a -> 'a' | "#" Other
NP-SBJ^S<1> -> 'New York'
"""


def loaded(tmp_path, text, name="g.cfg"):
    (tmp_path / name).write_text(text, "utf-8")
    return KnowledgeBase(tmp_path / name)["g"]


@needs_shared
def test_atis_sentences_have_their_published_counts():
    folder = SHARED / "data" / "grammars"
    atis = KnowledgeBase(folder / "atis.cfg")["atis"]
    lines = (folder / "atis_sentences.txt").read_text("latin-1").splitlines()
    cases = [line.split(" : ") for line in lines if line[:1].isdigit()]
    assert len(cases) == 98
    for count, sentence in cases:
        assert atis.parse(sentence).count == int(count), sentence
        for strategy in "left_corner", "top_down", "bottom_up":
            assert atis.parse(sentence.split(), strategy=strategy).count == int(count), sentence


def test_the_odd_corners_of_the_format_are_read_as_nltk_reads_them(tmp_path):
    theirs = pytest.importorskip("nltk").CFG.fromstring(ODD)
    ours = loaded(tmp_path, ODD)
    assert ours.start == str(theirs.start())
    assert [(rule.head.name, [leaf[0] for leaf in rule.body]) for rule in ours.rules] == [
        (str(production.lhs()), list(map(str, production.rhs()))) for production in theirs.productions()
    ]
    assert ours.parse(["a", "New York"]).count == ours.parse("it's").count == ours.parse([]).count == 1
    assert driver_shape("nltk", ODD) == lark_shape("nltk", ODD)


def test_the_best_parse_is_as_probable_as_nltks(tmp_path):
    nltk = pytest.importorskip("nltk")
    for seed in range(25):
        pick = random.Random(seed)
        lines = []
        for head in "SAB":
            bodies = ["'a'", "'b'", *pick.sample([f"{x} {y}" for x in "SAB" for y in ("S", "A", "B", "A B")], 3)]
            cuts = [0, *sorted(pick.sample(range(1, 100), 4)), 100]
            weighted = (f"{body} [{(cuts[n + 1] - cuts[n]) / 100}]" for n, body in enumerate(bodies))
            lines.append(f"{head} -> {' | '.join(weighted)}\n")
        words = pick.choices("ab", k=5)
        theirs = nltk.PCFG.fromstring(lines)
        ours = loaded(tmp_path, "".join(lines), "g.pcfg").parse(words, trees=10**6)
        best = [tree.prob() for tree in nltk.ViterbiParser(theirs).parse(words)]
        assert [ours.value] * bool(ours.count) == pytest.approx(best)
        assert set(ours.trees) == {tree.pformat(10**6) for tree in nltk.ChartParser(theirs).parse(words)}


@pytest.mark.parametrize(
    ("text", "place", "message"),
    [
        ("S -> 'a\n", (1, 6), "never closed"),
        ("S -> 'a'\nS 'b'\n", (2, 3), "expected `->`"),
        ("S -> 'a' [1.5]\n", (1, 10), "more than 1"),
        ("S -> NP[NUM=?n]\n", (1, 8), "a `.fcfg` file"),
        ("%start T\nS -> 'a'\n", (1, 8), "has no rule"),
        ("# nothing\n", (1, 1), "no rule"),
    ],
)
def test_a_faulty_file_is_refused_with_its_place(tmp_path, text, place, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        loaded(tmp_path, text)
    assert (caught.value.line, caught.value.column) == place


def test_a_category_without_a_rule_is_not_a_word(tmp_path):
    with pytest.warns(ReasonerWarning, match="`dog` is used but has no rule"):
        assert loaded(tmp_path, "S -> 'a' dog").parse("a dog").unknown == ["dog"]


def test_files_load_by_statement_and_from_the_command_line(tmp_path):
    (tmp_path / "tiny.cfg").write_text("S -> 'a' S | 'a'")
    (tmp_path / "rules.txt").write_text("S -> 'b' [0.25]")
    (tmp_path / "main.kb").write_text('load "rules.txt" as other with format = pcfg.\nparse "b" using other.\n')
    answers = json_lines(tmp_path / "tiny.cfg", tmp_path / "main.kb", "-e", 'parse "a a" using tiny')
    assert [(answer["count"], answer.get("value")) for answer in answers] == [(1, 0.25), (1, None)]
