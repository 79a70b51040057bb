"""help/1 and apropos/1."""

import pytest

from reasoner import KnowledgeBase, PrologError
from reasoner.knowledge.base import knowledge_of
from reasoner.prolog.manual import commented
from reasoner.prolog.modules import library_exports, library_source
from tests.support import ask


@pytest.fixture
def printed(capsys):
    return lambda goal: ask(goal) and capsys.readouterr().out


def test_help_describes_one_arity_or_all(printed):
    assert printed("help(append/3)") == (
        "append(?Front, ?Back, ?Whole)  [library(lists)]\n    Whole is the list Front followed by the list Back.\n"
    )
    assert printed("help(append/9)").startswith("The library has no append/9, but has:\n")
    assert "(+Lists, ?Whole)" in printed("help(append/9)")
    assert printed("help(blanks//0)").startswith("blanks//  [library(dcg/basics)]")
    assert printed("help((=..)/2)").startswith("=..(?Term, ?List)  [built in]")
    assert "did you mean `append`" in printed("help(apend/3)")
    with pytest.raises(PrologError, match="predicate indicator"):
        ask("help(f(x))")


def test_apropos_searches_names_and_then_descriptions(printed):
    names = [line.split()[0] for line in printed("apropos(sort)").splitlines()]
    assert names.index("predsort/3") < names.index("setof/3")
    assert printed('apropos("upper case")').split()[0] == "string_upper/2"
    assert printed("apropos(xyzzy)") == "Nothing in the library mentions xyzzy.\n"


def test_the_statement_knows_predicates_too():
    assert "removes duplicates" in str(ask("help sort."))


def test_a_program_keeps_its_own_help():
    assert ask("?- help(X).", "help(me).").answers == [{"X": "me"}]


def test_every_comment_is_read_and_is_of_a_predicate():
    visible = knowledge_of(KnowledgeBase()).prolog.modules.visible().union(*library_exports().values())
    assert commented().keys() - visible == set()
    libraries = {entry.library for entry in commented().values()}
    assert sum(library_source(name).text.count("\n%! ") for name in libraries) == len(commented())
