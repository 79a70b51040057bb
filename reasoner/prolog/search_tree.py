"""The SLD tree of a query, with its failed and cut branches. `library/search_tree.pl` searches, and reports here."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any

from reasoner.core.views import Tree
from reasoner.prolog.builtins.natives import Answers, native
from reasoner.prolog.explanation import Explanation
from reasoner.syntax.terms import Compound, Handle, Term, Variable, flatten

if TYPE_CHECKING:
    from reasoner.prolog.engine import Engine

# More cannot be read in a picture. The search goes on, unrecorded.
MOST_NODES = 200
UNRECORDED = -1


@dataclass
class Node:
    """The goals still to prove, after one `step` from its parent."""

    parent: int
    step: Term
    text: str
    is_solution: bool = False
    children: list["Node"] = field(default_factory=list)
    clauses: list[Term] = field(default_factory=list)  # Those whose heads match its first goal.
    is_pruned: bool = False
    is_shortened: bool = False


class SearchTree:
    """The record of one query. Run `goal` through the entry '$search_tree', and then ask for the `tree`."""

    def __init__(self, goal: Term, source_name: Callable[[int], str]) -> None:
        found = [part for part in flatten(goal) if isinstance(part, Variable) and not part.name.startswith("_")]
        names: list[Term] = [Compound("=", variable.name, variable) for variable in dict.fromkeys(reversed(found))]
        self.goal = Compound("search", goal, names, Handle(self))
        self.nodes = [Node(UNRECORDED, "", "")]
        self.wording = Explanation(goal, source_name)

    def tree(self, is_finished: bool) -> Tree:
        """If a limit stopped the search, the newest node has not been seen to fail."""
        self.nodes[-1].is_shortened |= not is_finished and not self.nodes[-1].is_solution
        return self.drawn(self.nodes[1])

    def drawn(self, node: Node) -> Tree:
        label = self.wording.label(node.text) or "true"
        children = [self.drawn(child) for child in node.children]
        if node.is_shortened:
            children.append(Tree("…"))
        elif node.is_pruned:
            children += [Tree("✂", (), f"{self.step(step)}, cut") for step in node.clauses[len(node.children) :]]
        outcome = "success" if node.is_solution else "" if children else "fails"
        return Tree(label, children, ", ".join(filter(None, [self.step(node.step), outcome])))

    def step(self, step: Any) -> str:
        if isinstance(step, Compound):
            return self.wording.place("clause", *step.args)  # type: ignore[arg-type]
        return "" if step == "query" else str(step).replace("_", " ")


@native("$is_full")
def is_full(engine: "Engine", recorder: Any) -> Answers:
    return len(recorder.target.nodes) > MOST_NODES


@native("$search_node")
def add_node(engine: "Engine", recorder: Any, parent: Any, step: Term, text: Any, solved: Term, node: Term) -> Answers:
    nodes: list[Node] = recorder.target.nodes
    if len(nodes) > MOST_NODES:
        if parent != UNRECORDED:
            nodes[parent].is_shortened = True
        return recorder, parent, step, text, solved, UNRECORDED
    nodes.append(Node(parent, step, text.text, solved == "true"))
    nodes[parent].children.append(nodes[-1])
    return recorder, parent, step, text, solved, len(nodes) - 1


@native("$search_clauses")
def note_clauses(engine: "Engine", recorder: Any, node: Any, clauses: Term) -> Answers:
    recorder.target.nodes[node].clauses = clauses
    return True


@native("$search_cut")
def note_cut(engine: "Engine", recorder: Any, node: Any, above: Any) -> Answers:
    """The cut removes the untried clauses of every node from this one up to that whose clause it is in."""
    nodes: list[Node] = recorder.target.nodes
    while node >= max(above, 1):
        nodes[node].is_pruned = True
        node = nodes[node].parent
    return True
