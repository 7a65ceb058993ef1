"""Reading ForecastBench's question sets and resolution sets. No Django here."""

import json
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import UTC, datetime
from typing import IO, Any

from markets.claims import tidy_id
from markets.html_text import as_markdown
from markets.specs import QuestionSpec, is_web_address
from studies.errors import Refused
from studies.limits import MB, read_limited
from studies.tables.reader import decode_text

MAX_BYTES = 50 * MB
MAX_ENTRIES = 20_000

Record = dict[str, Any]


@dataclass(frozen=True)
class Entry:
    """One yes/no question. A question on a data series gives one entry for each of its dates."""

    spec: QuestionSpec
    source: str
    source_id: str
    is_market: bool
    crowd: float | None
    """The source market's probability at `crowd_at`."""
    crowd_at: datetime | None
    due_at: datetime | None
    outcome: int | None
    resolved_at: datetime | None


@dataclass(frozen=True)
class QuestionSet:
    entries: list[Entry]
    skipped: list[tuple[str, str]]
    """(id, reason)"""


def read_forecastbench(
    file: IO[bytes], name: str, resolutions_file: IO[bytes] | None = None, resolutions_name: str = ""
) -> QuestionSet:
    records, due_at = _load(file, name, "questions")
    outcomes = _outcomes(resolutions_file, resolutions_name, due_at) if resolutions_file else {}
    entries: dict[str, Entry] = {}
    skipped = []
    for number, record in enumerate(records, 1):
        if isinstance(record.get("id"), list):
            skipped.append((" & ".join(map(str, record["id"])), "it combines two other questions"))
            continue
        try:
            for entry in _entries(record, due_at, outcomes):
                if entries.setdefault(entry.spec.key, entry) is not entry:
                    raise ValueError(f'the id "{entry.source_id}" is used twice')
                if len(entries) > MAX_ENTRIES:
                    raise ValueError(f"a set may hold at most {MAX_ENTRIES:,} questions")
        except ValueError as error:
            raise Refused(f"{name}, question {number}: {error}. Nothing was imported.") from None
    return QuestionSet(list(entries.values()), skipped)


def _load(file: IO[bytes], name: str, part: str) -> tuple[list[Record], datetime | None]:
    data = read_limited(file, name, MAX_BYTES)
    try:
        content = json.loads(decode_text(data, name))
    except (ValueError, RecursionError) as error:
        raise Refused(f"{name} is not JSON ({error}). Nothing was imported.") from None
    records = content.get(part) if isinstance(content, dict) else None
    if not isinstance(records, list) or not all(isinstance(record, dict) for record in records):
        raise Refused(f'{name} is not a ForecastBench file with a list of "{part}". Nothing was imported.')
    try:
        return records, _moment(_text(content, "forecast_due_date"))
    except ValueError as error:
        raise Refused(f"{name}: {error}. Nothing was imported.") from None


_Outcomes = dict[tuple[str, str], dict[datetime | None, int]]


def _outcomes(file: IO[bytes], name: str, due_at: datetime | None) -> _Outcomes:
    records, its_due_at = _load(file, name, "resolutions")
    if due_at and its_due_at and due_at != its_due_at:
        raise Refused(
            f"{name} resolves the set of {its_due_at:%Y-%m-%d}, but the questions are those of "
            f"{due_at:%Y-%m-%d}. Nothing was imported."
        )
    outcomes: _Outcomes = {}
    for number, record in enumerate(records, 1):
        # Until a question is resolved, `resolved_to` holds the crowd's latest probability.
        if record.get("resolved") is True and record.get("resolved_to") in (0, 1):
            try:
                date = _moment(_text(record, "resolution_date"))
            except ValueError as error:
                raise Refused(f"{name}, resolution {number}: {error}. Nothing was imported.") from None
            by_date = outcomes.setdefault((_text(record, "source"), _text(record, "id")), {})
            by_date[date] = int(record["resolved_to"])
    return outcomes


def _entries(record: Record, due_at: datetime | None, outcomes: _Outcomes) -> Iterator[Entry]:
    source, source_id = _text(record, "source"), _text(record, "id")
    if not (source and source_id and _text(record, "question")):
        raise ValueError('it needs an "id", a "source" and a "question"')
    known = outcomes.get((source, source_id), {})
    frozen_at = _moment(_text(record, "freeze_datetime"))
    dates = record.get("resolution_dates")
    if isinstance(dates, list) and dates:
        if due_at is None:
            raise ValueError('it is on a data series, so the file needs a "forecast_due_date"')
        for date in filter(None, (_moment(str(each)) for each in dates)):
            # The same series comes back in later sets, to be compared with another day's value.
            key = f"{source}-{source_id[:64]}-{due_at:%Y%m%d}-{date:%Y%m%d}"
            spec = _spec(record, key, due_at, date, is_series=True)
            outcome = known.get(date)
            resolved_at = None if outcome is None else date
            yield Entry(spec, source, source_id, False, None, frozen_at, due_at, outcome, resolved_at)
    else:
        begins_at = _moment(_text(record, "market_info_open_datetime"))
        closes_at = _moment(_text(record, "market_info_close_datetime"))
        spec = _spec(record, f"{source}-{source_id}", begins_at, closes_at, is_series=False)
        resolved_at, outcome = next(iter(known.items()), (None, None))
        yield Entry(spec, source, source_id, True, _crowd(record), frozen_at, due_at, outcome, resolved_at)


def _spec(
    record: Record, key: str, begins_at: datetime | None, closes_at: datetime | None, is_series: bool
) -> QuestionSpec:
    wording, background = _text(record, "question"), _text(record, "background")
    if is_series:
        wording = wording.replace("{resolution_date}", f"{closes_at:%Y-%m-%d}")
        wording = wording.replace("{forecast_due_date}", f"{begins_at:%Y-%m-%d}")
        if value := _text(record, "freeze_datetime_value"):
            explanation = _text(record, "freeze_datetime_value_explanation")
            latest = f"{explanation} On {_text(record, 'freeze_datetime')[:10]}: {value}"
            background = _paragraphs(background, latest.strip())
    title, _, small_print = wording.partition("\n\n")
    criteria = (_text(record, name) for name in ("market_info_resolution_criteria", "resolution_criteria"))
    url = _text(record, "url")
    try:
        key = tidy_id(key)
    except ValueError as error:
        raise ValueError(f"its source and id together {error}") from None
    return QuestionSpec(
        key=key,
        title=" ".join(title.split()),
        background=as_markdown(background),
        criteria=as_markdown(_paragraphs(small_print, *criteria)),
        url=url if is_web_address(url) else "",
        begins_at=None if begins_at and closes_at and closes_at < begins_at else begins_at,
        closes_at=closes_at,
        resolves_at=closes_at if is_series else None,
    )


def _paragraphs(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def _text(record: Record, name: str) -> str:
    value = record.get(name)
    text = "" if value is None else str(value).replace("\r\n", "\n").replace("\0", "").strip()
    # JSON can spell half of a surrogate pair, which no database stores.
    return "" if text == "N/A" else text.encode(errors="replace").decode()


def _moment(text: str) -> datetime | None:
    if not text:
        return None
    try:
        moment = datetime.fromisoformat(text)
        return moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise ValueError(f'"{text[:40]}" is not a date such as 2026-01-31') from None


def _crowd(record: Record) -> float | None:
    try:
        value = float(_text(record, "freeze_datetime_value"))
    except ValueError:
        return None
    return value if 0 <= value <= 1 else None
