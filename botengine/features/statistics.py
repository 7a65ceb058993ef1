"""Finding test results in running text, and recomputing their p-values."""

import math
import re
import unicodedata
from dataclasses import dataclass

# A result's p-value comes within this many characters, after an effect size or an MSE at most.
P_VALUE_REACH = 70

_COUNTS = ("df1", "df2", "n")
_MISPRINTS = str.maketrans(
    {"¼": "=", "≤": "<", "⩽": "<", "≥": ">", "\r": "", "\t": " "}
    | dict.fromkeys("−–‐‑‒", "-")
    | dict.fromkeys("\ufffe\u00ad\u200b\x00", "")
)
_DF = r"\d{1,7}(?:\.\d{1,3})?"
_GROUPED = r"\d{1,3}(?:,\d{3}){1,2}"
# Some fonts give "5" for "=", or nothing at all, and a control character for a minus sign.
_RELATION = r"\s{0,3}(?P<relation>[=<>]|5(?= -?\d*\.\d)|(?<=[)\]] )(?=-?\d*\.\d)|(?<=[)\]]  )(?=-?\d*\.\d))"
_VALUE = (
    rf"\s{{0,3}}(?P<sign>[-+\x01-\x08\ufffd])?\s?(?P<value>{_GROUPED}\.\d+|\d{{1,6}},\d\d(?=\D|$)|\d{{0,6}}\.\d+|\d{{1,6}})"
    r"(?![\d%]| \.?\d|[.,]\d)"
)
_OPEN, _CLOSE = r"\s{0,2}[(\[]\s?(?:df\s?=\s?)?", r"\s?[)\]]"
_N = rf"\s?[,;]\s{{0,2}}[Nn]\s?=?\s?(?P<n>{_GROUPED}|\d{{1,8}})"
# Springer's fonts turn an opening quotation mark into "B".
_START = r"(?:(?<![^\W\d_])|(?<=\WB))"
_CHI = r"(?:[χΧXxvcw]\s?\^?2|χ|[Cc]hi[- ]?(?:squared?|2))"
_HEADS = [
    (
        "F",
        rf"{_START}F\s?(?:[12s]|change)?{_OPEN}(?P<df1>{_DF})\s?[,;]\s{{0,3}}(?P<df2>{_GROUPED}|{_DF}){_CLOSE}",
    ),
    ("t", rf"{_START}t[12s]?{_OPEN}(?:(?:1,\s?(?=\d\d?\D)|1, ))?(?P<df1>{_GROUPED}|{_DF}){_CLOSE}"),
    ("r", rf"{_START}r{_OPEN}(?P<df1>{_GROUPED}|{_DF}){_CLOSE}"),
    ("Q", rf"{_START}Q\s?-?(?:[wbWBME]|within|between)?{_OPEN}(?P<df1>{_DF}){_CLOSE}"),
    ("chi2", rf"{_START}{_CHI}{_OPEN}(?P<df1>{_DF})(?:{_N})?{_CLOSE}"),
    ("chi2", rf"(?:(?<![\w.])2\s?)?[(\[](?P<df1>{_DF}){_N}{_CLOSE}"),
]
# These forms also turn up as coordinates and labels, so they count only with a p-value.
_LOOSE_HEADS = [
    ("chi2", rf"(?<![\w.])2{_OPEN}(?P<df1>{_DF}){_CLOSE}"),
    ("F", rf"{_START}F ?(?P<df1>\d{{1,2}}), ?(?P<df2>{_DF})(?= ?=)"),
    ("t", rf"{_START}t ?(?P<df1>[3-9]|\d{{2,5}})(?= ?=)"),
    ("z", rf"{_START}[zZ](?=\s?[=<>])"),
]
_PATTERNS = [
    (kind, re.compile(head + _RELATION + _VALUE), needs_p)
    for heads, needs_p in ((_HEADS, False), (_LOOSE_HEADS, True))
    for kind, head in heads
]
_P_VALUE = re.compile(
    r"(?<![^\W\d_])[pP](?:s|[- ]values?)?\s{0,2}(?P<relation>[=<>]|5(?= 0?\.\d))=?\s{0,2}"
    r"(?P<value>[01]?[.,]\d+|\d(?:\.\d+)?(?=\s?[eEx×]))"
    r"(?:(?:[eE]|\s?[x×]\s?10\s?\^?)(?P<power>-\d{1,3}))?"
)


@dataclass(frozen=True)
class PValue:
    relation: str
    value: float
    start: int
    end: int


@dataclass(frozen=True)
class Result:
    type: str
    df1: float | None
    """The only degrees of freedom of t, r, χ² and Q; the first of F."""
    df2: float | None
    value: float
    relation: str
    """Mostly "=". For "F < 1" it is "<", and `p` is the p-value at that bound."""
    p: float
    """Recomputed, two-sided."""
    reported: PValue | None
    stated_n: int | None
    start: int
    end: int

    @property
    def sample_size(self) -> int | None:
        """Stated, or else the least that the degrees of freedom allow between subjects."""
        if self.type in ("t", "r") and self.df1:
            return round(self.df1) + 2
        if self.df1 and self.df2:
            return round(self.df1 + self.df2) + 1
        return self.stated_n

    @property
    def correlation(self) -> float | None:
        """The effect's size as |r|."""
        if self.type == "r":
            return abs(self.value)
        if self.type == "t" and self.df1:
            return abs(self.value) / math.sqrt(self.value**2 + self.df1)
        if self.df1 and self.df2:
            return math.sqrt(self.value * self.df1 / (self.value * self.df1 + self.df2))
        return min(1, math.sqrt(self.value / self.stated_n)) if self.stated_n else None


def tidy_text(text: str) -> str:
    """Undo what PDF fonts do to statistics. The other functions here expect its result."""
    return unicodedata.normalize("NFKC", text.translate(_MISPRINTS).encode(errors="replace").decode())


def find_p_values(text: str) -> list[PValue]:
    return [p for match in _P_VALUE.finditer(text) if (p := _p_value(match))]


def _p_value(match: re.Match[str]) -> PValue | None:
    value = float(f"{match['value'].replace(',', '.')}e{match['power'] or 0}")
    return PValue(match["relation"].replace("5", "="), value, *match.span()) if value <= 1 else None


def find_results(text: str) -> list[Result]:
    found = [
        (match, kind, needs_p) for kind, pattern, needs_p in _PATTERNS for match in pattern.finditer(text)
    ]
    found.sort(key=lambda each: each[0].start())
    results: list[Result] = []
    for match, kind, needs_p in found:
        if results and match.start() < results[-1].end:
            continue
        reported = _p_value_after(text, match.end())
        if (reported or not needs_p) and (result := _result(kind, match, reported)):
            results.append(result)
    return results


def _p_value_after(text: str, start: int) -> PValue | None:
    match = _P_VALUE.search(text, start, start + P_VALUE_REACH + 30)
    if match is None or match.start() > start + P_VALUE_REACH:
        return None
    is_anothers = re.search(r"\.\s+[A-Z][a-z]|\d\s?\)\s?=|\bz\s?=|\bn\.?s\b", text[start : match.start()])
    return None if is_anothers else _p_value(match)


def _result(kind: str, match: re.Match[str], reported: PValue | None) -> Result | None:
    parts = match.groupdict()
    df1, df2, n = (float(text.replace(",", "")) if (text := parts.get(name)) else None for name in _COUNTS)
    size = float(parts["value"].replace(",", "" if "." in parts["value"] else "."))
    is_negative = parts["sign"] not in (None, "+")
    if df1 == 0 or df2 == 0 or (kind == "r" and size > 1) or (is_negative and kind not in "trz"):
        return None
    return Result(
        type=kind,
        df1=df1,
        df2=df2,
        value=-size if is_negative else size,
        relation=parts["relation"] if parts["relation"] in ("<", ">") else "=",
        p=_two_sided_p(kind, size, df1 or 0, df2 or 0),
        reported=reported,
        stated_n=int(n) if n else None,
        start=match.start(),
        end=match.end(),
    )


def _two_sided_p(kind: str, size: float, df1: float, df2: float) -> float:
    from scipy import special

    if kind == "z":
        return math.erfc(size / math.sqrt(2))
    if kind == "r":
        return float(special.betainc(df1 / 2, 0.5, 1 - size**2))
    if kind == "t":
        return float(2 * special.stdtr(df1, -size))
    return float(special.fdtrc(df1, df2, size) if kind == "F" else special.chdtrc(df1, size))
