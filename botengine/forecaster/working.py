"""A forecast with all its working, as it is stored and shown."""

from dataclasses import dataclass, field

from botengine.forecaster.prompting import Messages
from studies.money import Micros


@dataclass
class Reading:
    """What became of one article. Of one that was kept out, no text is stored."""

    source: str
    title: str
    published: str
    url: str
    rating: int | None = None
    summary: str = ""
    excluded: str = ""


@dataclass
class Reasoning:
    prompt: str
    text: str = ""
    reminded: str = ""
    """Its reply when it was asked again, for the probability alone."""
    probability: float | None = None
    failure: str = ""


@dataclass
class Working:
    id: str
    question: str
    date: str
    cutoff: str
    model: str
    ensemble: str
    probability: float | None = None
    failure: str = ""
    queries: list[str] = field(default_factory=list)
    articles: list[Reading] = field(default_factory=list)
    reasonings: list[Reasoning] = field(default_factory=list)
    verdict: Reasoning | None = None
    """The reasoning of the "model" ensemble."""
    troubles: list[str] = field(default_factory=list)
    plain_prompt: Messages = field(default_factory=list)
    """The question and its summaries without the scratchpad's instructions: a fine-tuning input."""
    calls: int = 0
    input_tokens: int = 0
    output_tokens: int = 0
    cost_micros: Micros = 0
    """What its calls cost when they were first made, whether or not this run found them in the cache."""

    @property
    def articles_used(self) -> list[Reading]:
        return [article for article in self.articles if article.summary]
