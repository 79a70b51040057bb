"""Tables and learned models in the knowledge base."""

import json
import multiprocessing
import pickle
import random
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pytest

from reasoner import KnowledgeBase, ReasonerError, ReasonerWarning
from reasoner.core.views import Graph, Series, Tree
from reasoner.formats.saved import checksum, load_model
from reasoner.knowledge.base import knowledge_of
from reasoner.probability import Treebank

SAVED = Path(__file__).parent / "saved"
DAYS = """data days {
  Sky, Wind, Note, Play
  sun, 3, fine and dry, yes;  sun, 30, dry but wild, no;  rain, 4, wet and grey, no;  rain, ?, wet and grey, no
  cloud, 2, fine but grey, yes;  ?, 5, fine and dry, yes
}
"""
MODELS = {
    method: f"learn {method} from days with method = {method}{extra}."
    for method, extra in {
        "tree": "",
        "naive_bayes": "",
        "multinomial": ", ignore = Wind",
        "bernoulli": ", ignore = Wind",
        "perceptron": "",
        "mlp": ", hidden = 3",
    }.items()
} | {
    "multilabel": "learn multilabel from days with method = naive_bayes, target = Play, separator = '|'.",
    "neurons": "neurons neurons { inputs Wind;  calm = sigmoid(10 - 2/3*Wind) }",
    "hmm": "learn hmm from corpus with method = hmm.",
}


def told(text="", **options):
    kb = KnowledgeBase(trusted=True, **options)
    knowledge_of(kb).define(
        "corpus", "treebank", Treebank([[("Birds", "N"), ("sing", "V")], [("cats", "N"), ("ring", "V")]])
    )
    kb.tell(DAYS + text)
    return kb


def answer(kb, kind):
    example = (
        "{Wind: 3}"
        if kind == "neurons"
        else "{Sky: sun, Note: 'fine and dry'}"
        if kind in ("multinomial", "bernoulli")
        else "{Sky: sun, Wind: 3, Note: 'fine and dry'}"
    )
    return kb.ask(f'tag "dogs fling" using {kind}' if kind == "hmm" else f"classify {example} using {kind}")


@pytest.mark.parametrize("kind", MODELS)
def test_a_saved_model_answers_as_it_did(kind, tmp_path):
    kb = told(MODELS[kind] + f'\nsave {kind} to "{tmp_path.as_posix()}/{kind}.model".')
    assert answer(KnowledgeBase(tmp_path / f"{kind}.model"), kind).to_json() == answer(kb, kind).to_json()


@pytest.mark.parametrize("kind", MODELS)
def test_the_files_of_version_1_still_open(kind):
    found = answer(KnowledgeBase(SAVED / f"{kind}.model"), kind)
    assert found.tags == ["N", "V"] if kind == "hmm" else found.label == ("1" if kind == "neurons" else "yes")


@pytest.mark.parametrize("kind", MODELS)
def test_a_tampered_file_is_refused_or_harmless(kind, tmp_path):
    chance, path, refused = random.Random(0), tmp_path / f"{kind}.model", 0
    for _ in range(60):
        document = json.loads((SAVED / path.name).read_text())
        holder, key = document, "model"
        while isinstance(holder[key], list | dict) and holder[key] and (key == "model" or chance.random() < 0.9):
            holder = holder[key]
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
        holder[key] = chance.choice([-1, 0, 7, 10**6, 1.5, "x", None, [], {}])
        path.write_text(json.dumps(document | {"checksum": checksum(document["model"])}))
        try:
            assert answer(KnowledgeBase(path), kind).status in ("yes", "no")
        except ReasonerError:
            refused += 1
    assert refused > 10


@pytest.mark.parametrize(
    ("old", "new", "words"),
    [('"version":1', '"version":3', "version 3"), ("cloud", "clout", "damaged"), ("}}}}", "", "cut short")],
)
def test_a_damaged_or_newer_file_says_so(old, new, words, tmp_path):
    (tmp_path / "m.model").write_text((SAVED / "tree.model").read_text().replace(old, new))
    with pytest.raises(ReasonerError, match=words):
        load_model(tmp_path / "m.model")


@pytest.mark.parametrize("suffix", ["csv", "tsv"])
def test_a_saved_table_is_read_back(suffix, tmp_path):
    kb = told(f'save days to "{tmp_path.as_posix()}/days.{suffix}".')
    assert list(KnowledgeBase(tmp_path / f"days.{suffix}")["days"].rows()) == list(kb["days"].rows())


def test_only_a_trusted_knowledge_base_saves(tmp_path):
    with pytest.raises(ReasonerError, match="trusted"):
        KnowledgeBase().tell(DAYS + f'save days to "{tmp_path.as_posix()}/days.csv".')
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("question", "words"),
    [
        ('save nothing to "x.model"', "no model called `nothing`"),
        ('save corpus to "x.model"', "is a treebank, not a table"),
        ("learn m from dais", "no table called `dais`"),
        ("learn m from tree", "`tree` is a tree, not a table"),
        ("evaluate tree", "not a table"),
        ("learn m from days with target = Pley", "did you mean `Play`"),
        ("learn m from days with hidden = [3]", "unknown option `hidden` for tree"),
        ("learn m from days with method = forest", "must be tree, naive_bayes"),
        ("learn m from days with method = perceptron, weights = [1]", "the bias, and then"),
        ("learn m from days with method = network", "structure"),
        ("learn m from days with method = network, structure = {Sky: Play, Play: Sky}", "Sky"),
        ("classify {Skye: sun}", "no column `Skye`"),
        ('classify "sun"', "one column of words"),
        ("classify {Sky: sun} using days", "does not classify"),
        ("teach {Sky: sun} as yes", "an example at a time"),
        ("gains days given Sky = fog", "no value `fog`"),
        ("crossvalidate days with folds = 7", "7 folds need"),
        ("neurons n { inputs x;  y = step(z) }", "`z` is neither"),
    ],
)
def test_a_faulty_statement_names_its_cause(question, words):
    with pytest.raises(ReasonerError, match=words):
        told(MODELS["tree"]).tell(question)


def test_a_model_is_a_predicate_in_copies_too_and_teaching_changes_only_one():
    kb = told(MODELS["naive_bayes"])
    twins = [kb.copy(), pickle.loads(pickle.dumps(kb))]
    for _ in range(3):
        kb.ask("teach {Sky: cloud, Play: no}")
    goal = "naive_bayes(['Sky' = cloud], Label)"
    assert [next(own.query(goal))["Label"] for own in (kb, *twins)] == ["no", "yes", "yes"]
    # (1 + 1) / (2 + 3) against (0 + 1) / (3 + 3), with equal priors.
    assert [*next(twins[0].query("naive_bayes(['Sky' = cloud], L, P)")).values()] == ["yes", pytest.approx(12 / 17)]


def test_a_trees_rules_give_each_row_exactly_its_class():
    chance = random.Random(0)

    def row(values):
        return chance.choice(values), chance.choice([1, 2.5, 7, 9, "?"]), chance.choice(["p", "q", "007"])

    kb = KnowledgeBase()
    kb.add_table("t", [(*row(["a", "b", "3", "?"]), chance.choice("xy")) for _ in range(60)], [*"ABCD"])
    kb.tell("learn m from t.\nrules m as r.")
    for a, b, c in (row(["a", "b", 3, "?", "new"]) for _ in range(200)):
        assert [found["D"] for found in kb.query("r(A, B, C, D)", A=a, B=b, C=c)] == [kb["m"].classify([a, b, c]).label]


def test_defining_a_table_again_replaces_only_its_own_facts():
    kb = KnowledgeBase()
    kb.tell("t(mine).\ndata t { A; 1 }\ndata t { A; 2 }")
    assert [found["X"] for found in kb.query("t(X)")] == ["mine", 2]
    with pytest.warns(ReasonerWarning, match="atom/1 is built in"):
        kb.tell("data atom { A; 1 }")


def test_a_large_table_makes_its_facts_when_they_are_called(tmp_path):
    path = tmp_path / "big.csv"
    path.write_text("From,To\n" + "".join(f"{n},{n + 1}\n" for n in range(60_000)))
    kb = KnowledgeBase(path)
    kb.tell("ask(_, _, _) :- fail.")
    assert len(knowledge_of(kb).prolog.clauses(("user", "big", 2))) == 1
    twin = kb.copy()
    assert kb.ask("search 5 to 9 using big").path == [5, 6, 7, 8, 9]
    assert [found["X"] for found in twin.query("big(7, X)")] == [8]
    path.write_text("From,To\n1,5\n")
    kb.load(path)
    assert list(kb.query("big(X, Y)")) == [{"X": 1, "Y": 5}]


def test_waiting_facts_are_found_once_by_every_kind_of_caller():
    kb = KnowledgeBase()
    kb.add_table("big", [(n, n + 1) for n in range(60_000)])
    kb.tell("big(59998, mine).\n:- table path/2.\npath(X, Y) :- big(X, Y).\npath(X, Z) :- path(X, Y), big(Y, Z).")
    assert kb.copy().ask("prove big(1, 2)").status == "proved"
    assert sorted(str(found["Y"]) for found in kb.copy().query("big(59998, Y)")) == ["59999", "mine"]
    assert {found["Y"] for found in kb.query("path(59997, Y)")} == {59998, 59999, 60000, "mine"}
    assert kb.ask("prove big(1, 2)").status == "proved"


def test_columns_without_names_are_matched_by_place_even_if_some_are_ignored():
    kb, rows = KnowledgeBase(), [("a", 5, 1), ("b", 5, 2), ("a", 6, 1), ("b", 6, 2)]
    kb.add_table("bare", rows)
    kb.add_table("named", rows, ["Class", "X", "Y"])
    for source in "bare", "named":
        kb.ask(f"learn m from {source} with target = 1, ignore = 2")
        assert [kb.ask(f"evaluate {table}").accuracy for table in ("bare", "named")] == [1, 1]


def test_a_model_leaves_the_programs_own_predicate_alone():
    with pytest.warns(ReasonerWarning, match="stays the program's own"):
        kb = told("tree(oak, tall).\n" + MODELS["tree"])
    assert list(kb.query("tree(X, Y)")) == [{"X": "oak", "Y": "tall"}]


def test_a_table_is_edges_for_search_and_premises_for_proofs():
    kb = told("data roads { From, To, Km;  Arad, Sibiu, 1.5;  Sibiu, Rimnicu Vilcea, 2;  Arad, Rimnicu Vilcea, 9 }")
    assert kb.ask("search Arad to 'Rimnicu Vilcea' using roads").cost == 3.5
    assert kb.ask("prove roads(Sibiu, ?where, 2)").status == "proved"


def test_a_network_is_counted_from_the_rows_that_have_each_family():
    kb = told(
        "network shape { P(Rain) = 1/2;  P(Wet | Rain) = 1/2;  P(Wet | ¬Rain) = 1/2 }\n"
        "data seen { Wet, Rain;  T, 1;  T, 1;  F, 1;  F, 0;  ?, 0 }\n"
        "learn lawn from seen with method = network, structure = shape, smoothing = 0."
    )
    values = [kb.ask(f"P({event}) using lawn").value for event in ("Rain", "Wet | Rain", "Wet | ¬Rain")]
    assert values == pytest.approx([3 / 5, 2 / 3, 0])


def test_several_labels_come_from_one_column_or_from_many():
    kb = told(
        "data one { Text, Tags;  ball goal, sport;  vote law, politics;  goal law, sport|politics;  rain sun, ? }\n"
        "data many { Text, sport, politics;  ball goal, 1, 0;  vote law, 0, 1;  goal law, 1, 1;  rain sun, 0, 0 }\n"
        "learn a from one with method = multinomial, separator = '|'.\n"
        "learn b from many with method = multinomial, target = [sport, politics]."
    )
    for name, table in ("a", "one"), ("b", "many"):
        assert kb.ask(f'classify "goal law" using {name}').labels == ["sport", "politics"]
        assert kb.ask(f"evaluate {table} using {name}").f1 == {"politics": 1, "sport": 1}


def test_folds_give_the_same_result_on_other_processes():
    questions = [f"crossvalidate days with method = {method}, folds = 3, mix = true" for method in ("tree", "mlp")]

    class Counting(ProcessPoolExecutor):
        calls = 0

        def submit(self, *arguments):
            self.calls += 1
            return super().submit(*arguments)

    with Counting(1, multiprocessing.get_context("spawn")) as pool:
        shared = [told(executor=pool).ask(question).to_json() for question in questions]
    assert shared == [told().ask(question).to_json() for question in questions] and pool.calls == 6


@pytest.mark.parametrize("kind", [kind for kind in MODELS if kind not in ("hmm", "neurons")])
def test_explaining_and_drawing_change_no_answer(kind):
    kb = told()
    for question in MODELS[kind], "classify {Sky: sun, Note: dry}", "evaluate days", "gains days", "crossvalidate days":
        plain, worked = (kb.ask(manner + question).to_json() for manner in ("", "explain draw "))
        assert worked.get("explanation") or "evaluate" in question
        assert all(worked[key] == plain[key] for key in plain.keys() - {"question", "notes"})


def test_pictures():
    kb = told(MODELS["tree"] + MODELS["neurons"].join("\n\n") + "data p { X, Y, C;  0, 1, 0;  2, 0, 0;  2, 2, 1 }")
    assert [type(kb.ask(f"draw {name}").pictures[0]) for name in ("tree", "neurons")] == [Tree, Graph]
    learned = kb.ask("draw learn line from p with method = perceptron")
    assert [*map(type, learned.pictures)] == [Series, Series]
    boundary, (bias, across, up) = learned.pictures[0].lines[-1], learned.weights
    assert [bias + across * x + up * y for x, y in zip(boundary.xs, boundary.ys, strict=True)] == pytest.approx([0, 0])


@pytest.mark.parametrize("target", ["[]", "[a, b]"])
def test_a_model_of_one_label_is_scored_on_one_column(target):
    kb = KnowledgeBase()
    kb.tell("data t { a, b;  0, 1;  1, 0 }\nlearn m from t.")
    with pytest.raises(ReasonerError, match="this model needs one"):
        kb.ask(f"evaluate t with target = {target}")
