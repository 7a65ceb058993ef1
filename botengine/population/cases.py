"""Training claims, ready to learn from."""

import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from botengine.features.from_claim import Reading, read_claim
from markets.claims import Claim

Floats = NDArray[np.float64]
Integers = NDArray[np.int64]
Mask = NDArray[np.bool_]


def title_key(title: str) -> str:
    return re.sub(r"</?\w+>|&\w+;|[\W_]", "", title.casefold())


@dataclass(frozen=True)
class Cases:
    claims: list[Claim]
    readings: list[Reading]
    outcomes: Floats
    """1, 0, or an expert's probability."""

    @classmethod
    def of(cls, claims: list[Claim], outcomes: list[float | None]) -> "Cases":
        """The claims that have an outcome."""
        known = [(claim, y) for claim, y in zip(claims, outcomes, strict=True) if y is not None]
        claims = [claim for claim, _ in known]
        return cls(claims, [read_claim(claim) for claim in claims], np.array([y for _, y in known]))

    def __len__(self) -> int:
        return len(self.claims)

    def where(self, chosen: Mask) -> "Cases":
        rows = np.flatnonzero(chosen)
        return Cases([self.claims[i] for i in rows], [self.readings[i] for i in rows], self.outcomes[rows])

    @cached_property
    def papers(self) -> Integers:
        """Each claim's paper, numbered from 0: by DOI, else by title."""
        dois = {title_key(claim.title): claim.doi for claim in self.claims if claim.doi and claim.title}
        numbers: dict[str, int] = {}
        keys = (
            claim.doi or dois.get(title := title_key(claim.title), title) or f"#{claim.id}"
            for claim in self.claims
        )
        return np.array([numbers.setdefault(key, len(numbers)) for key in keys])

    @property
    def paper_count(self) -> int:
        return int(self.papers.max()) + 1

    @cached_property
    def weights(self) -> Floats:
        """Each paper counts once, however many claims it has."""
        return 1 / np.bincount(self.papers)[self.papers]

    @property
    def base_rate(self) -> float:
        return float(np.average(self.outcomes, weights=self.weights))

    def paper_folds(self, count: int, random: np.random.Generator) -> Integers:
        return (random.permutation(self.paper_count) % count)[self.papers]

    def discipline_folds(self, count: int) -> Integers:
        """Whole disciplines, dealt largest first to the emptiest fold. A paper stays in one."""
        of_paper = {
            paper: claim.discipline.casefold() for paper, claim in zip(self.papers, self.claims, strict=True)
        }
        sizes, fold_of = [0] * count, {}
        for discipline, papers in Counter(of_paper.values()).most_common():
            fold_of[discipline] = sizes.index(min(sizes))
            sizes[fold_of[discipline]] += papers
        return np.array([fold_of[of_paper[paper]] for paper in self.papers])
