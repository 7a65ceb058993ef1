"""The features that a paper's own text gives."""

import re
from dataclasses import dataclass
from typing import Any

from botengine.features.apparatus import find_authors, find_references
from botengine.features.finding import Finding, Findings
from botengine.features.paper_text import PaperText
from botengine.features.sample_size import find_sample_size
from botengine.features.statistics import Result, find_p_values, find_results

ALPHA = 0.05
# With less text than this, silence about funding or data means nothing.
WHOLE_PAPER_CHARACTERS = 3000
_SIGNS = {"<": -1, "=": 0, ">": 1}
_NEAR = r"(?:[^.]|\.(?!\s)){0,120}?"
_REPOSITORY = (
    r"osf\.io|open science framework|\bOSF\b|zenodo|figshare|dryad|dataverse|icpsr|github|researchbox"
    r"|openneuro"
)
_STATEMENTS = {
    "funded": rf"\b(?:research|work|study|studies|project|article|paper|manuscript|authors?)\b{_NEAR}"
    r"\b(?:funded|financed|supported(?=,? (?:in part|partly|by (?:a |an |the )?(?:\w+ )?(?:grant|fund|award|"
    r"fellowship|(?-i:[A-Z])))))|\b(?:financial support|funding) (?:from|by|was provided|for this)\b"
    r"|\bgrants? (?:nos?\.|numbers?|#)|\bgrants? from\b",
    "preregistered": rf"\b(?:we|was|were|is|are|been|our|this)\b(?: \w+){{0,3}} pre-? ?registered\b"
    rf"|\bpre-? ?(?:registrations?|analysis plan)\b{_NEAR}(?:available|found|{_REPOSITORY})"
    r"|aspredicted\.org|AEARCTR-\d+|\bNCT\d{8}\b",
    "open_data": rf"\b(?:data(?: ?sets?)?|replication (?:files|materials|package))\b{_NEAR}"
    rf"(?:{_REPOSITORY}|\b(?:available|deposited|posted|accessed|found) (?:online )?(?:at|from|via):? https?:"
    rf")|\b(?-i:All|The|Our|Data)\b(?: \w+){{0,2}}?(?<=data)\b{_NEAR}\b(?:publicly|openly|freely) available",
}
_DENIAL = re.compile(
    r"\b(?:not|no(?!\.)|none|neither|never|cannot|without)\b|\b(?:up)?on (?:\w+ )?request", re.I
)


@dataclass(frozen=True)
class PaperReading:
    findings: Findings
    tests: list[dict[str, Any]]
    doi: str


def read_paper(paper: PaperText) -> PaperReading:
    results = find_results(paper.text)
    references, references_start = find_references(paper)
    found = {
        **_statistics(paper, results),
        "sample_size": find_sample_size(paper, results, references_start),
        "author_count": find_authors(paper),
        "references": references,
        **{name: _statement(paper, pattern) for name, pattern in _STATEMENTS.items()},
    }
    doi = re.search(r"\b10\.\d{4,9}/\S*[^\s.,;)]", f"{paper.metadata.get('Subject', '')} {paper.first_page}")
    return PaperReading(
        findings={name: finding for name, finding in found.items() if finding},
        tests=[_test(paper, result) for result in results],
        # APA journals print the supplement's DOI, the paper's own with this ending, above it.
        doi=doi[0].lower().removesuffix(".supp") if doi else "",
    )


def _test(paper: PaperText, result: Result) -> dict[str, Any]:
    reported = result.reported
    return {
        "type": result.type,
        "df1": _whole_if_whole(result.df1),
        "df2": _whole_if_whole(result.df2),
        "value": result.value,
        "p": result.p,
        "page": paper.page_at(result.start),
        "relation": result.relation,
        "reported_p": reported and f"{reported.relation} {reported.value:g}",
        "correlation": result.correlation,
        "quote": paper.quote(result.start, reported.end if reported else result.end),
    }


def _whole_if_whole(number: float | None) -> float | None:
    return int(number) if number and number.is_integer() else number


def _statistics(paper: PaperText, results: list[Result]) -> Findings:
    """From recomputed p-values; from the reported ones only where no test could be recomputed."""
    p_values = [(each.p, -_SIGNS[each.relation], each.start, each.end) for each in results] or [
        (each.value, _SIGNS[each.relation], each.start, each.end) for each in find_p_values(paper.text)
    ]
    if not p_values:
        return {}
    (smallest, sign, start, end), largest = min(p_values), max(p_values)
    significant = sum(p < ALPHA if sign == 0 else sign < 0 and p <= ALPHA for p, sign, _, _ in p_values)
    return {
        "smallest_p": paper.finding(smallest, start, end),
        "p_sign": paper.finding(sign, start, end, margin=0),
        "p_range": paper.finding(largest[0] - smallest, *largest[2:]),
        "tests_reported": {"value": len(p_values), "source": "paper"},
        "tests_significant": {"value": significant, "source": "paper"},
        "bare_p_values_only": {"value": int(not results), "source": "paper"},
    }


def _statement(paper: PaperText, pattern: str) -> Finding | None:
    """1 if the paper says so. 0 if it denies it, or is whole and silent."""
    text, denial = paper.text.replace("\n", " "), None
    for match in re.finditer(pattern, text, re.IGNORECASE):
        start, end = match.span()
        before = re.split(r"[.;]\s", text[max(0, start - 60) : start])[-1]
        after = re.split(r"[.;,]\s", text[end : end + 60])[0]
        if not _DENIAL.search(before + match[0] + (after if "request" in after else "")):
            return paper.finding(1, start, end)
        denial = denial or paper.finding(0, start, end)
    return denial or ({"value": 0, "source": "paper"} if len(text) >= WHOLE_PAPER_CHARACTERS else None)
