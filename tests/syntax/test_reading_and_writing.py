import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from reasoner import Compound, KnowledgeBase, ReadError, String, Variable
from reasoner.syntax.text import read_term, write_term
from tests.support import needs_peer, swipl

OPERATORS = [*"- + * ** ^ = :- , ; -> \\+ \\ is mod dynamic | : {} [] . ! $ ?- a".split(), ""]
names = st.sampled_from(OPERATORS) | st.text(max_size=3)
leaves = st.one_of(
    names,
    st.integers(-3, 3),
    st.integers(),
    st.floats(allow_nan=False),
    st.builds(String, st.text(max_size=3)),
    st.builds(Variable, st.sampled_from("XYZ")),
)
terms = st.recursive(
    leaves,
    lambda parts: (
        st.lists(parts, max_size=3)
        | st.builds(lambda name, args: Compound(name, *args), names, st.lists(parts, min_size=1, max_size=3))
    ),
    max_leaves=12,
)


@settings(max_examples=1500, derandomize=True, deadline=None)
@given(terms)
def test_a_printed_term_reads_back_the_same(term):
    assert Compound("t", read_term(write_term(term) + " .")) == Compound("t", term)


SAMPLES = r"""[f((a:-b)), -(1), -(-(1)), -(a), -(-(a)), 1-(-1), -(2)^2, (-2)^2, a=(\+), [(a,b)], f(:-), [-], -(-), \+a,
  \+ (a,b), 1.0e15, 1.0e14, 1e-5, (a:-b,c), (a->b;c), a:b:c, {a,b}, '$VAR'(1), f(;), '|'(a,b), - (a+b), a rem b, [a|b],
  2**(-1), (dynamic a), 1.0Inf, '{}'(x,y), '[]', 1-(2-3), (a,b) is (c,d), f(',','|'), -[1], +(1), 1*(2+3), a rem -1,
  - - 1, (-)-(-), '\t\'"', "a'\"", '\e\x7f\\x1\', 0'a, 0''', 0b101, 36'z, 1_000, `ab`, 'é∀', 'É', a- - b, 'a\
b']"""


@needs_peer("swipl")
def test_terms_are_read_and_printed_as_swipl_does(tmp_path, capsys):
    path = tmp_path / "terms.pl"
    path.write_text(f":- forall(member(T, {SAMPLES}), (writeq(T), nl, write_canonical(T), nl)).\n")
    KnowledgeBase(path)
    assert capsys.readouterr().out == swipl(path)


@pytest.mark.parametrize(
    ("text", "line", "column", "words"),
    [
        ("parent(tom, ann  bob).", 1, 18, "expected `,` or `)` before `bob`"),
        ("a(1)\nb(2).", 2, 1, "full stop missing"),
        ("a :- b c.", 1, 8, "comma"),
        ("p(X) : q(X).", 1, 1, "Head :- Body"),
        ("p(X) : q(X), r(X).", 1, 1, "Head :- Body"),
        ("ok.\n# it's a comment\nok.", 2, 1, "comments start with `%`"),
        ("likes(‘Ann’).", 1, 7, "curly quote"),
        ("name('Ann).\nok.", 1, 6, "never closed"),
        ("/* open\nok.", 1, 1, "never closed"),
        ("p(X) :- X <= 3.", 1, 11, "`=<`"),
        ("Parent(tom).", 1, 7, "small letter"),
        ("p (a).", 1, 3, "no space"),
        ("p(a.", 1, 4, "expected `)`"),
        ("a = b = c.", 1, 7, "priorities clash"),
        ("p('\\q').", 1, 4, "unknown escape"),
        ("write(X) :- X.", 1, 1, "built in"),
        ("p :- q, 1.", 1, 1, "not callable"),
        ('lod "x".', 1, 5, "did you mean `load`"),
        ('load "x" with format = [1].', 1, 24, "must be a name"),
    ],
)
def test_a_slip_gets_its_place_and_a_hint(text, line, column, words):
    with pytest.raises(ReadError) as caught:
        KnowledgeBase().tell(text)
    assert (caught.value.line, caught.value.column) == (line, column)
    assert words in str(caught.value)
    assert not hasattr(caught.value, "errors")


def test_all_errors_come_together_and_nothing_changes():
    kb = KnowledgeBase()
    with pytest.raises(ReadError) as caught:
        kb.tell(":- op(700, xfx, likes).\ngood(1).\nbad(a b).\ngood(2)\ngood(3).\nbad([).\n")
    assert [error.line for error in caught.value.errors] == [3, 5, 6]
    assert not kb.holds("current_predicate(good/1) ; current_op(_, _, likes)")


def test_a_million_brackets_need_no_recursion():
    assert write_term(read_term("f(" * 10**6 + "a" + ")" * 10**6)).count("f(") == 10**6
    with pytest.raises(ReadError):
        read_term("(" * 10**6)


def test_a_quoted_atom_may_go_on_after_backslash_c():
    assert read_term("'one \\c\n      two'") == "one two"
