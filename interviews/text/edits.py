"""Changing a text while its excerpts stay on their words."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import accumulate, takewhile

from interviews.text.turns import Span

_TOKEN = re.compile(r"\w+|\s+|.")


@dataclass(frozen=True, order=True)
class Edit:
    start: int
    end: int
    new: str


class Rewrite:
    """A text after some edits, which must not overlap, and where each passage has gone."""

    def __init__(self, old: str, edits: Iterable[Edit]) -> None:
        self.old, self.edits = old, sorted(edits)
        self._starts = [edit.start for edit in self.edits]
        self._shifts = [0, *accumulate(len(edit.new) - (edit.end - edit.start) for edit in self.edits)]
        kept_from = [0, *(edit.end for edit in self.edits)]
        pieces = (old[at : edit.start] + edit.new for at, edit in zip(kept_from, self.edits, strict=False))
        self.new = "".join(pieces) + old[kept_from[-1] :]

    def moved(self, start: int, end: int) -> Span | None:
        """None if the passage was deleted. An edit that cuts across one of its ends is taken in whole."""
        before = bisect_right(self._starts, start)
        if before and start < self.edits[before - 1].end:
            start, before = self.edits[before - 1].start, before - 1
        within = bisect_left(self._starts, end)
        if within:
            end = max(end, self.edits[within - 1].end)
        start, end = start + self._shifts[before], end + self._shifts[within]
        return (start, end) if self.new[start:end].strip() else None


class Correction(Rewrite):
    """The rewrite that turns one text into another. It follows a passage that was cut and pasted."""

    def __init__(self, old: str, new: str) -> None:
        super().__init__(old, _edits_between(old, new))

    def moved(self, start: int, end: int) -> Span | None:
        span, words = super().moved(start, end), self.old[start:end]
        if span and self.new[span[0] : span[1]] == words:
            return span
        if self.old.count(words) == 1 == self.new.count(words):
            return self.new.index(words), self.new.index(words) + len(words)
        return span


def _common_start(old: Sequence[str], new: Sequence[str]) -> int:
    return sum(1 for _ in takewhile(bool, map(str.__eq__, old, new)))


def _differences(
    old: Sequence[str], new: Sequence[str], at: int
) -> Iterator[tuple[int, Sequence[str], Sequence[str]]]:
    """Where each run of unequal pieces starts, with its old and its new pieces."""
    offsets = [*accumulate(map(len, old), initial=at)]
    same = _common_start(old, new)
    tail = _common_start(old[same:][::-1], new[same:][::-1])
    old, new = old[same : len(old) - tail], new[same : len(new) - tail]
    for kind, old_from, old_to, new_from, new_to in SequenceMatcher(None, old, new).get_opcodes():
        if kind != "equal":
            yield offsets[same + old_from], old[old_from:old_to], new[new_from:new_to]


def _edits_between(old: str, new: str) -> Iterator[Edit]:
    """By line and then by word: comparing an hour of speech word by word would take seconds."""
    for start, old_lines, new_lines in _differences(old.splitlines(True), new.splitlines(True), 0):
        if len(old_lines) != len(new_lines) or len(old_lines) < 20:
            old_lines, new_lines = ["".join(old_lines)], ["".join(new_lines)]
        for old_line, new_line in zip(old_lines, new_lines, strict=True):
            for at, was, now in _differences(_TOKEN.findall(old_line), _TOKEN.findall(new_line), start):
                yield Edit(at, at + sum(map(len, was)), "".join(now))
            start += len(old_line)
