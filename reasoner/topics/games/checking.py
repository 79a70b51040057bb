"""`check` of a game: its value, or the leaves of a written tree in the order in which they are looked at."""

from typing import Any

from reasoner.core.errors import Mistake, ReasonerError
from reasoner.knowledge.question import Question
from reasoner.knowledge.work import Work, between_commas, check_value, number_in
from reasoner.topics.games.questions import play


def check(question: Question, work: Work, **options: Any) -> None:
    result = play(question, **options)
    entries = [part for entry in work.entries for part in between_commas(entry)]
    # One number is the value, unless it is only the first leaf.
    is_value = len(entries) == 1 and not (result.leaves and number_in(entries[0]).matches(result.leaves[0]))
    if is_value or len(entries) == 1 and number_in(entries[0]).matches(result.value) or not entries:
        return check_value(result, work)
    if result.leaves is None:
        raise ReasonerError("only a written game has leaves to check", hint="give just its value")
    everything = play(question, **options | {"method": "minimax"}).leaves or ()
    # Where each leaf that is looked at might stand among them all. Equal values leave some doubt, which does no harm.
    place = 0
    for entry in work.each(with_commas=True):
        written, rest = number_in(entry), result.leaves[work.step - 1 :]
        if rest and written.matches(rest[0]):
            place = everything.index(rest[0], place) + 1
            continue
        passed = everything[place : everything.index(rest[0], place)] if rest else everything[place:]
        if any(map(written.matches, passed)):
            raise Mistake(f"the leaf {entry.text} is cut off: by then α ≥ β above it, and equality is enough")
        if any(map(written.matches, rest)):
            raise Mistake(f"a leaf before {entry.text} has been passed over, though nothing cuts it off")
        raise Mistake(f"no leaf that is still to come has the value {entry.text}")
    if len(entries) < len(result.leaves):
        raise Mistake("right so far, but more leaves must be looked at")
