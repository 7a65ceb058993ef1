"""A trained, frozen set of bots, and its file: plain JSON."""

import hashlib
import json
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from botengine.features.from_claim import FEATURE_NAMES, feature_matrix
from botengine.population.bots import Bots, Floats
from markets.claims import Claim
from studies.errors import Refused

FORMAT = "hybridmarket-population"
VERSION = 1
SHIPPED = Path(__file__).with_name("shipped.json")


def _fingerprint(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16] if text else ""


def paper_fingerprints(claim: Claim) -> tuple[str, str]:
    """Hashes of the DOI and the title, so that a population knows its papers without holding their text."""
    return _fingerprint(claim.doi), _fingerprint(re.sub(r"<[^>]*>|[\W_]", "", claim.title.casefold()))


@dataclass(frozen=True)
class Population:
    bots: Bots
    mean: Floats
    spread: Floats
    papers: list[tuple[str, str]]
    record: dict[str, Any]
    """What it was trained on, and how."""

    def standardise(self, claims: list[Claim]) -> Floats:
        return (feature_matrix(claims) - self.mean) / self.spread

    @cached_property
    def _papers_by_title(self) -> dict[str, str]:
        return {title: doi for doi, title in self.papers if title}

    @cached_property
    def _dois(self) -> set[str]:
        return {doi for doi, _ in self.papers if doi}

    def was_trained_on(self, claim: Claim) -> bool:
        """By DOI where both have one, else by title."""
        doi, title = paper_fingerprints(claim)
        if doi in self._dois:
            return True
        return title in self._papers_by_title and not (doi and self._papers_by_title[title])

    def to_json(self) -> str:
        content = {
            "format": FORMAT,
            "version": VERSION,
            "record": self.record,
            "features": FEATURE_NAMES,
            "mean": self.mean.tolist(),
            "spread": self.spread.tolist(),
            "bots": {name: genes.round(6).tolist() for name, genes in vars(self.bots).items()},
            "papers": self.papers,
        }
        return json.dumps(content, separators=(",", ":"), allow_nan=False) + "\n"

    @classmethod
    def from_json(cls, text: str | bytes, name: str) -> "Population":
        try:
            content = json.loads(text)
            if (content["format"], content["version"]) != (FORMAT, VERSION):
                raise ValueError
            bots = Bots(**{gene: np.array(values) for gene, values in content["bots"].items()})
            papers = [(doi, title) for doi, title in content["papers"]]
            return cls(
                bots, np.array(content["mean"]), np.array(content["spread"]), papers, content["record"]
            )
        except (ValueError, KeyError, TypeError):
            raise Refused(f"{name} is not a population file that this release can read.") from None
