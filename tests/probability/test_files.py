"""BIF, XMLBIF and treebanks, as real files are."""

import pytest

from reasoner import KnowledgeBase, ReasonerError

BIF = """// A comment
network "Chest clinic" { property "a; b" ; }
variable Age { type discrete [ 3 ] { <5, 5-12, 12+ }; property position = (1, 2) ; }
variable Xray { type discrete[2] { Asy/Patch "no sign" }; }
probability ( Age ) { table 0.333333, 0.333333, 3.33333e-01; }
probability ( Xray | Age ) {
  (12+) .5, .5; /* out of order */
  (<5) 1e-1 9E-1;
  default 0.4, 0.6;
}
"""
XML = """<?xml version="1.0"?>{}
<BIF VERSION="0.3"><NETWORK><NAME>n</NAME>
<VARIABLE><NAME>A</NAME><OUTCOME>{}</OUTCOME><OUTCOME>b</OUTCOME></VARIABLE>
<DEFINITION><FOR>A</FOR><TABLE>0.25<!-- then b -->0.75</TABLE></DEFINITION>
</NETWORK></BIF>"""
ROW = "{}\t{}\t_\t{}\tX\t_\t0\troot\t_\t_\n"


def loaded(folder, name, text):
    (folder / name).write_text(text, "utf-8")
    return KnowledgeBase(folder / name, trusted=True)


@pytest.mark.parametrize("suffix", ["bif", "xml"])
def test_a_network_is_read_and_written_back(tmp_path, suffix):
    loaded(tmp_path, "chest.bif", BIF).tell(f'save chest to "{tmp_path.as_posix()}/copy.{suffix}".')
    answer = KnowledgeBase(tmp_path / f"copy.{suffix}").ask("P(Age | Xray = 'Asy/Patch')")
    assert answer.distribution == pytest.approx({"<5": 0.1, "5-12": 0.4, "12+": 0.5})


def test_a_flat_table_has_the_variable_slowest(tmp_path):
    text = BIF[: BIF.index("probability ( Xray")] + 'probability ( "Xray" "Age" ) { table .1 .4 .5 .9 .6 .5 ; }'
    assert loaded(tmp_path, "n.bif", text).ask("P(Xray = 'Asy/Patch' | Age = '5-12')").value == pytest.approx(0.4)


@pytest.mark.parametrize(
    ("old", "new", "line", "message"),
    [
        ("(<5)", "(12+)", 8, "is repeated"),
        ("(<5)", "(<6)", 8, "no value `<6`"),
        ("9E-1", "0.8", 8, "sums to 0.9"),
        ("9E-1", "", 8, "needs 2 numbers"),
        (".5, .5", "1.5, -.5", 7, "outside 0..1"),
        ("default 0.4, 0.6;", "", 6, "is missing"),
        ("| Age", "| Aeg", 6, "not declared"),
        ("[ 3 ]", "[ 4 ]", 3, "lists 3"),
        ("0.6;", "0.6", 10, "expected"),
    ],
)
def test_a_faulty_bif_file_gives_its_line(tmp_path, old, new, line, message):
    with pytest.raises(ReasonerError, match=message) as caught:
        loaded(tmp_path, "n.bif", BIF.replace(old, new))
    assert caught.value.line == line


def test_xml_may_have_a_doctype_and_comments_in_tables(tmp_path):
    kb = loaded(tmp_path, "n.xml", XML.format("<!DOCTYPE BIF [<!ELEMENT BIF (NETWORK)*>]>", "&lt;5"))
    assert kb.ask("P(A)").distribution == {"<5": 0.25, "b": 0.75}


@pytest.mark.parametrize("doctype", ['[<!ENTITY e "a">]', '[<!ENTITY e SYSTEM "other.txt">]', 'SYSTEM "other.txt"'])
def test_xml_entities_are_refused(tmp_path, doctype):
    (tmp_path / "other.txt").write_text('<!ENTITY e "a">')
    with pytest.raises(ReasonerError, match="never expanded"):
        loaded(tmp_path, "n.xml", XML.format(f"<!DOCTYPE BIF {doctype}>", "&e;"))


def test_conllu_ranges_and_empty_nodes_are_not_words(tmp_path):
    rows = ("1-2", "don't", "_"), (1, "do", "AUX"), (2, "n't", "PART"), ("2.1", "go", "VERB"), (3, "#", "SYM")
    kb = loaded(tmp_path, "t.conllu", "# text\n" + "".join(ROW.format(*row) for row in rows))
    assert kb["t"].sentences == [[("do", "AUX"), ("n't", "PART"), ("#", "SYM")]]


@pytest.mark.parametrize(
    ("name", "text"), [("t.conllu", ROW.format(1, "a", "X") + "2\tb\t_\tX\n"), ("t.pos", "a/X 1/2/NUM\nb/X c d/X")]
)
def test_a_faulty_treebank_gives_its_line(tmp_path, name, text):
    with pytest.raises(ReasonerError) as caught:
        loaded(tmp_path, name, text)
    assert caught.value.line == 2
