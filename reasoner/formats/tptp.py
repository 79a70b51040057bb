"""Reads problems in the TPTP languages FOF and CNF."""

import os
import re
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from itertools import combinations

from reasoner.core.errors import ReadError, ReasonerError, listed
from reasoner.core.files import Path, input_file, read_source
from reasoner.core.sources import Source, Span
from reasoner.logic.clauses import Premise
from reasoner.syntax._driver import Driver, UnexpectedToken
from reasoner.syntax.diagnosis import expectation, unreadable
from reasoner.syntax.formulas import (
    EQUALS,
    MAX_DEPTH,
    TOO_DEEP,
    And,
    Atom,
    Exists,
    ForAll,
    Formula,
    Iff,
    Implies,
    Not,
    Or,
    Truth,
    closure,
    joined,
)
from reasoner.syntax.terms import Compound, String, Term, Variable
from reasoner.syntax.tree import Node

GOAL_ROLES = ("conjecture", "question")
ROLES = ("axiom", "hypothesis", "definition", "assumption", "lemma", "theorem", "corollary", "plain", "unknown")
CONNECTIVES: dict[str, Callable[[Formula, Formula], Formula]] = {
    "=>": Implies,
    "<=": lambda left, right: Implies(right, left),
    "<=>": Iff,
    "<~>": lambda left, right: Not(Iff(left, right)),
    "~|": lambda left, right: Not(Or((left, right))),
    "~&": lambda left, right: Not(And((left, right))),
}
# Distinct objects need an inequation for each pair.
MOST_DISTINCT = 1000
# Files nested deeper than this are taken for a circle.
MOST_INCLUDES = 50
# In TPTP the quoted '=' or '+' is an ordinary symbol, and so needs a name other than equality's or arithmetic's.
ORDINARY = {"=": "＝", "<": "＜", ">": "＞", "≤": "≦", "≥": "≧", "+": "＋", "-": "－", "*": "＊", "/": "／"}


@dataclass
class TptpProblem:
    """The premises and conjectures of a file and of those that it includes. Several conjectures must all be proved."""

    premises: list[Premise] = field(default_factory=list)
    conjectures: list[Formula] = field(default_factory=list)

    @property
    def goal(self) -> Formula | None:
        return joined(And, self.conjectures) if self.conjectures else None


def included_names(path: Path) -> list[str]:
    """The files that a problem includes, as it names them."""
    comment_or_include = r"""%.*|/\*[\s\S]*?\*/|\binclude\s*\(\s*'([^'\n]+)'|'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*\""""
    return [name for name in re.findall(comment_or_include, read_source(path).text) if name]


def read_tptp(path: Path, permit: Callable[[str], None] = lambda path: None) -> TptpProblem:
    """`permit` is shown each included file before it is read, and may raise."""
    reader = TptpReader(permit, path)
    reader.read(read_source(path), None, ())
    for objects in reader.distinct.values():
        if len(objects) > MOST_DISTINCT:
            raise ReasonerError(f"{path} has more than {MOST_DISTINCT} numbers or distinct objects")
        reader.problem.premises += [Premise(Not(Atom(EQUALS, pair)), "distinct") for pair in combinations(objects, 2)]
    return reader.problem


def word(token: Node) -> str:
    text = token.text
    return re.sub(r"\\(.)", r"\1", text[1:-1]) if text[0] == "'" else text


def include_folders(path: str) -> list[str]:
    """The file's own, those above it, and $TPTP."""
    folders = [os.path.dirname(path)]
    while (parent := os.path.dirname(folders[-1])) != folders[-1]:
        folders.append(parent)
    return [*folders, *filter(None, [os.environ.get("TPTP")])]


def find_include(token: Node) -> str:
    for folder in include_folders(token.source.path or ""):
        if os.path.isfile(path := os.path.join(folder, word(token))):
            return path
    hint = "it was looked for beside this file, in the folders above, and under $TPTP"
    raise ReadError(f"cannot find the included file {token.text}", token.span, hint)


class TptpReader:
    """Turns the nodes of `grammars/tptp.lark` into formulas."""

    def __init__(self, permit: Callable[[str], None], path: Path) -> None:
        self.permit, self.file = permit, input_file(path)
        self.problem = TptpProblem()
        self.distinct: dict[str, dict[Term, None]] = {"NUMBER": {}, "DISTINCT": {}}

    def read(self, source: Source, wanted: set[str] | None, outer: tuple[str, ...]) -> set[str]:
        """Only the formulas whose names are `wanted`, if some are. Returns the names met."""
        driver, position, names = Driver("tptp", source), 0, set()
        outer += (os.path.realpath(source.path or ""),)
        while (position := driver.skip_layout(position)) < len(source.text):
            node = self.statement(driver, position)
            position = node.end
            if self.file.limits:
                self.file.limits.poll()
            if node.kind == "include":
                names |= self.include(node, wanted, outer)
                continue
            language, name, role, body = node.children[:4]
            names.add(word(name))
            if wanted is not None and word(name) not in wanted:
                continue
            formula = self.formula(body, 0)
            if role.text in GOAL_ROLES:
                self.problem.conjectures.append(closure(formula))
            elif role.text in ROLES or role.text == "negated_conjecture":
                self.problem.premises.append(Premise(formula, word(name), role.text not in ROLES))
            else:
                known = listed([*ROLES, *GOAL_ROLES, "negated_conjecture"], "and")
                raise ReadError(f"`{role.text}` is not a role of {language.text}", role.span, f"the roles are {known}")
        return names

    def statement(self, driver: Driver, position: int) -> Node:
        source = driver.source
        if typed := re.compile(r"(tff|thf|tcf|tpi)\s*\(").match(source.text, position):
            message = f"typed TPTP (`{typed[1]}`) is not supported: only `fof` and `cnf` are"
            raise ReadError(message, Span(source, *typed.span(1)))
        try:
            return driver.tree(position)
        except UnexpectedToken as error:
            if not error.terminal:
                raise unreadable(error.span) from None
            found = "the end of the file" if error.terminal == "$END" else f"`{error.span.text[:40]}`"
            mixed = error.span.text in ("&", "|", *CONNECTIVES) and ")" in error.expected.values()
            hint = "TPTP needs brackets wherever two different connectives meet" if mixed else None
            raise ReadError(f"expected {expectation(error.expected)} before {found}", error.span, hint) from None

    def include(self, node: Node, wanted: set[str] | None, outer: tuple[str, ...]) -> set[str]:
        path = find_include(node.children[0])
        if os.path.realpath(path) in outer or len(outer) > MOST_INCLUDES:
            raise ReadError(f"this file includes itself, or includes go more than {MOST_INCLUDES} deep", node.span)
        self.permit(path)
        selection = node.first("selection")
        chosen = {word(name) for name in selection.children} if selection and selection.children else None
        names = self.read(
            read_source(replace(self.file, name=path)),
            wanted if chosen is None else chosen & (chosen if wanted is None else wanted),
            outer,
        )
        if missing := sorted((chosen or set()) - names):
            raise ReadError(f"{node.children[0].text} has no formula called `{missing[0]}`", node.span)
        return names

    def formula(self, node: Node, depth: int) -> Formula:
        if depth >= MAX_DEPTH:
            raise ReadError(TOO_DEEP, node.span)
        kind, parts, depth = node.kind, node.children, depth + 1
        if kind in ("conjunction", "disjunction"):
            # Generated files bracket long rows two at a time, which is no reason to count them as deep.
            members, pending = [], [node]
            while pending:
                if (part := pending.pop()).kind == kind:
                    pending += reversed(part.children)
                else:
                    members.append(self.formula(part, depth))
            return (And if kind == "conjunction" else Or)(tuple(members))
        if kind == "negation":
            return Not(self.formula(parts[0], depth))
        if kind in ("forall", "exists"):
            names = tuple([part.text for part in parts[:-1]])
            return (ForAll if kind == "forall" else Exists)(names, self.formula(parts[-1], depth))
        if kind == "binary":
            return CONNECTIVES[parts[1].text](self.formula(parts[0], depth), self.formula(parts[2], depth))
        if kind in ("equation", "inequation"):
            equation = Atom(EQUALS, (self.term(parts[0], depth), self.term(parts[1], depth)))
            return equation if kind == "equation" else Not(equation)
        head = parts[0] if parts else node
        arguments = tuple([self.term(part, depth) for part in parts[1:]])
        if node.text in ("$true", "$false"):
            return Truth(node.text == "$true")
        if head.text == "$distinct":
            return joined(And, [Not(Atom(EQUALS, pair)) for pair in combinations(arguments, 2)])
        if head.kind in ("VARIABLE", "NUMBER", "DISTINCT"):
            raise ReadError(f"`{head.text}` is a term, and a formula is needed here", head.span)
        return Atom(self.name(head), arguments)

    def name(self, token: Node) -> str:
        if token.kind == "DEFINED" and not token.text.startswith("$$"):
            raise ReadError(f"`{token.text}` is not supported: there is no arithmetic in `fof` and `cnf`", token.span)
        name = word(token)
        return ORDINARY.get(name, name)

    def term(self, node: Node, depth: int) -> Term:
        if depth >= MAX_DEPTH:
            raise ReadError(TOO_DEEP, node.span)
        if node.kind == "VARIABLE":
            return Variable(node.text)
        if node.children:
            return Compound(self.name(node.children[0]), *[self.term(part, depth + 1) for part in node.children[1:]])
        if node.kind not in self.distinct:
            return self.name(node)
        value = number(node) if node.kind == "NUMBER" else String(re.sub(r"\\(.)", r"\1", node.text[1:-1]))
        self.distinct[node.kind][value] = None
        return value


def number(token: Node) -> Term:
    """Equal numbers are one constant, however they are written."""
    from fractions import Fraction

    if len(token.text) > 1000 or re.search(r"/0+$|[eE][-+]?\d{4}", token.text):
        raise ReadError("this number is too long, or divides by zero", token.span)
    value = Fraction(token.text)
    return int(value) if value.denominator == 1 else value  # type: ignore[return-value]
