"""Program analyses in Datalog, with their bodies as written and reversed, beside clingo's grounder.

    python -m benchmarks.analyses [FOLDER [NAME …]]

The first is a generated Andersen points-to analysis. FOLDER is `tests/example` of a checkout of Soufflé: its analyses
are translated, and checked against their expected output. Each side's time is for reading the text, facts too, and
deriving every output. Reversing leaves negations and comparisons last, since in Prolog their place has a meaning.
"""

import random
import re
import sys
import warnings
from pathlib import Path

import clingo

from benchmarks.harness import Case, Run, compare, timed
from reasoner import KnowledgeBase
from reasoner.syntax.quoting import quote

EXAMPLES = ("hmmer", "lubm", "pointsto", "po1", "po2", "ranpo", "java-pointsto")
ANDERSEN = """
.decl AddressOf(y: number, x: number) .decl Assign(y: number, x: number) .decl Load(y: number, x: number)
.decl Store(y: number, x: number) .decl PointsTo(y: number, x: number) .output PointsTo
PointsTo(y, x) :- AddressOf(y, x).
PointsTo(y, x) :- Assign(y, z), PointsTo(z, x).
PointsTo(y, w) :- Load(y, x), PointsTo(x, z), PointsTo(z, w).
PointsTo(z, w) :- Store(y, x), PointsTo(y, z), PointsTo(x, w).
"""
TERM = r'"[^"]*"|-?\w+'
LITERAL = re.compile(rf'(!?)\s*(\w+)\s*\(((?:"[^"]*"|[^()"])*)\)|({TERM})\s*(!=|<=|>=|[<>=])\s*({TERM})')
PROLOG_SIGNS = {"!=": "\\=", "<=": "=<"}


class Analysis:
    """A program in the plain part of Soufflé's language: declarations, facts, and rules without functors."""

    def __init__(self, text: str, folder: Path | None = None) -> None:
        text = re.sub(r'#include "(.*)"', lambda found: (Path(folder or "") / found[1]).read_text(), text)
        text = re.sub(r'("[^"\n]*")|//.*|/\*[\s\S]*?\*/', lambda found: found[1] or "", text)
        numeric = {"number", "unsigned", *re.findall(r"\.type\s+(\w+)\s*<:\s*number", text)}
        self.is_number = {
            name: [column.split(":")[1].strip() in numeric for column in columns.split(",")]
            for name, columns in re.findall(r"\.decl\s+(\w+)\s*\(([^)]*)\)", text)
        }
        self.outputs = re.findall(r"\.output\s+(\w+)", text)
        inputs = re.findall(r"\.input\s+(\w+)", text)
        self.facts = {name: self.rows(name, folder / "facts" / f"{name}.facts") for name in inputs if folder}
        text = re.sub(r"\.(decl|input|output)\s+\w+(\s*\([^)]*\))?|\.(type|pragma).*", "", text)
        self.rules = [LITERAL.findall(rule) for rule in re.findall(r'(?:"[^"]*"|[^."])+', text) if rule.strip()]

    def rows(self, name: str, path: Path) -> list[tuple[str | int, ...]]:
        lines = (line.split("\t") for line in path.read_text().splitlines() if line)
        kinds = self.is_number[name]
        return [tuple(int(v) if is_number else v for v, is_number in zip(line, kinds, strict=False)) for line in lines]

    def text(self, is_prolog: bool, is_reversed: bool = False) -> str:
        def constant(value: str | int) -> str:
            if isinstance(value, int):
                return str(value)
            return quote(value, "'") if is_prolog else str(clingo.String(value))

        def term(text: str) -> str:
            return constant(text[1:-1]) if text[0] == '"' else text if re.fullmatch(r"-?\d+|_", text) else f"V{text}"

        def literal(negated: str, name: str, arguments: str, left: str, sign: str, right: str) -> str:
            if not name:
                return f"{term(left)} {PROLOG_SIGNS.get(sign, sign) if is_prolog else sign} {term(right)}"
            prefix = "" if not negated else "\\+ " if is_prolog else "not "
            return f"{prefix}r{name}({', '.join(map(term, re.findall(TERM, arguments)))})"

        lines = []
        derived = {head[1] for head, *body in self.rules if body}
        for name, kinds in self.is_number.items() if is_prolog else ():
            lines.append(f":- {'table' if name in derived else 'dynamic'} r{name}/{len(kinds)}.")
        for head, *body in self.rules:
            body = sorted(body[::-1] if is_reversed else body, key=lambda part: bool(part[0] or not part[1]))
            lines.append(literal(*head) + " :- " * bool(body) + ", ".join(literal(*part) for part in body) + ".")
        lines += [f"r{name}({', '.join(map(constant, row))})." for name, rows in self.facts.items() for row in rows]
        return "\n".join(dict.fromkeys(lines))

    def goal(self, name: str) -> str:
        return f"r{name}({', '.join(f'A{at}' for at in range(len(self.is_number[name])))})"

    def ours(self, text: str) -> tuple[KnowledgeBase, list[int]]:
        kb = KnowledgeBase()
        kb.tell(text)
        return kb, [next(kb.query(f"aggregate_all(count, {self.goal(name)}, N)"))["N"] for name in self.outputs]

    def theirs(self, text: str) -> Run:
        control = clingo.Control(["--warn=none"])
        seconds = timed(lambda: (control.add("base", [], text), control.ground([("base", [])])))().seconds
        atoms = (control.symbolic_atoms.by_signature(f"r{name}", len(self.is_number[name])) for name in self.outputs)
        return Run([sum(1 for _ in some) for some in atoms], seconds)

    def cases(self, name: str, folder: Path | None = None) -> list[Case]:
        """clingo always gets the order that was written, and is run once."""
        peer = self.theirs(self.text(False))
        texts = {name: self.text(True), f"{name}, reversed": self.text(True, True)}
        for text in texts.values() if folder else ():
            kb, _ = self.ours(text)
            for output in self.outputs:
                found = {tuple(answer.values()) for answer in kb.query(self.goal(output))}
                assert found == set(self.rows(output, Path(folder or "") / f"{output}.csv")), (
                    f"{name}: {output} differs"
                )
        return [Case(label, timed(lambda t=text: self.ours(t)[1]), lambda: peer) for label, text in texts.items()]


def andersen(size: int, seed: int = 0) -> Analysis:
    rng, analysis = random.Random(seed), Analysis(ANDERSEN)
    for name, share in ("AddressOf", 0.3), ("Assign", 0.7), ("Load", 0.2), ("Store", 0.2):
        analysis.facts[name] = [(rng.randrange(size), rng.randrange(size)) for _ in range(int(share * size))]
    return analysis


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    folders = [Path(sys.argv[1], name) for name in sys.argv[2:] or EXAMPLES] if sys.argv[1:] else []
    cases = [] if sys.argv[2:] else andersen(2000).cases("Andersen")
    for folder in folders:
        cases += Analysis((folder / f"{folder.name}.dl").read_text(), folder).cases(folder.name, folder)
    compare(cases, "clingo")
