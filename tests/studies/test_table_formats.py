import csv
import io
from datetime import UTC, datetime

import docx
import openpyxl

from studies.tables.download import table_download
from studies.tables.formats import Sheet, Shown, as_csv, as_docx, as_latex, as_markdown, as_xlsx

WHEN = datetime(2027, 3, 14, 9, 30, tzinfo=UTC)
SHEET = Sheet(
    "R&D: 100%",
    ["Answer", "Score", "When"],
    [["=1+1", Shown(0.4967, "0.50"), WHEN], ["a|b\x00\r=2 \\input{x}", -3, None]],
    ["p < .05"],
)


def test_a_spreadsheet_gets_numbers_as_numbers_and_text_as_text():
    _, first, second = csv.reader(io.StringIO(as_csv(SHEET), newline=""))
    assert (first, second[1:]) == (["'=1+1", "0.4967", "2027-03-14T09:30:00+00:00"], ["-3", ""])
    worksheet = openpyxl.load_workbook(io.BytesIO(as_xlsx([SHEET, SHEET]))).worksheets[1]
    cells = [(cell.value, cell.data_type) for cell in worksheet[2]]
    assert cells == [("=1+1", "s"), (0.4967, "n"), ("2027-03-14T09:30:00+00:00", "s")]


def test_a_paper_gets_printed_numbers_and_no_commands():
    latex = as_latex(SHEET)
    assert r"\caption{R\&D: 100\%}" in latex and r"\begin{tabular}{lrl}" in latex
    assert r"a\textbar{}b =2 \textbackslash{}input\{x\} & -3 &  \\" in latex
    assert "| a\\|b =2 \\\\input{x} | -3 |  |" in as_markdown(SHEET)
    document = docx.Document(io.BytesIO(as_docx([SHEET])))
    assert [cell.text for cell in document.tables[0].rows[1].cells][:2] == ["=1+1", "0.50"]
    assert [each.text for each in document.paragraphs] == ["R&D: 100%", "p < .05"]


def test_a_download_is_named_safely():
    response = table_download('My "study"\r\n../x', "md", SHEET)
    assert response["Content-Disposition"] == 'attachment; filename="my-study-x.md"'
