"""A researcher's own dated documents, and the claim's paper, searched by BM25."""

import logging
from collections.abc import Sequence
from dataclasses import replace
from datetime import date
from functools import cached_property, lru_cache

from django.utils import timezone

from botengine.forecaster.calling import Plan
from botengine.forecaster.problem import Problem
from botengine.forecaster.sources.article import (
    MAX_ARTICLE_CHARACTERS,
    Article,
    Found,
    reason_to_exclude,
)

PASSAGE_WORDS = 180
PASSAGES_PER_ARTICLE = 8


def words_of(texts: Sequence[str]) -> list[list[str]]:
    import bm25s

    return bm25s.tokenize(list(texts), return_ids=False, show_progress=False)


class Index:
    def __init__(self, words: list[list[str]]) -> None:
        import bm25s

        # On import it turns its own logger up to DEBUG.
        logging.getLogger("bm25s").setLevel(logging.WARNING)
        self._bm25 = bm25s.BM25() if any(words) else None
        if self._bm25:
            self._bm25.index(words, show_progress=False)

    def ranked(self, query: str) -> list[int]:
        """The positions of the texts that share a word with the query, best first."""
        words = words_of([query])[0]
        if not self._bm25 or not words:
            return []
        scores = self._bm25.get_scores(words)
        return [int(position) for position in (-scores).argsort(kind="stable") if scores[position] > 0]


def excerpt(text: str, query: str) -> str:
    """A long text's opening, and its passages that best match the query."""
    if len(text) <= MAX_ARTICLE_CHARACTERS:
        return text
    words = text.split()
    passages = [" ".join(words[at : at + PASSAGE_WORDS]) for at in range(0, len(words), PASSAGE_WORDS)]
    chosen = sorted({0, *Index(words_of(passages)).ranked(query)[:PASSAGES_PER_ARTICLE]})
    return "\n[…]\n".join(passages[position] for position in chosen)[:MAX_ARTICLE_CHARACTERS]


class Library:
    def __init__(self, documents: Sequence[Article]) -> None:
        self._documents = documents
        self._index_of = lru_cache(maxsize=4)(self._build_index)

    @cached_property
    def _words(self) -> list[list[str]]:
        return words_of([f"{each.title}\n{each.text}" for each in self._documents])

    def _build_index(self, positions: tuple[int, ...]) -> Index:
        return Index([self._words[at] for at in positions])

    def search(self, problem: Problem, queries: list[str], cutoff: date, count: int) -> Plan[Found]:
        # Later documents stay out of the index too, or their words would sway the ranking.
        known = tuple(
            at for at, each in enumerate(self._documents) if each.published and each.published <= str(cutoff)
        )
        index = self._index_of(known)
        articles = []
        for rank in dict.fromkeys(rank for query in queries for rank in index.ranked(query)[:count]):
            whole = self._documents[known[rank]]
            fault = reason_to_exclude(whole, problem, cutoff)
            articles.append(replace(whole, text=excerpt(whole.text, " ".join(queries)), fault=fault))
        yield []
        return Found(articles, [])


def paper_of(problem: Problem) -> Article | None:
    claim = problem.claim
    if not claim or not problem.paper_text.strip():
        return None
    # Only the year is known, so it counts from that year's end; or from today, since here it is.
    is_dated = claim.year and claim.year <= date.max.year
    published = min(date(claim.year or 1, 12, 31), timezone.localdate()) if is_dated else ""
    text = excerpt(problem.paper_text, f"{claim.claim} {claim.title} participants sample results")
    return Article("paper", claim.title or claim.id, str(published), text)
