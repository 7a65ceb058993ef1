"""A transcript's text as turns: made from cues, and found again after any change to the text."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from interviews.text.characters import one_line
from interviews.text.cues import Cue
from interviews.text.headings import (
    MAX_LABEL,
    TIME_RANGE,
    Heading,
    clock_time,
    heading_of,
    is_a_name,
    speakers_of_lines,
    time_heading_of,
)

UNKNOWN_SPEAKER = "Unknown speaker"
CAPTION_PARAGRAPH_SECONDS = 30
_STOPS, _CLOSERS = ".!?…", r"\"'”’)\]"
_ABBREVIATION = "|".join(
    rf"(?<=\b{each})" for each in ("(?:Dr|Mr|Ms|vs|al)", "Mrs", "Prof", r"e\.g", r"i\.e")
)
_SENTENCE = re.compile(
    rf"\S(?:[^{_STOPS}。！？\n]+|[{_STOPS}]+[{_CLOSERS}]*(?=[^\s{_STOPS}{_CLOSERS}])|(?=\.)(?:{_ABBREVIATION})\.)*"
    rf"[{_STOPS}。！？]*[{_CLOSERS}]*"
)
_LETTER = re.compile(r"\w")

Span = tuple[int, int]


@dataclass(frozen=True)
class Turn:
    label: str
    """Empty before the first speaker is named."""
    start: int
    label_start: int | None
    """None if the turn has only a time, and the last speaker goes on."""
    speech_start: int
    end: int


def label_for(speaker: str) -> str:
    return one_line(re.sub("[:：]", " ", speaker))[:MAX_LABEL].strip()


def join_cues(cues: Sequence[Cue]) -> tuple[str, list[str]]:
    """The text, with a line for each turn, and its speakers' labels."""
    named = sum(cue.speaker is not None for cue in cues)
    names_only_at_changes = 2 * named < len(cues)
    turns: list[tuple[str, float | None, list[str]]] = []
    for cue in cues:
        last_label, last_seconds, speech = turns[-1] if turns else ("", None, [])
        label = label_for(cue.speaker or "")
        if not label and last_label:
            label = last_label if names_only_at_changes else UNKNOWN_SPEAKER
        is_same_paragraph = (
            cue.start_seconds is not None
            and last_seconds is not None
            and cue.start_seconds - last_seconds < CAPTION_PARAGRAPH_SECONDS
        )
        if turns and label == last_label and (label or is_same_paragraph):
            speech.append(cue.text)
        else:
            turns.append((label, cue.start_seconds, [cue.text]))
    lines = [
        ("" if seconds is None else f"[{clock_time(seconds)}] ") + (label and f"{label}: ") + " ".join(speech)
        for label, seconds, speech in turns
    ]
    return "\n".join(lines), list(dict.fromkeys(label for label, _, _ in turns))


def lines_in(text: str) -> Iterator[tuple[int, str]]:
    """Each line that is not blank, with its offset."""
    start = 0
    for line in text.split("\n"):
        if line.strip():
            yield start, line
        start += len(line) + 1


def labels_in(text: str) -> list[str]:
    """The speakers of a document that was made elsewhere, whose text has to stay as it is."""
    lines = [line.strip() for _, line in lines_in(text)]
    labels = speakers_of_lines([heading_of(line) for line in lines])
    after_times = Counter(b for a, b in pairwise(lines) if TIME_RANGE.match(a) and ":" not in b)
    labels |= {line for line, count in after_times.items() if count > 1 and is_a_name(line)}
    return list(dict.fromkeys(turn.label for turn in turns_in(text, labels) if speaks(turn, text)))


def speaks(turn: Turn, text: str) -> bool:
    return bool(turn.label or text[turn.speech_start : turn.end].strip())


def _heading(line: str, labels: Collection[str]) -> Heading | None:
    if (bare := line.strip()) in labels:
        return Heading(bare, "", line.index(bare), len(line))
    found = heading_of(line)
    return time_heading_of(line) if found and found.label and found.label not in labels else found


def turns_in(text: str, labels: Collection[str]) -> list[Turn]:
    """They cover the whole text. A line with no heading belongs to the turn before it."""
    starts: list[tuple[str, int, int | None, int]] = []
    for start, line in lines_in(text):
        if found := _heading(line, labels):
            label = found.label or (starts[-1][0] if starts else "")
            label_start = start + found.label_start if found.label else None
            starts.append((label, start, label_start, start + found.speech_start))
        elif not starts:
            starts.append(("", 0, None, 0))
    ends = [start for _, start, _, _ in starts[1:]] + [len(text)]
    return [Turn(*fields, end) for fields, end in zip(starts, ends, strict=False)]


def sentences_in(text: str, turns: Iterable[Turn]) -> list[Span]:
    """A sentence ends at a line's end, or at . ! ? or … before a space."""
    found = (each for turn in turns for each in _SENTENCE.finditer(text, turn.speech_start, turn.end))
    return [each.span() for each in found if _LETTER.search(each[0])]
