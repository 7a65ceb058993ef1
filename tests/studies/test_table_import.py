import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.http import HttpResponse

from studies.models import Study
from studies.table_import import TableImport, import_page
from studies.tables import cells

pytestmark = pytest.mark.django_db


def store(table):
    return [
        Study.objects.create(name=f"{row.text('name')} {row.get('year', cells.count)}") for row in table.rows
    ]


PLAN = TableImport(
    "Studies", "", ["name", "year"], ["name"], store, lambda made: f"{len(made)} new", HttpResponse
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
    assert not Study.objects.exists()
