"""A paper's sample size: the first sample that it describes, else the largest N, else what its tests imply."""

import re

from botengine.features.finding import Finding
from botengine.features.paper_text import PaperText
from botengine.features.statistics import Result

_UNITS = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_SPELLED = {word: n for n, word in enumerate(f"{_UNITS} eighteen nineteen".split(), 1)} | {
    word: 10 * n for n, word in enumerate(_TENS.split(), 2)
}
_WORD = "|".join(sorted([*_SPELLED, "hundred"], key=len, reverse=True))
_DIGITS = r"\d{1,3}(?:,\d{3})+|\d{1,8}(?![\d%]|\.\d)"
_NUMBER = rf"(?<![\w.,-])(?P<n>{_DIGITS}|(?:{_WORD})(?:(?:[- ]| and )(?:{_WORD})){{0,3}}\b)"
_PEOPLE = (
    r"(?:participants|subjects|students|undergraduates|respondents|adults|children|infants|patients|people"
    r"|volunteers|workers|employees|managers|individuals|women|men|players|households|firms)\b"
)
_WHO = rf"(?: (?!(?:of|the|and|to|in|for|where|with|that|from)\b)[^\W\d][\w'-]*){{0,4}} {_PEOPLE}"
_NOT_A_COUNT = r"(?<!study )(?<!experiment )(?<!table )(?<!figure )(?<!and )"
_DESCRIBED = re.compile(
    "|".join(
        form.replace("?P<n>", f"?P<n{number}>")
        for number, form in enumerate(
            [
                rf"{_NOT_A_COUNT}{_NUMBER}{_WHO}(?:[^.]|\.\d){{0,120}}?\b(?:participated|took part|volunteered"
                r"|were (?:recruited|tested|randomly assigned|surveyed)|completed the)",
                rf"\b(?:recruited|tested|surveyed|(?:participants|subjects|respondents) were|total of"
                rf"|sample (?:of|comprised|included|consisted of|was))(?: a total of)? {_NUMBER}{_WHO}",
                rf"\b(?:final|total) sample(?: size)? (?:of|was|is|comprised|consisted of) (?:N ?= ?)?{_NUMBER}"
                r"(?! [a-z]+s\b)",
            ]
        )
    ),
    re.IGNORECASE,
)
_STATED = re.compile(rf"\bN ?= ?(?P<n>{_DIGITS})")


def find_sample_size(paper: PaperText, results: list[Result], end: int) -> Finding | None:
    """`end` is where the references start."""
    text = paper.text[:end].replace("\n", " ")
    for match in _DESCRIBED.finditer(text):
        if (size := _count(next(filter(None, match.groups())))) > 2:
            return paper.finding(size, *match.span())
    sizes = [(_count(match["n"]), *match.span()) for match in _STATED.finditer(text)] or [
        (each.sample_size, each.start, each.end) for each in results if each.sample_size
    ]
    return paper.finding(*max(sizes)) if sizes else None


def _count(text: str) -> int:
    if text[0].isdigit():
        return int(text.replace(",", ""))
    total = 0
    for word in re.findall(_WORD, text.casefold()):
        total = max(total, 1) * 100 if word == "hundred" else total + _SPELLED[word]
    return total
