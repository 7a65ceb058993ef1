"""A trained, frozen set of bots, and its file: plain JSON."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal

import numpy as np
from pydantic import ValidationError

from botengine.features.from_claim import read_claim, stems
from botengine.population.cases import Floats, title_key
from botengine.population.design import Bots
from botengine.population.encoding import Encoder
from botengine.population.published import PublishedBots
from botengine.population.record import Card, Entry, Paper
from botengine.population.regional import RegionalBots
from botengine.population.trader import PopulationTrader
from markets.claims import Claim
from markets.engine.lmsr import Book, Micros
from markets.engine.sizing import Sizing
from studies.errors import Refused
from studies.limits import MB

SHIPPED = Path(__file__).with_name("shipped.json")
MAX_FILE_BYTES = 100 * MB
MAX_PURSES = 200
# Where money is short, fewer bots get it, so that each can afford some shares.
MIN_SHARES_PER_PURSE = 2

Design = Literal["default", "published"]


class Abstention(StrEnum):
    TRAINED_ON = "trained_on"
    NO_FEATURES = "no_features"
    NO_BOT_WOULD_TRADE = "no_bot_would_trade"


class _File(Entry):
    format: Literal["hybridmarket-population"] = "hybridmarket-population"
    version: Literal[1] = 1
    design: Design
    card: Card
    encoder: Encoder
    bots: dict[str, Any]
    papers: list[Paper]


@dataclass(frozen=True)
class Population:
    design: Design
    card: Card
    encoder: Encoder
    bots: Bots
    papers: list[Paper]

    @cached_property
    def _dois(self) -> set[str]:
        return {paper.doi for paper in self.papers if paper.doi}

    @cached_property
    def _doi_of_title(self) -> dict[str, str]:
        return {key: paper.doi for paper in self.papers if (key := title_key(paper.title))}

    @cached_property
    def title_stems(self) -> list[frozenset[str]]:
        return [stems(paper.title) for paper in self.papers]

    def was_trained_on(self, claim: Claim) -> bool:
        """By DOI where both have one, else by title."""
        doi = self._doi_of_title.get(title_key(claim.title))
        return claim.doi in self._dois or (doi is not None and not (doi and claim.doi))

    def features_of(self, claims: Sequence[Claim]) -> Floats:
        return self.encoder.encode([read_claim(claim) for claim in claims])

    def spec_for(
        self, claim: Claim, sizing: Sizing, share_micros: Micros, seed: int
    ) -> dict[str, Any] | Abstention:
        """All that a `PopulationTrader` needs for this claim's market, or why the bots stay out of it."""
        if self.was_trained_on(claim):
            return Abstention.TRAINED_ON
        features = self.features_of([claim])
        if np.isnan(features).all():
            return Abstention.NO_FEATURES
        most = min(max(sizing.bots_cash_micros // (MIN_SHARES_PER_PURSE * share_micros), 2), MAX_PURSES)
        purses = self.bots.purses(self.encoder.expect(features)[0], most)
        if not purses:
            return Abstention.NO_BOT_WOULD_TRADE
        terms = {"cash_micros": sizing.bots_cash_micros, "rate": sizing.bot_rate, "seed": seed}
        return {"design": self.design, "purses": purses, **terms}

    def to_json(self) -> str:
        file = _File(
            design=self.design,
            card=self.card,
            encoder=self.encoder,
            bots=self.bots.genes(),
            papers=self.papers,
        )
        return file.model_dump_json() + "\n"

    @classmethod
    def from_json(cls, text: str | bytes, name: str) -> "Population":
        try:
            file = _File.model_validate(json.loads(text))
            count, covariance = len(file.encoder.features), file.encoder.covariance
            if any(len(paper.features) != count for paper in file.papers):
                raise ValueError("papers")
            if covariance and np.linalg.cholesky(np.array(covariance)).shape != (count, count):
                raise ValueError("covariance")
            kind = PublishedBots if file.design == "published" else RegionalBots
            return cls(file.design, file.card, file.encoder, kind.from_genes(file.bots, count), file.papers)
        except (ValidationError, ValueError, KeyError, TypeError, RecursionError, OverflowError):
            raise Refused(
                f"{name} is not a population file that this release can read. train_bots makes one."
            ) from None


@cache
def shipped_population() -> Population:
    return Population.from_json(SHIPPED.read_bytes(), SHIPPED.name)


def trades_at_opening(spec: dict[str, Any], book: Book) -> bool:
    """If not, the bots' market stays untraded; people's trades may still wake them in a hybrid one."""
    trader = PopulationTrader(spec)
    return trader.is_tempted(book, trader.starting_cash)
