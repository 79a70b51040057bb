"""What every verb and every Python entry point promises, whichever engine is behind it."""

import inspect
import json
import pickle
import pkgutil
import re
from dataclasses import fields
from importlib import import_module

import pytest

import reasoner
from reasoner import (
    KnowledgeBase,
    LimitReached,
    Limits,
    ReasonerError,
    Result,
    agents,
    decisions,
    games,
    learning,
    logic,
    planning,
)
from reasoner import probability as chance
from reasoner import search as paths
from reasoner.core.options import choices_in, options_of
from reasoner.knowledge.answer import Answer
from reasoner.knowledge.base import knowledge_of
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import Format, ModelKind, Verb, function
from reasoner.render import html, latex
from tests.support import ROOT

# The example that `help` gives for each verb is asked of the examples that it gives for the models.
MODELS = "\n".join(row.example for row in rows(ModelKind) if row.name != "joint")
PICNIC = """network picnic {
  P(Cloud) = 0.3;  decision Go in {out, home}
  U(Go = out, Cloud) = 0;  U(Go = out, ¬Cloud) = 9;  U(Go = home, Cloud) = 5;  U(Go = home, ¬Cloud) = 5
}
"""
CHANCES = "t(0.6)::link(a, b). 0.3::link(b, c). 0.1::link(b, a). reach(X, Y) :- link(X, Y) ; link(X, Z), reach(Z, Y).\n"
BEFORE = "person(30, cook).\n" + CHANCES + PICNIC + MODELS
BEFORE += "\nlearn m from days with method = naive_bayes. learn t from days."
BEFORE += "\naxiom mortality: ∀x (man(x) → mortal(x))."
INSTEAD = {
    "rules m as play.": "rules t as play.",
    "classify {Sky: sun, Wind: 5}.": "classify {Sky: sun, Wind: 5} using m.",
}
INSTEAD |= {'prove P, P → Q ⊢ Q with file = "proof.svg".': "lawn."}
INSTEAD |= {"All cats sleep": "Tom sleeps", "using tagger": "using pos"}
CORPUS = [[("birds", "N"), ("fly", "V")], [("cats", "N"), ("fly", "V")]]
VERBS = pytest.mark.parametrize("row", rows(Verb), ids=lambda row: f"{row.name}-{row.grammar}")


@pytest.fixture
def kb(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "family.kb").write_text("parent(tom, bob).")
    kb = KnowledgeBase(trusted=True)
    kb.tell(BEFORE)
    knowledge_of(kb).define("corpus", "treebank", chance.Treebank(CORPUS))
    return kb


def example(row, option=""):
    text = row.example
    for old, new in INSTEAD.items():
        text = text.replace(old, new)
    return text[:-1] + (f"{', ' if ' with ' in text else ' with '}{option}" if option else "") + "."


def keeps_the_contract(result):
    assert isinstance(result, Result)
    data = json.loads(json.dumps(result.to_json(), allow_nan=False))
    assert {"kind", "status"} <= data.keys()
    twin = pickle.loads(pickle.dumps(result))
    assert (twin.to_json(), str(twin)) == (result.to_json(), str(result))
    assert html.section(result) and latex.section(result)


def verdict(result):
    return {key: value for key, value in result.to_json().items() if key in ("kind", "status")}


@VERBS
def test_a_verb_answers_in_json_and_pickles(kb, row):
    result = kb.ask(example(row, "timeout = 60"))
    assert result.status != "unknown"
    keeps_the_contract(result)
    assert repr(pickle.loads(pickle.dumps(kb))) == repr(kb)


@VERBS
def test_a_verb_out_of_time_is_unknown_or_right(kb, row):
    right = kb.copy().ask(example(row))
    try:
        result = kb.ask(example(row, "timeout = 0"))
    except LimitReached:
        assert row.name == "load"
    else:
        assert result.reason if result.status == "unknown" else verdict(result) == verdict(right)


@VERBS
def test_a_verb_refuses_a_mistyped_option_or_choice(kb, row):
    with pytest.raises(ReasonerError, match="unknown option `timeot`"):
        kb.ask(example(row, "timeot = 1"))
    for name, option in options_of(function(row.run)).items():
        if choices_in(option.annotation) and f"{name} =" not in row.example:
            with pytest.raises(ReasonerError, match=f"`{name}` must be"):
                kb.ask(example(row, f"{name} = mistyped"))


@VERBS
@pytest.mark.parametrize("manner", ["explain", "draw"])
def test_explain_and_draw_leave_the_answer_as_it_is(kb, row, manner):
    plain = kb.copy().ask(example(row))
    try:
        result = kb.ask(f"{manner} {example(row)}")
    except ReasonerError as error:
        assert manner == "draw" and re.search("no answer to draw|said twice", error.message)
    else:
        assert verdict(result) == verdict(plain)
        assert manner == "explain" or result.pictures or "this answer has no picture" in result.notes
        keeps_the_contract(result)


@VERBS
def test_using_is_obeyed_or_refused(kb, row):
    subject, _, options = re.sub(r" using \w+", "", example(row))[:-1].partition(" with ")
    with pytest.raises(ReasonerError, match="nowhere|`using`"):
        kb.ask(f"{subject} using nowhere{options and ' with '}{options}.")


def calls(kb):
    """Each entry point, with its arguments."""
    formula, problem, corpus = logic.parse_formula("P → P"), kb["pair"](), kb["corpus"]
    lawn, game, pos, tiny, days = (kb[name] for name in ("lawn", "game", "pos", "tiny", "days"))
    joint = KnowledgeBase()
    joint.tell(rows(ModelKind, "joint")[0].example)
    day = {"Sky": "sun", "Wind": 3}
    labels = learning.MultiLabel(learning.NaiveBayes())
    labels.learn(days, ["Play"])
    methods = [getattr(paths, name) for name in paths.__all__ if name.islower() and name != "depth_limited"]
    return [
        *((one, formula) for one in (logic.prove, logic.valid, logic.satisfiable, logic.truth_table)),
        (logic.equivalent, formula, formula),
        *((one, formula) for one in (logic.decide, logic.models)),
        (logic.normal_form, formula, "cnf"),
        *((one,) for one in (problem.solve, problem.solutions, problem.count, problem.propagate)),
        *((one, "Tom sleeps") for one in (tiny.parse, tiny.meaning)),
        (tiny.generate, 2),
        *((one, "Rain") for one in (lawn.probability, lawn.distribution, lawn.marginals, lawn.mpe)),
        (lawn.sample, 2),
        (lawn.independent, "Rain", "Wet"),
        (joint["coins"].independent, "A", "B"),
        *((one, "birds fly") for one in (pos.tag, pos.likelihood, pos.posteriors, pos.filter)),
        (kb["picnic"].choose,),
        (kb["picnic"].worth, "Cloud"),
        (planning.plan, kb["lamp"]),
        (games.play, kb["pick"]),
        (chance.learn, corpus),
        (chance.evaluate, corpus, pos),
        *((one, kb["roads"], "A", "C") for one in methods),
        *((one, days) for one in (learning.gains, learning.DecisionTree().learn)),
        (labels.learn, days, ["Play"]),
        (learning.NaiveBayes().fit, [[1], [2]], ["a", "b"]),
        *((one, day) for one in (kb["m"].classify, labels.classify)),
        (kb["m"].taught, day, "yes"),
        (kb["gate"].classify, {"x1": 1, "x2": 1}),
        (learning.bag, "to be"),
        (learning.evaluate, kb["m"], days),
        (learning.crossvalidate, learning.DecisionTree(), {"A": [1, 2, 3, 4, 5], "B": list("xyxyx")}),
        *((one, game) for one in (decisions.solve, decisions.learn)),
        (decisions.evaluate, game, "random"),
        (decisions.replay, decisions.grid_world(["S."], 0.5), ["right"]),
        (agents.simulate, game, {"in": "quit"}),
    ]


def engine_modules():
    names = [module.name for module in pkgutil.walk_packages(reasoner.__path__, "reasoner.")]
    return [import_module(name) for name in names if not name.endswith("__main__")]


def test_every_entry_point_keeps_the_contract(kb):
    for call, *arguments in calls(kb):
        parameters = inspect.signature(call).parameters
        manner = {word: True for word in ("explain", "draw") if word in parameters}
        result = call(*arguments, timeout=60, **manner)
        if isinstance(result, Result):
            keeps_the_contract(result)
        for limit in {"timeout": 0}, {"limits": Limits(timeout=0)}:
            try:
                late = call(*arguments, **limit)
            except LimitReached as reached:
                assert reached.limit == "timeout", call
            else:
                assert not isinstance(late, Result) or late.status in ("unknown", result.status), call
        with pytest.raises(ReasonerError, match="unknown option `timeot`"):
            call(*arguments, timeot=1)
        for name, option in options_of(call).items():
            if choices_in(option.annotation):
                with pytest.raises(ReasonerError, match=f"`{name}` must be"):
                    call(*arguments, **{name: "mistyped"})


def test_no_entry_point_is_missing_from_that_list(kb):
    tried = {getattr(call, "__func__", call) for call, *_ in calls(kb)}
    engines = agents, decisions, games, learning, logic, planning, chance, paths
    for engine in *engines, reasoner.constraints, reasoner.language:
        for public in (getattr(engine, name) for name in engine.__all__):
            members = inspect.getmembers(public, inspect.isfunction) if inspect.isclass(public) else [("", public)]
            for _, member in members:
                returns = getattr(member, "__annotations__", {}).get("return")
                if inspect.isclass(returns) and issubclass(returns, Result) and member not in tried:
                    # These do no work to speak of, or are not for users.
                    assert member.__name__ in ("describe", "result", "depth_limited"), member


def test_a_choice_given_by_position_is_checked():
    with pytest.raises(ReasonerError, match="`form` must be"):
        logic.normal_form(logic.parse_formula("P"), "cfn")


def test_the_type_of_an_answer_has_every_key():
    engine_modules()
    kinds, keys = [Result], set()
    for kind in kinds:
        kinds += [one for one in kind.__subclasses__() if one.__module__.startswith("reasoner.")]
        keys |= {field.name for field in fields(kind) if field.metadata.get("json", True)}
    every = {field.name for kind in kinds for field in fields(kind)}
    assert keys - {field.name for field in fields(Result)} <= Answer.__annotations__.keys() <= every


@pytest.mark.parametrize("row", [*rows(Verb), *(row for row in rows(Format) if row.load)], ids=lambda row: row.name)
def test_the_manual_has_every_option_and_choice(row):
    manual = "".join(page.read_text("utf-8") for page in ROOT.glob("docs/*.md") if page.name != "options.md")
    quoted = set(re.findall(r"\w+", " ".join(re.findall(r"```.*?```|`[^`]*`", manual, re.DOTALL))))
    options = options_of(function(row.run if isinstance(row, Verb) else row.load))
    words = {word for name, option in options.items() for word in (name, *choices_in(option.annotation))}
    assert {word for word in words if word.isidentifier()} - quoted == set()


def test_a_knowledge_base_shows_only_what_is_documented():
    manual = (ROOT / "docs" / "python.md").read_text("utf-8")
    kb = KnowledgeBase()
    assert [name for name in dir(kb) if name[0] != "_" and not re.search(rf"[`.]{name}[(\n]", manual)] == []
    assert repr(kb) == "<KnowledgeBase: empty>"
    kb.tell("p(1). p(2). q :- p(_). axiom P. graph g { A -> B }")
    assert repr(kb) == "<KnowledgeBase: 2 predicates, 3 clauses, axioms: 1, graph g>"
    assert re.fullmatch(r"\d+\.\d+\.\d+", reasoner.__version__)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("path", sorted(ROOT.glob("kb/*.kb")), ids=lambda path: path.stem)
def test_the_examples_and_their_answers_survive_a_pickle(path):
    kb = KnowledgeBase()
    results = kb.load(path)
    twin, copies = pickle.loads(pickle.dumps((kb, results)))
    assert [result.to_json() for result in copies] == [result.to_json() for result in results]
    for result in results:
        assert outcome(twin, result.question) == outcome(kb, result.question)


def outcome(kb, question):
    """A question may have become ambiguous by the end of its file."""
    try:
        return str(kb.ask(question))
    except ReasonerError as error:
        return error.message
