import io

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
