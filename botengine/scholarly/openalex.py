"""A paper's citations, authors and venue from OpenAlex."""

from collections import Counter
from datetime import date
from itertools import islice
from statistics import fmean
from typing import Any

from botengine.scholarly.client import Service, openalex_results
from botengine.scholarly.values import MAX_AUTHORS, Values, age_in_years

MAX_COCITING_PAPERS = 1000
EARLY_YEARS = 3


def look_up(service: Service, doi: str, as_of: date) -> Values | None:
    work = service.get(f"/works/doi:{doi}")
    if work is None:
        return None
    authorships = work.get("authorships") or []
    author_ids = [_key(each["author"]) for each in authorships if each["author"].get("id")][:MAX_AUTHORS]
    published = date.fromisoformat(work["publication_date"])
    topic = work.get("primary_topic") or {}
    dated = {
        "age": age_in_years(published, as_of),
        "author_count": len(authorships) or None,
        "references": len(work.get("referenced_works") or []) or None,
        "funded": 1 if work.get("funders") or work.get("awards") else None,
        "subject": topic.get("field", {}).get("display_name"),
        "subject_code": int(_key(topic["subfield"])) if topic.get("subfield") else None,
        **_citations(service, _key(work), published, as_of),
    }
    if dated["references"] and author_ids:
        own = _count(service, f"cited_by:{_key(work)},authorships.author.id:{'|'.join(author_ids)}")
        dated["self_citation_share"] = min(1, own / dated["references"])
    current = {"open_access": (work.get("open_access") or {}).get("is_oa"), **_authors(service, author_ids)}
    institutions = [each for one in authorships for each in one.get("institutions") or [] if each.get("id")]
    if institutions:
        current["affiliation_h_index"] = _summary(
            service.get(f"/institutions/{_key(institutions[0])}"), "h_index"
        )
    if source := (work.get("primary_location") or {}).get("source"):
        of_year = f"primary_location.source.id:{_key(source)},publication_year:{published.year}"
        dated["venue_papers"] = papers = _count(service, of_year)
        current |= _venue(service, _key(source), of_year, papers)
    return Values(dated, current)


def _key(entity: dict[str, Any]) -> str:
    """`W123` of `https://openalex.org/W123`."""
    return entity["id"].rpartition("/")[2]


def _summary(entity: dict[str, Any] | None, name: str) -> float | None:
    return ((entity or {}).get("summary_stats") or {}).get(name)


def _count(service: Service, works: str) -> int:
    return service.get("/works", {"filter": works, "per_page": 1, "select": "id"})["meta"]["count"]


def _mean(values: list[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def _citations(service: Service, work: str, published: date, as_of: date) -> dict[str, Any]:
    """Counted from the citing papers' dates, for a work's own yearly counts go back only ten years."""
    groups = service.get(
        "/works", {"filter": f"cites:{work},to_publication_date:{as_of}", "group_by": "publication_year"}
    )
    by_year = {int(each["key"]): each["count"] for each in groups["group_by"] if str(each["key"]).isdecimal()}
    early_end = min(as_of, date(published.year + EARLY_YEARS, 12, 31))
    early = {
        "filter": f"cites:{work},to_publication_date:{early_end}",
        "select": "referenced_works",
        "sort": "publication_date",
    }
    cocited = Counter(
        other
        for citing in islice(openalex_results(service, "/works", early), MAX_COCITING_PAPERS)
        for other in set(citing["referenced_works"])
        if not other.endswith(f"/{work}")
    )
    last_years = range(max(published.year, as_of.year - 3), as_of.year)
    return {
        "citations": sum(by_year.values()),
        "citations_per_year": sum(by_year.values()) / max(age_in_years(published, as_of), 1),
        "citation_velocity": _mean([by_year.get(year, 0) for year in last_years]),
        "early_citations": sum(count for year, count in by_year.items() if year <= early_end.year),
        "cocited_twice": sum(count >= 2 for count in cocited.values()),
        "cocited_three_times": sum(count >= 3 for count in cocited.values()),
    }


def _authors(service: Service, author_ids: list[str]) -> dict[str, Any]:
    authors = [author for key in author_ids if (author := service.get(f"/authors/{key}"))]
    return {
        "author_papers": _mean([author.get("works_count") for author in authors]),
        "author_h_index": _mean([_summary(author, "h_index") for author in authors]),
        "author_citations": _mean([author.get("cited_by_count") for author in authors]),
    }


def _venue(service: Service, key: str, of_year: str, papers: int) -> dict[str, Any]:
    source = service.get(f"/sources/{key}") or {}
    sample = service.get(
        "/works", {"filter": of_year, "select": "fwci", "sample": 100, "seed": 1, "per_page": 100}
    )
    return {
        "venue_citedness": _summary(source, "2yr_mean_citedness"),
        "venue_field_impact": _mean([work.get("fwci") for work in sample["results"]]),
        "venue_h_index": _summary(source, "h_index"),
        "venue_share_cited": _count(service, f"{of_year},cited_by_count:>0") / papers if papers else None,
        "venue_citations": source.get("cited_by_count"),
    }
