import pytest

from reasoner.core.sources import Source
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.script import Script
from reasoner.knowledge.statements import Ask, Definition
from reasoner.syntax._driver import Driver
from reasoner.syntax.values import value_of
from tests.support import ROOT
from tests.syntax.oracle import driver_shape, lark_shape


@pytest.mark.parametrize(
    ("grammar", "text"),
    [
        ("prolog", "a :- b(X, [1, 2.5e3|T], {}), 'it''s', \"s\\n\", 0'a, 0x1F, 16'FF /* c */ =.. é(Ñ, ∀).\n"),
        ("prolog", "f(1.0Inf, 1_000, `c`, !, ;, '\\x41\\', a.b). "),
        ("commands", 'load "a.kb" as with using using with x = [1, -2/3, {a: b}], y = f((1, 2), {}, "t").\n'),
        ("commands", "help.\n"),
    ],
)
def test_the_driver_builds_the_tree_that_lark_builds(grammar, text):
    assert driver_shape(grammar, text) == lark_shape(grammar, text)


def test_the_driver_and_lark_find_the_same_tokens_in_real_programs():
    for path in ROOT.glob("benchmarks/programs/*.pl"):
        source = Source(path.read_text())
        driver, start = Driver("prolog", source), 0
        while (start := driver.skip_layout(start)) < len(source.text):
            text = source.text[start : (start := driver.tree(start).end)]
            assert driver_shape("prolog", text) == lark_shape("prolog", text)


def test_written_values_are_exact():
    tree = Driver("commands", Source("load \"f\" with x = [0.95, 1/15000, -3, 'A b', (1, a)].")).tree(0)
    numbers = value_of(tree.first("ending").first("options").children[0].children[1])
    assert [str(item) for item in numbers] == ["19/20", "1/15000", "-3", "A b", "(1, 'a')"]


@pytest.mark.parametrize("path", sorted(ROOT.glob("kb/*.kb")), ids=lambda path: path.stem)
def test_the_driver_and_lark_agree_on_every_question_and_model_in_the_examples(path):
    script = Script(Knowledge().prolog, Source(path.read_text("utf-8"))).read()
    script.discard()
    for statement in script.statements:
        for reading in (
            statement.readings if isinstance(statement, Ask) else [statement] * isinstance(statement, Definition)
        ):
            grammar, text = reading.row.grammar, reading.node.text
            assert driver_shape(grammar, text) == lark_shape(grammar, text), text
