"""Training a population, and scoring it on claims that it was not trained on."""

from collections import Counter
from dataclasses import dataclass

import numpy as np

from botengine.population import evolution, published
from botengine.population.cases import Cases, Floats, Integers
from botengine.population.design import Bots, fit_logistic, sigmoid
from botengine.population.encoding import Encoder, learn_features
from botengine.population.population import Design, Population
from botengine.population.record import CalibrationBin, Card, HeldOut, Marks, Paper
from markets import scoring
from markets.claims import ClaimsTable
from studies.errors import Refused
from studies.progress import Progress, ignore_progress

MIN_CLAIMS = 10
MAX_CLAIMS = 100_000
FOLDS = 5
MIN_DISCIPLINES = 3
LOGISTIC_SHRINKAGE = 15.0
DISCIPLINES_LISTED = 8


@dataclass(frozen=True)
class _Fit:
    encoder: Encoder
    features: Floats
    bots: Bots


def train(
    table: ClaimsTable,
    seed: int = 0,
    design: Design = "default",
    credit: str = "",
    progress: Progress = ignore_progress,
    with_scores: bool = True,
) -> Population:
    """Scoring trains ten more populations, and does not change this one."""
    check_outcomes(table)
    cases, name = Cases.of(table.claims, table.outcomes), table.source.name
    random = np.random.default_rng(seed)
    steps = iter(np.linspace(0, 1, 2 * FOLDS + 2)[1:].tolist())
    fit = _fit(cases, design, random)
    if fit is None:
        raise Refused(
            f"{name} has nothing for bots to learn from. Add p_value, sample_size, effect_size with "
            "effect_type, or a numeric column of your own."
        )
    progress(next(steps))

    def held_out(folds: Integers) -> Floats:
        forecasts = np.full((len(cases), 3), np.nan)
        for fold in np.unique(folds) if folds.any() else ():
            forecasts[folds == fold] = _forecast(
                cases.where(folds != fold), cases.where(folds == fold), design, random
            )
            progress(next(steps))
        return forecasts

    by_paper, by_discipline = cases.paper_folds(FOLDS, random), cases.discipline_folds(FOLDS)
    if by_discipline.max() + 1 < MIN_DISCIPLINES:
        by_discipline[:] = 0
    if not with_scores:
        by_paper[:] = by_discipline[:] = 0
    forecasts = held_out(by_paper)
    is_real = np.isin(cases.outcomes, (0, 1))
    names = [feature.name for feature in fit.encoder.features]
    card = Card(
        table=name,
        credit=credit,
        seed=seed,
        claims=len(cases),
        papers=cases.paper_count,
        judged_claims=int((~is_real).sum()),
        base_rate=cases.base_rate,
        disciplines=_disciplines(cases),
        known=dict(zip(names, np.isfinite(fit.features).mean(axis=0).round(4).tolist(), strict=True)),
        by_paper=_score(cases, by_paper, forecasts),
        by_discipline=_score(cases, by_discipline, held_out(by_discipline)),
        calibration=_calibration(cases, forecasts[:, 0]),
    )
    return Population(design, card, fit.encoder, fit.bots, _papers(cases, fit.encoder))


def check_outcomes(table: ClaimsTable) -> None:
    known = [outcome for outcome in table.outcomes if outcome is not None]
    if len(known) < MIN_CLAIMS or not min(known) < 0.5 <= max(known):
        raise Refused(
            f"{table.source.name} needs an outcome column with at least {MIN_CLAIMS} outcomes, "
            "some replicated and some not."
        )
    if len(known) > MAX_CLAIMS:
        raise Refused(f"{table.source.name} has more than {MAX_CLAIMS:,} claims to train on.")


def _fit(cases: Cases, design: Design, random: np.random.Generator) -> _Fit | None:
    encoder, features = learn_features(cases, design == "published", random)
    if not encoder.features:
        return None
    evolve = published.evolve if design == "published" else evolution.evolve
    return _Fit(encoder, features, evolve(cases, encoder.expect(features), random))


def _forecast(known: Cases, unseen: Cases, design: Design, random: np.random.Generator) -> Floats:
    """Columns for the bots, a logistic regression on the same features, and the base rate."""
    forecasts = np.full((len(unseen), 3), [np.nan, known.base_rate, known.base_rate])
    if fit := _fit(known, design, random):
        seen = fit.encoder.encode(unseen.readings)
        features, learned = fit.encoder.expect(seen), np.nan_to_num(fit.encoder.expect(fit.features))
        line = fit_logistic(learned, known.outcomes, known.weights, LOGISTIC_SHRINKAGE)
        forecasts[:, 0] = np.where(np.isnan(seen).all(axis=1), np.nan, fit.bots.equilibrium(features))
        forecasts[:, 1] = sigmoid(line[0] + np.nan_to_num(features) @ line[1:])
    return forecasts


def _score(cases: Cases, folds: Integers, forecasts: Floats) -> HeldOut | None:
    is_real = np.isin(cases.outcomes, (0, 1))
    if not folds.any() or not is_real.any():
        return None
    real = cases.where(is_real)
    bots, logistic, base_rate = (_marks(real, column) for column in forecasts[is_real].T)
    # A base rate ranks nothing; its AUC would show only how the folds differ.
    base_rate = base_rate.model_copy(update={"auc": None})
    return HeldOut(
        folds=int(folds.max()) + 1, claims=len(real), bots=bots, logistic=logistic, base_rate=base_rate
    )


def _marks(cases: Cases, forecasts: Floats) -> Marks:
    said, outcomes, weights = np.nan_to_num(forecasts, nan=0.5), cases.outcomes, cases.weights
    auc = scoring.auc(said, outcomes, weights)
    return Marks(
        brier=scoring.brier(said, outcomes, weights),
        brier_interval=scoring.mean_interval(np.bincount(cases.papers, weights * (said - outcomes) ** 2)),
        auc=auc if np.isfinite(auc) else None,
        accuracy=scoring.accuracy(said, outcomes, weights),
        coverage=float(np.average(np.isfinite(forecasts), weights=weights)),
    )


def _calibration(cases: Cases, forecasts: Floats) -> list[CalibrationBin]:
    """From one claim of each paper, since the envelope takes the claims to be independent."""
    usable = np.flatnonzero(np.isin(cases.outcomes, (0, 1)) & np.isfinite(forecasts))
    rows = usable[np.unique(cases.papers[usable], return_index=True)[1]]
    return [
        CalibrationBin(**each._asdict())
        for each in scoring.reliability_bins(forecasts[rows], cases.outcomes[rows])
    ]


def _disciplines(cases: Cases) -> list[tuple[str, int]]:
    of_paper = dict(zip(cases.papers.tolist(), (claim.discipline for claim in cases.claims), strict=True))
    return Counter(name.capitalize() for name in of_paper.values() if name).most_common(DISCIPLINES_LISTED)


def _papers(cases: Cases, encoder: Encoder) -> list[Paper]:
    """One entry for each DOI and title, so that a paper is known again under any that it had."""
    features = np.nan_to_num(encoder.expect(encoder.encode(cases.readings)))
    rows_of: dict[tuple[str, str], list[int]] = {}
    for row, claim in enumerate(cases.claims):
        if claim.doi or claim.title:
            rows_of.setdefault((claim.doi, claim.title), []).append(row)
    return [
        Paper(
            doi=doi,
            title=title,
            year=cases.claims[rows[0]].year,
            claims=len(rows),
            replicated=round(float(cases.outcomes[rows].mean()), 3),
            features=features[rows].mean(axis=0).round(2).tolist(),
        )
        for (doi, title), rows in rows_of.items()
    ]
