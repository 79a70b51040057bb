"""Grammars: chart parsing, features, meanings and generation."""

from reasoner.language.grammar import Grammar
from reasoner.language.rules import Category, Group, Rule, Word

__all__ = ["Category", "Grammar", "Group", "Rule", "Word"]
