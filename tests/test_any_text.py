"""Damaged examples and files give answers or errors, and every medium can show those. REASONER_FUZZ sets how many."""

import json
import os
import random
import re
from functools import cache, partial

import pytest

from benchmarks.workloads import WORKLOADS
from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.results import Failure
from reasoner.core.sources import Source
from reasoner.knowledge.commands.loading import load_file
from reasoner.knowledge.contents import Knowledge
from reasoner.knowledge.options import REJECTED, converted, option_nodes, parameters
from reasoner.knowledge.runner import Runner
from reasoner.knowledge.table import rows
from reasoner.knowledge.topic import Verb, function
from reasoner.render import html, latex
from reasoner.syntax._driver import Driver
from reasoner.syntax.values import value_of
from tests.support import ROOT

ROUNDS = int(os.environ.get("REASONER_FUZZ", "6"))
SEED = os.environ.get("REASONER_SEED", "")
ODD = [
    *"0 1 -1 2 0.5 1e308 1e-320 1/0 0/1 99999999999999999999 1000000 '' \"\"".split(),
    *"[] {} () _ x X ε ¬ ∀x λx $1 $9 ∞ é 中".split(),
    *("true", "explain ", "draw ", "\n", "\x00", ";", ",", "..", "with seed = -1", "with exact = true", "\\", "'", '"'),
]
TOKEN = re.compile(r"\d+\.\d+|\w+|\s+|.", re.DOTALL)


def damaged(text, rng):
    tokens = TOKEN.findall(text)
    solid = [at for at, token in enumerate(tokens) if not token.isspace()]
    for _ in range(rng.choice([1, 1, 2, 4])):
        at, other = rng.choice(solid), tokens[rng.choice(solid)]
        alike = [tokens[i] for i in solid if tokens[i][:1].isalpha() == tokens[at][:1].isalpha()]
        tokens[at] = rng.choice([rng.choice(alike), rng.choice(alike), rng.choice(ODD), "", f"{tokens[at]} {other}"])
    text = "".join(tokens)
    lines = text.split("\n")
    if rng.random() < 0.3:
        lines[rng.randrange(len(lines))] = rng.choice(["", rng.choice(lines)])
    return "\n".join(lines)[: rng.randrange(len(text) + 1) if rng.random() < 0.03 else None]


def show(result, rng):
    json.loads(json.dumps(result.to_json(), allow_nan=False))
    if isinstance(result, Failure):
        assert str(result.error)
    else:
        assert str(result) and latex.section(result)
        if rng.random() < 0.02:
            assert html.section(result)


def run(path, rng):
    runner = Runner(Knowledge(memory=200 << 20), partial(show, rng=rng), str, 0.2, 20, illustrates=rng.random() < 0.5)
    try:
        load_file(runner, str(path))
    except ReasonerError as error:
        assert str(error)


def check(text, path, seed):
    for number in range(ROUNDS):
        rng = random.Random(f"{seed}{SEED} {number}")
        path.write_text(damaged(text(rng), rng), "utf-8")
        try:
            run(path, rng)
        except Exception as error:
            raise AssertionError(f"round {number}: see {path}") from error


@pytest.mark.parametrize("example", sorted(ROOT.glob("kb/*.kb")), ids=lambda path: path.stem)
def test_damaged_examples(example, tmp_path):
    text = re.sub(r"^%.*\n", "", example.read_text("utf-8"), flags=re.MULTILINE)
    check(lambda _: text, tmp_path / example.name, example.name)


@pytest.mark.parametrize("work", WORKLOADS, ids=lambda work: work.name)
def test_damaged_files_and_questions(work, tmp_path):
    size = 600 if work.suffix == ".map" else 10
    question = work.question(size) if callable(work.question) else work.question
    if work.suffix == ".kb":
        prefixes = ["", "explain "] if question and not question.startswith("explain") else [""]
        text = work.make(size)
        check(lambda rng: f"{text}{rng.choice(prefixes)}{question}{'.' * bool(question)}", tmp_path / "a.kb", work.name)
    else:
        check(lambda _: work.make(size), tmp_path / f"input{work.suffix}", work.name)


VALUES = [
    *"0 1 -1 2 3 0.5 1.5 -0.5 1e-320 1e308 1000000 99999999999999999999999 true false x s1 '' \"\"".split(),
    *"[] [0] [-1] [1,2] [x] [[]] [0.5,1,2] {} {x} {x:1} {s1:stay} {x:[]} (0,0) (1,x) f(x)".split(),
]


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("example", sorted(ROOT.glob("kb/*.kb")), ids=lambda path: path.stem)
def test_any_options(example):
    kb, rng = KnowledgeBase(memory=200 << 20), random.Random(example.name + SEED)
    asked = [re.sub(r"^((explain|draw) )+", "", result.question)[:-1] for result in kb.load(example)]
    for question in rng.choices(asked, k=ROUNDS * 5):
        if verbs := rows(Verb, re.match(r"\w*", question)[0]):
            known = {name: kind for row in verbs for name, kind in parameters(function(row.run)).items()}
            names = [name for name in known if name != "timeout" and f"{name} =" not in question]
            options = ["timeout = 0.2"] * ("timeout" not in question)
            for name in rng.sample(names, min(len(names), rng.randint(0, 2))):
                suited = [value for value in VALUES if converted(written(value), known[name]) is not REJECTED]
                words = re.findall(r"(?<!class )'(\w+)'", str(known[name]))
                options.append(f"{name} = {rng.choice(words or suited or VALUES)}")
            manner = rng.choice(["", "", "explain ", "draw "])
            text = manner + question + (", " if re.search(r" with \w+ =", question) else " with ") + ", ".join(options)
            try:
                show(kb.copy().ask(text), rng)
            except ReasonerError as error:
                assert str(error)
            except Exception as error:
                raise AssertionError(text) from error


@cache
def written(value):
    return value_of(option_nodes(Driver("commands", Source(f"help with a = {value}.")).tree(0))["a"].children[1])
