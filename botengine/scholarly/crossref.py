"""What a paper's publisher deposited with Crossref."""

from datetime import date

from botengine.scholarly.client import Service
from botengine.scholarly.values import Values, age_in_years


def look_up(service: Service, doi: str, as_of: date) -> Values | None:
    reply = service.get(f"/works/{doi}")
    if reply is None:
        return None
    work = reply["message"]
    year, month, day = [*work.get("issued", {}).get("date-parts", [[None]])[0], 1, 1][:3]
    dated = {
        "age": year and age_in_years(date(year, month, day), as_of),
        "author_count": len(work.get("author", [])) or None,
        # A publisher that deposits no references shows as zero.
        "references": work.get("references-count") or None,
        "funded": 1 if work.get("funder") else None,
    }
    return Values(dated, {"citations": work.get("is-referenced-by-count")})
