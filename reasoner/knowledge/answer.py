"""The type of what `ask` returns, for editors and type checkers. No object is of this class.

Which result a question gives is known only when its text is read. So this has the keys of them all, and an editor can
complete one and catch a slip in one. `tests/test_contract.py` keeps it in step with the results.
"""

from collections.abc import Mapping, Sequence
from typing import Any

from reasoner.core.results import Result


class Answer(Result):
    """The answer to a question. Each has only the keys that the manual gives for its kind."""

    accuracy: float
    actions: Any
    answers: Any
    arcs: Sequence[Any] | None
    assignment: Mapping[str, str]
    axioms: Sequence[Mapping[str, str]]
    best: str | None
    bounds: Sequence[float] | None
    choice: Mapping[str, str]
    classes: Sequence[str] | None
    clauses: Sequence[Sequence[str]] | None
    columns: Any
    complete: bool
    conflict: list[int] | None
    confusion: Mapping[str, Mapping[str, int]]
    constituents: Sequence[Any] | None
    constraints: list[list[str]] | None
    contradictory: Sequence[int] | None
    cost: Any
    count: Any
    counter_model: Mapping[str, object] | None
    counterexamples: Sequence[int] | None
    counts: Mapping[str, int]
    curve: Sequence[tuple[int, float]]
    derived: Sequence[str] | None
    deterministic: bool | None
    discrete: bool | None
    distribution: Mapping[str, Any] | None
    domains: dict[str, Any] | None
    ended: str
    entropy: float
    environment: str
    episodes: int | None
    episodic: bool | None
    epochs: float | None
    error: float | None
    evidence: Any
    exact: Any
    expanded: int
    expected: Sequence[str]
    f1: Mapping[str, float]
    failures: int | None
    folds: Sequence[float]
    forest: Any
    formula: str
    formulas: Sequence[Any]
    frontier: list[Any] | None
    frontiers: list[list[Any]] | None
    fully_observable: bool | None
    gains: Mapping[str, float]
    generated: int
    glossary: Sequence[str]
    goals: Sequence[str]
    instances: Mapping[str, Any] | None
    interval: Sequence[float] | None
    intervals: Mapping[str, Sequence[float]] | None
    iterations: int | None
    label: str
    labels: Sequence[str] | None
    leaves: Sequence[Any] | None
    log_evidence: float | None
    log_likelihood: float
    log_scores: Mapping[str, float] | None
    log_total: float | None
    log_value: float | None
    macro_f1: float
    marginals: Mapping[str, Mapping[str, Any]]
    memory: Any
    message: str | None
    method: str
    methods: dict[str, Any]
    model: Any
    models: Sequence[Mapping[str, bool]]
    more: bool | None
    move: str | None
    optimal: bool | None
    order: list[Any] | None
    overestimates: Sequence[Any]
    pages: Sequence[Any]
    path: Any
    peak: int
    percepts: Any
    plan: Sequence[str] | None
    policy: Mapping[Any, Any] | None
    posteriors: Sequence[Mapping[str, Any]]
    precision: Mapping[str, float]
    predicate: str
    premises_hold: Sequence[int] | None
    probabilities: Sequence[Any] | None
    proof: Sequence[Any] | None
    q: Mapping[Any, Mapping[Any, Any]] | None
    ranges: Sequence[Any] | None
    reached: int | None
    readings: Sequence[str]
    recall: Mapping[str, float]
    refutation: Sequence[Any] | None
    reward: Any
    rewards: list[Any]
    rows: Any
    rules: Sequence[str]
    scores: Any
    sentences: Sequence[str]
    solution: dict[str, Any] | None
    solutions: list[dict[str, Any]]
    sources: Mapping[str, str]
    standard_error: float | None
    static: bool | None
    step: int | None
    steps: int | None
    substitution: Mapping[str, str] | None
    szs: str
    tags: Sequence[str] | None
    thresholds: Mapping[str, float]
    total: Any
    tree: Any
    trees: Sequence[str]
    undefined: list[dict[str, str]] | None
    unifier: Mapping[str, str] | None
    unknown: Sequence[str]
    unknown_accuracy: float | None
    updates: Sequence[Any]
    value: Any
    values: Mapping[Any, Any] | None
    variables: Sequence[str]
    verdict: str
    weights: Any
    words: Any
