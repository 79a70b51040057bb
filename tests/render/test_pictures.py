import random
import subprocess
import sys
from xml.etree import ElementTree

import pygraphviz
import pytest

from reasoner import KnowledgeBase, ReasonerError
from reasoner.core.views import Arc, Arcs, Edge, Graph, Grid, Line, Series, Tree, Vertex
from reasoner.render.pictures import picture_bytes
from reasoner.render.text import view_lines
from tests.support import ROOT, needs_peer, reasoner

AWKWARD = ["\\+ a", "<a>", "\\N", "x\\", 'say "hi"', "a & b &amp;", "]]>", "$x_1$", "$", "<B>bold</B>", "∀x", "{a|b}"]
PICTURES = [
    Tree("S", [Tree("NP"), Tree("VP", note="λx")]),
    Graph([Vertex("a", "A"), Vertex("b", "B", "note", "main")], [Edge("a", "b", "3")], "Roads", "spread"),
    Grid(["..#", "o+-"], [(0, 0), (1, 1)], {(1, 0): "→\n0.5"}),
    Series([Line("reward", [0, 1, 2], [1, 4, 9]), Line("seen", [1], [2], False)], "episode", "sum"),
    Arcs(["a", "b"], [Arc(0, 2, "S", "main"), Arc(1, 1, "ε"), Arc(0, 1, "A")]),
]


def texts(svg):
    return [node.text for node in ElementTree.fromstring(svg).iter("{http://www.w3.org/2000/svg}text")]


@pytest.mark.parametrize("picture", PICTURES, ids=lambda picture: type(picture).__name__)
def test_each_shape_in_each_format(picture):
    assert ElementTree.fromstring(picture_bytes(picture, "svg")).tag.endswith("svg")
    assert picture_bytes(picture, "png").startswith(b"\x89PNG")
    assert picture_bytes(picture, "pdf").startswith(b"%PDF")
    assert picture_bytes(picture) == picture_bytes(picture)


def test_labels_stay_text_in_graphs():
    vertices = [Vertex(text, text, text) for text in AWKWARD]
    svg = picture_bytes(Graph(vertices, [Edge(text, text, text) for text in AWKWARD], "<i>\\G</i>"))
    shown = [text.replace("\xa0", " ").strip() for text in texts(svg)]
    assert all(shown.count(text) == 3 for text in AWKWARD) and "<i>\\G</i>" in shown


@needs_peer("pdftotext")
def test_labels_stay_text_in_figures():
    for text in "$x_1$", "$\\frac$", "_hidden":
        pdf = picture_bytes(Series([Line(text, [0], [0]), Line("b", [1], [1])], "x", "y"), "pdf")
        assert text in subprocess.run(["pdftotext", "-", "-"], input=pdf, capture_output=True).stdout.decode()


def test_control_characters_reach_no_picture():
    picture = Tree("a\x1b[31m\x00\ud800b", [Tree("")])
    assert "a�[31m��b" in texts(picture_bytes(picture))
    assert "\x1b" not in "".join(view_lines([picture]))


@pytest.mark.parametrize("layout", ["down", "across", "spread"])
def test_a_large_graph_is_cut_down_and_keeps_its_answer(layout):
    rng = random.Random(0)
    vertices = [Vertex(str(n), f"v{n}", emphasis="main" if n == 4999 else "") for n in range(5000)]
    edges = [Edge(str(rng.randrange(100)), str(rng.randrange(100)), "w") for _ in range(20_000)]
    shown = texts(picture_bytes(Graph(vertices, edges, layout=layout)))
    assert "v4999" in shown and any("of 5,000 nodes" in text for text in shown)


def test_a_deep_or_wide_tree_is_cut_down():
    deep = Tree("leaf")
    for _ in range(100_000):
        deep = Tree("node", [deep])
    for tree in deep, Tree("root", [Tree("leaf")] * 100_000):
        assert any("cut down" in text for text in texts(picture_bytes(tree)))


def test_sketches():
    assert list(view_lines([Grid(["..#", "..."], [(0, 0), (1, 1)])])) == ["*.#", ".*."]
    assert list(view_lines([PICTURES[4]])) == ["╔═S══╗", "┌A┐", " a  b"]
    assert list(view_lines([PICTURES[1]])) == ["Roads", "   A          → B (3)", "*  B  [note]"]


def drawn(question, *names):
    kb = KnowledgeBase(*(ROOT / "kb" / f"{name}.kb" for name in names))
    plain, result = kb.ask(question), kb.ask(f"draw {question}")
    assert result.to_json() | {"question": ""} == plain.to_json() | {"question": ""}
    return result.pictures


def test_a_proof_is_drawn_from_its_parents():
    (graph,) = drawn("prove P, P → Q ⊢ Q")
    assert {v.label.split(". ")[1] for v in graph.vertices if v.emphasis == "seen"} == {"P", "¬P ∨ Q", "¬Q"}
    assert len(graph.edges) == 4 and graph.vertices[-1].label.endswith("□")


def test_a_query_is_drawn_as_its_proof_tree():
    (tree,) = drawn("?- ancestor(tom, ann)", "programs")
    assert [child.label for child in tree.children] == ["parent(tom, bob)", "ancestor(bob, ann)"]


def test_a_parse_is_drawn_as_trees_and_a_chart():
    *trees, chart = drawn('parse "John saw Mary with a telescope" using course', "grammar")
    assert len(trees) == 2 and Arc(0, 6, "S", "main") in chart.arcs and Arc(1, 3, "VP") in chart.arcs


def test_a_network_is_drawn_with_its_posteriors():
    (graph,) = drawn("P(Burglary | JohnCalls, MaryCalls)", "probability")
    notes = {vertex.key: vertex.note for vertex in graph.vertices}
    assert notes["Burglary"] == "true: 0.284\nfalse: 0.716" and notes["JohnCalls"] == "given: true"


def test_the_trellis_marks_the_best_path():
    (graph,) = drawn('tag "flies like a flower"', "probability")
    best = [vertex.label for vertex in graph.vertices if vertex.emphasis == "main"]
    assert best == ["start", "flies / N", "like / V", "a / ART", "flower / N"]


def test_files_are_written_beside_the_file_that_names_them(tmp_path):
    (tmp_path / "a.kb").write_text(
        'p :- q. q.\ndraw ?- p with file = "tree.dot".\nnetwork n { P(A) = 0.5 }\ndraw n with file = "n.SVG".\n'
        'grammar g { S → a }\ndraw parse "a" with trees = 1, file = "s.png".'
    )
    done = reasoner(tmp_path / "a.kb")
    assert (done.returncode, done.stderr) == (0, "")
    assert {path.name for path in tmp_path.iterdir()} == {"a.kb", "tree.dot", "n.SVG", "s.png", "s-2.png"}
    assert pygraphviz.AGraph(str(tmp_path / "tree.dot")).number_of_edges() == 1


@pytest.mark.parametrize(
    "statement, message",
    [
        ('draw prove ⊢ P ∨ ¬P with file = "x.gif"', "must end in .svg, .png, .pdf or .dot"),
        ('draw cnf P with file = "x.svg"', "no picture to save"),
        ('prove ⊢ P ∨ ¬P with file = "x.svg"', "unknown option `file`"),
        ('draw prove ⊢ P ∨ ¬P with file = "absent/x.svg"', "cannot write"),
        ("draw nothing", "no model called `nothing`"),
        ("draw axiom P", "no answer to draw"),
        ("draw draw prove P", "said twice"),
    ],
)
def test_errors(statement, message, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(ReasonerError, match=message):
        KnowledgeBase(trusted=True).ask(statement)
    assert not list(tmp_path.iterdir())


def test_an_untrusted_knowledge_base_saves_nothing(tmp_path):
    with pytest.raises(ReasonerError, match="trusted"):
        KnowledgeBase().ask(f'draw ?- true with file = "{tmp_path}/x.svg"')


def test_draw_is_still_a_name_in_prolog():
    kb = KnowledgeBase()
    kb.tell("draw(card). draw :- draw(_). with(file).")
    assert kb.holds("draw") and kb.ask("draw ?- with(file)").status == "yes"


def test_without_the_extra_the_message_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pygraphviz", None)
    with pytest.raises(ReasonerError, match=r"pip install '\.\[draw\]'"):
        picture_bytes(PICTURES[0])
    assert picture_bytes(PICTURES[0], "dot").startswith(b"digraph")
