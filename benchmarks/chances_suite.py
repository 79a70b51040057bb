"""Runs ProbLog's own test programs, whose comments give the probabilities that they expect.

python -m benchmarks.chances_suite FOLDER        the test/ folder of ML-KULeuven/problog
"""

import re
import sys
import warnings
from collections import Counter
from pathlib import Path

from reasoner import KnowledgeBase, ReasonerError
from reasoner.syntax.terms import String
from reasoner.syntax.text import write_term

OWN_LIBRARY = re.compile(r"use_module\((?!library\(lists\))")


def normal(atom: str) -> str:
    """ProbLog spaces its terms otherwise, and numbers its variables."""
    return re.sub(r"\b[A-Z_]\w*|[ ()']", lambda part: "_" * (part[0] not in " ()'"), atom)


def expected_in(text: str) -> dict[str, float]:
    found = dict(re.findall(r"(?m)^\s*query\((.*)\)\.\s*% outcome: *([\d.]+)", text))
    for block in re.findall(r"(?mi)^% *Expected outcome:.*\n((?:%.*\n)*)", text):
        for line in block.splitlines():
            if not (row := re.fullmatch(r"%\s*(\S.*?)\s+([\d.]+(?:e-?\d+)?)\s*", line)):
                break
            found[row[1]] = row[2]
    return {normal(atom): float(number) for atom, number in found.items()}


def outcome(path: Path, expected: dict[str, float]) -> tuple[str, str]:
    try:
        kb = KnowledgeBase(trusted=True)
        kb.tell(f"load {write_term(String(str(path)))} with format = problog.")
        result = kb.ask("marginals.", timeout=20)
    except ReasonerError as error:
        return "refused", str(error).splitlines()[0]
    if result.status != "yes":
        return "refused", str(result.reason)
    found = {normal(atom): float(number) for atom, number in result.instances.items()}
    wrong = {atom: (found.get(atom), own) for atom, own in expected.items() if abs(found.get(atom, 0) - own) > 1e-6}
    return ("wrong", str(wrong)) if wrong else ("right", "")


def main() -> None:
    warnings.simplefilter("ignore")
    counts: Counter[str] = Counter()
    for path in sorted(Path(sys.argv[1]).glob("*.pl")):
        text = path.read_text()
        if (expected := expected_in(text)) and not OWN_LIBRARY.search(text):
            verdict, detail = outcome(path, expected)
            counts[verdict] += 1
            if detail:
                print(f"{path.name}: {verdict}: {detail}")
    print(dict(counts))


if __name__ == "__main__":
    main()
