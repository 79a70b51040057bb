"""The chart parser beside NLTK's and Lark's, and how its time grows. Words on the command line choose the cases."""

import math
import sys
import warnings
from functools import cache

import nltk
from lark import Lark

from benchmarks.harness import SHARED, Case, compare, timed
from reasoner import KnowledgeBase

ATIS = SHARED / "data" / "grammars" / "atis.cfg"
ATTACHMENT = "S → NP VP; NP → Det N | NP PP | I; VP → V NP | VP PP; PP → P NP; Det → the; N → man; V → saw; P → with"
IN_LARK = """
start: np vp
np: "the" "man" | np pp | "I"
vp: "saw" np | vp pp
pp: "with" np
%ignore " "
"""
SUMS = 'E → E "+" T | T; T → T "*" F | F; F → x'


def written(rules: str):
    kb = KnowledgeBase()
    kb.tell(f"grammar g {{ {rules} }}")
    return kb["g"]


def chain(phrases: int) -> list[str]:
    return ("I saw the man" + " with the man" * phrases).split()


def atis_sentences() -> list[tuple[int, list[str]]]:
    lines = ATIS.with_name("atis_sentences.txt").read_text("latin-1").splitlines()
    pairs = (line.split(" : ") for line in lines if " : " in line and not line.startswith("#"))
    return [(int(count), sentence.split()) for count, sentence in pairs]


def atis_cases() -> list[Case]:
    """NLTK only builds its charts. We also count the trees, write the first 20, and say why a sentence has none."""
    sentences = atis_sentences()
    theirs = cache(lambda: nltk.CFG.fromstring(ATIS.read_text("latin-1")))

    def our_parses():
        grammar = KnowledgeBase(ATIS)["atis"]
        run = timed(lambda: [grammar.parse(words).count for _, words in sentences])()
        assert run.answer == [count for count, _ in sentences]
        return run._replace(answer=[count > 0 for count in run.answer])

    def accepts(parser, words):
        try:
            chart = parser.chart_parse(words)
        except ValueError:
            return False
        return any(chart.select(start=0, end=len(words), lhs=theirs().start(), is_complete=True))

    def their_parses():
        parser = nltk.parse.LeftCornerChartParser(theirs())
        return timed(lambda: [accepts(parser, words) for _, words in sentences])()

    loading = Case(
        "ATIS, loading",
        timed(lambda: len(KnowledgeBase(ATIS)["atis"].rules)),
        timed(lambda: len(nltk.CFG.fromstring(ATIS.read_text("latin-1")).productions())),
    )
    return [loading, Case("ATIS, 98 sentences", our_parses, their_parses)]


def chain_case() -> Case:
    words, grammar, lark = chain(19), written(ATTACHMENT), Lark(IN_LARK, ambiguity="forest", lexer="basic")
    catalan = math.comb(40, 20) // 21
    return Case(
        f"chain of {len(words)} words",
        timed(lambda: grammar.parse(words).count == catalan),
        timed(lambda: lark.parse(" ".join(words)) is not None),
    )


def growth(name: str, grammar, sentences: list[list[str]]) -> None:
    before = None
    for words in sentences:
        seconds = min(timed(lambda words=words: grammar.parse(words))().seconds for _ in range(5))
        power = f"   n^{math.log(seconds / before[1], len(words) / before[0]):.2f}" if before else ""
        print(f"{name:20}{len(words):8,} words{seconds:10.4f} s{power}")
        before = len(words), seconds


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    only = sys.argv[1:]
    if ATIS.exists():
        compare(atis_cases()[:1], "NLTK", 5, only)
        compare(atis_cases()[1:], "NLTK", 1, only)
    compare([chain_case()], "Lark's Earley", 10, only)
    if not only or "growth" in only:
        growth("ambiguous chain", written(ATTACHMENT), [chain(n) for n in (19, 39, 79, 159, 319)])
        lengths = (2500, 5000, 10_000, 20_000, 40_000)
        growth("left recursion", written(SUMS), [("x + x * " * (n // 4) + "x").split() for n in lengths])
        growth("right recursion", written("S → a S | a"), [["a"] * n for n in lengths])
