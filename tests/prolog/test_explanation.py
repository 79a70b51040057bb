import json
from dataclasses import replace

from reasoner import KnowledgeBase
from reasoner.knowledge.base import knowledge_of
from reasoner.render.text import result_lines
from tests.prolog.generated import PRELUDE, Generator
from tests.support import ROOT, ask

FAMILY = """parent(tom, bob).
parent(bob, ann).
ancestor(X, Y) :- parent(X, Y).
ancestor(X, Y) :- parent(X, Z), ancestor(Z, Y).
flies(X) :- X = pingu, !, fail.
flies(_).
"""


def shown(result):
    return "\n".join(result_lines(result))


def test_a_proof_tree_has_source_lines():
    assert shown(ask("explain ?- ancestor(tom, ann)", FAMILY)).splitlines() == [
        "ancestor(tom, ann)  [rule, <text>:4]",
        "├─ parent(tom, bob)  [fact, <text>:1]",
        "└─ ancestor(bob, ann)  [rule, <text>:3]",
        "   └─ parent(bob, ann)  [fact, <text>:2]",
        "true",
    ]


def test_a_failure_names_the_goal_at_which_each_rule_failed():
    (tree,) = json.loads(json.dumps(ask("explain ?- ancestor(ann, tom)", FAMILY).to_json()))["explanation"]
    assert [(rule["label"], rule["children"][0]["label"]) for rule in tree["children"]] == [
        ("rule, <text>:3", "parent(ann, tom)"),
        ("rule, <text>:4", "parent(ann, _1)"),
    ]


def test_a_cut_is_pointed_out():
    assert "rule, <text>:5  [its cut rules out the rest]" in shown(ask("explain ?- flies(pingu)", FAMILY))


def test_a_denial_is_explained_through_negation_and_tables():
    text = shown(KnowledgeBase(ROOT / "kb" / "access.kb").ask("explain ?- allowed('o\\'brien', read, payroll)"))
    assert "fails, since this can be proved" in text
    assert "deny(interns, read, payroll)  [fact" in text


def test_explaining_does_not_change_the_answers(capsys):
    import re
    import warnings

    kb = KnowledgeBase()
    reset = "retractall(d(_, _)), nb_setval(spent, 0), nb_setval(added, 0)"
    for seed in range(60):
        generator = Generator(seed)
        with warnings.catch_warnings(action="ignore"):
            kb.tell(PRELUDE * (seed == 0) + generator.text().partition(":- test")[0])
        for index in range(5):
            goal = f"{reset}, catch({generator.call(index)}, _, true)"
            plain, explained = (
                re.sub(r"_G\d+", "_", str(kb.ask(f"{mode} ?- {goal}").answers)) for mode in ("", "explain")
            )
            assert plain == explained, seed


def test_trace_shows_the_four_ports(capsys):
    ask("trace, parent(X, _), X = bob", FAMILY)
    ports = [line.split(":")[0] for line in capsys.readouterr().out.splitlines()]
    assert ports == ["Call", "Exit", "Call", "Fail", "Redo", "Exit", "Call", "Exit"]


def test_trace_before_a_goal_lasts_for_that_goal_alone(capsys):
    kb = KnowledgeBase()
    kb.tell("p. :- trace, p.")
    assert kb.holds("trace, p") and list(kb.query("trace, p"))
    assert "".join(capsys.readouterr()).count("Call") == 3
    assert kb.holds("p") and "".join(capsys.readouterr()) == ""


def test_a_trace_shows_the_visible_ports_and_waits_at_the_leashed_ones(capsys):
    kb = KnowledgeBase()
    knowledge_of(kb).prolog.tracer.read_key = lambda: "c"
    kb.tell("p :- q, fail.  q.  :- visible(-exit), leash([-all, +fail]).")
    assert not kb.holds("trace, p")
    lines = [line.strip() for line in capsys.readouterr().out.splitlines()]
    assert {line[:4] for line in lines} == {"Call", "Fail"}
    assert all(line.endswith("? creep") == line.startswith("Fail") for line in lines)


def test_a_spy_point_shows_only_its_own_ports(capsys):
    kb = KnowledgeBase()
    kb.tell("p :- q, r.  q.  r :- q.  :- spy(r/0).")
    assert kb.holds("p") and kb.holds("nospy(r)") and kb.holds("p")
    assert capsys.readouterr().out == "  Call: (2) r\n  Exit: (2) r\n"


def test_the_search_tree_has_its_failed_and_cut_branches():
    kb = KnowledgeBase()
    kb.tell("p(X) :- q(X), X > 1, !.\np(0).\nq(1).\nq(2).\nq(3).")
    result = kb.ask("explain draw ?- p(Y) with tree = search")
    assert shown(replace(result, pictures=())).splitlines() == [
        "p(Y)",
        "├─ q(Y), Y>1, !  [clause, <text>:1]",
        "│  ├─ 1>1, !  [clause, <text>:3, fails]",
        "│  ├─ 2>1, !  [clause, <text>:4]",
        "│  │  └─ !  [built in]",
        "│  │     └─ Y = 2  [cut, success]",
        "│  └─ ✂  [clause, <text>:5, cut]",
        "└─ ✂  [clause, <text>:2, cut]",
        "Y = 2",
    ]


def test_the_search_tree_changes_no_answer():
    kb = KnowledgeBase()
    kb.tell("n(0). n(X) :- between(1, 300, X).  p(X) :- ( n(X), X > 298 ; n(X) -> true ; X = no ), \\+ X = 299.")
    result = kb.ask("draw ?- p(X) with tree = search")
    assert result.answers == [{"X": "300"}, {"X": "0"}] and "…" in shown(result)


def test_listing_keeps_the_names_of_variables(tmp_path, capsys):
    (tmp_path / "a.pl").write_text("same(Item, Item, _).  same(One, Other, _Why) :- dif(One, Other).\n")
    KnowledgeBase(tmp_path / "a.pl").holds("listing(same/3)")
    assert capsys.readouterr().out == "same(Item, Item, _).\nsame(One, Other, _Why) :-\n    dif(One, Other).\n\n"
