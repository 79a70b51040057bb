"""Job shops and a nurse roster, proved optimal here and by one CP-SAT worker on a model written for it.

    python -m benchmarks.scheduling [--libraries] FOLDER [NAME…]

FOLDER is the `instances` of tamy0612/JSPLIB. Each time is the median of several, from the problem's text to the proof,
in a process that has done its imports. With `--libraries`, the job shops are given to Pumpkin (`pumpkin-solver`, which
must then be installed) and, in the order encoding, to CaDiCaL.
"""

import argparse
import itertools
import random
import time
from functools import partial
from pathlib import Path
from statistics import geometric_mean, median

from ortools.sat.python import cp_model

from reasoner import KnowledgeBase

NAMES = ("ft06", "ft10", "la01", "la02", "la03", "la04", "la05", "la16")
SHOP = """csp shop(n, m, machine, hours, horizon) {
  S[1..n, 1..m], End in 0..horizon
  S[j, k] + hours[j][k] ≤ S[j, k + 1] for j in 1..n for k in 1..m-1
  S[j, m] + hours[j][m] ≤ End for j in 1..n
  no_overlap(TASKS, DURATIONS) for i in 0..m-1
  minimize End
}"""
USERS = "for j in 1..n for k in 1..m if machine[j][k] = i"
SHOP = SHOP.replace("TASKS", f"[S[j, k] {USERS}]").replace("DURATIONS", f"[hours[j][k] {USERS}]")
# Shift 0 is a day off, and 3 the night.
ROSTER = """csp roster(nurses, days, dislike, need = [3, 2, 2]) {
  Shift[1..nurses, 1..days] in 0..3
  sum(Shift[n, d] = s for n in 1..nurses) = need[s] for d in 1..days for s in 1..3
  Shift[n, d] = 3 → Shift[n, d + 1] ≠ 1 for n in 1..nurses for d in 1..days-1
  any(Shift[n, d + k] = 0 for k in 0..4) for n in 1..nurses for d in 1..days-4
  sum(Shift[n, d] = 3 for d in 1..days) ≤ 4 for n in 1..nurses
  minimize sum(dislike[n][d][s] * (Shift[n, d] = s) for n in 1..nurses for d in 1..days for s in 1..3)
}"""
# A case is repeated, up to five times, until it has taken this many seconds.
ENOUGH = 3


def read_shop(path):
    rows = [list(map(int, line.split())) for line in path.read_text().splitlines() if line.strip() and line[0] != "#"]
    return [row[::2] for row in rows[1:]], [row[1::2] for row in rows[1:]]


def optimum(model):
    solver = cp_model.CpSolver()
    solver.parameters.num_workers = 1
    assert solver.solve(model) == cp_model.OPTIMAL
    return round(solver.objective_value)


def shop_peer(machines, hours):
    model, horizon, tasks = cp_model.CpModel(), sum(map(sum, hours)), {}
    end = model.new_int_var(0, horizon, "")
    for route, lengths in zip(machines, hours, strict=True):
        ready = 0
        for machine, length in zip(route, lengths, strict=True):
            start = model.new_int_var(0, horizon, "")
            model.add(start >= ready)
            tasks.setdefault(machine, []).append(model.new_fixed_size_interval_var(start, length, ""))
            ready = start + length
        model.add(end >= ready)
    for own in tasks.values():
        model.add_no_overlap(own)
    model.minimize(end)
    return optimum(model)


def roster_peer(dislike):
    model, nurses, days = cp_model.CpModel(), range(len(dislike)), range(len(dislike[0]))
    on = {key: model.new_bool_var("") for key in itertools.product(nurses, days, range(4))}
    for day, (shift, need) in itertools.product(days, enumerate([3, 2, 2], 1)):
        model.add(sum(on[nurse, day, shift] for nurse in nurses) == need)
    for nurse in nurses:
        model.add(sum(on[nurse, day, 3] for day in days) <= 4)
        for day in days:
            model.add_exactly_one(on[nurse, day, shift] for shift in range(4))
            if day + 1 in days:
                model.add_implication(on[nurse, day, 3], ~on[nurse, day + 1, 1])
            if day + 4 in days:
                model.add_bool_or(on[nurse, day + later, 0] for later in range(5))
    model.minimize(sum(dislike[n][d][s - 1] * chosen for (n, d, s), chosen in on.items() if s))
    return optimum(model)


def shop_by_pumpkin(machines, hours):
    import pumpkin_solver as pumpkin
    from pumpkin_solver.constraints import Cumulative, LessThanOrEquals

    model, horizon, tasks = pumpkin.Model(), sum(map(sum, hours)), {}
    end, tag = model.new_integer_variable(0, horizon), model.new_constraint_tag()
    for route, lengths in zip(machines, hours, strict=True):
        starts = [model.new_integer_variable(0, horizon) for _ in route]
        for machine, length, start, following in zip(route, lengths, starts, [*starts[1:], end], strict=True):
            model.add_constraint(LessThanOrEquals([start, following.scaled(-1)], -length, tag))
            tasks.setdefault(machine, []).append((start, length))
    for own in tasks.values():
        starts, lengths = map(list, zip(*own, strict=True))
        model.add_constraint(Cumulative(starts, lengths, [1] * len(own), 1, tag))
    return model.optimise(end, timeout=10)[0].int_value(end)


def shop_by_cadical(machines, hours):
    """A Boolean for each `start ≤ time`, under the makespan of a greedy schedule, which then falls by assumptions."""
    from pysat.solvers import Cadical195

    job_ends, machine_ends = [0] * len(hours), [0] * len(hours[0])
    for step, job in itertools.product(range(len(hours[0])), range(len(hours))):
        machine = machines[job][step]
        job_ends[job] = machine_ends[machine] = max(job_ends[job], machine_ends[machine]) + hours[job][step]
    best, solver, numbers = max(job_ends), Cadical195(), itertools.count(1)
    tasks = [(job, step) for job in range(len(hours)) for step in range(len(hours[0]))]
    by = {task: [next(numbers) for _ in range(best + 1)] for task in [*tasks, "end"]}

    def precede(one, other, *unless):
        length = hours[one[0]][one[1]]
        solver.add_clause([*unless, -by[other][length - 1]])
        solver.append_formula([*unless, -late, early] for late, early in zip(by[other][length:], by[one], strict=False))

    for own in by.values():
        solver.append_formula([[-one, other] for one, other in itertools.pairwise(own)] + [[own[-1]]])
    for job, step in tasks:
        precede((job, step), (job, step + 1) if (job, step + 1) in by else "end")
    for one, other in itertools.combinations(tasks, 2):
        if machines[one[0]][one[1]] == machines[other[0]][other[1]]:
            precede(one, other, order := next(numbers))
            precede(other, one, -order)
    while solver.solve([by["end"][best - 1]]):
        truths = solver.get_model()
        best = next(moment for moment, number in enumerate(by["end"]) if truths[number - 1] > 0)
    return best


def ours(kb, question):
    result = kb.ask(question, timeout=300)
    assert result.optimal
    return result.cost


def timed(work):
    seconds = []
    while len(seconds) < 5 and sum(seconds) < ENOUGH:
        start = time.process_time()
        answer = work()
        seconds.append(time.process_time() - start)
    return answer, median(seconds)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("names", nargs="*", default=[*NAMES, "roster"])
    parser.add_argument("--libraries", action="store_true")
    options = parser.parse_args()
    kb, ratios = KnowledgeBase(), []
    kb.tell(f"{SHOP}\n{ROSTER}")
    for name in options.names:
        if name.startswith("roster"):
            chance = random.Random(name)
            data = [[[chance.randint(0, 9) for _ in range(3)] for _ in range(14)] for _ in range(10)]
            question, peer = f"solve roster(nurses = 10, days = 14, dislike = {data})", partial(roster_peer, data)
        else:
            machines, hours = read_shop(options.folder / name)
            sizes = f"n = {len(hours)}, m = {len(hours[0])}, horizon = {sum(map(sum, hours))}"
            question = f"solve shop({sizes}, machine = {machines}, hours = {hours})"
            peer = partial(shop_peer, machines, hours)
        best, theirs = timed(peer)
        if options.libraries:
            others = [timed(partial(solve, machines, hours)) for solve in (shop_by_pumpkin, shop_by_cadical)]
            print(f"{name:8} CP-SAT {best} in {theirs:.3f} s  Pumpkin, CaDiCaL: {others}", flush=True)
            continue
        cost, seconds = timed(partial(ours, kb, question))
        assert cost == best
        ratios.append(seconds / theirs)
        print(
            f"{name:8} {cost:6}  here {seconds:7.3f} s  CP-SAT {theirs:7.3f} s  {ratios[-1]:.2f} times its time",
            flush=True,
        )
    if ratios:
        print(f"geometric mean: {geometric_mean(ratios):.2f} times CP-SAT's time")


if __name__ == "__main__":
    main()
