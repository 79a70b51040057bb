"""The abstract machine: its dispatch loop, calls, control constructs, queries and tabling."""
