import io
import json
import sqlite3
import zipfile
from contextlib import closing

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from django.urls import reverse
from hypothesis import given
from hypothesis import strategies as st
from lxml import etree

from interviews.codebook import code_tree
from interviews.coding import add_memo, coder_for
from interviews.exchange.counting import Counting, Ruler
from interviews.exchange.gathering import gather_project
from interviews.exchange.importing import import_project
from interviews.exchange.reading import read_project
from interviews.findings import Findings
from interviews.models import Coding, Memo, ProjectImport
from interviews.text.characters import clean
from interviews.transcripts import set_blind
from participants.models import OptIn
from studies.exporting import export_tables
from studies.jobs import run_waiting_jobs
from studies.models import Role
from tests.building import client_for, make_participant, make_staff, make_study, owner_of
from tests.interviews.building import code_words, coded, make_code, make_transcript, released

RAW = "\ufeffIda Asker: Why 😅😅?\r\nBo Test: Hmm.\r\nIda Asker: So?\r\nBo Test: I bet against it, Ida.\r\n"
WORDS = "bet against"


def checked(tmp_path, data, name="project.qdpx"):
    (tmp_path / name).write_bytes(data)
    call_command("import_coding", tmp_path / name, "--check", "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def qdpx(origin, start, name="", member="project.qde", more=""):
    xml = f"""<Project xmlns="urn:QDA-XML:project:1.0" name="p" origin="{origin}">
      <Users><User guid="U" name="Their coder"/></Users>
      <CodeBook><Codes><Code guid="A" name="doubt" color="#F00">
        <Code guid="{{B}}" name="size"/></Code></Codes></CodeBook>
      <Sources><TextSource guid="S" name="Bo_Test" plainTextPath="internal://s.txt">
        <PlainTextSelection guid="P" name="{name}" startPosition="{start}" endPosition="{start + len(WORDS)}">
          <Coding creatingUser="u"><CodeRef targetGUID="b"/></Coding><NoteRef targetGUID="N"/>
        </PlainTextSelection></TextSource>{more}</Sources>
      <Notes><Note guid="N"><PlainTextContent>Bo doubts</PlainTextContent></Note>
        <Note guid="M"><PlainTextContent>About Bo</PlainTextContent></Note></Notes></Project>"""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr(member, "\ufeff" + xml)
        archive.writestr("Sources/S.txt", RAW)
    return file.getvalue()


def utf16_position(text):
    return len(text[: text.index(WORDS)].encode("utf-16-le")) // 2


@pytest.mark.parametrize(
    ("origin", "start", "name"),
    [
        ("NVivo 14", utf16_position(RAW[1:]), ""),
        ("ATLAS.ti 23", clean(RAW).index(WORDS), "bet aga…"),
        ("ATLAS.ti 9", RAW[1:].index(WORDS), "bet aga…"),
        ("MAXQDA 24", utf16_position(RAW[1:]), "(1,2)"),
        ("Another tool", RAW[1:].index(WORDS), ""),
        ("Another tool", utf16_position(RAW), WORDS),
    ],
)
def test_each_tools_positions_land_on_the_same_words(tmp_path, origin, start, name):
    found = checked(tmp_path, qdpx(origin, start, name))
    assert found["excerpts"] == [{"document": "Bo_Test", "text": WORDS, "codes": ["size"]}]
    assert found["codes"] == ["doubt", "size"]


@given(st.lists(st.sampled_from(["a", "\r\n", "\n", "😅", "é"]), max_size=12), st.booleans())
def test_the_ruler_agrees_with_utf16(pieces, has_mark):
    ruler = Ruler("\ufeff" * has_mark + "".join(pieces), Counting(emoji=2, byte_order_mark=1))
    for offset in range(len(pieces) + 1):
        position = has_mark + len("".join(pieces[:offset]).encode("utf-16-le")) // 2
        assert (ruler.offset(position), ruler.position(offset)) == (offset, position)


def test_a_missing_source_is_reported_and_the_rest_is_read(tmp_path):
    lost = '<TextSource name="Lost" plainTextPath="relative:///x.txt"/><PictureSource name="Photo"/>'
    found = checked(tmp_path, qdpx("ATLAS.ti 23", clean(RAW).index(WORDS), member="My study.qde", more=lost))
    assert len(found["excerpts"]) == 1 and "Lost" in str(found["left_out"]) and len(found["left_out"]) == 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty or damaged"),
        (qdpx("x", 0)[:200], "damaged"),
        (qdpx("x", 0, member="other.xml"), r"no \.qde"),
        (b"<html/>", "not a REFI-QDA"),
        (b'<!DOCTYPE a [<!ENTITY b "c">]><CodeBook>&b;</CodeBook>', "entities"),
        (b"SQLite format 3\x00" + b"x" * 2000, "damaged"),
    ],
    ids=range(6),
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(CommandError, match=cause):
        checked(tmp_path, data)


def test_taguette_counts_bytes_of_text_and_nothing_between_paragraphs():
    html = "<h1>Zoë 😅</h1><p>n &lt; 24, so I <b>bet</b> against</p><p>it.</p>"
    start = len("Zoë 😅n < 24, so I ".encode())
    change = json.dumps({"type": "highlight_add", "highlight_id": 1, "tags": [1]})
    tables = {
        "projects(id, name)": [(1, "Pilot"), (2, "Empty")],
        "documents(id, project_id, name, description, contents)": [(1, 1, "Doc", "", html)],
        "highlights(id, document_id, start_offset, end_offset)": [
            (1, 1, start, start + 11),
            (2, 1, start + 4, start + 13),
        ],
        "tags(id, project_id, path, description)": [(1, 1, "strategy.price", "d"), (2, 1, "p < .05", "")],
        "highlight_tags(highlight_id, tag_id)": [(1, 1), (1, 2)],
        "commands(id, project_id, user_login, date, payload)": [
            (1, 1, "admin", "2025-01-02 03:04:05.000000", change)
        ],
    }
    with closing(sqlite3.connect(":memory:")) as database:
        for table, rows in tables.items():
            database.execute(f"CREATE TABLE {table}")
            database.executemany(f"INSERT INTO {table} VALUES ({','.join('?' * len(rows[0]))})", rows)
        database.commit()
        project = read_project(io.BytesIO(database.serialize()), "p.sqlite3")
    [document] = project.documents
    assert [document.text[each.start : each.end] for each in document.selections] == [WORDS, "against\nit"]
    codings = [(each.path, each.coder) for each in document.selections[0].codings]
    assert codings == [(("strategy", "price"), "admin"), (("p < .05",), "admin")]


def test_an_imported_project_waits_for_its_review_and_comes_in_once(db):
    study = make_study()
    analyst, coder = (client_for(make_staff(study, role)) for role in (Role.ANALYST, Role.CODER))
    url = reverse("coding_exchange", args=[study.pk])
    assert "That is a table" in analyst.post(url, {"file": SimpleUploadedFile("c.csv", b"code\na")}).text
    for new in (1, 0):
        file = SimpleUploadedFile("p.qdpx", qdpx("NVivo 14", utf16_position(RAW[1:])))
        analyst.post(url, {"file": file, "has_no_names": "on"})
        stored = ProjectImport.objects.get().file
        run_waiting_jobs()
        assert f"New documents: {new}." in analyst.get(url).text and not stored.storage.exists(stored.name)
    for name in ("transcripts", "memos"):
        assert (
            "Bo"
            not in coder.get(reverse(name, args=[study.pk])).text.partition("<h1>")[2].partition("<form")[0]
        )

    transcript = released(study.transcripts.get())
    assert coded(transcript) == [(WORDS, "size")] and Coding.objects.get().coder.name == "Their coder"
    assert (transcript.name, Memo.objects.get(is_held=False).text) == (
        "[Interviewee 1]",
        "[Interviewee 1] doubts",
    )
    assert [theme.count for theme in Findings(study, "interview").themes()] == ["1 of 1 participant"] * 2


def check_schema(shared, name, xml):
    etree.XMLSchema(etree.parse(shared / "samples" / "refi-qda" / name)).assertValid(etree.fromstring(xml))


def codebook_of(study):
    return [(x.path, x.code.definition, x.code.colour) for x in code_tree(study).values()]


def test_a_nested_codebook_and_its_excerpts_make_the_round_trip(db, shared):
    study = make_study()
    client = client_for(owner_of(study))

    def exported(name, *arguments, **options):
        return client.get(reverse(name, args=[study.pk, *arguments]), options).content

    check_schema(
        shared, "Project.xsd", zipfile.ZipFile(io.BytesIO(exported("export_qdpx"))).read("project.qde")
    )
    parent = make_code(study, "Fiabilité & <n>", definition='Two\nlines, "quoted"')
    code = make_code(study, "=1.a > b", make_code(study, "v1.final", parent), colour="#123456")
    transcript = make_transcript(study, make_participant(study), RAW)
    code_words(transcript, WORDS, code)
    code_words(transcript, "😅?\nParticipant 1: Hmm", parent)
    add_memo(transcript, transcript.revision, (13, 16), "Why <so>?", coder_for(study, owner_of(study)))

    check_schema(shared, "Codebook.xsd", exported("export_codebook", "qdc"))
    for extension in ("qdc", "csv", "xlsx"):
        file = io.BytesIO(exported("export_codebook", extension))
        import_project(copy := make_study(), read_project(file, f"codes.{extension}"), by=None)
        assert codebook_of(copy) == codebook_of(study)
    for options in ({}, {"utf16": "on"}):
        data = exported("export_qdpx", **options)
        xml = zipfile.ZipFile(io.BytesIO(data)).read("project.qde")
        check_schema(shared, "Project.xsd", xml)
        start = utf16_position(transcript.text) if options else transcript.text.index(WORDS)
        assert f'startPosition="{start}"'.encode() in xml
        import_project(copy := make_study(), read_project(io.BytesIO(data), "p.qdpx"), by=None)
        twin = copy.transcripts.get()
        assert (twin.text, coded(twin), codebook_of(copy)) == (
            transcript.text,
            coded(transcript),
            codebook_of(study),
        )
        assert (twin.memos.get().text, twin.memos.get().excerpt.text) == ("Why <so>?", "Why")


def test_a_csv_with_a_blank_and_a_repeated_row_imports(db):
    study = make_study()
    table = (
        "tag,description\r\nFiabilité & <n>,\r\n,\r\n\r\nstrategy.price,Moves\r\nFiabilité & <n>,Later\r\n"
    )
    upload = {"table": SimpleUploadedFile("codebook.csv", table.encode())}
    client_for(make_staff(study, Role.CODER)).post(reverse("import_codebook", args=[study.pk]), upload)
    assert [row[:2] for row in codebook_of(study)] == [
        (("Fiabilité & <n>",), "Later"),
        (("strategy",), ""),
        (("strategy", "price"), "Moves"),
    ]


def test_blind_coding_is_in_no_export_until_it_ends(db):
    study = make_study()
    transcript = make_transcript(study, make_participant(study), "Q: Why?\nA: It is cheap.")
    code_words(transcript, "cheap", make_code(study, "price"))
    tables = [table for table in export_tables() if table.name in ("codings", "quotes")]
    for is_blind, count in ((True, 0), (False, 1)):
        set_blind(study, [transcript.pk], is_blind, by=None)
        assert [len(list(table.rows(study, table.columns))) for table in tables] == [count, count]
        assert len(gather_project(study).documents) == count


def test_an_exported_project_holds_only_those_who_allow_sharing(db):
    study = make_study()
    for words, opt_ins in (("OPEN", OptIn.values), ("SECRET", [OptIn.RECORDING, OptIn.QUOTING])):
        transcript = make_transcript(study, make_participant(study, opt_ins), f"Q: Why?\nA: It is {words}.")
        code_words(transcript, words, "reason")
    Memo.objects.create(author=coder_for(study, owner_of(study)), text="One said SECRET")
    assert "OPEN" in str(gather_project(study)) and "SECRET" not in str(gather_project(study))
    assert len(gather_project(study, everyone=True).documents) == 2
    url = reverse("export_qdpx", args=[study.pk])
    assert client_for(make_staff(study, Role.ANALYST)).get(url, {"everyone": "on"}).status_code == 403
