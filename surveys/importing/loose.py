"""Reading Qualtrics' JSON, in which a list may be an object, a number a string, and nothing `[]` or `false`."""

import math
import re
from typing import Any

Json = dict[str, Any]


def mapping(value: object) -> Json:
    """An object whose keys run from 0 is written as a list."""
    if isinstance(value, list):
        return {str(index): each for index, each in enumerate(value)}
    return value if isinstance(value, dict) else {}


def listed(value: object) -> list[Any]:
    return list(mapping(value).values())


def objects(value: object) -> list[Json]:
    return [each for each in listed(value) if isinstance(each, dict)]


def within(value: object, *path: str) -> Json:
    for key in path:
        value = mapping(value).get(key)
    return mapping(value)


def text(value: object) -> str:
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return ""
    # No database keeps a null character or half of a surrogate pair.
    return re.sub("[\x00\ud800-\udfff]", "", str(value))


def is_set(value: object) -> bool:
    return bool(value) and text(value).lower() not in ("false", "off", "no", "none", "0")


def number(value: object) -> float | None:
    try:
        found = float(text(value))
    except ValueError:
        return None
    return found if math.isfinite(found) and abs(found) <= 1e15 else None


def count(value: object) -> int:
    return int(min(max(number(value) or 0, 0), 1_000_000))


def identifier(value: object) -> str:
    return re.sub(r"[^A-Za-z0-9_]", "_", text(value))[:50]


def line(value: object) -> str:
    return " ".join(text(value).split())[:200]
