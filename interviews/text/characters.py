"""Which characters a transcript may hold, and which count as the same in a search."""

import re
import unicodedata

# What XML or PostgreSQL cannot hold, and what only some programs take for the end of a line.
_BREAKS = re.compile("[\r\x0b\x0c\x85\u2028\u2029]")
_UNWRITABLE = re.compile("[\x00-\x08\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def writable(text: str) -> str:
    """The same length, so that offsets into `text` still hold."""
    return _UNWRITABLE.sub(" ", _BREAKS.sub("\n", text))


def clean(text: str) -> str:
    return writable(text.removeprefix("\ufeff").replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


class _Folding(dict[int, str]):
    def __missing__(self, point: int) -> str:
        first = unicodedata.normalize("NFD", chr(point))[0]
        # Only alphabets lose their marks: a Hangul syllable or a voiced kana is another letter.
        plain = first if first < "\u0530" else chr(point)
        self[point] = " " if plain.isspace() else plain.lower()[0]
        return self[point]


_FOLDING = _Folding(str.maketrans("‘’ʼ“”", "'''\"\""))  # type: ignore[arg-type]


def fold(text: str) -> str:
    """Without case, accents or curly quotes, and the same length."""
    return text.translate(_FOLDING)
