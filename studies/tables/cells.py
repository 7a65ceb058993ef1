"""Reading a cell as people write it. Each function raises ValueError with the end of a sentence."""

import math
import re
from collections.abc import Callable, Collection, Iterable
from datetime import date, datetime, timedelta
from functools import lru_cache

_YES = {"1", "yes", "y", "true", "t", "replicated", "successful", "success"}
_NO = {"0", "no", "n", "false", "f", "not replicated", "did not replicate", "failed", "failure"}

_TWO_DAYS = ("2000-01-01", "2004-03-03")
_SIGNS_OF = {
    "decimal comma": re.compile(r"[^\d.,]{0,5}(0?,\d+|\d+,(\d{1,2}|\d{4,}))([eE][-+]?\d+)?\s?%?"),
    "decimal point": re.compile(r"[^\d.,]{0,5}(0?\.\d+|\d+\.(\d{1,2}|\d{4,}))([eE][-+]?\d+)?\s?%?"),
    "day first": re.compile(r"(1[3-9]|[23]\d)[-/.]\d\d?[-/.]\d{4}(\s.*)?"),
    "month first": re.compile(r"\d\d?[-/.](1[3-9]|[23]\d)[-/.]\d{4}(\s.*)?"),
}


class Ambiguous(ValueError):
    """A cell with two readings. The rest of its table may show which convention its writer follows."""

    def __init__(self, spellings: dict[str, str]) -> None:
        super().__init__("could mean {} or {}; write it as one of those".format(*spellings.values()))
        self.spellings = spellings

    def spelling_under(self, conventions: Collection[str]) -> str:
        fitting = [text for convention, text in self.spellings.items() if convention in conventions]
        if len(fitting) != 1:
            raise self
        return fitting[0]


def conventions_shown_by(cells: Iterable[str]) -> set[str]:
    short = {cell for cell in cells if len(cell) < 30}
    return {name for name, sign in _SIGNS_OF.items() if any(map(sign.fullmatch, short))}


def has_thousands_point(text: str, conventions: Callable[[], Collection[str]]) -> bool:
    """`10.409` is a little over ten, unless the rest of its table writes decimals with a comma."""
    if not re.fullmatch(r"[-+−]?[1-9]\d{0,2}\.\d{3}", text):
        return False
    return "decimal comma" in conventions() and "decimal point" not in conventions()


def number(text: str) -> float:
    """`0.65`, `0,65`, `65%`, `−1.2e-3` or `1,200.5`."""
    plain = re.sub(r"\s", "", text).replace("−", "-")
    scale = 100 if plain.endswith("%") else 1
    plain = plain.removesuffix("%")
    if re.fullmatch(r"[-+]?[1-9]\d{0,2},\d{3}", plain):
        raise Ambiguous({"decimal comma": text.replace(",", "."), "decimal point": text.replace(",", "")})
    if re.fullmatch(r"[-+]?\d{1,3}([,.])\d{3}(\1\d{3})+", plain):
        plain = re.sub("[,.]", "", plain)
    if "," in plain and "." in plain:
        plain = plain.replace("," if plain.rindex(",") < plain.rindex(".") else ".", "")
    try:
        value = float(plain.replace(",", ".")) / scale
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ValueError("is not a number")
    return value


def count(text: str) -> int:
    """`1200`, `1,200`, `1.200`, `1 200` or `1200.0`."""
    grouped = re.fullmatch(r"[1-9]\d{0,2}([,.'\s]\d{3})+", text)
    value = number(re.sub(r"\D", "", text) if grouped else text)
    if not 0 <= value < 2**31 or not value.is_integer():
        raise ValueError("is not a whole number between 0 and 2 billion")
    return int(value)


def probability(text: str) -> float:
    value = number(text)
    if not 0 <= value <= 1:
        raise ValueError('is not a probability, such as "0.65" or "65%"')
    return value


def yes_or_probability(text: str) -> float:
    """1 for a yes, 0 for a no, or the probability given."""
    word = text.lower()
    if word in _YES or word in _NO:
        return float(word in _YES)
    try:
        return probability(text)
    except ValueError:
        raise ValueError('is not "yes", "no", 1, 0 or a probability') from None


def yes_no(text: str) -> bool:
    value = yes_or_probability(text)
    if value not in (0, 1):
        raise ValueError('is not "yes", "no", 1 or 0')
    return bool(value)


@lru_cache(maxsize=4096)
def moment(text: str) -> datetime:
    """A date, perhaps with a time and an offset, in any usual spelling or as a spreadsheet's day number."""
    from dateutil import parser

    if re.fullmatch(r"[2-6]\d{4}", text):
        return datetime.fromisoformat("1899-12-30") + timedelta(days=int(text))
    starts_with_year = bool(re.match(r"\d{4}", text))
    try:
        # Two defaults, so that a missing day, month or year shows as a difference.
        [month_first, check], [day_first, _] = (
            [parser.parse(text, dayfirst=first, default=datetime.fromisoformat(day)) for day in _TWO_DAYS]
            for first in (False, not starts_with_year)
        )
        if month_first != check:
            raise ValueError
    except (ValueError, OverflowError):
        raise ValueError('is not a date, such as "2027-03-14"') from None
    if day_first != month_first:
        spellings = {"day first": day_first, "month first": month_first}
        raise Ambiguous({name: str(each).removesuffix(" 00:00:00") for name, each in spellings.items()})
    return month_first


def day(text: str) -> date:
    return moment(text).date()


def doi(text: str) -> str:
    """A DOI in lower case, without `https://doi.org/` or `doi:`."""
    return re.sub(r"^(https?://)?((dx|www)\.)?doi\.org/|^doi:?\s*", "", text.strip().lower())
