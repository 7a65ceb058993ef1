"""Reading what a model wrote. Where it is unclear, each function gives None rather than a guess."""

import re

MAX_QUERY_CHARACTERS = 120
_NUMBER = r"(\d+(?:[.,]\d+)?|\.\d+)\s*(%|per ?cent\b)?"
_ENDS = r"(?![.,]?\d|\s*(?:%|per ?cent|[-–/]\s*\.?\d|(?:to|in|out of|or)\s+\.?\d)|e-?\d)"
_LABEL = re.compile(
    r"(?:^[\W\d]*|(?<=[.!?] )\W*|\bfinal )(?:final )?probability(?: of yes)?[*_\"' ]*(?::|=|\bis\b)",
    re.IGNORECASE | re.MULTILINE,
)
_LABELLED = re.compile(rf"[\s*_\"'`~≈]*(?:about |roughly |approximately )?{_NUMBER}{_ENDS}", re.IGNORECASE)
_ANYWHERE = re.compile(rf"(?<![\w.,$/−–-]){_NUMBER}{_ENDS}", re.IGNORECASE)
_WHOLE_NUMBER = re.compile(
    r"[\s*_]*(?:(?:the )?probability(?: of yes)?(?: is|:))?[\s*_]*(\d{1,3})[\s*_.]*", re.IGNORECASE
)
_OF_NO = re.compile(r"(?:probability|chance|likelihood) (?:of|for) \W?no\b", re.IGNORECASE)
_RANGE = re.compile(r"\d\s*%?\s*(?:[-–]|to|and|or)\s*\.?\d")


def storable(text: str) -> str:
    """Without the NULs and lone surrogates that PostgreSQL refuses."""
    return text.replace("\0", "").encode(errors="replace").decode()


def without_thinking(reply: str) -> str:
    return re.sub(r"<think>.*?(</think>|$)", "", reply, flags=re.DOTALL).strip()


def _value(match: re.Match[str]) -> float | None:
    value = float(match[1].replace(",", ".")) / (100 if match[2] else 1)
    return value if 0 <= value <= 1 else None


def stated_probability(reply: str) -> float | None:
    """The number after the last "Probability:". Other figures in a reasoning are not its forecast."""
    labels = list(_LABEL.finditer(reply))
    match = _LABELLED.match(reply, labels[-1].end()) if labels else None
    return _value(match) if match and not _RANGE.match(reply, match.end(1) - 1) else None


def only_probability(reply: str) -> float | None:
    """The answer to a request for the probability alone: it must hold just one."""
    if whole := _WHOLE_NUMBER.fullmatch(reply):
        # It was asked for a percentage, but a bare 1 could as well mean certainty.
        return int(whole[1]) / 100 if int(whole[1]) != 1 and int(whole[1]) <= 100 else None
    if (stated := stated_probability(reply)) is not None:
        return stated
    if _OF_NO.search(reply) or _RANGE.search(reply):
        return None
    values = {_value(match) for match in _ANYWHERE.finditer(reply) if match[2] or "." in match[1]}
    return values.pop() if len(values) == 1 else None


def without_probability(reasoning: str) -> str:
    """A reasoning up to its stated probability, or else to the end of its last whole sentence or line."""
    if stated_probability(reasoning) is not None:
        return reasoning[: list(_LABEL.finditer(reasoning))[-1].start()].rstrip()
    ends = list(re.finditer(r"[.!?](?=\s|$)|\n", reasoning))
    return reasoning[: ends[-1].end()].rstrip() if ends else reasoning


def rating(reply: str) -> int | None:
    labelled = re.findall(r"rating\W{0,6}(?:is |of )?(\d+)", reply, re.IGNORECASE)
    found = labelled or re.findall(r"^\W*(\d)(?:\s*/\s*6)?\W*$", reply)
    return int(found[-1]) if found and found[-1] in tuple("0123456") else None


def queries(reply: str, count: int) -> list[str]:
    lines = re.findall(r"^[\W\d]*query[ \d*]*:(.*)$", reply, re.IGNORECASE | re.MULTILINE)
    tidy = (line.strip(" \t\r*\"'`")[:MAX_QUERY_CHARACTERS] for line in lines)
    return list(dict.fromkeys(filter(None, tidy)))[:count]
