"""From a claim's reading to the standardised features that one population sees. NaN is missing."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import numpy as np
from pydantic import BaseModel, ConfigDict, PositiveFloat

from botengine.features.from_claim import EXTRA, MEASURES, TEXTS, Reading
from botengine.population.cases import Cases, Floats
from botengine.population.wording import learn_wording, wording_score
from studies.errors import Refused

WORDS = "words:"
MAX_EXTRAS = 200
MIN_KNOWN_VALUES = 5
WORDING_FOLDS = 5
# Another field's samples can be a thousand times larger; a bot takes that as "large" and no more.
FARTHEST = 3.0
LARGEST_NUMBER = 1e100


class Feature(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    name: str
    mean: float = 0
    spread: PositiveFloat = 1
    median: float = 0
    scale: PositiveFloat = 1
    """An extra column may be as skewed as a citation count, so it becomes asinh((x − median) / scale)."""
    words: dict[str, float] = {}

    def raw(self, readings: Sequence[Reading]) -> Floats:
        if self.name.startswith(WORDS):
            field = self.name.removeprefix(WORDS)
            return np.array(
                [wording_score(each.words.get(field, frozenset()), self.words) for each in readings]
            )
        values = _numbers(readings, self.name)
        return np.arcsinh((values - self.median) / self.scale) if self.name.startswith(EXTRA) else values

    def standardise(self, raw: Floats) -> Floats:
        return np.clip((raw - self.mean) / self.spread, -FARTHEST, FARTHEST)


class Encoder(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)

    features: list[Feature]
    covariance: list[list[float]] = []

    def encode(self, readings: Sequence[Reading]) -> Floats:
        columns = [feature.standardise(feature.raw(readings)) for feature in self.features]
        return np.array(columns).reshape(len(columns), len(readings)).T

    def expect(self, matrix: Floats) -> Floats:
        """Let the known features carry the weight of the missing ones, as far as they go with them.

        Without this, bots that learned from full rows are too timid about a claim with few columns.
        """
        if not self.covariance:
            return matrix
        covariance, expected = np.array(self.covariance), matrix.copy()
        rows_knowing = defaultdict(list)
        for row, known in enumerate(np.isfinite(matrix)):
            rows_knowing[known.tobytes()].append(row)
        for rows in rows_knowing.values():
            known = np.isfinite(matrix[rows[0]])
            carried = np.linalg.solve(covariance[np.ix_(known, known)], covariance[np.ix_(known, ~known)])
            expected[np.ix_(rows, ~known)] = matrix[np.ix_(rows, known)] @ carried
        return expected


def learn_features(cases: Cases, is_plain: bool, random: np.random.Generator) -> tuple[Encoder, Floats]:
    """The features that vary among the cases, and their rows. Plain ones are the table's numbers alone."""
    counts = Counter(name for each in cases.readings for name in each.numbers)
    extras = sorted(name for name in counts if name.startswith(EXTRA))
    if len(extras) > MAX_EXTRAS:
        raise Refused(f"The table has {len(extras)} extra numeric columns; bots can use {MAX_EXTRAS}.")
    drafts = [Feature(name=name) for name in MEASURES] + [_extra(cases, name) for name in extras]
    candidates = [(draft, draft.raw(cases.readings)) for draft in drafts]
    folds = cases.paper_folds(WORDING_FOLDS, random)
    for field in () if is_plain else TEXTS:
        words, scores = learn_wording(cases, field, folds)
        candidates.append((Feature(name=WORDS + field, words=words), scores))
    features, columns = [], []
    for draft, raw in candidates:
        known, weights = raw[np.isfinite(raw)], cases.weights[np.isfinite(raw)]
        if len(known) >= MIN_KNOWN_VALUES and known.std() > 1e-6 and not _is_boilerplate(cases, draft):
            mean = float(np.average(known, weights=weights))
            spread = float(np.average((known - mean) ** 2, weights=weights) ** 0.5)
            features.append(draft.model_copy(update={"mean": mean, "spread": spread}))
            columns.append(features[-1].standardise(raw))
    matrix = np.array(columns).reshape(len(features), len(cases)).T
    return Encoder(
        features=features, covariance=[] if is_plain else _covariance(matrix, cases.weights)
    ), matrix


def _covariance(matrix: Floats, weights: Floats) -> list[list[float]]:
    """From the claims that have both features of a pair; shrunk where they are few, and made invertible."""
    values, known = np.nan_to_num(matrix), np.isfinite(matrix)
    pairwise = (values.T * weights) @ values / ((known.T * weights) @ known + MIN_KNOWN_VALUES)
    sizes, axes = np.linalg.eigh(pairwise)
    return ((axes * (np.maximum(sizes, 0) + 0.1)) @ axes.T).round(5).tolist()


def _is_boilerplate(cases: Cases, feature: Feature) -> bool:
    """The same words in every claim. Their scores would differ only by fold, and so mirror its outcomes."""
    field = feature.name.removeprefix(WORDS)
    if not feature.words:
        return False
    texts = {frozenset(each.words[field] & feature.words.keys()) for each in cases.readings}
    return len(texts - {frozenset()}) < 2


def _extra(cases: Cases, name: str) -> Feature:
    values = _numbers(cases.readings, name)
    median = float(np.nanmedian(values))
    deviations = np.abs(values - median)
    typical = np.median(deviations[deviations > 0]) if (deviations > 0).any() else 1
    return Feature(name=name, median=median, scale=max(2 * float(typical), 1 / LARGEST_NUMBER))


def _numbers(readings: Sequence[Reading], name: str) -> Floats:
    return np.clip([each.numbers.get(name, np.nan) for each in readings], -LARGEST_NUMBER, LARGEST_NUMBER)
