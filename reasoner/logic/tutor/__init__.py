"""Checks a student's own steps in logic, and writes out the steps that the prover skips."""
