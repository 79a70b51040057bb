"""`check` of a search: the states in the order of their expansion, and then the goal."""

from dataclasses import replace
from typing import Any

from reasoner.core.errors import LimitReached, Mistake
from reasoner.knowledge.question import Question
from reasoner.knowledge.work import Entry, Work, settled
from reasoner.search.results import Searched
from reasoner.search.working import MOST_SHOWN, Record
from reasoner.topics.search.questions import search

TIES = {
    "alphabetical": "alphabetical order takes {}",
    "reverse_alphabetical": "reverse alphabetical order takes {}",
    "fifo": "the tie goes to {}, which was made first",
    "lifo": "the tie goes to {}, which was made last",
    "nearest": "the tie goes to {}, which has the lower h",
}


def check(question: Question, work: Work, **options: Any) -> None:
    result: Searched = settled(search(replace(question, explain=True), **options))
    record = result.record
    assert record is not None
    if not record.is_whole:
        raise LimitReached("this search is too long to check", "steps")
    taken = [plain(result.text(line.state)) for line in record.lines]
    for entry in work.each(with_commas=True):
        if work.step > len(taken):
            raise Mistake(
                "the search has ended: " + ("the goal has been reached" if result.path else "the frontier is empty")
            )
        if plain(entry.text) != taken[work.step - 1]:
            raise Mistake(diagnosis(result, record, work.step - 1, entry))
    if len(work.entries) < len(taken):
        raise Mistake("right so far, but the search is not over" if work.entries else "there is no state yet")


def plain(state: str) -> str:
    """Its text without what may differ between two spellings."""
    return "".join(state.split()).replace("'", "").replace('"', "").strip("()")


def diagnosis(result: Searched, record: Record, place: int, entry: Entry) -> str:
    """Why the state that the student took is not the next."""
    right, name, options = record.lines[place], entry.text, record.options
    if place == 0 or right.depth == 0 and right.event == "expanded" and right.above < 0:
        return "a search begins at its start" if place == 0 else "this round is over, and the next begins at the start"
    frontier = record.lines[place - 1].waiting
    if frontier is None or len(frontier) > MOST_SHOWN:
        return f"{name} is not the next to be expanded"
    if right.event == "goal" and options.goal_test == "generated":
        return "the goal has been generated, and this search stops there: `goal_test = expanded` would go on"
    if not (nodes := [node for node in frontier if plain(result.text(node[0])) == plain(name)]):
        if any(plain(result.text(line.state)) == plain(name) for line in record.lines[:place]):
            return f"{name} has been expanded already, and is not on the frontier again"
        return f"{name} is not on the frontier"
    _, g, h = nodes[0]
    if options.order in ("cost", "estimate"):
        if record.priority(g, h) != record.priority(right.g, right.h):
            measure = "h" if options.order == "estimate" else "f" if options.weight else "g"
            early = ": a goal ends the search only when it is chosen" * (
                result.path is not None and nodes[0][0] == result.path[-1]
            )
            own = record.number(record.priority(g, h))
            return f"{name} has {measure} = {own}, and the frontier has a lower one{early}"
    elif not any(line.above == right.above and line.state == nodes[0][0] for line in record.lines[place:]):
        which = "that has waited longest" if options.order == "arrival" else "that was added last"
        return f"{options.method} takes the node {which}, and that is not {name}"
    other = result.text(right.state)
    return f"{' and '.join(sorted([name, other]))} tie; {TIES[str(options.ties)].format(other)}"
