"""The working for a probability, and the picture of a ground program."""

from collections import Counter
from collections.abc import Mapping, Sequence

from reasoner.chances.inference import Conditional, Inference
from reasoner.chances.program import FALSE, TRUE, Body, GroundProgram
from reasoner.chances.proofs import Proofs
from reasoner.core.errors import counted
from reasoner.core.numbers import Number, decimal, public, short
from reasoner.core.views import Edge, Emphasis, Graph, Step, Steps, Table, Text, Vertex, View

MOST_PROOFS, MOST_INSTANCES, MOST_PARTS = 5, 5, 12
# Of a picture.
MOST_ATOMS = 150


def literal_text(program: GroundProgram, literal: int, depth: int = 2) -> str:
    """An atom that only joins others is spelt out, to some depth."""
    if literal < 0:
        return "false" if literal == FALSE else f"¬{literal_text(program, -literal, depth)}"
    if program.labels[literal] or not depth:
        return program.labels[literal] or "…"
    bodies = [body_text(program, body, depth - 1) for body in [*program.bodies[literal]][:MOST_PARTS]]
    return f"({' ∨ '.join(bodies + ['…'] * (len(program.bodies[literal]) > MOST_PARTS))})"


def body_text(program: GroundProgram, body: Body, depth: int = 2) -> str:
    parts = [literal_text(program, literal, depth) for literal in sorted(body, key=abs)[:MOST_PARTS]]
    return " ∧ ".join(parts + [f"{len(body) - MOST_PARTS} more"] * (len(body) > MOST_PARTS)) or "true"


def leaf_names(program: GroundProgram, groups: Sequence[Sequence[int]]) -> dict[int, str]:
    """A name of its own for each outcome: its head, with the uncertain part of its rule's body if there is one."""
    chances = sorted(program.chances_in(groups), key=lambda own: (program.chances[own].place, own))
    names = {leaf: program.labels[leaf] for own in chances for leaf in program.chances[own].leaves}
    for atom in (atom for group in groups for atom in group):
        for body in program.bodies[atom]:
            if len(body) > 1 and program.labels[body[0]] == program.labels[atom] == names.get(body[0]):
                names[body[0]] += f" if {body_text(program, body[1:])}"
    seen: Counter[str] = Counter()
    for leaf in names:
        seen[names[leaf]] += 1
        if seen[names[leaf]] > 1:
            names[leaf] += f" #{seen[names[leaf]]}"
    return names


def explanation(question: Conditional, titles: Sequence[str], given: str, answers: Sequence[Number]) -> list[View]:
    """The likeliest proofs of each literal that was asked, and how they and the evidence lead to its probability."""
    program, limits = question.program, question.limits
    how = "junction tree, {} cells" if question.method == "junction_tree" else "decision diagram, {} nodes"
    sizes = f"{counted(len(question.arithmetic.written), 'chance')} and {counted(len(question.groups), 'ground atom')}"
    views: list[View] = [Text(f"The question needs {sizes} ({how.format(f'{question.size:,.0f}')}).")]
    proofs, names = Proofs(program, question.groups, MOST_PROOFS + 1, limits), leaf_names(program, question.groups)
    for literal, title, answer in [*zip(question.asked, titles, answers, strict=True)][:MOST_INSTANCES]:
        bodies = proofs.bodies(literal)
        each = [program.any_of([body]) for body in bodies[:MOST_PROOFS]]
        so_far = [program.any_of(bodies[: count + 1]) for count in range(len(each))]
        joint = [program.any_of([own]) for own in ([literal, *question.given], question.given)]
        exact = question.arithmetic.exact
        found = Conditional(Inference(), program, [*each, *so_far, literal, *joint], (), exact, limits).probabilities()[
            0
        ]
        *parts, alone, both, evidence = map(public, found)
        views += proof_views(program, names, title, bodies, parts, alone)
        if question.given:
            views.append(
                Steps([
                    Step(f"P({title} ∧ {given}) = {short(both)}", "the worlds in which both hold"),
                    Step(f"P({given}) = {short(evidence)}", "the worlds in which the evidence holds"),
                    Step(f"P({title} | {given}) = {short(both)} / {short(evidence)} = {short(answer)}", "conditioning"),
                ])
            )  # fmt: skip
    if len(titles) > MOST_INSTANCES:
        views.append(Text(f"The other {len(titles) - MOST_INSTANCES:,} instances are not shown."))
    return views


def proof_views(
    program: GroundProgram,
    names: Mapping[int, str],
    title: str,
    bodies: Sequence[Body],
    parts: Sequence[Number],
    whole: Number,
) -> list[View]:
    """`parts` has each proof's probability, and then for each that of it or an earlier one."""
    if not bodies or not bodies[0]:
        return [Text(f"{title} holds in every world." if bodies else f"{title} has no proof in any world.")]

    def named(literal: int) -> str:
        name = names.get(abs(literal)) or literal_text(program, abs(literal))
        return "¬" * (literal < 0) + (f"[{name}]" if " if " in name else name)

    count = len(parts) // 2
    each, so_far = parts[:count], parts[count:]
    rows = []
    for number, body in enumerate(bodies[:count]):
        text = " ∧ ".join([*map(named, body[:MOST_PARTS]), *["…"] * (len(body) > MOST_PARTS)])
        added = public(so_far[number] - (so_far[number - 1] if number else 0))
        rows.append((text, short(each[number]), short(added)))
    views: list[View] = [Table(("proof", "P", "P(it, and none above)"), rows, f"The likeliest proofs of {title}")]
    total, union = public(sum(each)), so_far[-1]
    lines = []
    if short(total) != short(union):
        lines.append(
            f"The proofs cannot simply be added: {short(total)} would count a world once for each that holds in it."
        )
    if count > 1:
        lines.append(f"The last column counts each world once, and sums to {short(union)}.")
    if short(union) != short(whole):
        lines.append(f"Less likely proofs add {short(public(whole - union))}.")
    return [*views, Text("\n".join([*lines, f"So P({title}) = {short(whole)}."]))]


def estimate_views(question: Conditional, titles: Sequence[str], given: str, shares: Sequence[Number]) -> list[View]:
    """The working for an estimate."""
    kept = f" Those in which {given} holds are kept." if given else ""
    lines = [f"Each sample draws the outcome of {counted(len(question.arithmetic.written), 'chance')}.{kept}"]
    lines += [f"{title} holds in {share:.3%} of them." for title, share in zip(titles, shares, strict=True)]
    return [Text("\n".join(lines[: MOST_INSTANCES + 1]))]


def world_views(question: Conditional, names: Mapping[int, str], world: Mapping[int, int], share: Number) -> list[View]:
    """The working for the likeliest world: the weight of each outcome in it, and their product."""
    rows, product = [], 1
    for number, outcome in sorted(world.items(), key=lambda own: (question.program.chances[own[0]].place, own[0])):
        chance = question.program.chances[number]
        taken = [names[leaf] for leaf in chance.leaves[outcome : outcome + 1]]
        rows.append(
            (" ∧ ".join(taken or [f"¬{names[leaf]}" for leaf in chance.leaves]), short(chance.weights[outcome]))
        )
        product *= chance.weights[outcome]
    steps = [Step(f"P(world) = {short(public(product))}", "the product, as the chances are independent")]
    if question.given:
        steps.append(Step(f"P(evidence) = {short(public(product / share))}", "the worlds in which it holds"))
        steps.append(Step(f"P(world | evidence) = {short(share)}", "the one divided by the other"))
    return [Table(("outcome", "P"), rows, "The likeliest world that agrees with the evidence"), Steps(steps)]


def picture(question: Conditional, asked: Sequence[int]) -> Graph:
    """The ground program. An arrow runs from each literal to what it helps to prove, through a ∧ if it needs others."""
    program = question.program

    def key(atom: int) -> str:
        """An answer that two calls share is drawn once, and so are a probabilistic fact and its outcome."""
        return f"={program.labels[atom]}" if program.labels[atom] and atom not in apart else str(atom)

    atoms = [atom for group in reversed(question.groups) for atom in group if atom != TRUE]
    facts = {
        leaf
        for atom in atoms
        if (leaf := program.as_leaf(atom)) != atom and leaf > 0 and program.labels[leaf] == program.labels[atom]
    }
    apart = {atom for atom in atoms if atom in program.outcomes} - facts
    marks: dict[str, Emphasis] = {key(abs(literal)): "seen" for literal in question.given}
    marks |= {key(abs(literal)): "main" for literal in asked}
    everything = dict.fromkeys(map(key, atoms))
    shown = set([*everything][:MOST_ATOMS])
    vertices: dict[str, Vertex] = {}
    edges: dict[Edge, None] = {}
    for atom in (atom for atom in atoms if key(atom) in shown):
        own, drawn = key(atom), program.outcomes.get(atom)
        note = decimal(program.chances[drawn[0]].weights[drawn[1]]) if drawn else ""
        if drawn or own not in vertices:
            vertices[own] = Vertex(
                own, "chance" if atom in apart else program.labels[atom] or "∨", note, marks.get(own, "")
            )
        for body in program.bodies[atom]:
            parts = sorted((key(abs(literal)), "¬" * (literal < 0)) for literal in body)
            target = own if len(parts) == 1 else f"{own} if {parts}"
            if len(parts) > 1:
                vertices[target] = Vertex(target, "∧")
                edges[Edge(target, own)] = None
            edges |= {Edge(part, target, sign): None for part, sign in parts if part in shown and part != target}
    cut = f", {MOST_ATOMS} of {len(everything):,} atoms" if len(everything) > MOST_ATOMS else ""
    return Graph([*vertices.values()], [*edges], f"The ground program{cut}")
