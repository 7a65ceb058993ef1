"""Abstracts from OpenAlex."""

import threading
from dataclasses import asdict
from datetime import date
from functools import partial
from itertools import islice
from typing import Any

from django.utils.translation import gettext as _

from botengine.forecaster.calling import Answer, Call, Plan
from botengine.forecaster.problem import Problem
from botengine.forecaster.replies import storable
from botengine.forecaster.sources.article import MAX_ARTICLE_CHARACTERS, Article, Found, web_address
from botengine.forecaster.sources.searching import found_in, plain_words
from botengine.scholarly.client import Service, ServiceError, openalex_results


class OpenAlex:
    def __init__(self, service: Service) -> None:
        self._service = service
        self._one_at_a_time = threading.Lock()

    def search(self, problem: Problem, queries: list[str], cutoff: date, count: int) -> Plan[Found]:
        searches = filter(None, map(plain_words, queries))
        answers = yield [
            Call(["openalex", words, cutoff, count], partial(self._works, words, cutoff, count))
            for words in searches
        ]
        return found_in(answers)

    def _works(self, words: str, cutoff: date, count: int) -> Answer:
        parameters: dict[str, str | int] = {
            "search": words,
            "filter": f"to_publication_date:{cutoff},has_abstract:true",
            # No citation counts: today's would carry news from after the cut-off.
            "select": "id,doi,title,publication_date,abstract_inverted_index",
            "per_page": count,
        }
        try:
            with self._one_at_a_time:
                works = list(islice(openalex_results(self._service, "/works", parameters), count))
            return Answer([asdict(_article(work)) for work in works])
        except ServiceError as error:
            return Answer(error=str(error))
        except (AttributeError, KeyError, TypeError, ValueError):
            return Answer(error=_("OpenAlex sent a reply that is not a list of works."))


def _article(work: dict[str, Any]) -> Article:
    places = (work.get("abstract_inverted_index") or {}).items()
    abstract = " ".join(word for _at, word in sorted((at, word) for word, ats in places for at in ats))
    published = date.fromisoformat(work["publication_date"]) if work.get("publication_date") else None
    if published and (published.month, published.day) == (1, 1):
        # 1 January may stand for a year with no day.
        published = published.replace(month=12, day=31)
    return Article(
        "openalex",
        storable(work.get("title") or ""),
        str(published or ""),
        storable(abstract)[:MAX_ARTICLE_CHARACTERS],
        web_address(work.get("doi") or work.get("id")),
    )
