"""The ways in which a line says who speaks, and when."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

MAX_LABEL = 80
TIME = r"\d{1,3}:\d{1,2}(?::\d{1,2})?(?:[.,]\d{1,7})?"
TIME_RANGE = re.compile(rf"\s*({TIME})\s*-->\s*({TIME})(?:\s.*)?$")
_STAMP = rf"[\[(]?(?P<time>{TIME})(?: ?[-–] ?{TIME})?[\])]?"
_LABEL = rf"(?P<label>[^\s:：][^:：]{{0,{MAX_LABEL - 1}}}?)"
_COLON = r" ?(?::(?:\s+|$)|：\s*)"
_FORMS = [
    re.compile(rf"\s*{form}")
    for form in (
        rf"{_STAMP}\s*$",
        rf"{_STAMP}\s+(?:[-–] )?{_LABEL}{_COLON}",
        rf"{_LABEL}\s+{_STAMP}(?:{_COLON}|\s*$)",
        rf"{_LABEL}{_COLON}(?:[\[(](?P<time>{TIME})[\])]\s*)?",
        rf"{_LABEL}(?:\t|\s\s)\s{{0,8}}{_STAMP}\s+",
        rf"{_STAMP}\s+{_LABEL}\s*$",
    )
]
_LEADING_STAMP = re.compile(rf"\s*(?=[\[(]|\d+:\d\d:\d\d){_STAMP}(?:\s+|(?<=[\])]))")

INTERVIEWER_LABEL = re.compile(r"(?i)\b(interviewer|moderator|researcher|facilitator)\b|^(i|int|q)\s?\d*$")
_ROLE_LABEL = re.compile(r"(?i)((scripted )?participant|interviewee|respondent|speaker|[apr])\s?\d*$")
_UNNAMED_LABEL = re.compile(r"(?i)(unknown|other) speaker( \d+)?$")
_NOT_A_SPEAKER = re.compile(
    r"(?i)(date|time|duration|length|location|place|title|topic|subject|notes?|file|project|transcript)$"
)
_PARTICLE = re.compile(r"(van|von|der|den|de|del|della|di|da|dos|du|la|le|al|el|bin|ibn|ten|ter)$")


@dataclass(frozen=True)
class Heading:
    label: str
    time: str
    label_start: int
    speech_start: int


def heading_of(line: str) -> Heading | None:
    """What the start of a line would say if it were a heading. `speakers_among` decides whether it is."""
    if ":" not in line and "：" not in line:
        return None
    if times := TIME_RANGE.match(line):
        return Heading("", times[1], 0, len(line))
    for form in _FORMS:
        if found := form.match(line):
            if "label" not in form.groupindex:
                return Heading("", found["time"], 0, found.end())
            label = found["label"].rstrip()
            if form is _FORMS[-1] and not is_a_name(label):
                break
            return Heading(label, found["time"] or "", found.start("label"), found.end())
    return time_heading_of(line)


def time_heading_of(line: str) -> Heading | None:
    found = _LEADING_STAMP.match(line)
    return Heading("", found["time"], 0, found.end()) if found else None


def is_a_name(label: str) -> bool:
    """Whether it is written as names are: "Zoë van Dam (she/her)", but not "Two things"."""
    if INTERVIEWER_LABEL.fullmatch(label) or _ROLE_LABEL.match(label) or _UNNAMED_LABEL.match(label):
        return True
    words = re.sub(r"\(.*?\)", " ", label).split()
    if not 0 < len(words) <= 6 or re.search(r"[?!。，]|,$|\b\d{4}\b|\w{3}\.$", label) or len(words[0]) > 24:
        return False
    return all(word == word.upper() or word != word.lower() or _PARTICLE.match(word) for word in words)


def speakers_among(labels: Sequence[str]) -> set[str]:
    """Which are speakers, given the would-be label (or "") of each cue or line of a file."""
    counts = Counter(label for label in labels if label and not _NOT_A_SPEAKER.match(label))
    counts = Counter({label: n for label, n in counts.items() if len(label.split()) <= 10})
    names = {label for label in counts if is_a_name(label)}
    if 2 * counts.total() > len(labels):
        # Nearly everything is labelled, and people sign in to meetings as "sam's laptop".
        return names | {x for x, n in counts.items() if n > 1 or (x.islower() and len(x.split()) <= 3)}
    if len(names) > 1 or any(counts[x] > 1 or INTERVIEWER_LABEL.search(x) for x in names):
        return names | {x for x, n in counts.items() if n > 2 and len(x.split()) <= 4}
    return {label for label in names if _ROLE_LABEL.match(label) or label == labels[0]}


def speakers_of_lines(headings: Sequence[Heading | None]) -> set[str]:
    """The same for written text, given `heading_of` each line that is not blank."""
    labels = [each.label if each else "" for each in headings if not each or each.label]
    # "00:14 Okay" is no speaker, but a full name with a time beside it is one however seldom it comes.
    timed = Counter(each.label for each in headings if each and each.time and each.label)
    whole = {label for label, count in timed.items() if is_a_name(label) and (count > 1 or " " in label)}
    return speakers_among(labels) | whole


def seconds_of(time: str, bare_milliseconds: bool = False) -> float:
    """Teams once wrote 4 s and 70 ms as "0:0:4.70": that is `bare_milliseconds`."""
    whole, _, fraction = time.replace(",", ".").partition(".")
    seconds = sum(int(part) * 60**place for place, part in enumerate(reversed(whole.split(":"))))
    return round(seconds + float("0." + (fraction.zfill(3) if bare_milliseconds else fraction or "0")), 3)


def clock_time(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    return f"{minutes // 60:02}:{minutes % 60:02}:{second:02}"
