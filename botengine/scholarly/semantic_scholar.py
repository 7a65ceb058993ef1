"""Why, and how much, a paper cites and is cited, from Semantic Scholar's Graph API."""

from datetime import date
from statistics import fmean
from typing import Any

from botengine.scholarly.client import Service
from botengine.scholarly.values import MAX_AUTHORS, Values

PAGE = 1000
# The service will not page past this.
MAX_ITEMS = 9999
_INTENTS = {"background": "background", "method": "methodology", "result": "result"}


def look_up(service: Service, doi: str, as_of: date) -> Values | None:
    paper = service.get(f"/paper/DOI:{doi}", {"fields": "authors"})
    if paper is None:
        return None
    path = f"/paper/{paper['paperId']}"
    dated: dict[str, int] = {}
    if references := _items(service, f"{path}/references", "intents,isInfluential"):
        dated |= _tally(references, "references")
        influential = [each for each in references if each.get("isInfluential")]
        dated["influential_method_references"] = _tally(influential, "references")["method_references"]
    citations = _items(service, f"{path}/citations", "intents,isInfluential,year,publicationDate")
    if citations is not None:
        dated |= _tally([each for each in citations if _is_out_by(each["citingPaper"], as_of)], "citations")
    totals = [
        sum(each.get("influentialCitationCount") or 0 for each in papers)
        for author in (paper.get("authors") or [])[:MAX_AUTHORS]
        if author.get("authorId")
        and (papers := _items(service, f"/author/{author['authorId']}/papers", "influentialCitationCount"))
    ]
    return Values(dated, {"author_influential_citations": fmean(totals) if totals else None})


def _items(service: Service, path: str, fields: str) -> list[dict[str, Any]] | None:
    """None if the list is withheld, as some publishers ask, or is too long to be had whole."""
    items: list[dict[str, Any]] = []
    offset = 0
    while offset < MAX_ITEMS:
        page = service.get(path, {"fields": fields, "offset": offset, "limit": min(PAGE, MAX_ITEMS - offset)})
        if page is None or page["data"] is None:
            return None
        items += page["data"]
        if (page.get("next") or 0) <= offset:
            return items
        offset = page["next"]
    return None


def _is_out_by(paper: dict[str, Any], as_of: date) -> bool:
    """One with only a year counts from that year's end; one with no date does not count."""
    return (paper.get("publicationDate") or f"{paper.get('year') or 9999}-12-31") <= as_of.isoformat()


def _tally(links: list[dict[str, Any]], noun: str) -> dict[str, int]:
    by_intent = {
        f"{name}_{noun}": sum(intent in (each.get("intents") or []) for each in links)
        for name, intent in _INTENTS.items()
    }
    return by_intent | {f"influential_{noun}": sum(bool(each.get("isInfluential")) for each in links)}
