import random

import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.formats.dimacs import read_graph
from tests.support import SHARED, needs_shared

DATA = SHARED / "data" / "search"


@needs_shared
def test_published_graphs_need_their_chromatic_numbers():
    for line in (DATA / "chromatic-numbers.tsv").read_text().splitlines()[1:]:
        name, fewest = line.split()
        kb = KnowledgeBase(path := DATA / f"{name}.col")
        colour = [None, *kb.ask(f"solve '{name}'(colours = {fewest})").solution["Colour"]]
        edges = [line.split()[1:] for line in path.read_text().splitlines() if line.startswith("e")]
        assert all(a == b or colour[int(a)] != colour[int(b)] for a, b in edges) and max(colour[1:]) == int(fewest)
        result = kb.ask(f"solve '{name}'(colours = {fewest} - 1)")
        assert result.status == "no" and bool(result.notes) == (name == "homer")


@pytest.mark.parametrize("seed", range(40))
def test_a_graph_reads_the_same_however_it_was_saved(tmp_path, seed):
    generator = random.Random(seed)
    edges = {tuple(sorted(generator.sample(range(1, 13), 2))) for _ in range(generator.randint(0, 20))}
    rows = [("e", *generator.sample(edge, 2)) for edge in edges for _ in range(generator.randint(1, 2))]
    lines = [generator.choice([" ", "\t", "  ", "\xa0"]).join(map(str, row)) for row in rows]
    lines += ["c a remark on the café", "", "n 1 5", "e 3 3"]
    generator.shuffle(lines)
    text = generator.choice(["\n", "\r\n", " \n"]).join(["c first", f"p edge 12 {generator.randint(0, 40)}", *lines])
    (path := tmp_path / "g.col").write_bytes(text.encode(generator.choice(["utf-8", "utf-8-sig", "utf-16"])))
    graph = read_graph(path)
    assert (graph.vertices, sorted(graph.edges)) == (12, sorted(edges)) and "itself" in graph.notes[0]


@pytest.mark.parametrize(
    ("text", "message", "line"),
    [
        ("e 1 2", "expected the header", 1),
        ("p edge 2 1\ne 1 3", "only 2 vertices", 2),
        ("p edge 2 1\n\ne 0 1", "numbered from 1", 3),
        ("p edge 2 2\ne 1 2\ne 1", "expected an edge", 3),
        ("p edge 99999999999 1", "at most", 1),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(tmp_path, text, message, line):
    (path := tmp_path / "g.col").write_text(text)
    with pytest.raises(ReasonerError, match=message) as caught:
        KnowledgeBase(path)
    assert caught.value.line == line


def test_a_file_that_may_be_cut_short_says_so_in_its_answers(tmp_path):
    (path := tmp_path / "g.col").write_text("p edge 3 3\ne 1 2\ne 2 3\n")
    kb = KnowledgeBase(path)
    assert "promises 3 edges" in kb.ask("solve g(colors = 2)").notes[0]
    assert len(kb.ask("draw g").pictures[0].edges) == 2
    with pytest.raises(ReasonerError, match="`colours` needs a value"):
        kb.ask("solve g")
