"""Tables about number and category markets."""

import math
from collections.abc import Callable
from statistics import fmean

import numpy as np
from django.utils.translation import gettext as _

from markets.models import Arm, QuestionKind
from markets.results.cells import NOTHING, decimal, estimate, significant, yes_no
from markets.results.market_tables import lead_time_note, titled
from markets.results.record import INSTANTS, Case, Moment, Options, Record, arms_in
from markets.results.score_tables import comparison_header, comparison_row, interval_note, wilcoxon_note
from markets.scoring import mean_interval
from markets.scoring.binary import mean_of_rows
from markets.scoring.bootstrap import Floats
from markets.scoring.calibration import Calibration, calibrate
from markets.scoring.comparison import compare_losses
from markets.scoring.distributions import (
    Assessment,
    assess_bins,
    assess_categories,
    category_brier,
    crps,
    log_loss,
)
from studies.tables.formats import Sheet

Loss = Callable[[Floats, int], Floats]


def _name(kind: str) -> str:
    return _("Number questions") if kind == QuestionKind.NUMBER else _("Category questions")


def _second_loss(kind: str) -> tuple[str, Loss]:
    return (_("CRPS"), crps) if kind == QuestionKind.NUMBER else (_("Brier score"), category_brier)


def _prices(case: Case, arm: Arm | None, moment: Moment) -> Floats:
    """A row for each moment, NaN where there was no forecast. No arm is even odds."""
    count = case.question.outcome_count
    if arm in case.markets:
        return moment.of(case.markets[arm].digest.prices)
    return np.full((1, count), np.nan if arm else 1 / count)


def _losses(cases: list[Case], arm: Arm | None, moment: Moment, loss: Loss) -> Floats:
    """A row for each case, with a column for each moment."""
    rows = [loss(_prices(case, arm, moment), case.outcome or 0) for case in cases]
    return np.array(np.broadcast_arrays(*rows))


def _forecasters(cases: list[Case]) -> dict[Arm | None, str]:
    return {**{arm: str(arm.label) for arm in arms_in(cases)}, None: _("Even odds")}


def _closing_row(case: Case, arm: Arm) -> list[object]:
    question, prices, outcome = case.question, case.markets[arm].closing_prices, case.outcome
    forecast = _("No forecast") if prices is None else question.describe(prices.tolist())
    start = [case.event.name, question.key, case.outcome_text, str(arm.label), forecast]
    if prices is None or outcome is None:
        return [*start, NOTHING, NOTHING, NOTHING]
    in_units = NOTHING
    if question.kind == QuestionKind.NUMBER:
        in_units = significant(float(crps(prices, outcome, [-math.inf, *question.bin_edges, math.inf])))
    return [*start, decimal(prices[outcome]), decimal(float(log_loss(prices, outcome))), in_units]


def closing_distributions(record: Record, options: Options) -> Sheet | None:
    cases = [case for case in record.cases if not case.question.is_yes_no]
    if not cases:
        return None
    header = [_("Event"), _("Question"), _("Outcome"), _("Arm"), _("Forecast"), _("Price of the outcome")]
    rows = [_closing_row(case, arm) for case in cases for arm in arms_in([case])]
    notes = [_("CRPS is in each question's own unit. The population's bots know only claims.")]
    return Sheet(
        _("Closing forecasts of numbers and categories"), [*header, _("Log score"), _("CRPS")], rows, notes
    )


def distribution_scores(kind: str, record: Record, options: Options) -> Sheet | None:
    cases = record.resolved(kind)
    if not cases:
        return None
    label, second = _second_loss(kind)
    papers, rows = [case.paper for case in cases], []
    for arm, name in _forecasters(cases).items():
        present = [arm is None or arm in case.markets for case in cases]
        is_silent = np.isnan(_losses(cases, arm, Moment.CLOSE, log_loss)).all()
        for moment in [Moment.CLOSE] if arm is None or is_silent else Moment:
            tables = [_losses(cases, arm, moment, loss) for loss in (log_loss, second)]
            is_made = np.isfinite(tables[0][present])
            means = [
                estimate(float(mean_of_rows(each[None, :])[0]), mean_interval(each, papers))
                for each in map(mean_of_rows, tables)
            ]
            count = int(is_made.any(axis=1).sum())
            rows.append([name, str(moment.label), count, decimal(is_made.mean()), *means])
    notes = [_("Lower is better. A market with no forecast is left out."), lead_time_note(), interval_note()]
    if kind == QuestionKind.NUMBER:
        notes.append(_("CRPS is a share of the question's range, with every bin equally wide."))
    header = [_("Forecaster"), _("When"), _("Forecasts"), _("Coverage"), _("Log score"), label]
    return Sheet(_("%s: scores") % _name(kind), header, rows, notes)


def distribution_comparisons(kind: str, record: Record, options: Options) -> Sheet | None:
    cases = record.resolved(kind)
    if not cases:
        return None
    hybrid = _losses(cases, Arm.HYBRID, options.moment, log_loss)
    questions, papers = [case.question.key for case in cases], [case.paper for case in cases]
    rows = []
    for arm, name in _forecasters(cases).items():
        if arm != Arm.HYBRID:
            differences = mean_of_rows(hybrid - _losses(cases, arm, options.moment, log_loss))
            test = compare_losses(differences, questions, papers)
            rows.append(comparison_row(str(Arm.HYBRID.label), name, test))
    notes = [
        _("Questions on which either made no forecast are left out."),
        _("The difference is in log score; below zero favours the first."),
        wilcoxon_note(),
    ]
    title = titled(_("%s, hybrid against the others") % _name(kind), options.moment)
    return Sheet(title, comparison_header(), rows, notes)


def assessed(cases: list[Case], arm: Arm, moment: Moment) -> tuple[list[Assessment], Calibration]:
    """For resolved cases of one kind, at one instant."""
    is_number = cases[0].question.kind == QuestionKind.NUMBER
    assess = assess_bins if is_number else assess_categories
    forecasts = [(_prices(case, arm, moment)[0], case.outcome or 0) for case in cases]
    found = [assess(prices, outcome) for prices, outcome in forecasts if np.isfinite(prices[0])]
    return found, calibrate(found, is_ranked=not is_number)


def calibration_table(kind: str, record: Record, options: Options) -> Sheet | None:
    cases = record.resolved(kind)
    if not cases:
        return None
    rows = []
    for arm in arms_in(cases):
        for moment in INSTANTS:
            assessments, found = assessed(cases, arm, moment)
            if assessments:
                inside = [int(found.is_inside_50.sum()), int(found.is_inside_95.sum())]
                sharpness = decimal(fmean(each.sharpness or 0 for each in assessments))
                rows.append(
                    [
                        str(arm.label),
                        str(moment.label),
                        found.n,
                        *inside,
                        sharpness,
                        yes_no(found.is_consistent),
                    ]
                )
    header = [_("Arm"), _("When"), _("Forecasts"), _("Inside 50%"), _("Inside 95%"), _("Sharpness")]
    if kind == QuestionKind.NUMBER:
        meaning = _("Intervals are central. Sharpness is the 50% interval's width, as a share of the range.")
    else:
        meaning = _("Categories are ranked from the likeliest. Sharpness is the favourite's price.")
    notes = [
        meaning,
        _(
            "Percentiles are randomised within the winning bin, from seed 0. The test assumes independent forecasts."
        ),
    ]
    return Sheet(_("%s: calibration") % _name(kind), [*header, _("Consistent with calibrated")], rows, notes)
