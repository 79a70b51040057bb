"""The package on the page `docs/extending.md` is installed from that page, and used as its reader would use it."""

import json
import os
import re
import subprocess
import sys

import pexpect
import pytest

from tests.support import ROOT, json_lines, reasoner

PAGE = (ROOT / "docs" / "extending.md").read_text("utf-8")
PROGRAM, PRINTED = re.search(r"```prolog\n(.*?)```\n\n```text\n(.*?)```", PAGE, re.DOTALL).groups()
VOTES = "soup pie salad\nsoup pie salad\npie salad soup\n"


def with_path(*folders):
    return os.environ | {"PYTHONPATH": os.pathsep.join(map(str, folders))}


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    project, site = tmp_path_factory.mktemp("project"), tmp_path_factory.mktemp("site")
    for name, text in re.findall(r"```(?:toml|py)\n# (\S+)\n(.*?)```", PAGE, re.DOTALL):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text(text, "utf-8")
    offline = ["--no-deps", "--no-index", "--no-build-isolation"]
    subprocess.run([sys.executable, "-m", "pip", "install", "-q", *offline, "--target", site, project], check=True)
    return site


def python(code, site, folder):
    done = subprocess.run([sys.executable, "-c", code], env=with_path(site), cwd=folder, capture_output=True, text=True)
    assert done.stderr == ""
    return done.stdout


def test_the_page_prints_what_it_shows(site):
    assert reasoner(stdin=PROGRAM, env=with_path(site)).stdout == PRINTED
    assert reasoner(stdin=PROGRAM).returncode != 0


def test_at_the_prompt(site, tmp_path):
    env = with_path(site) | {"XDG_STATE_HOME": str(tmp_path), "PROMPT_TOOLKIT_NO_CPR": "1"}
    prompt = pexpect.spawn(sys.executable, ["-m", "reasoner"], env=env, encoding="utf-8", timeout=60)
    prompt.expect(r"\?-")
    prompt.send("ballots club {\rann: tea, milk\rbob: milk, tea\r}\relect club.\r")
    prompt.expect("milk and tea")
    prompt.close()


def test_help_lists_it_with_its_options(site):
    listing = reasoner("-e", "help", "-e", "help elect", env=with_path(site)).stdout
    assert re.search(r"elect … +finds who wins the ballots", listing)
    assert re.search(r"ballots NAME \{ … \} +lists each voter's ranking", listing)
    assert re.search(r"method +borda or plurality +borda", listing)


def test_its_files_through_json(site, tmp_path):
    (tmp_path / "lunch.votes").write_text(VOTES, "utf-16")
    asked = "elect lunch with method = plurality."
    wanted = {"question": asked, "kind": "elect", "status": "yes", "winners": ["soup"]}
    assert json_lines(tmp_path / "lunch.votes", "-e", asked, env=with_path(site)) == [wanted]
    (slip,) = json_lines(tmp_path / "lunch.votes", "-e", "elect lunch with method = bord", env=with_path(site))
    assert (slip["status"], slip["hint"]) == ("error", "did you mean `borda`?")


def test_from_python_and_in_a_pickle(site, tmp_path):
    (tmp_path / "lunch.votes").write_text(VOTES)
    store = "import pickle, reasoner; pickle.dump(reasoner.KnowledgeBase('lunch.votes'), open('kb.pickle', 'wb'))"
    python(store, site, tmp_path)
    use = """
import json, pickle
kb = pickle.load(open("kb.pickle", "rb"))
print(json.dumps([kb.ask("elect lunch").winners, kb["lunch"][2], kb.ask("elect lunch", timeout=0).status]))
"""
    assert json.loads(python(use, site, tmp_path)) == [["pie", "soup"], ["pie", "salad", "soup"], "unknown"]


def test_start_up_does_not_look_for_it(site, tmp_path):
    code = "import sys, reasoner; reasoner.KnowledgeBase().tell('p(1). valid P.'); print('elections' in sys.modules)"
    assert python(code, site, tmp_path) == "False\n"


def install_by_hand(folder, rows, functions=""):
    (folder / "mine-1.dist-info").mkdir()
    (folder / "mine-1.dist-info" / "METADATA").write_text("Name: mine\nVersion: 1\n")
    (folder / "mine-1.dist-info" / "entry_points.txt").write_text("[reasoner.topics]\nmine = mine:TOPIC\n")
    (folder / "mine").mkdir()
    (folder / "mine" / "__init__.py").write_text(f"from reasoner.topics import *\nTOPIC = Topic(__name__, {rows})")
    (folder / "mine" / "work.py").write_text(functions)


def test_a_grammar_of_its_own_and_a_shared_verb(tmp_path):
    grammar = tmp_path / "riddle.lark"
    grammar.write_text(
        'start: "riddle" name "{" NUMBER "?" "}"\n%import frame (name, NAME, NUMBER, QUOTED, LAYOUT)\n%ignore LAYOUT\n'
    )
    rows = f"""ModelKind("riddle", "work.build", "", "", {str(grammar)!r}),
        Verb("solve", "work.solve", "", "", serves=("riddle",))"""
    functions = """from reasoner.core.results import Done
def build(node): return node.children[1].text
def solve(question): return Done(notes=[question.model("riddle", name=question.node.children[0])])
"""
    install_by_hand(tmp_path, rows, functions)
    ours, theirs = json_lines(
        stdin="riddle r { 42? }\ncsp c { X in 1..1 }\nsolve c.\nsolve r.\n", env=with_path(tmp_path)
    )
    assert (ours["solution"], theirs["notes"]) == ({"X": 1}, ["42"])


@pytest.mark.parametrize(
    "rows, why",
    [
        ('Verb("prove", "work.f", "", "")', "the verb `prove` is taken"),
        ('Verb("solve", "work.f", "", "", serves=("csp",))', "the verb `solve` is taken"),
        ('ModelKind("graph", "work.f", "", "")', "the word `graph` is taken"),
        ('Format("mine", (".csv",), "work.f")', "the format `.csv` is taken"),
        ("1 / 0", "ZeroDivisionError"),
    ],
)
def test_a_faulty_topic_is_left_out_with_a_warning(tmp_path, rows, why):
    install_by_hand(tmp_path, rows)
    done = reasoner("-e", "help", "-e", "valid P ∨ ¬P", env=with_path(tmp_path))
    assert why in done.stderr and done.stdout.endswith("yes\n") and done.returncode == 0
