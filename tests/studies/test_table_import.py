import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse

from studies.errors import Refused
from studies.models import Study
from studies.table_import import TableImport, import_page
from studies.tables import cells

pytestmark = pytest.mark.django_db


def read(table):
    return [f"{row.text('name')} {row.get('year', cells.count)}" for row in table.rows]


def store(names):
    made = [Study.objects.create(name=name) for name in names]
    if len(made) > 3:
        raise Refused("Too many.")
    return made


PLAN = TableImport(
    "Studies", "", ["name", "year"], ["name"], read, store, lambda made: f"{len(made)} new", HttpResponse
)


@pytest.fixture
def send(rf):
    def post(text, preview=False, **mapping):
        data = {"table": SimpleUploadedFile("t.csv", text.encode()), **mapping}
        request = rf.post("/", data, headers={"HX-Request": "true"} if preview else {})
        return import_page(request, PLAN, "base.html").text

    return post


def test_an_unknown_column_is_offered_for_mapping_and_a_preview_stores_nothing(send):
    table = "My list\nCalled;Year\n<b>;2001\nB;2002"
    assert 'name="column-called"' in send(table, preview=True)
    preview = send(table, preview=True, **{"column-called": "name"})
    assert "2 new" in preview and "&lt;b&gt;" in preview
    assert not Study.objects.exists()
    send(table, **{"column-called": "name"})
    assert sorted(Study.objects.values_list("name", flat=True)) == ["<b> 2001", "B 2002"]


def test_an_import_is_all_or_nothing(send):
    assert "row 3: year" in send("name,year\nA,2001\nB,soon")
    assert "Too many." in send("name\nA\nB\nC\nD")
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    ("table", "choices", "names"),
    [
        ("A,2001\nB,2002", {"column-a": "name", "column-2001": "year"}, ["A 2001", "B 2002"]),
        ("a@example.org", {"column-a_example_org": "name"}, ["a@example.org None"]),
        ("A\nB", {"column-a": "name", "row-a": "data"}, ["A None", "B None"]),
        ("1\n2", {"column-1": "name", "row-called": "headings"}, ["1 None", "2 None"]),
        ("Called\nB", {"column-called": "name"}, ["B None"]),
    ],
)
def test_a_table_with_no_header_keeps_its_first_row(send, table, choices, names):
    assert "the table has no header" in send(table, preview=True)
    send(table, **choices)
    assert sorted(Study.objects.values_list("name", flat=True)) == names
