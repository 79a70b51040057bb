"""The program's predicates as the rules of a game."""

from typing import Any, NamedTuple

from reasoner.core.errors import ReasonerError
from reasoner.games.game import Game, Player
from reasoner.knowledge.amounts import as_number
from reasoner.knowledge.question import Question
from reasoner.syntax.terms import Term
from reasoner.syntax.text import write_term
from reasoner.syntax.values import term_of_value
from reasoner.topics.search._rules import Rules

# `Rules` knows the arguments by these names.
MOVE, VALUE = ("State", "Action", "Value"), ("State", "Value")


class Roles(NamedTuple):
    """The predicates that a question names, or None."""

    move: Any = None
    utility: Any = None
    evaluation: Any = None
    turn: Any = None


class RuleGame(Game):
    """States and actions are numbers, which `rules` gives to terms as it meets them."""

    def __init__(self, question: Question, start: Term, roles: Roles) -> None:
        self.notes: list[str] = []
        predicates = question.predicates
        goals = {
            role: predicates.goal_for(role, term_of_value(name), [MOVE if role == "move" else VALUE], self.notes)
            for role, name in roles._asdict().items()
            if name is not None
        }
        self.notation = predicates.notation
        self.rules = Rules(predicates.compiled, goals.pop("move"), None, None, None, [start], [], question.limits)
        self.start = self.rules.starts[0]
        self.functions = {role: self.rules.template(goal) for role, goal in goals.items()}
        self.rules.labels_all = question.explain or question.draw or not self.alternates
        if self.alternates:
            # With no chance to look out for, the search may call the kernel directly.
            self.moves = self.rules.labelled_moves  # type: ignore[method-assign]

    @property
    def alternates(self) -> bool:
        return "turn" not in self.functions

    def close(self) -> None:
        self.rules.close()

    def answer(self, role: str, state: int) -> Any:
        if (value := self.rules.first_value(self.functions[role], state)) is None:
            raise ReasonerError(f"the {role} gives no answer for {self.state_text(state):.200}")
        return value if type(value) is int else as_number(value)

    def moves(self, state: int) -> list[tuple[Any, int]]:
        moves = self.rules.labelled_moves(state)
        if moves and self.answer("turn", state) == "chance":
            return [(as_number(self.rules.value(action)), target) for action, target in moves]
        return moves

    def is_over(self, state: int) -> bool:
        return not self.rules.has_move(state)

    def utility(self, state: int) -> Any:
        return self.answer("utility", state)

    def evaluation(self, state: int) -> Any:
        return self.answer("evaluation", state)

    def turn(self, state: int, expected: Player) -> Player:
        player: Player = self.answer("turn", state)
        return player

    def state_text(self, state: int) -> str:
        return write_term(self.rules.value(state), self.notation, 999)

    def action_text(self, action: int) -> str:
        return self.state_text(action)
