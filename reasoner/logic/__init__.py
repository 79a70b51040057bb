"""Classical logic: normal forms, unification, proofs and models."""

from reasoner.logic.unification import compose, more_general, substitute, unify

__all__ = ["compose", "more_general", "substitute", "unify"]
