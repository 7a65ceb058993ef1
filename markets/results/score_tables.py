"""Tables of yes/no scores, for the `score` command and the results pages alike."""

from collections.abc import Iterable

from django.utils.translation import gettext as _

from markets.results.cells import decimal, estimate, p_value, yes_no
from markets.scoring import Comparison, reliability_bins
from markets.scoring.bootstrap import RESAMPLES
from markets.scoring.forecasts import Forecasts
from studies.tables.formats import Sheet


def baseline_names() -> list[str]:
    return [_("Coin"), _("Base rate")]


def interval_note() -> str:
    return _("In brackets: 95%% bootstrap intervals, from %d resamples of whole papers.") % RESAMPLES


def empty_note(empty_as_half: bool) -> str:
    if empty_as_half:
        return _("Where there was no forecast, it is counted as 0.5.")
    return _("Where there was no forecast, the question is left out for that forecaster.")


def scores_table(forecasts: Forecasts, title: str) -> Sheet:
    scores = [*forecasts.scores().values(), *forecasts.baseline_scores().values()]
    measures = {
        "mae": _("Mean absolute error"),
        "accuracy": _("Accuracy"),
        "brier": _("Brier score"),
        "reliability": _("Brier: reliability"),
        "resolution": _("Brier: resolution"),
        "uncertainty": _("Brier: uncertainty"),
        "log_score": _("Log score"),
        "auc": _("AUC"),
        "sharpness": _("Sharpness"),
    }
    rows: list[list[object]] = [
        [_("Forecasts scored"), *(each.n for each in scores)],
        [_("Coverage"), *(decimal(each.coverage) for each in scores)],
        [_("Correct"), *(decimal(each.correct, 0 if each.correct.is_integer() else 1) for each in scores)],
    ]
    for name, label in measures.items():
        rows.append([label, *(estimate(getattr(each, name), each.intervals.get(name)) for each in scores)])
    notes = [
        interval_note(),
        empty_note(forecasts.empty_as_half),
        _("A forecast of exactly 0.5 is never correct. The base rate is that of these same outcomes."),
        _("Lower is better for error, Brier, reliability and log score. Sharpness is the distance from 0.5."),
    ]
    return Sheet(title, [_("Measure"), *forecasts.by_forecaster, *baseline_names()], rows, notes)


def comparison_header() -> list[str]:
    counts = [_("Questions"), _("No forecast"), _("Better"), _("Worse"), _("Tied")]
    return [_("Forecaster"), _("Against"), *counts, _("Difference"), "W", "z", "p", _("Exact p")]


def comparison_row(first: str, second: str, test: Comparison) -> list[object]:
    return [
        *(first, second, test.n, test.missing, test.wins, test.losses, test.ties),
        estimate(test.difference, test.interval),
        *(decimal(test.w, 1), decimal(test.z), p_value(test.p), p_value(test.exact_p)),
    ]


def wilcoxon_note() -> str:
    return _(
        "Two-sided Wilcoxon signed-rank tests, with each question counted once. z and p are the normal "
        "approximation, corrected for ties; with few questions, report the exact p."
    )


def comparisons_table(forecasts: Forecasts, pairs: Iterable[tuple[str, str]], title: str) -> Sheet:
    if forecasts.empty_as_half:
        treatment = _("Where either made no forecast, it is counted as 0.5.")
    else:
        treatment = _("Questions on which either made no forecast are left out.")
    notes = [
        treatment,
        _("The difference is in absolute error; below zero favours the first."),
        wilcoxon_note(),
    ]
    rows = [comparison_row(first, second, forecasts.compare(first, second)) for first, second in pairs]
    return Sheet(title, comparison_header(), rows, [*notes, interval_note()])


def reliability_table(forecasts: Forecasts, title: str) -> Sheet:
    header = [_("Forecaster"), _("Forecasts"), _("Mean forecast"), _("Share yes")]
    rows = [
        [name, each.n, *(decimal(value) for value in each[1:]), yes_no(each.is_consistent)]
        for name in forecasts.by_forecaster
        for each in reliability_bins(forecasts.counted(name), forecasts.outcomes)
    ]
    notes = [
        _("Ten equal bins. The envelope assumes independent forecasts."),
        empty_note(forecasts.empty_as_half),
    ]
    return Sheet(title, [*header, _("Envelope low"), _("Envelope high"), _("Inside")], rows, notes)
