"""PDDL as the competitions write it."""

import pytest

from reasoner import KnowledgeBase, ReasonerError

DOMAIN = """; Tolls
(DEFINE (domain Roads)
  (:requirements :strips :typing :negative-preconditions :equality :action-costs)
  (:types van - car van - lorry bike car lorry town)
  (:constants HOME - town)
  (:predicates (at ?v - (either car bike) ?t - town) (road ?a ?b - town) (shut ?t - town) (unloaded))
  (:functions (total-cost) - number (toll ?a ?b - town) - number)
  (:action DRIVE :parameters (?v - (either car bike) ?a ?b -town)
    :precondition (and (at?v?a) (and (road ?a ?b)) (not (shut ?b)) (not (= ?a ?b)))
    :effect (and (not (at ?v ?a)) (AT ?v ?b) (increase (total-cost) (toll ?a ?b))))
  (:action unload :parameters (?v - lorry) :precondition (at ?v home) :effect (unloaded)))
"""
PROBLEM = """(define (problem trip) (:domain roads)
  (:objects v - van c - car a b s - town)
  (:init (at v a) (at c home) (shut s) (= (total-cost) 0)
    (road a home) (road a b) (road b home) (road a s) (road s home)
    (= (toll a home) 9) (= (toll a b) 2) (= (toll b home) 3.5) (= (toll a s) 0) (= (toll s home) 0))
  (:goal (and (unloaded)))
  (:metric minimize (total-cost)))
"""


@pytest.fixture
def planned(tmp_path):
    def run(old="", new=""):
        assert old in DOMAIN + PROBLEM
        kb = KnowledgeBase()
        for name, text in ("domain", DOMAIN), ("trip", PROBLEM):
            (tmp_path / f"{name}.pddl").write_text(text.replace(old, new))
            kb.load(tmp_path / f"{name}.pddl")
        return kb.ask("plan trip")

    return run


def test_types_constants_and_costs(planned):
    result = planned()
    assert (result.plan, result.cost) == (["drive(v, a, b)", "drive(v, b, home)", "unload(v)"], 5.5)


def test_without_a_metric_each_action_costs_one(planned):
    result = planned("(:metric minimize (total-cost))")
    assert (result.plan, result.cost) == (["drive(v, a, home)", "unload(v)"], 2)
    assert "no `:metric`" in result.notes[0]


def test_an_action_whose_cost_has_no_value_cannot_be_taken(planned):
    assert planned("(= (toll a b) 2)").cost == 9


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (":equality", ":durative-actions", "`:durative-actions` is not supported"),
        ("(not (shut ?b))", "(or (shut ?b))", "`or` .* is not supported"),
        (":effect (unloaded)", ":effect (when (unloaded) (unloaded))", "`when` .*conditional-effects"),
        ("(and (unloaded))", "(forall (?t - town) (shut ?t))", "`forall`"),
        ("(:action unload", "(:derived unload", "`:derived` is not supported"),
        ("(increase (total-cost)", "(decrease (total-cost)", "`decrease`"),
        ("minimize", "maximize", "`:metric` other than"),
        ("(toll a b) 2", "(toll a b) -2", "not negative"),
        ("(shut s)", "(shut t)", "unknown object `t`"),
        ("(shut s)", "(shot s)", "unknown predicate `shot`"),
        ("(shut s)", "(shut s s)", "takes 1 argument, not 2"),
        ("(shut ?b)", "(shut ?c)", "not a parameter"),
        ("c - car", "c - cart", "unknown type `cart`"),
        ("(:domain roads)", "(:domain rails)", "no domain called `rails`"),
        ("(shut s)", "(shut s", "never closed"),
    ],
)
def test_the_rest_is_refused_by_name_and_place(planned, old, new, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        planned(old, new)
    assert caught.value.file.endswith(".pddl") and caught.value.line
