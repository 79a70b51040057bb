"""`game` and `play`."""

from contextlib import closing
from dataclasses import replace
from typing import Any

from reasoner.core.errors import ReasonerError
from reasoner.core.options import with_options_of
from reasoner.games import playing
from reasoner.games.trees import read_game
from reasoner.knowledge.question import Question
from reasoner.topics.games.predicates import Roles, RuleGame
from reasoner.topics.search.questions import state_of

game = read_game


@with_options_of(playing.play, Roles)
def play(question: Question, **options: Any) -> playing.Played:
    subject = question.node.children[0]
    roles = Roles(*(options.pop(role, None) for role in Roles._fields))
    if roles.move is None:
        question.refuse("for a game given by rules, which needs `move`", "depth", *Roles._fields)
        if not isinstance(state_of(question, subject), str):
            raise ReasonerError("this is no game's name", subject.span, "for rules, add `with move = …, utility = …`")
        return playing.play(question.model("game", name=subject), **options, **question.manner)
    if roles.utility is None:
        raise ReasonerError("a game given by rules needs a `utility`", hint="it names a predicate u(State, Value)")
    if "depth" not in options:
        question.refuse("for a search to a `depth`", "evaluation")
    elif roles.evaluation is None:
        question.refuse("for a game with an `evaluation`, a predicate e(State, Value)", "depth")
    with closing(RuleGame(question, state_of(question, subject), roles)) as rules:
        result = playing.play(rules, **options, **question.manner)
        return replace(result, notes=[*rules.notes, *result.notes] or ())
