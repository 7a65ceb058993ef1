"""Reading a cell as people write it. Each function raises ValueError with the end of a sentence."""

import math
import re

_YES = {"1", "yes", "y", "true", "t", "replicated", "successful", "success"}
_NO = {"0", "no", "n", "false", "f", "not replicated", "did not replicate", "failed", "failure"}


def number(text: str) -> float:
    """`0.65`, `0,65`, `65%`, `−1.2e-3` or `1,200.5`."""
    plain = re.sub(r"\s", "", text).replace("−", "-")
    scale = 100 if plain.endswith("%") else 1
    plain = plain.removesuffix("%")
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


def doi(text: str) -> str:
    """A DOI in lower case, without `https://doi.org/` or `doi:`."""
    return re.sub(r"^(https?://)?((dx|www)\.)?doi\.org/|^doi:?\s*", "", text.strip().lower())
