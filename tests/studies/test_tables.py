import io
from datetime import date

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from studies.errors import Refused
from studies.tables import cells
from studies.tables.reader import read_table
from studies.tables.writer import write_csv


def rows(data):
    return [row.cells for row in read_table(io.BytesIO(data), "t.csv", ["id"]).rows]


def workbook():
    book, file = openpyxl.Workbook(), io.BytesIO()
    for line in (["My table"], [], ["ID", "Full name"], [1.0, "Café"]):
        book.active.append(line)
    book.save(file)
    return file.getvalue()


@pytest.mark.parametrize(
    "data",
    [
        "id,full_name\n1,Café\n".encode(),
        "ID;Full name\r\n\r\n1; Café \r\n;\r\n".encode("utf-8-sig"),
        "My table\nid\tFull-Name\n1\tCafé".encode("utf-16"),
        "id,full_name,\r1,Café,\r".encode("cp1252"),
        workbook(),
    ],
    ids=["clean", "semicolons", "utf-16", "windows", "excel"],
)
def test_a_file_as_people_save_it_reads_as_the_clean_one(data):
    assert rows(data) == [{"id": "1", "full_name": "Café"}]


@given(st.binary(max_size=200), st.sampled_from([b"", b"id,a\n", b"PK\x03\x04"]))
def test_any_bytes_give_rows_or_a_refusal(data, start):
    try:
        assert rows(start + data)
    except Refused as refusal:
        assert "t.csv" in str(refusal)


@pytest.mark.parametrize(
    ("text", "value"), [("0,65", 0.65), ("65%", 0.65), ("−1.5", -1.5), ("1,200.5", 1200.5)]
)
def test_numbers(text, value):
    assert cells.number(text) == value


def test_text_that_looks_like_a_formula_stays_text():
    file = io.StringIO()
    write_csv(file, None, [["=1+1", -2, "plain"]])
    assert file.getvalue() == "'=1+1,-2,plain\n"


@pytest.mark.parametrize(
    ("parse", "unclear", "clear", "value"),
    [
        (cells.number, "1,200", "0,5", 1.2),
        (cells.number, "1,200", "0.5", 1200),
        (cells.day, "01/02/2027", "14/03/2027", date(2027, 2, 1)),
        (cells.day, "01/02/2027", "03/14/2027", date(2027, 1, 2)),
    ],
)
def test_an_ambiguous_cell_follows_its_table_or_else_is_queried(parse, unclear, clear, value):
    def first(text):
        return read_table(io.BytesIO(text.encode()), "t.csv", ["id"]).rows[0].get("x", parse)

    assert first(f"id;x\n1;{unclear}\n2;{clear}") == value
    with pytest.raises(Refused, match=f'row 2: x "{unclear}" could mean'):
        first(f"id;x\n1;{unclear}")


@pytest.mark.parametrize("text", ["2027-03-04", "4 March 2027", "Mar 4, 2027", "2027/03/04 10:00", "46450"])
def test_dates(text):
    assert cells.day(text) == date(2027, 3, 4)


def test_valid_utf8_is_never_taken_for_a_windows_encoding():
    assert rows("id,outcome,a\n−1,1,0.5\n".encode())[0]["id"] == "−1"


def test_a_point_groups_thousands_only_where_decimals_have_a_comma():
    for other, value in (("0,5", 10409), ("0.5", 10.409)):
        table = read_table(io.BytesIO(f"id;x\n1;10.409\n2;{other}".encode()), "t.csv", ["id"])
        assert table.rows[0].get("x", cells.number) == value


def test_a_pasted_table_loses_its_fence_and_a_row_of_totals_is_queried():
    assert rows("```csv\nid,a\n1,x\xa0y\n```".encode()) == [{"id": "1", "a": "x y"}]
    with pytest.raises(Refused, match="row 4: it looks like a row of totals"):
        rows(b"id,n\na,1\nb,2\nTotal,3")


def test_a_quote_that_is_never_closed_is_refused_and_does_not_swallow_the_rows_after_it():
    with pytest.raises(Refused, match="row 3: a cell starts with a quote"):
        rows(b'id,title\n1,One\n2,"Two\n3,Three\n')
    # Cut at its commas, this file would have an open quote.
    assert rows(b'id;title\n1;"One, "') == [{"id": "1", "title": "One,"}]
