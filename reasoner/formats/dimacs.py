"""Reads DIMACS CNF files."""

import os
import re
from typing import NamedTuple

from reasoner.core.errors import ReadError
from reasoner.core.files import read_source
from reasoner.core.sources import Source, Span
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.tree import Node

MOST_VARIABLES = 50_000_000


class Cnf(NamedTuple):
    variables: int
    clauses: list[list[int]]


def read_dimacs(path: str | os.PathLike[str]) -> Cnf:
    """The header must agree with the clauses: a file that has been cut short would get a wrong answer."""
    header, *runs, _ = parse(read_source(path)).children
    if any(len(count.text) > 12 for count in header.children) or int(header.children[0].text) > MOST_VARIABLES:
        raise ReadError(f"a file may have at most {MOST_VARIABLES:,} variables", header.span)
    variables, promised = (int(count.text) for count in header.children)
    clauses: list[list[int]] = []
    clause: list[int] = []
    for run in runs:
        words = run.text.replace("\ufeff", " ").replace("\u200b", " ").split()
        if max(map(len, words)) > 20 or max(map(abs, literals := list(map(int, words)))) > variables:
            raise out_of_range(run, variables)
        for literal in literals:
            if literal:
                clause.append(literal)
            else:
                clauses.append(clause)
                clause = []
    # The format lets the last clause go without its 0.
    clauses += [clause] if clause else []
    if len(clauses) != promised:
        message = f"the header promises {promised:,} clauses, and the file has {len(clauses):,}"
        raise ReadError(message, header.children[1].span, "each clause ends in 0; is the file complete?")
    return Cnf(variables, clauses)


def parse(source: Source) -> Node:
    try:
        return Driver("dimacs", Source(source.text + "\0", source.name, source.path)).tree(0)
    except UnexpectedToken as error:
        in_header = "NUMBERS" not in error.expected
        wanted = "the header `p cnf VARIABLES CLAUSES`" if in_header else "a whole number"
        raise ReadError(f"expected {wanted} here", error.span) from None


def out_of_range(run: Node, variables: int) -> ReadError:
    found = next(m for m in re.finditer(r"[-+]?\d+", run.text) if len(m[0]) > 20 or abs(int(m[0])) > variables)
    span = Span(run.source, run.start + found.start(), run.start + found.end())
    return ReadError(f"the header promises only {variables:,} variables", span)
