"""Reads DIMACS files: clauses (.cnf) and graphs (.col)."""

import os
import re
from collections.abc import Callable
from typing import NamedTuple

from reasoner.core.errors import ReadError
from reasoner.core.files import read_source
from reasoner.core.sources import Source, Span
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.tree import Node

# The solver takes memory for each that the header declares, whether or not a clause has it.
MOST_VARIABLES = 50_000_000


class Cnf(NamedTuple):
    """Clauses as lists of signed variable numbers."""

    variables: int
    clauses: list[list[int]]


class Graph(NamedTuple):
    """A graph to colour. Vertices are numbered."""

    vertices: int
    edges: list[tuple[int, int]]
    notes: list[str]


def read_dimacs(path: str | os.PathLike[str]) -> Cnf:
    """The header must agree with the clauses: a file that has been cut short would get a wrong answer."""
    header, *runs, _ = parse(path, "dimacs", "p cnf VARIABLES CLAUSES", "a whole number").children
    variables, promised = counts(header, "variables")
    clauses: list[list[int]] = []
    clause: list[int] = []
    for run in runs:
        for literal in numbers(run, variables, "variables"):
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


def read_graph(path: str | os.PathLike[str]) -> Graph:
    """Published files list edges twice, count them either way, and have loops. What is left out or amiss is noted."""
    header, *runs, _ = parse(path, "colouring", "p edge VERTICES EDGES", "an edge, such as `e 1 2`,").children
    vertices, promised = counts(header, "vertices")
    ends: list[int] = []
    for run in runs:
        ends += (found := numbers(run, vertices, "vertices"))
        if 0 in found:
            raise ReadError("vertices are numbered from 1", first_number(run, lambda word: not int(word)))
    edges = dict.fromkeys((a, b) if a < b else (b, a) for a, b in zip(ends[::2], ends[1::2], strict=True))
    notes = []
    if loops := [a for a, b in edges if a == b]:
        others = f", and {len(loops) - 1:,} more like it" if len(loops) > 1 else ""
        notes.append(f"left out the edge from vertex {loops[0]} to itself{others}, which no colouring could satisfy")
    if promised not in (len(ends) // 2, len(edges), 2 * len(edges)):
        notes.append(f"the header promises {promised:,} edges, and the file has {len(ends) // 2:,}; is it complete?")
    return Graph(vertices, [(a, b) for a, b in edges if a != b], notes)


def parse(path: str | os.PathLike[str], grammar: str, header: str, item: str) -> Node:
    source = read_source(path)
    try:
        return Driver(grammar, Source(source.text + "\0", source.name, source.path)).tree(0)
    except UnexpectedToken as error:
        wanted = item if "STOP" in error.expected else f"the header `{header}`"
        raise ReadError(f"expected {wanted} here", error.span) from None


def counts(header: Node, things: str) -> list[int]:
    if any(len(count.text) > 12 for count in header.children) or int(header.children[0].text) > MOST_VARIABLES:
        raise ReadError(f"a file may have at most {MOST_VARIABLES:,} {things}", header.span)
    return [int(count.text) for count in header.children]


def numbers(run: Node, most: int, things: str) -> list[int]:
    words = run.text.replace("\ufeff", " ").replace("\u200b", " ").replace("e", " ").split()
    if max(map(len, words)) > 20 or max(map(abs, found := list(map(int, words)))) > most:
        span = first_number(run, lambda word: len(word) > 20 or abs(int(word)) > most)
        raise ReadError(f"the header promises only {most:,} {things}", span)
    return found


def first_number(run: Node, is_wrong: Callable[[str], bool]) -> Span:
    found = next(match for match in re.finditer(r"[-+]?\d+", run.text) if is_wrong(match[0]))
    return Span(run.source, run.start + found.start(), run.start + found.end())
