"""News: GDELT's DOC 2.0 search for the addresses, then each article's own page for its text."""

import os
import threading
from dataclasses import asdict, replace
from datetime import date, timedelta
from functools import partial
from typing import Any

from django.utils import timezone
from django.utils.translation import gettext as _

from botengine.forecaster.calling import Answer, Call, Plan
from botengine.forecaster.problem import Problem
from botengine.forecaster.replies import storable
from botengine.forecaster.sources.article import Article, Found, reason_to_exclude, web_address
from botengine.forecaster.sources.pages import PageReader
from botengine.forecaster.sources.searching import found_in, plain_words
from botengine.scholarly.client import Service, ServiceError

SECONDS_BETWEEN_SEARCHES = 5.0
DEPENDABLE = timedelta(days=90)


def gdelt() -> Service:
    url = os.environ.get("GDELT_URL") or "https://api.gdeltproject.org/api/v2/doc"
    return Service("GDELT", url, SECONDS_BETWEEN_SEARCHES, backoff_seconds=SECONDS_BETWEEN_SEARCHES)


class News:
    def __init__(self, service: Service, reader: PageReader) -> None:
        self._service, self._reader = service, reader
        self._one_at_a_time = threading.Lock()

    def search(self, problem: Problem, queries: list[str], cutoff: date, count: int) -> Plan[Found]:
        searches = filter(None, map(plain_words, queries))
        answers = yield [
            Call(["gdelt", words, cutoff, count], partial(self._list, words, cutoff, count))
            for words in searches
        ]
        found = found_in(answers)
        if cutoff < timezone.localdate() - DEPENDABLE:
            found.troubles.append(
                _("GDELT is dependable only for the last three months; this cut-off is older.")
            )
        listed = {article.url: article for article in found.articles}
        wanted = [url for url, article in listed.items() if not reason_to_exclude(article, problem, cutoff)]
        pages = yield [Call(["page", url], partial(self._reader.read, url)) for url in wanted]
        for url, page in zip(wanted, pages, strict=True):
            if page.error:
                listed[url] = replace(listed[url], fault=page.error)
            else:
                # The page is read today, so it counts from its latest change.
                published = max(listed[url].published, page.value["changed"])
                listed[url] = replace(listed[url], text=page.value["text"], published=published)
        return Found(list(listed.values()), found.troubles)

    def _list(self, words: str, cutoff: date, count: int) -> Answer:
        parameters: dict[str, str | int] = {
            "query": words,
            "mode": "artlist",
            "format": "json",
            "sort": "hybridrel",
            "maxrecords": count,
            "startdatetime": f"{cutoff - DEPENDABLE:%Y%m%d}000000",
            "enddatetime": f"{cutoff:%Y%m%d}235959",
        }
        try:
            with self._one_at_a_time:
                entries = self._service.get("/doc", parameters).get("articles", [])
            return Answer(
                [asdict(_article(each)) for each in entries[:count] if web_address(each.get("url"))]
            )
        except ServiceError as error:
            return Answer(error=str(error))
        except (AttributeError, KeyError, TypeError):
            return Answer(error=_("GDELT sent a reply that is not a list of articles."))


def _article(entry: dict[str, Any]) -> Article:
    try:
        seen = str(date.fromisoformat(str(entry.get("seendate"))[:8]))
    except ValueError:
        seen = ""
    return Article("news", storable(entry.get("title") or ""), seen, url=entry["url"])
