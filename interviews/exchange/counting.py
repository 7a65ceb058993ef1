"""How a REFI-QDA file counts positions. Tools differ, and the file does not say."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import product

from interviews.text.characters import clean

UTF16_ORIGIN = "Hybrid Market (UTF-16 positions)"
_UNEVEN = re.compile("\\A\ufeff|\r\n|[\U00010000-\U0010ffff]")

Probe = tuple[int, int, str]
"""A selection's start, end and name, as the file gives them."""


@dataclass(frozen=True)
class Counting:
    emoji: int = 1
    """2 in UTF-16 units, 1 in code points."""
    crlf: int = 2
    byte_order_mark: int = 0


class Ruler:
    """Turns positions in a source file into offsets into its clean text, and back."""

    def __init__(self, raw: str, counting: Counting) -> None:
        self._offsets, self._positions = [-1], [-1]
        self._extras = [0]
        dropped = 0
        for found in _UNEVEN.finditer(raw):
            if found[0] == "\ufeff":
                self._extras[0], dropped = counting.byte_order_mark, 1
                continue
            offset = found.start() - dropped
            dropped += len(found[0]) - 1
            self._offsets.append(offset)
            self._positions.append(offset + self._extras[-1])
            self._extras.append(
                self._extras[-1] + (counting.crlf if found[0] == "\r\n" else counting.emoji) - 1
            )

    def offset(self, position: int) -> int:
        index = max(0, bisect_left(self._positions, position) - 1)
        return max(position - self._extras[index], self._offsets[index] + 1)

    def position(self, offset: int) -> int:
        return offset + self._extras[bisect_left(self._offsets, offset) - 1]


def usual_counting(origin: str) -> Counting:
    if re.search("(?i)nvivo|maxqda|utf-16", origin):
        return Counting(emoji=2)
    return Counting(crlf=1) if re.search("(?i)atlas|qualcoder", origin) else Counting()


def choose_counting(origin: str, sources: Sequence[tuple[str, list[Probe]]]) -> Counting:
    """The tool's usual way, unless the selections fit another clearly better.

    Many tools name a selection after its first words, and people select whole words.
    """
    usual = usual_counting(origin)
    uneven = [
        (raw, clean(raw), probes[:: len(probes) // 50 + 1]) for raw, probes in sources if _UNEVEN.search(raw)
    ]
    edges = 2 * sum(len(probes) for _, _, probes in uneven)
    if not edges or origin.startswith("Hybrid Market"):
        return usual
    others = [
        Counting(*each)
        for each in product((usual.emoji, 3 - usual.emoji), (usual.crlf, 3 - usual.crlf), (0, 1))
    ]
    fits = {counting: _fit(uneven, counting) for counting in others}
    best = max(others, key=fits.__getitem__)
    (names, whole_edges), (usual_names, usual_edges) = fits[best], fits[usual]
    # NVivo's way is known, so a few selections that start inside a word are no reason to doubt it.
    margin = 6 if "nvivo" in origin.lower() else 2
    is_clear = whole_edges >= 0.8 * edges and whole_edges - usual_edges >= margin
    return best if names > usual_names or is_clear else usual


def _fit(sources: Sequence[tuple[str, str, list[Probe]]], counting: Counting) -> tuple[int, int]:
    names = edges = 0
    for raw, text, probes in sources:
        ruler = Ruler(raw, counting)
        for first, last, name in probes:
            start, end = ruler.offset(first), ruler.offset(last)
            if not start < end <= len(text):
                continue
            words, opening = " ".join(text[start:end].split()), " ".join(name.rstrip(".…").split())
            names += len(opening) > 2 and words.startswith(opening)
            edges += not text[start].isspace() and (start == 0 or not text[start - 1].isalnum())
            is_cut = end < len(text) and text[end].isalnum() and not text[end - 1].isspace()
            edges += not is_cut
    return names, edges
