"""The shared AST, and its reader and printer."""
