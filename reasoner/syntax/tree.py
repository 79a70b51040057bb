"""The AST of everything but Prolog clauses: the tree that Lark would build, with a span on every part."""

from reasoner.syntax._nodes import Node

__all__ = ["Node"]
