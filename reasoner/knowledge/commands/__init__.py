"""Statements about the knowledge base itself."""

from reasoner.knowledge.table import Verb

ROWS = (
    Verb("load", "commands", "loading.load", "reads a file, replacing what it defined before", 'load "family.kb".'),
    Verb("help", "commands", "help.show_help", "lists the statements, or describes one", "help load."),
)
