"""Files as people save them give the table that a clean one gives, or a message that names the cause."""

import csv
import io
import random

import pandas
import pytest

from reasoner import KnowledgeBase, ReadError, ReasonerError, ReasonerWarning
from reasoner.formats.tables import read_table

CLEAN = "Name,Code,Temp,Play\nJosé,007,21.5,None\nAnn,12,-3,yes\nBo,9,?,no\n"
ROWS = [("José", "007", "21.5", "None"), ("Ann", "12", "-3", "yes"), ("Bo", "9", "?", "no")]
EUROPEAN = CLEAN.replace(",", ";").replace(".", ",")


@pytest.fixture
def read(tmp_path):
    def read(content, name="t.csv", **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return read_table(tmp_path / name, **options)

    return read


@pytest.mark.parametrize(
    "content",
    [
        CLEAN,
        EUROPEAN,
        "sep=;\n" + EUROPEAN,
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        "Weather, 2024\n\n" + CLEAN,
        "Weather,,,\n,,,\n" + CLEAN,
        "```csv\n" + CLEAN + "```\n",
        CLEAN.replace("\n", ",\n") + ",,,,\n",
        CLEAN.replace("\n", "\n  \n").replace(",", " , "),
        CLEAN.replace("?", "").replace("-", "−").replace("é", "e\u0301").replace("Ann", "Ann\u00a0"),
        CLEAN.replace("?", "NA").replace("21.5", "2.15e1").rstrip(),
        CLEAN.replace("?", "#DIV/0!").replace("-3", "(3)"),
        CLEAN + "Total,,18.5,\n",
    ],
)
def test_every_spelling_gives_the_same_table(read, content):
    table = read(content)
    assert (table.names, list(table.rows())) == (["Name", "Code", "Temp", "Play"], ROWS)
    assert [column.values is None for column in table.columns] == [False, False, True, False]


def test_a_workbook_gives_it_too_and_its_whole_numbers_unify(tmp_path):
    openpyxl = pytest.importorskip("openpyxl")
    book = openpyxl.Workbook()
    book.active.append(["A cover"])
    sheet = book.create_sheet("days")
    rows = (
        ["Name", "Code", "Temp", "Play"],
        ["José", "007", 21.5, "None"],
        ["Ann", 12, -3.0, "yes"],
        ["Bo", 9, None, "no"],
    )
    for row in ["Weather"], [], *rows:
        sheet.append([None, *row])
    book.create_sheet("other").append(["A", "B"])
    book.save(tmp_path / "t.xlsx")
    assert list(read_table(tmp_path / "t.xlsx").rows()) == ROWS
    (tmp_path / "a.kb").write_text('load "t.xlsx".\nload "t.xlsx" as u with sheet = other.\n')
    with pytest.warns(ReasonerWarning, match="above the table"):
        kb = KnowledgeBase(tmp_path / "a.kb")
    assert kb.holds("t('Ann', 12, -3, yes), t(_, '007', _, 'None')") and kb["u"].names == ["A", "B"]


def test_a_workbooks_true_numbers_keep_their_point_beside_typed_ones(tmp_path):
    book = pytest.importorskip("openpyxl").Workbook()
    for row in ["A", "B", "C"], ["2,5", "1.200", "x"], ["3,5", "7", "y"]:
        book.active.append(row)
    book.save(tmp_path / "t.xlsx")
    assert read_table(tmp_path / "t.xlsx")["B"].texts() == ["1200", "7"]
    book.active["B2"] = 1.234
    book.save(tmp_path / "t.xlsx")
    assert [*read_table(tmp_path / "t.xlsx").rows()][0] == ("2.5", "1.234", "x")


@pytest.mark.parametrize("content", ["1,2,a\n3,4,b\n", "y,n,a\nn,n,b\ny,y,a\n", "Title\n1,2,a\n3,4,b\n"])
def test_a_file_with_no_header_keeps_its_first_row(read, content):
    table = read(content)
    assert table.names == ["c1", "c2", "c3"] and table.size == content.count(",") // 2
    assert any("looks like data" in note for note in table.notes)


def test_options_override_what_is_inferred(read):
    assert read("1,2\n3,4\n", header=True).names == ["1", "2"]
    assert read("a,b\nc,d\n", header=False, columns=["X", "Y"])["X"].texts() == ["a", "c"]
    assert read("A,B\n1.50,-999\n2,3\n", text=["A"], missing=[-999]).rows().__next__() == ("1.50", "?")
    assert read("x,y,z\nA B\n1  2\n", skip=1, separator="space")["B"].texts() == ["2"]
    assert [read("A;B\n1,234;x\n", decimal=mark)["A"].texts() for mark in ".,"] == [["1234"], ["1.234"]]


def test_stray_quotes_in_tab_separated_text_swallow_nothing(read):
    texts = ['"Hello', 'bye"', '"A" and "B"', '5" nail']
    assert read("".join(f"ham\t{text}\n" for text in texts), "t.tsv")[2].texts() == texts


def test_one_odd_number_does_not_decide_the_decimal_mark(read):
    assert read("Host,Load\n192.168.100.200,3.142\n10.0.0.1,2.718\n")["Load"].texts() == ["3.142", "2.718"]


@pytest.mark.parametrize(
    ("content", "options", "line", "words"),
    [
        ("A,B,C\n1,2,3\n\n4,5\n6,7,8\n", {}, 4, "has 2 cells, and the table has 3"),
        ("A,B\n1,2\n3,4,5\n6,7\n", {}, 3, "has 3 cells"),
        ("A,B\n1,2,3,4\n5,6,7,8\n", {}, 2, "has 4 cells"),
        ("A;B\nx;7\ny;1,234\n", {}, 3, "decimal mark"),
        ("A;B\nx;1.200\ny;25.000\n", {}, 2, "decimal mark"),
        ('A,B\n"é\né",1\nb,many\n', {"numbers": ["B"]}, 4, "`many` in `B` is not a number"),
        ("\n\n", {}, 1, "empty"),
    ],
)
def test_a_faulty_file_is_refused_at_its_line(read, content, options, line, words):
    with pytest.raises(ReadError, match=words) as caught:
        read(content, **options)
    assert caught.value.line == line


def test_a_late_word_among_numbers_makes_the_column_text_and_is_pointed_out(read):
    table = read("A,B\n" + "".join(f"{n}.50,x\n" for n in range(3000)) + "oops,x\n")
    assert table["A"].texts()[::3000] == ["0.50", "oops"]
    assert any("`oops` is not a number" in note for note in table.notes)


def test_numbers_are_rounded_as_python_rounds_them(read):
    chance = random.Random(0)
    texts = [
        f"{chance.uniform(-1, 1) * 10 ** chance.randint(-9, 9):.{chance.randint(1, 20)}{chance.choice('ef')}}"
        for _ in range(20000)
    ]
    texts += ["9007199254740993.0", "1e-320", "1.7976931348623157e308", ".5", "5."]
    assert read("X\n" + "\n".join(texts))["X"].cells.tolist() == [*map(float, texts)]


def test_whatever_the_csv_module_writes_is_read_back(read):
    chance = random.Random(1)
    for _ in range(300):
        width, separator = chance.randint(2, 5), chance.choice(",;\t|")
        letters = "ab é\"',;|\\" + "\n" * (separator != "\t")

        def cell(at, letters=letters):
            return (
                str(chance.randint(-99, 99))
                if at % 2 == 0
                else f"x{''.join(chance.choices(letters, k=chance.randint(0, 12)))}y"
            )

        rows = [tuple(map(cell, range(width))) for _ in range(chance.randint(1, 40))]
        text = io.StringIO()
        writer = csv.writer(text, delimiter=separator, quoting=chance.choice([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]))
        writer.writerows([[f"h{at}" for at in range(width)], *rows])
        assert list(read(text.getvalue()).rows()) == rows


def test_any_text_is_a_table_or_a_clear_error(read):
    chance = random.Random(2)
    pieces = [*'ab01.,,;\t"\n\n ?-e', "é", "Total", "NA", "sep=", "\u00a0", "1,234", "²"]
    outcomes = set()
    for _ in range(1500):
        try:
            table = read("".join(chance.choices(pieces, k=chance.randint(0, 30))), chance.choice(["t.csv", "t.tsv"]))
            outcomes.add(len(list(table.rows())) == table.size)
        except ReasonerError:
            outcomes.add("refused")
    assert outcomes == {True, "refused"}
    with pytest.raises(ReasonerError, match="not a workbook"):
        read("A,B\n", "t.xlsx")


def test_a_written_table_has_few_special_characters():
    kb = KnowledgeBase()
    kb.tell("data t { A, B  % names\n% a remark\n O'Brien, 50%;  'x, y', (a\n \"p;q\", ?;  New York,\n [, 007 }")
    rows = [tuple(answer.values()) for answer in kb.query("t(A, B)")]
    assert rows == [("O'Brien", "50%"), ("x, y", "(a"), ("p;q", "?"), ("New York", "?"), ("[", "007")]
    with pytest.raises(ReadError, match="has 1 cell") as caught:
        kb.tell("data u {\n A, B\n 1, 2\n 3\n}")
    assert caught.value.line == 4


def test_frames_and_predicates_become_tables():
    kb = KnowledgeBase()
    frame = pandas.DataFrame({"A": ["007", None], "B": pandas.array([1, None], "Int64"), "C": [True, False]})
    assert list(kb.add_table("t", frame).rows()) == [("007", "1", "true"), ("?", "?", "false")]
    kb.tell("p(X, Y) :- between(1, 4, X), (X > 2 -> Y = big ; Y = small).\ndata sizes from p(N, Size).")
    assert kb.ask("gains sizes").gains == {"N": 1} and kb.ask("gains p").gains == {"c1": 1}
    assert kb.ask("describe t").columns["B"] == {"type": "number", "distinct": 1, "missing": 1, "first": ["1"]}
