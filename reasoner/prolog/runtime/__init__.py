"""What a running query works with: its stacks, unification, copying, arithmetic and garbage collection."""
