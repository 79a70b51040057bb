"""Formulas in TPTP's syntax, and results as an SZS status with a TSTP proof."""

import re
from collections.abc import Iterator, Sequence

from reasoner.formats.tptp import ORDINARY
from reasoner.logic.proofs import Line, names_in
from reasoner.syntax.formulas import (
    EQUALS,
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
    atoms,
    children,
    closure,
)
from reasoner.syntax.terms import Compound, String, Term, Variable

SIGNS: dict[type, str] = {And: " & ", Or: " | ", Implies: " => ", Iff: " <=> "}
AS_WRITTEN = {own: written for written, own in ORDINARY.items()}


def tptp_name(name: str) -> str:
    if re.fullmatch(r"[a-z]\w*", name, re.ASCII):
        return name
    name = AS_WRITTEN.get(name, name)
    return "'" + name.replace("\\", "\\\\").replace("'", "\\'") + "'"


def tptp_variable(name: str) -> str:
    if re.fullmatch(r"(?!V_)[A-Z]\w*", name, re.ASCII):
        return name
    return "V_" + re.sub(r"[^a-zA-Z0-9]", lambda match: f"_{ord(match[0])}_", name)


def tptp_term(term: Term) -> str:
    pieces = []
    pending: list[Term | tuple[str]] = [term]
    while pending:
        match item := pending.pop():
            case tuple((text,)):
                pieces.append(text)
            case Compound(name, args):
                pieces.append(tptp_name(name) + "(")
                for index, part in enumerate(reversed(args)):
                    pending += ("," if index else ")",), part
            case Variable(name):
                pieces.append(tptp_variable(name))
            case String(text):
                pieces.append('"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"')
            case _:
                pieces.append(tptp_name(item) if isinstance(item, str) else str(item))
    return "".join(pieces)


def tptp_formula(formula: Formula) -> str:
    match formula:
        case Truth(value):
            return "$true" if value else "$false"
        case Atom(name, (left, right)) if name == EQUALS:
            return f"{tptp_term(left)} = {tptp_term(right)}"
        case Not(Atom(name, (left, right))) if name == EQUALS:
            return f"{tptp_term(left)} != {tptp_term(right)}"
        case Atom(name, args):
            return tptp_term(Compound(name, *args) if args else name)
        case Not(body):
            return f"~ {tptp_formula(body)}"
        case ForAll(names, body) | Exists(names, body):
            sign = "!" if isinstance(formula, ForAll) else "?"
            return f"{sign} [{','.join(map(tptp_variable, names))}] : ({tptp_formula(body)})"
    return "(" + SIGNS[type(formula)].join([tptp_formula(part) for part in children(formula)]) + ")"


def assumptions(line: Line) -> list[Formula]:
    """What is assumed of the line's new symbols, and of those that this in turn has."""
    meanings = line.meanings or {}
    # A case rests on its own definition, whatever the symbols in it mean.
    is_case = line.rule in ("Case", "Splitting")
    literals = line.literals[:1] if line.rule == "Case" else line.literals
    names = sorted(names_in(atom for _, atom in literals) & meanings.keys())
    for name in () if is_case else names:
        names += sorted((names_in(atoms(meanings[name])) & meanings.keys()).difference(names))
    return list(dict.fromkeys(meanings[name] for name in reversed(names)))


def tstp_lines(proof: Sequence[Line]) -> Iterator[str]:
    """Each line follows from those that it names: earlier lines, premises, definitions and Skolem terms."""
    stated: dict[int, str] = {}
    introduced: dict[Formula, str] = {}
    for line in proof:
        role, rule = "plain", line.rule.lower().replace(" ", "_")
        parents = [f"c{parent}" for parent in line.parents]
        if premise := line.premise:
            role, rule = "negated_conjecture" if premise.from_goal else "plain", "clausify"
            if id(premise) not in stated:
                stated[id(premise)] = name = f"f{len(stated) + 1}"
                source = f", file(unknown, {tptp_name(premise.name)})" if premise.name else ""
                kind = "negated_conjecture" if premise.from_goal else "axiom"
                yield f"fof({name}, {kind}, {tptp_formula(closure(premise.formula))}{source})."
            parents = [stated[id(premise)]]
        for formula in assumptions(line) if premise or line.rule in ("Case", "Splitting") else ():
            if formula not in introduced:
                introduced[formula] = name = f"d{len(introduced) + 1}"
                kind = "definition" if isinstance(formula, Iff) else "axiom_of_choice"
                yield f"fof({name}, plain, {tptp_formula(closure(formula))}, introduced({kind}))."
            parents.append(introduced[formula])
        clause = " | ".join(tptp_formula(atom if positive else Not(atom)) for positive, atom in line.literals)
        inference = f"inference({rule}, [status(thm)], [{', '.join(parents)}])"
        yield f"cnf(c{line.id}, {role}, {clause or '$false'}, {inference})."


def szs_lines(status: str, problem: str, proof: Sequence[Line] | None) -> Iterator[str]:
    """The SZS status line, and then the proof in TSTP's syntax if there is one."""
    yield f"% SZS status {status} for {problem}"
    if proof:
        yield f"% SZS output start CNFRefutation for {problem}"
        yield from tstp_lines(proof)
        yield f"% SZS output end CNFRefutation for {problem}"
