import io
import json

import docx
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from interviews.text.cues import Cue, cues_in, read_cues
from interviews.text.turns import join_cues, labels_in, sentences_in, turns_in
from studies.errors import Refused


def checked(path):
    call_command("import_transcript", path, "--check", "--json", stdout=(out := io.StringIO()))
    return [(cue["speaker"], cue["start_seconds"], cue["text"]) for cue in json.loads(out.getvalue())["cues"]]


def triples(text):
    return [(cue.speaker, cue.start_seconds, cue.text) for cue in cues_in(text, "test")]


def test_the_samples_from_zoom_and_teams(shared):
    folder = shared / "samples" / "transcripts"
    zoom = checked(folder / "zoom.vtt")
    assert [speaker and speaker[:3] for speaker, _, _ in zoom] == ["Int", "Zoë", "Zoë", None, "Int"]
    assert zoom[1][2].startswith("Two things: ") and "< .05" in zoom[1][2] and zoom[4][1] == 3723
    assert [cue[:2] for cue in checked(folder / "teams.vtt")] == [("Example, Sam", 3.215), ("Interviewer", 9)]
    assert " & " in checked(folder / "teams-short-times.vtt")[1][2]
    word = checked(folder / "teams.docx")
    assert (len(word), len({cue[0] for cue in word}), word[1][1]) == (7, 2, 2.09)


@pytest.mark.parametrize(
    "text",
    [
        "1\n00:00:03,000 --> 00:00:04,000\nAda Test: Why?\n\n"
        "2\n00:01:05,000 --> 00:01:06,000\nBo Test: <i>One</i>\ntwo.",
        "WEBVTT\n\nNOTE by hand\nmore\n\nfirst\n00:03.000 --> 00:04.000 align:start\n<v.loud Ada Test>Why?\n\n"
        "01:05.000 --> 01:06.000\n<v Bo Test>One two.</v>\n",
        "0:0:3.0 --> 0:0:4.0\nAda Test\nWhy?\n0:1:5.0 --> 0:1:6.0\nBo Test\nOne two.",
        "Meeting\n2 July 2026, 13:47\n47m 45s\nAda Test started transcription\n\nAda Test   0:03\nWhy?\n\n"
        "Bo Test   1:05\nOne\ntwo.\nAda Test stopped transcription",
        "[00:00:03] Ada Test: Why?\n[00:01:05] Bo Test: One\ntwo.",
        "[Ada Test] 00:00:03\nWhy?\n\n[Bo Test] 00:01:05\nOne two.",
        "Ada Test (00:03):\nWhy?\n\nBo Test (01:05):\nOne two.",
        "00:00:03 Ada Test\nWhy?\n00:01:05 Bo Test\nOne two.",
        "00:00:03\nAda Test: Why?\n00:01:05\nBo Test: One two.",
    ],
)
def test_each_layout_gives_the_same_cues(text):
    assert triples(text) == [("Ada Test", 3, "Why?"), ("Bo Test", 65, "One two.")]
    assert triples("\ufeff" + text.replace("\n", "\r\n")) == triples(text)


def test_captions_have_no_speakers_even_with_a_colon_or_a_bare_number():
    speech = ["Two things: size and p.", "24", "We met at 10:30", "So: no."]
    text = "WEBVTT\n\n" + "".join(f"00:00:0{n}.000 --> 00:00:0{n}.500\n{x}\n\n" for n, x in enumerate(speech))
    assert triples(text) == [(None, n, words) for n, words in enumerate(speech)]


def test_a_word_table_is_read_by_row():
    document = docx.Document()
    table = document.add_table(0, 2)
    for row in (("Interviewer", "Why?"), ("Bo Test:", "Because.")):
        for cell, text in zip(table.add_row().cells, row, strict=True):
            cell.text = text
    document.save(file := io.BytesIO())
    file.seek(0)
    assert read_cues(file, "t.docx") == [Cue("Interviewer", None, "Why?"), Cue("Bo Test", None, "Because.")]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "no speech"),
        (b"WEBVTT\n", "no speech"),
        (b"%PDF-1.4", "PDF"),
        (b"PK\x03\x04broken", "damaged"),
        (b"WEBVTT\n\n00:0x.000 --> 00:02.000\nHello", "line 3"),
    ],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, data, cause):
    (tmp_path / "bad.vtt").write_bytes(data)
    with pytest.raises(CommandError, match=cause):
        checked(tmp_path / "bad.vtt")


def test_a_speakers_cues_join_into_one_turn():
    cues = [
        Cue("A: B", 1, "One."),
        Cue("A: B", 2, "Two: three."),
        Cue(None, 3, "Hm."),
        Cue("C", 3601.5, "Four."),
    ]
    text, labels = join_cues(cues)
    assert text == "[00:00:01] A B: One. Two: three.\n[00:00:03] Unknown speaker: Hm.\n[01:00:01] C: Four."
    assert [turn.label for turn in turns_in(text, labels)] == labels == ["A B", "Unknown speaker", "C"]


def test_a_sentence_does_not_end_inside_a_number():
    text = "A: It was .05, or 0.5 to Dr. Test! “Really?” Yes…\nNo"
    found = [text[start:end] for start, end in sentences_in(text, turns_in(text, ["A"]))]
    assert found == ["It was .05, or 0.5 to Dr. Test!", "“Really?”", "Yes…", "No"]


@given(
    st.lists(
        st.sampled_from(
            ["Ada", "Bo Test", ": ", ":", "0:03", " --> ", "\n", " ", "[", "]", "😅", "<v A>", "x."]
        )
    )
)
def test_any_text_is_read_or_refused_and_its_turns_cover_it(pieces):
    text = "".join(pieces)
    try:
        joined, labels = join_cues(cues_in(text, "test"))
    except Refused:
        return
    for each, known in ((joined, labels), (text, labels_in(text))):
        turns = turns_in(each, known)
        assert "".join(each[turn.start : turn.end] for turn in turns).strip() == each.strip()
