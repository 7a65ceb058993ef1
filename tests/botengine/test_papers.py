import io
import json

import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from botengine.features.catalogue import GROUPS
from botengine.features.from_paper import read_paper
from botengine.features.paper_text import PaperText, read_pdf
from botengine.features.statistics import find_results, tidy_text
from tests.botengine.pdfs import PAPER, pdf_of


def results_in(text):
    return [(r.type, r.df1, r.df2, r.value) for r in find_results(tidy_text(text))]


def extract(path, *options):
    output = io.StringIO()
    call_command("extract_features", path, "--json", *options, stdout=output)
    return json.loads(output.getvalue())


@pytest.mark.parametrize(
    "text",
    [
        "t(10) = 2.228",
        "F(2, 10) = 4.103",
        "r(10) = .576",
        "χ²(4) = 9.488",
        "Q(4) = 9.488",
        "z = 1.96, p = .9",
    ],
)
def test_the_tables_critical_values_recompute_to_five_percent(text):
    [result] = find_results(tidy_text(text))
    assert result.p == pytest.approx(0.05, abs=1e-4)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("χ2(4) = 0.73, p = .95; t(123) = 1 0.25, p = .806", [("chi2", 4, None, 0.73)]),
        ("t (37) ¼ \x014.93, p ¼ .01", [("t", 37, None, -4.93)]),
        ("t(12.5)\n= −2,45", [("t", 12.5, None, -2.45)]),
        ("t(1,204) = 3.1 and F1(1, 1,204) = 1,009.6", [("t", 1204, None, 3.1), ("F", 1, 1204, 1009.6)]),
        ("F(1,24) 5 4.40, p 5 .04; F(1, 220) 9.95", [("F", 1, 24, 4.4), ("F", 1, 220, 9.95)]),
        ("\ud835 2(1, N = 226) = 6.90", [("chi2", 1, None, 6.9)]),
        ("t23 = 2.5, P = 0.02 and F1,24 = 5.1, P < 0.05", [("t", 23, None, 2.5), ("F", 1, 24, 5.1)]),
        ("peak at x = 4, y = 8, z = 24. Format(3) = 2, r(9) = 1.4, t(0) = 2, F(1, 9) = -3", []),
    ],
)
def test_results_are_found_as_journals_and_their_fonts_print_them(text, expected):
    assert results_in(text) == expected


@given(st.lists(st.sampled_from([*"tFrzQχ()[],.=<-0159 \n", "p", "N = ", "e-9", "999999", "References\n"])))
def test_no_text_breaks_the_reader(parts):
    reading = read_paper(PaperText.of(["".join(parts)]))
    assert all(0 <= test["p"] <= 1 for test in reading.tests)
    json.dumps(reading.findings, allow_nan=False)


def test_a_pdf_gives_values_with_their_page_and_quote_and_leaves_the_rest_missing(tmp_path, services):
    (tmp_path / "paper.pdf").write_bytes(PAPER)
    found = extract(tmp_path / "paper.pdf")
    assert sum(len(group) for _, group in GROUPS[:5]) == 41
    assert [(t["type"], t["df1"], t["df2"], t["value"], t["page"]) for t in found["tests"]] == [
        ("t", 40, None, 2.1, 1),
        ("F", 1, 40, 30, 1),
    ]
    expected = {"sample_size": 42, "author_count": 3, "references": 2, "tests_significant": 2}
    expected |= {"funded": 1, "preregistered": 1, "open_data": 0, "citations": None}
    assert {name: found["features"][name] for name in expected} == expected
    assert found["sources"]["funded"]["page"] == 2 and "a grant from" in found["sources"]["funded"]["quote"]
    assert services.requests == []
    assert extract(tmp_path / "paper.pdf", "--as-of", "2015-01-01")["features"]["citations"] == 150


@pytest.mark.parametrize(
    ("text", "name", "value"),
    [
        ("One hundred and twenty-four adults participated.", "sample_size", 124),
        ("In Study 3 participants completed the task (N = 1,204).", "sample_size", 1204),
        ("The theory was supported by all three experiments.", "funded", None),
        ("This work received no funding from any agency.", "funded", 0),
        ("This study was not preregistered.", "preregistered", 0),
        ("All data are publicly available.", "open_data", 1),
        ("Some effects held (p = .03), others did not (p > .10).", "bare_p_values_only", 1),
        ("A Title\nA. Writer\nA University\nB. Writer\nA College\nAbstract", "author_count", 2),
        (
            "References\n1. A. One, Science 3, 4 (1999).\n2. B. Two, ibid.\n3. C. Three, ibid.",
            "references",
            3,
        ),
    ],
)
def test_statements_are_read_with_their_denials(text, name, value):
    assert read_paper(PaperText.of([text])).findings.get(name, {}).get("value") == value


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (pdf_of(None, None, None, "Cover sheet"), "is scanned"),
        (pdf_of("Secret", encrypted=True), "is encrypted"),
        (PAPER[:200], "is damaged"),
        (b"", "is damaged"),
        (pdf_of(*["Text"] * 501), "more than 500 pages"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_pdf_that_cannot_be_read_says_why(tmp_path, content, cause):
    (tmp_path / "paper.pdf").write_bytes(content)
    with pytest.raises(CommandError, match=cause):
        extract(tmp_path / "paper.pdf")


def test_real_papers_give_what_a_reader_finds_in_them(shared):
    def read(name):
        with (shared / "samples/papers" / name).open("rb") as file:
            return read_paper(read_pdf(file, name))

    nuijten, metcalfe, johannes = map(
        read, ["nuijten_2016.pdf", "metcalfe_2021.pdf", "johannes_2022_collabra.pdf"]
    )
    found = {(t["type"], t["df1"], t["df2"], t["value"]) for t in nuijten.tests}
    assert found >= {("t", 37, None, -4.93), ("t", 28, None, 2), ("F", 2, 70, 4.48), ("chi2", 1, None, 6.9)}
    assert sum(test["type"] in "tFr" for test in metcalfe.tests) >= 11
    assert johannes.tests == [] and "smallest_p" not in johannes.findings
    assert [each.findings["author_count"]["value"] for each in (nuijten, metcalfe, johannes)] == [5, 3, 4]


def test_a_supplements_doi_stands_for_its_paper():
    paper = PaperText.of(["Supplemental materials: http://dx.doi.org/10.1037/a0012345.supp"])
    assert read_paper(paper).doi == "10.1037/a0012345"
