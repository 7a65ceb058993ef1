"""What the search services share."""

import re

from botengine.forecaster.calling import Answer
from botengine.forecaster.sources.article import Article, Found

MAX_WORDS = 8
_FILLERS = {
    "and",
    "not",
    "the",
    "will",
    "for",
    "with",
    "that",
    "this",
    "what",
    "does",
    "are",
    "any",
    "before",
}


def plain_words(query: str) -> str:
    """Keywords alone, so that a model's query holds no operator. GDELT refuses very short words."""
    words = [word for word in re.findall(r"[^\W_]{3,}", query.lower()) if word not in _FILLERS]
    return " ".join(words[:MAX_WORDS])


def found_in(answers: list[Answer]) -> Found:
    articles = [Article(**fields) for answer in answers for fields in answer.value or []]
    return Found(articles, [answer.error for answer in answers if answer.error])
