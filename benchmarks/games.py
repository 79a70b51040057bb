"""`play` on the rules of kb/boards.pl, beside the same search in `swipl -O`. The times are CPU seconds of one search.

The two must agree on the value, and on the number of positions expanded.
"""

import time
from functools import partial
from pathlib import Path

from benchmarks.harness import Case, Run, command, compare
from reasoner import KnowledgeBase

SEARCH = Path(__file__).with_suffix(".pl")
RULES = SEARCH.parents[1] / "kb" / "boards.pl"
# The start, the depth or -1, the predicates, and how many searches make a time that is long enough to measure.
GAMES = {
    "noughts and crosses": ("board(x, [e, e, e, e, e, e, e, e, e])", -1, "mark", "outcome", None, 50),
    "connect four, depth 8": ("grid(x, 0, 0, 0)", 8, "drop", "winnings", "lead", 5),
}


def ours(start: str, depth: int, move: str, utility: str, evaluation: str | None, times: int) -> Run:
    kb = KnowledgeBase(RULES)
    horizon = f", depth = {depth}, evaluation = {evaluation}" if evaluation else ""
    began = time.process_time()
    for _ in range(times):
        result = kb.ask(f"play {start} with move = {move}, utility = {utility}{horizon}")
    return Run((result.value, result.expanded), (time.process_time() - began) / times)


def peer(start: str, depth: int, move: str, utility: str, evaluation: str | None, times: int) -> Run:
    search = f"solve({start}, {depth}, {move}, {utility}, {evaluation or 'none'}, V, N)"
    goal = f"A is cputime, forall(between(2, {times}, _), {search}), {search}, T is cputime - A"
    printed = command("swipl", "-O", "-g", f"{goal}, format('~w ~w ~w', [V, N, T])", "-t", "halt", RULES, SEARCH)()
    value, expanded, seconds = printed.answer.split()
    return Run((int(value), int(expanded)), float(seconds) / times)


if __name__ == "__main__":
    compare([Case(name, partial(ours, *game), partial(peer, *game)) for name, game in GAMES.items()], "swipl -O")
