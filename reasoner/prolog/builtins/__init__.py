"""The built-in predicates that need more than Prolog. The rest are in `library/`."""
