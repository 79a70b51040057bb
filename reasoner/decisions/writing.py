"""Models and policies as the text that `notation.py` reads."""

from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from reasoner.core.numbers import Number, constant, exact_text
from reasoner.decisions.labels import spelling
from reasoner.decisions.layouts import Layout
from reasoner.decisions.model import MDP, fraction
from reasoner.syntax.quoting import quote


def block(kind: str, name: str, entries: Iterable[str]) -> str:
    return "\n  ".join([f"{kind} {spelling(name)} {{", *entries]) + "\n}\n"


def amount(number: Number) -> str:
    if (value := constant(number)) is None:
        return f"({polynomial(number.numer)})" + f" / ({polynomial(number.denom)})" * bool(number.denom != 1)
    value = fraction(value)
    return (
        repr(float(value))
        if value.denominator > 1 and Fraction(repr(float(value))) == value
        else str(exact_text(value))
    )


def polynomial(terms: Any) -> str:
    names = [str(symbol) for symbol in terms.ring.symbols]
    products = (
        " * ".join([str(factor), *(name for name, power in zip(names, powers, strict=True) for _ in range(power))])
        for powers, factor in terms.terms()
    )
    return " + ".join(products)


def write_mdp(model: MDP, name: str) -> str:
    """The model as an `mdp` block."""
    head = [f"symbols {', '.join(map(str, symbols))}"] if (symbols := model.symbols) else []
    starts = [f"start({spelling(model.states[state])}) = {amount(share)}" for state, share in model.starts.items()]
    body = grid_entries(model.layout) if model.layout else written_entries(model)
    return block("mdp", name, [*head, f"γ = {amount(model.discount)}", *starts, *body])


def grid_entries(layout: Layout) -> Iterator[str]:
    yield "grid = [" + ",\n          ".join(quote(row, '"') for row in layout.rows) + "]"
    yield f"slip = {amount(layout.slip)}"
    for word, marks in ("r", layout.rewards), ("exit", layout.exits), ("restart", layout.restarts):
        for mark, payment in marks.items():
            yield word + "(" + quote(mark, '"') + f") = {amount(payment)}"


def written_entries(model: MDP) -> Iterator[str]:
    """The lines of an `mdp` block for this model."""
    _, _, _, targets, chances, payoffs = model.tables
    names = [spelling(state) for state in model.states]
    exactly: Any = (lambda number: number) if model.is_exact else fraction
    for state, name in enumerate(names):
        for pair in model.pairs(state):
            head = f"{name}, {spelling(model.action(pair))}"
            shares: dict[int, Number] = {}
            paid: dict[int, Number] = {}
            for cell in model.cells(pair):
                chance = exactly(chances[cell])
                shares[targets[cell]] = shares.get(targets[cell], 0) + chance
                paid[targets[cell]] = paid.get(targets[cell], 0) + chance * exactly(payoffs[cell])
            rewards = {target: amount(paid[target] / share) for target, share in shares.items() if share}
            if not model.is_exact:
                # Written numbers are exact, so the likeliest outcome takes up the floats' rounding.
                shares[max(shares, key=shares.__getitem__)] += 1 - sum(shares.values())
            entries = [f"P({names[target]} | {head}) = {amount(share)}" for target, share in shares.items()]
            entries = entries if len(entries) > 1 else [f"δ({head}) = {names[next(iter(shares))]}"]
            if len(set(rewards.values())) == 1:
                entries += [f"r({head}) = {reward}" for reward in set(rewards.values()) - {"0"}]
            else:
                entries += [f"r({head}, {names[target]}) = {reward}" for target, reward in rewards.items()]
            yield ";  ".join(entries)


def write_policy(policy: Mapping[Any, Any], name: str) -> str:
    """The policy as a `policy` block."""

    def choice(action: Any) -> str:
        if not isinstance(action, Mapping):
            return spelling(action)
        return "{" + ", ".join(f"{spelling(key)}: {amount(share)}" for key, share in action.items()) + "}"

    return block("policy", name, (f"{spelling(state)}: {choice(action)}" for state, action in policy.items()))
