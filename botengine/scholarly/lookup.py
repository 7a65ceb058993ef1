"""Looking a DOI up in every service. One that fails costs only its own features."""

import math
import re
from collections.abc import Callable
from datetime import date
from typing import Protocol
from urllib.parse import quote

from botengine.features.finding import MAX_TEXT_LENGTH, Findings
from botengine.scholarly import client, crossref, openalex, semantic_scholar
from botengine.scholarly.client import Service, ServiceError
from botengine.scholarly.values import Values
from studies.errors import Refused
from studies.progress import Progress, ignore_progress

_LookUp = Callable[[Service, str, date], Values | None]
# Where two know a feature, the later one is believed.
_SERVICES: list[tuple[Callable[[], Service], _LookUp]] = [
    (client.crossref, crossref.look_up),
    (client.openalex, openalex.look_up),
    (client.semantic_scholar, semantic_scholar.look_up),
]


class Cache(Protocol):
    def get(self, key: str) -> Findings | None: ...

    def __setitem__(self, key: str, findings: Findings) -> None: ...


def check_doi(doi: str) -> None:
    if not re.fullmatch(r"10\.\d{4,9}/\S{1,250}", doi) or {".", ".."} & set(doi.split("/")):
        raise Refused(f'"{doi[:80]}" is not a DOI, such as 10.1126/science.1215647.')


def look_up_doi(
    doi: str, as_of: date, cache: Cache, progress: Progress = ignore_progress
) -> tuple[Findings, list[str]]:
    """What the services know, and a note on each that failed or does not know the paper."""
    check_doi(doi)
    findings: Findings = {}
    notes = []
    for done, (connect, look_up) in enumerate(_SERVICES, 1):
        with connect() as service:
            key = f"{service.url} {doi} {as_of}"
            try:
                if (found := cache.get(key)) is None:
                    found = cache[key] = _ask(service, look_up, doi, as_of)
                findings |= found
            except ServiceError as error:
                notes.append(str(error))
        progress(done / len(_SERVICES))
    return findings, notes


def _ask(service: Service, look_up: _LookUp, doi: str, as_of: date) -> Findings:
    try:
        values = look_up(service, quote(doi), as_of)
        if values is None:
            raise ServiceError(f"{service.name} does not know this DOI.")
        return {
            name: {"value": _plain(name, value), "source": service.name, "is_current": name in values.current}
            for name, value in (values.dated | values.current).items()
            if value is not None
        }
    except (LookupError, TypeError, ValueError, AttributeError):
        raise ServiceError(f"{service.name} sent a reply that this release does not understand.") from None


def _plain(name: str, value: float | str) -> float | str:
    if name == "subject":
        return str(value).replace("\0", "")[:MAX_TEXT_LENGTH]
    if not math.isfinite(number := float(value)):
        raise ValueError(name)
    return int(number) if number.is_integer() else round(number, 4)
