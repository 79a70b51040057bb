"""A sentence's trees, and its chart as arcs over the words."""

from itertools import islice

from reasoner.core.views import Arc, Arcs, Picture, Tree
from reasoner.language.results import Parse

# How many trees are drawn, and how much of the chart is looked through for arcs.
MOST_TREES = 4
MOST_VERTICES = 20_000


def parse_pictures(result: Parse) -> list[Picture]:
    """The constituents that some tree uses stand out. With `explain`, the unfinished arcs are there too."""
    forest = result.forest
    if forest is None:
        return []
    trees = [view for view in result.explanation if isinstance(view, Tree)]
    if forest and not trees:
        trees = list(islice(forest, MOST_TREES))
        if result.best:
            best = forest.most_probable()[0]
            others = [tree for tree, text in zip(trees, forest.bracketed(), strict=False) if text != result.best]
            trees = [forest.tree(best), *others][:MOST_TREES]
    used = set(forest.packed.order()) if forest else set()
    arcs = []
    for vertex in range(min(len(forest.chart), MOST_VERTICES)):
        key, _, start, end = forest.chart.vertex(vertex)
        if key < 0 and vertex != forest.chart.root and not forest.is_word(vertex):
            arcs.append(Arc(start, end, forest.label(vertex), "main" if vertex in used else ""))
    arcs += [Arc(entry.start, entry.end, entry.text, "seen") for entry in result.arcs or ()]
    return [
        *trees,
        Arcs(forest.words, arcs, "The chart" if len(forest.chart) <= MOST_VERTICES else "The chart's start"),
    ]
