"""The choices that shape a forecast. A sweep searches over them."""

from dataclasses import dataclass

from django.utils.translation import gettext as _

from botengine.forecaster.ensembles import ENSEMBLES
from botengine.forecaster.prompting import Prompts
from studies.errors import Refused

SOURCES = ("documents", "paper", "openalex", "news")
LIMITS = {
    "queries_per_prompt": (1, 10),
    "results_per_query": (1, 50),
    "min_rating": (1, 6),
    "articles": (0, 50),
    "background_characters": (100, 50_000),
    "samples": (1, 20),
    "temperature": (0, 2),
    "reasoning_tokens": (16, 16_000),
    "summary_tokens": (16, 2_000),
}


@dataclass(frozen=True)
class Recipe:
    __pydantic_config__ = {"extra": "forbid"}

    sources: tuple[str, ...] = ("documents", "paper")
    query_prompts: tuple[str, ...] = ("plain", "subquestions")
    queries_per_prompt: int = 3
    results_per_query: int = 5
    min_rating: int = 4
    articles: int = 15
    summary_prompt: str = "focused"
    summary_tokens: int = 250
    background_characters: int = 6000
    reasoning_prompts: tuple[str, ...] = ("scratchpad", "base-rates")
    samples: int = 3
    """For each reasoning prompt."""
    temperature: float = 0.7
    reasoning_tokens: int = 1500
    ensemble: str = "trimmed_mean"

    def __post_init__(self) -> None:
        for name, (least, most) in LIMITS.items():
            if not least <= getattr(self, name) <= most:
                raise Refused(
                    _('"%(name)s" must be between %(least)d and %(most)d.')
                    % {"name": name, "least": least, "most": most}
                )
        for chosen, known in ((self.sources, SOURCES), ([self.ensemble], ENSEMBLES)):
            if unknown := set(chosen) - set(known):
                raise Refused(
                    _('"%(name)s" is not one of: %(known)s.')
                    % {"name": min(unknown), "known": ", ".join(known)}
                )
        if not self.query_prompts or not self.reasoning_prompts:
            raise Refused(_("Choose at least one query prompt and one reasoning prompt."))

    def require_prompts(self, prompts: Prompts) -> None:
        """Refuse a name that has no prompt now, before anything is spent."""
        for stage, names in (
            ("queries", self.query_prompts),
            ("summary", [self.summary_prompt]),
            ("reasoning", self.reasoning_prompts),
        ):
            for name in names:
                prompts.text(f"{stage}-{name}")


def recipe_from(values: object, name: str = "The recipe") -> Recipe:
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(Recipe).validate_python(values)
    except ValidationError as error:
        first = error.errors()[0]
        raise Refused(f"{name}: {' '.join(map(str, first['loc']))}: {first['msg']}.") from None
