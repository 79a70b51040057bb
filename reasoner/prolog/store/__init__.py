"""The clause store: predicates, their clauses and indexes, and the instructions that clauses become."""
