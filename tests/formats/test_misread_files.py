"""Files that could be read in a wrong way give the right values, or a message that names the cause."""

import bz2
import csv
import gzip
import lzma
import random
import warnings

import openpyxl
import pytest

from reasoner import KnowledgeBase, LimitReached, ReasonerError, ReasonerWarning


@pytest.fixture
def load(tmp_path):
    def load(name, data, options=""):
        if data is not None:
            (tmp_path / name).write_bytes(data.encode() if isinstance(data, str) else data)
        kb = KnowledgeBase(trusted=True, memory=100 << 20)
        kb.tell(f'load "{tmp_path / name}"{" as t" * (not name.endswith(".pl"))}{options and " with "}{options}.')
        return kb

    with warnings.catch_warnings():
        warnings.simplefilter("error", ReasonerWarning)
        yield load


def rows(kb):
    names = [f"A{at}" for at in range(len(kb["t"].columns))]
    return [tuple(answer.values()) for answer in kb.query(f"t({', '.join(names)})")]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('A,B\n" x",1\n"x y",2\n', [(" x", 1), ("x y", 2)]),
        ('A,B\n" 1 ",a\n"2",b\n', [(1, "a"), (2, "b")]),
        ('"X","C"\n"1",1.5,"a"\n"2",2.5,"b"\n', [(1, 1.5, "a"), (2, 2.5, "b")]),
        ("A,B\n1,2\n3,4\n\x1a", [(1, 2), (3, 4)]),
        ("N\tR\n" + "1.200\t0\n" * 12 + "2.500\t4,5\n", [(1200, 0)] * 12 + [(2500, 4.5)]),
        ("X,Y\n1.5,a\n1.25,b\n2.50,c\n", [(1.5, "a"), (1.25, "b"), (2.5, "c")]),
    ],
)
def test_it_is_read_without_a_word(load, text, expected):
    assert rows(load("t.csv", text)) == expected


@pytest.mark.parametrize(
    ("text", "warning", "options", "expected"),
    [
        ("V,Ok\n1.10,y\n1.1,n\n", "one number", "text = [V]", [("1.10", "y"), ("1.1", "n")]),
        ("R,Ok\n12%,y\n7%,n\n", "12%", "numbers = [R]", [(12, "y"), (7, "n")]),
        ("X,C\n1.5,a\ninf,b\n", "inf", 'missing = ["inf"]', [(1.5, "a"), ("?", "b")]),
        ("a,win it now\nb,see you\n", "first row", "header = false", [("a", "win it now"), ("b", "see you")]),
        ("# made, today\nX,C\n1,a\n", "comment", "skip = 1", [(1, "a")]),
        ("A,Ok\nМосква,y\n".encode("cp1251"), "not UTF-8", 'encoding = "cp1251"', [("Москва", "y")]),
    ],
)
def test_a_guess_is_named_and_an_option_settles_it(load, text, warning, options, expected):
    with pytest.warns(ReasonerWarning, match=warning):
        load("t.csv", text)
    assert rows(load("t.csv", text, options)) == expected


def test_totals_without_a_label_are_passed_over(load):
    with pytest.warns(ReasonerWarning, match="totals"):
        assert rows(load("t.csv", "N,S\na,5\nb,7\nc,9\n,21\n")) == [("a", 5), ("b", 7), ("c", 9)]


@pytest.mark.parametrize(("encoding", "city"), [("gbk", "北京天气"), ("cp932", "東京の天気"), ("cp1252", "café")])
def test_other_encodings_are_found_and_named(load, encoding, city):
    with pytest.warns(ReasonerWarning, match="was read as"):
        assert rows(load("t.csv", f"City,N\n{city},1\n".encode(encoding))) == [(city, 1)]


def test_one_stray_byte_is_an_error_at_its_place(load):
    with pytest.raises(ReasonerError, match="0xE9") as caught:
        load("a.pl", "drinks('café').\n% th".encode() + b"\xe9\n")
    assert (caught.value.line, caught.value.column) == (2, 5)
    assert load("a.pl", "bold('\x1b[1m').").holds("bold(_B), atom_length(_B, 4)")


def test_row_numbers_are_not_learned_from(load):
    kb = load("t.csv", ",Sky,Play\n0,sun,y\n1,sun,y\n2,rain,n\n5,rain,n\n")
    kb.tell("learn m from t.")
    assert kb.ask("classify {Sky: rain} using m").label == "n"


def test_a_workbook_is_read_as_it_is_seen(load, tmp_path):
    book = openpyxl.Workbook()
    for row in ["Old", "Data"], [1, 2]:
        book.active.append(row)
    book.active.sheet_state = "hidden"
    book.active = sheet = book.create_sheet("Seen")
    for row in ["Report"], ["Sky", "N", "Id"], ["sun", 1, 10**15], [None, 2, 7], ["rain", 3, 8]:
        sheet.append(row)
    sheet.merge_cells("A1:C1")
    sheet.merge_cells("A3:A4")
    book.save(tmp_path / "t.xlsx")
    with pytest.warns(ReasonerWarning, match="above the table"):
        assert rows(load("t.xlsx", None)) == [("sun", 1, 10**15), ("sun", 2, 7), ("rain", 3, 8)]
    sheet["B5"] = "=B3+B4"
    book.save(tmp_path / "t.xlsx")
    with pytest.raises(ReasonerError, match="B5.*no stored value"):
        load("t.xlsx", None)
    with pytest.raises(ReasonerError, match="it is text"):
        load("t.xls", "A\tB\n1\t2\n")


CELLS = ["a", "Total", "1.10", "1.1", "007", "a;b", "a,b", "a\rb", "a\nb", "\x01", " x", "=1+1", "'=1", "@A", "-", "NA"]
CELLS += ['"', "é", "# x", "\\u0041", "12%", "sep=;", "\t", "+1", "-x", "\x1a", "\ufeffa", "e\u0301"]


@pytest.mark.parametrize("suffix", [".csv", ".tsv"])
def test_a_saved_table_loads_as_it_was_and_holds_no_formula(load, tmp_path, suffix):
    rng = random.Random(suffix)
    kinds = [CELLS, CELLS[:2], [1, -2.5, 1.234, 1e20, None], [2**60 + 1, 3], [1, "a", None]]
    for _ in range(150):
        size, names = rng.randint(1, 4), rng.sample(["A", "2019", "=x", "b c", " d", "Total"], rng.randint(1, 3))
        kb = KnowledgeBase(trusted=True)
        kb.add_table("t", {name: rng.choices(rng.choice(kinds), k=size) for name in names})
        kb.tell(f'save t to "{tmp_path / "t"}{suffix}".')
        again = load(f"t{suffix}", None)
        assert (again["t"].names, rows(again)) == (names, rows(kb))
        with open(tmp_path / f"t{suffix}", encoding="utf-8", newline="") as file:
            cells = [cell for row in csv.reader(file, delimiter="," if suffix == ".csv" else "\t") for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "@", "-x"))]


@pytest.mark.parametrize("library", [gzip, bz2, lzma])
def test_a_compressed_file_reads_as_its_content(load, library):
    suffix = {gzip: "gz", bz2: "bz2", lzma: "xz"}[library]
    assert rows(load(f"t.csv.{suffix}", library.compress(b"A,B\n1,2\n"))) == [(1, 2)]
    with pytest.raises(ReasonerError, match="cannot read"):
        load(f"t.csv.{suffix}", library.compress(b"A,B\n1,2\n")[:-9])


def test_a_compressed_file_cannot_pass_the_memory_limit(load):
    with pytest.raises(LimitReached):
        load("t.csv.gz", gzip.compress(b"1\n" * (1 << 20)) * 200)


@pytest.mark.parametrize(
    ("states", "labels", "name"),
    [
        ('low, // "L"\n high// "H"\n', ["low", "high"], "high"),
        ("low/*a*/, hi/gh", ["low /* b */", "hi/gh"], "hi/gh"),
        ("low, very high", ["low", "very high"], "very high"),
        ("(0_1], (1_2]", [" (0_1] ", " (1_2] "], "(1_2]"),
    ],
)
def test_states_in_bif(load, states, labels, name):
    kb = load(
        "n.bif",
        f"""network n {{ }}  variable A {{ type discrete [ 2 ] {{ {states} }}; }}
        variable B {{ type discrete [ 2 ] {{ y, n }}; }}  probability ( A ) {{ table 0.25, 0.75; }}
        probability ( B | A ) {{ ({labels[0]}) 0.1, 0.9; ({labels[1]}) 0.2, 0.8; }}""",
    )
    assert kb.ask(f"P(B = y | A = '{name}')").value == pytest.approx(0.2)


def test_old_xmlbif_in_its_declared_encoding(load):
    text = """<?xml version="1.0" encoding="ISO-8859-2"?><BIF><NETWORK><NAME>n</NAME>
    <VARIABLE><NAME>A</NAME><VALUE>Plzeň</VALUE><VALUE>b</VALUE></VARIABLE>
    <VARIABLE><NAME>B</NAME><VALUE>x</VALUE><VALUE>y</VALUE></VARIABLE>
    <PROBABILITY><FOR>A</FOR><TABLE>0.5 0.5</TABLE></PROBABILITY>
    <PROBABILITY><FOR>B</FOR><GIVEN>A</GIVEN><TABLE>0.7 0.4 0.3 0.6</TABLE></PROBABILITY></NETWORK></BIF>"""
    assert load("n.xml", text.encode("iso-8859-2")).ask("P(B = y | A = 'Plzeň')").value == pytest.approx(0.3)


@pytest.mark.parametrize(
    "problem",
    [
        "fof(a, axiom, '='(l, r)). fof(g, conjecture, l = r).",
        "fof(g, conjecture, '1/2' = 1/2).",
        """fof(g, conjecture, '"a"' != '"b"' | '"a"' = "a").""",
        "fof(g, conjecture, true).",
        "fof(g, conjecture, member(a, b)).",
    ],
)
def test_tptp_names_that_only_look_special(load, problem):
    assert load("a.p", problem).ask("prove").status == "not_entailed"
