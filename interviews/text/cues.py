"""Reading a transcript file: WebVTT, SubRip, Word or plain text, told apart by what is in it."""

import html
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import IO, Any

from interviews.text.characters import clean, one_line
from interviews.text.headings import (
    TIME_RANGE,
    heading_of,
    seconds_of,
    speakers_among,
    speakers_of_lines,
    time_heading_of,
)
from studies.errors import Refused
from studies.limits import MB, open_zip, read_limited
from studies.tables.reader import decode_text

MAX_FILE_BYTES = 30 * MB
MAX_CHARACTERS = 2_000_000
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(r"</?(?:v|c|i|b|u|ruby|rt|lang|font)(?:[.\s][^<>]*)?>|<[\d:.]{8,}>|\{\\an\d\}")
_ENTITY = re.compile(r"&#?\w{1,10};")
_UNPADDED = re.compile(r":\d(?!\d)")
_TEAMS_NOTICE = re.compile(r".{0,100} (started|stopped) transcription$")
_OTHER_FILES = (b"%PDF", b"{\\rtf", b"\xd0\xcf\x11\xe0")


@dataclass(frozen=True)
class Cue:
    speaker: str | None
    start_seconds: float | None
    text: str


def read_cues(file: IO[bytes], name: str) -> list[Cue]:
    data = read_limited(file, name, MAX_FILE_BYTES)
    if data.startswith(_OTHER_FILES):
        raise Refused(f"{name} is a PDF, RTF or old Word file. Save it as .docx or .txt and try again.")
    text = _text_of_docx(data, name) if data.startswith(b"PK\x03\x04") else decode_text(data, name)
    return cues_in(text, name)


def cues_in(text: str, name: str) -> list[Cue]:
    if len(text) > MAX_CHARACTERS:
        raise Refused(f"{name} has more than {MAX_CHARACTERS:,} characters. Split it into several files.")
    if "\x00" in text.rstrip("\x00"):
        raise Refused(f"{name} holds binary data. Give a .vtt, .srt, .docx or .txt file.")
    lines = [
        line.strip() for line in unicodedata.normalize("NFC", clean(text).replace("\xa0", " ")).split("\n")
    ]
    is_vtt = next(filter(None, lines), "").startswith("WEBVTT")
    if is_vtt or any(TIME_RANGE.match(line) for line in lines):
        cues = _timed_cues(lines, is_vtt, name)
    else:
        cues = _written_cues(lines)
    if spoken := [replace(cue, text=one_line(cue.text)) for cue in cues if cue.text.strip()]:
        return spoken
    raise Refused(f"{name} has no speech in it.")


def _text_of_docx(data: bytes, name: str) -> str:
    import docx

    open_zip(data, name, 2 * MAX_FILE_BYTES)
    try:
        return "\n".join(_lines_of(docx.Document(io.BytesIO(data))))
    except Exception as error:  # the zip, XML and Word layers each have errors of their own
        raise Refused(f"{name} is not a Word document that can be read.") from error


def _lines_of(document: Any) -> Iterator[str]:
    for block in document.iter_inner_content():
        if not hasattr(block, "rows"):
            yield _paragraph_text(block)
            continue
        for row in block.rows:
            texts = ("\n".join(map(_paragraph_text, cell.paragraphs)).strip() for cell in row.cells)
            if cells := list(dict.fromkeys(filter(None, texts))):
                *heading, speech = cells
                yield f"{' '.join(heading).rstrip(':')}: {speech}" if heading else speech


def _paragraph_text(paragraph: Any) -> str:
    # `paragraph.text` would leave out the words added with "track changes" on.
    return "".join(run.text for run in paragraph._p.xpath(".//w:r[not(ancestor::w:moveFrom)]"))


def _blocks(lines: list[str], is_vtt: bool, name: str) -> list[tuple[str, list[str]]]:
    """Each cue's start time and lines, without identifiers, notes and styles."""
    blocks: list[tuple[str, list[str]]] = []
    in_note = False
    for number, line in enumerate(lines):
        follows_gap = number == 0 or not lines[number - 1]
        if times := TIME_RANGE.match(line):
            blocks.append((times[1], []))
            in_note = False
        elif re.match(r"[\d:.,]*\d:[\w:.,]* *-->", line[:40]):
            raise Refused(f'{name}, line {number + 1}: the times in "{line[:60]}" cannot be read.')
        elif not line:
            in_note = False
        elif in_note or (is_vtt and follows_gap and re.match(r"(NOTE|STYLE|REGION)(\s|$)", line)):
            in_note = True
        elif blocks and not _is_identifier(lines, number, is_vtt and follows_gap, bool(blocks[-1][1])):
            blocks[-1][1].append(line)
    return blocks


def _is_identifier(lines: list[str], number: int, may_be_words: bool, follows_speech: bool) -> bool:
    following = next(filter(None, lines[number + 1 : number + 3]), "")
    if not TIME_RANGE.match(following):
        return False
    is_adjacent = bool(lines[number + 1])
    if re.fullmatch(r"\d+|[\w-]{36}[/\d-]*", lines[number]):
        # A bare number can also be all that somebody said.
        return follows_speech or (is_adjacent and not lines[number - 1])
    return may_be_words and is_adjacent


def _plain(marked_up: str) -> str:
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), _MARKUP.sub("", marked_up))


def _timed_cues(lines: list[str], is_vtt: bool, name: str) -> list[Cue]:
    blocks = _blocks(lines, is_vtt, name)
    bare_milliseconds = any(_UNPADDED.search(time) for time, _ in blocks)
    is_subtitles = is_vtt or "," in blocks[0][0]
    names_have_a_line = not is_subtitles and 2 * sum(len(body) > 1 for _, body in blocks) > len(blocks)
    firsts = [body[0] for _, body in blocks if len(body) > 1 and not heading_of(body[0])]
    names = speakers_among(firsts) if names_have_a_line else set()
    cues = []
    for time, body in blocks:
        seconds = seconds_of(time, bare_milliseconds)
        if body and body[0] in names:
            cues.append(Cue(one_line(body[0]), seconds, " ".join(body[1:])))
            continue
        unnamed, *voiced = _VOICE.split(" ".join(body))
        cues.append(Cue(None, seconds, _plain(unnamed)))
        for voice, speech in zip(voiced[::2], voiced[1::2], strict=True):
            cues.append(Cue(one_line(_plain(voice)) or None, seconds, _plain(speech)))
    cues = [cue for cue in cues if cue.text.strip()]
    return cues if any(cue.speaker for cue in cues) else _with_names_from_speech(cues)


def _with_names_from_speech(cues: list[Cue]) -> list[Cue]:
    """Zoom writes "Name: speech"."""
    parts = [re.match(r"(?:>> *|- )?([^:：]{1,80})(?::(?:\s|$)|：)(.*)", cue.text) for cue in cues]
    speakers = speakers_among([part[1].strip() if part else "" for part in parts])
    return [
        Cue(part[1].strip(), cue.start_seconds, part[2]) if part and part[1].strip() in speakers else cue
        for cue, part in zip(cues, parts, strict=True)
    ]


def _written_cues(lines: list[str]) -> list[Cue]:
    """A cue starts at each heading; in text that has none, at each paragraph."""
    is_from_teams = any(_TEAMS_NOTICE.match(line) for line in lines[:20])
    lines = [line for line in lines if not (is_from_teams and _TEAMS_NOTICE.match(line))]
    headings = [heading_of(line) for line in lines]
    speakers = speakers_of_lines([found for line, found in zip(lines, headings, strict=True) if line])
    turns: list[tuple[str | None, float | None, list[str]]] = []
    speaker = time = None
    for number, (line, found) in enumerate(zip(lines, headings, strict=True)):
        if found and found.label and found.label not in speakers:
            found = time_heading_of(line)
        if found:
            speaker = one_line(found.label).strip("[]*") or speaker
            # A time on a line of its own belongs to the speech after it.
            waiting = turns and not any(turns[-1][2])
            time = seconds_of(found.time) if found.time else time if waiting else None
            turns.append((speaker, time, [line[found.speech_start :]]))
        elif line and (not turns or (not speaker and time is None and not lines[number - 1])):
            turns.append((None, None, [line]))
        elif line:
            turns[-1][2].append(line)
    cues = [Cue(speaker, time, " ".join(speech)) for speaker, time, speech in turns]
    title = next((n for n, cue in enumerate(cues) if cue.speaker or cue.start_seconds is not None), 0)
    is_titled = (
        title and cues[title].start_seconds is not None and sum(len(c.text) for c in cues[:title]) < 300
    )
    return cues[title:] if is_titled else cues
