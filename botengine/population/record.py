"""What a population's file says about its training: the model card, and the papers."""

from pydantic import BaseModel, ConfigDict


class Entry(BaseModel):
    model_config = ConfigDict(frozen=True, allow_inf_nan=False)


class Marks(Entry):
    """Each paper counts once. An untraded claim is scored as 0.5."""

    brier: float
    brier_interval: tuple[float, float] | None
    auc: float | None
    accuracy: float
    coverage: float


class HeldOut(Entry):
    folds: int
    claims: int
    bots: Marks
    logistic: Marks
    base_rate: Marks


class CalibrationBin(Entry):
    n: int
    forecast: float
    observed: float
    low: float
    high: float


class Card(Entry):
    table: str
    credit: str
    seed: int
    claims: int
    papers: int
    judged_claims: int
    """Those whose outcome is an expert's probability. They are learned from, and never scored."""
    base_rate: float
    disciplines: list[tuple[str, int]]
    """The largest, with their papers."""
    known: dict[str, float]
    """For each feature, the share of the claims that have it."""
    by_paper: HeldOut | None
    by_discipline: HeldOut | None
    calibration: list[CalibrationBin]


class Paper(Entry):
    doi: str
    title: str
    year: int | None
    claims: int
    replicated: float
    """The mean of its claims' outcomes."""
    features: list[float]
