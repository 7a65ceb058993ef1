"""What a source finds, and the one gate that all of it must pass."""

import re
import unicodedata
from dataclasses import dataclass
from datetime import date
from typing import Protocol
from urllib.parse import urlsplit

from django.utils.translation import gettext as _

from botengine.forecaster.calling import Plan
from botengine.forecaster.problem import Problem

MAX_ARTICLE_CHARACTERS = 12_000
FORECASTING_SITES = (
    "metaculus.com",
    "manifold.markets",
    "polymarket.com",
    "kalshi.com",
    "predictit.org",
    "gjopen.com",
    "goodjudgment.com",
    "infer-pub.com",
    "randforecastinginitiative.org",
    "cset-foretell.com",
    "forecastbench.org",
    "metaforecast.org",
    "electionbettingodds.com",
    "replicationmarkets.com",
)
_REPLICATION = re.compile(
    r"replica[tb]|replikat|réplica|reproducib|many ?labs|registered report|multi-?(?:lab|site)|meta-?analy"
    r"|(?:fail\w*|unable|attempt\w*|not|n't)(?: to| be)? (?:reproduc|repeat|confirm|hold up)"
    r"|(?:repeated|reproduced|re-?ran|redid) the (?:original )?(?:study|experiment|finding|effect|result)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Article:
    source: str
    title: str
    published: str
    """An ISO date: the latest on which this text can have appeared. Empty if that is not known."""
    text: str = ""
    url: str = ""
    fault: str = ""
    """Why its source knows that it cannot be used."""


@dataclass(frozen=True)
class Found:
    articles: list[Article]
    troubles: list[str]


class Source(Protocol):
    def search(self, problem: Problem, queries: list[str], cutoff: date, count: int) -> Plan[Found]:
        """Up to `count` articles for each query."""


def is_forecasting_site(url: str) -> bool:
    host = (urlsplit(url).hostname or "").rstrip(".")
    return any(host == site or host.endswith(f".{site}") for site in FORECASTING_SITES)


def web_address(url: object) -> str:
    """The address if a page may link to it; otherwise empty."""
    if not isinstance(url, str) or not url.isprintable():
        return ""
    try:
        parts = urlsplit(url)
    except ValueError:
        return ""
    return url if parts.scheme in ("http", "https") and parts.hostname else ""


def speaks_of_replication(text: str) -> bool:
    plain = re.sub(r"\u00ad|-\s*\n\s*", "", unicodedata.normalize("NFKC", text)).replace("’", "'")
    return bool(_REPLICATION.search(" ".join(plain.split())))


def replication_fault() -> str:
    return _("It may report a replication.")


def reason_to_exclude(article: Article, problem: Problem, cutoff: date) -> str:
    if not article.published:
        return _("It has no date.")
    if date.fromisoformat(article.published) > cutoff:
        return _("It was published or changed after the cut-off.")
    if is_forecasting_site(article.url):
        return _("It is on a forecasting site.")
    # Any mention counts: a report of a replication need not name the paper, and one leak spoils a forecast.
    if (
        problem.claim
        and article.source != "paper"
        and speaks_of_replication(f"{article.title}\n{article.text}")
    ):
        return replication_fault()
    return article.fault
