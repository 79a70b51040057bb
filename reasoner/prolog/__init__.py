"""The Prolog engine. `engine.py` is its face; `docs/architecture.md` has a map of the five folders beneath it."""
