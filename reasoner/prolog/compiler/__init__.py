"""From terms to code: adding clauses to the store, and compiling each when it is first called."""
