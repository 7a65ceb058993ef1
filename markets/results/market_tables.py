"""Tables about yes/no markets. Each is None when the record has nothing for it."""

from django.utils.translation import gettext as _

from markets.models import Arm
from markets.results.cells import NOTHING, Detailed, decimal, estimate, yes_no
from markets.results.record import Case, MarketRecord, Moment, Options, Record, arms_in, other_forecasters
from markets.results.score_tables import (
    baseline_names,
    comparisons_table,
    empty_note,
    interval_note,
    reliability_table,
    scores_table,
)
from markets.scoring import baselines, brier, mean_interval
from markets.scoring.binary import is_correct, squared_errors
from studies.tables.formats import Sheet, Shown


def titled(title: str, moment: Moment) -> str:
    return f"{title}: {str(moment.label).lower()}"


def price_of_yes(market: MarketRecord | None) -> float | None:
    prices = market.closing_prices if market else None
    return None if prices is None else round(float(prices[1]), 12)


def outcome_cell(case: Case) -> Shown | str:
    return Shown(case.outcome, case.outcome_text) if case.question.is_yes_no else case.outcome_text


def _arm_cells(case: Case, arm: Arm) -> list[object]:
    market = case.markets.get(arm)
    if market is None:
        return [NOTHING, "", NOTHING]
    price, outcome = price_of_yes(market), case.outcome
    shown = Shown(None, _("No forecast")) if price is None else decimal(price)
    if arm != Arm.HUMANS:
        mark = "" if market.bot_trades else "†"
        shown = Detailed(shown.value, shown.text + mark, {_("bot trades"): market.bot_trades})
    if price is None or outcome is None:
        return [shown, "", NOTHING]
    return [shown, yes_no(bool(is_correct(price, outcome))), decimal(abs(price - outcome))]


def closing_table(record: Record, options: Options) -> Sheet | None:
    """The pilot study's table."""
    cases = record.yes_no_cases
    if not cases:
        return None
    arms, others = arms_in(cases), other_forecasters(cases)
    header = [_("Event"), _("Question"), _("Outcome")]
    for arm in arms:
        header += [f"{arm.label}: {part}" for part in (_("price"), _("correct"), _("error"))]
    rows = [
        [
            *(case.event.name, case.question.key, outcome_cell(case)),
            *(cell for arm in arms for cell in _arm_cells(case, arm)),
            *(decimal(case.others.get(name)) for name in others),
        ]
        for case in cases
    ]
    notes = [_("† No bot traded."), _("The price is that of yes. A price of exactly 0.5 is never correct.")]
    if knew := [f"{case.question.key} ({len(case.knew)})" for case in cases if case.knew]:
        notes.append(_("Participants who said that they already knew the result: %s.") % ", ".join(knew))
    return Sheet(_("Closing prices"), header + others, rows, notes)


def forecasts_table(record: Record, options: Options) -> Sheet | None:
    """As the `score` command reads it."""
    forecasts = record.forecasts(Options())
    if forecasts is None:
        return None
    columns = [[decimal(value) for value in each] for each in forecasts.by_forecaster.values()]
    rows = zip(forecasts.questions, forecasts.papers, map(int, forecasts.outcomes), *columns, strict=True)
    return Sheet(_("Closing forecasts"), ["id", "paper", "outcome", *forecasts.by_forecaster], list(rows))


def yes_no_scores(record: Record, options: Options) -> Sheet | None:
    forecasts = record.forecasts(options)
    return scores_table(forecasts, titled(_("Scores"), options.moment)) if forecasts else None


def yes_no_comparisons(record: Record, options: Options) -> Sheet | None:
    forecasts = record.forecasts(options)
    if forecasts is None:
        return None
    hybrid, *others = forecasts.by_forecaster
    title = titled(_("Hybrid against the others"), options.moment)
    return comparisons_table(forecasts, [(hybrid, other) for other in others], title)


def at_an_instant(options: Options) -> Options:
    """Calibration is of forecasts, and an average over time is not one."""
    return options._replace(moment=Moment.CLOSE) if options.moment == Moment.AVERAGE else options


def yes_no_reliability(record: Record, options: Options) -> Sheet | None:
    options = at_an_instant(options)
    forecasts = record.forecasts(options)
    return reliability_table(forecasts, titled(_("Reliability"), options.moment)) if forecasts else None


def brier_over_time(record: Record, options: Options) -> Sheet | None:
    arms = [str(arm.label) for arm in arms_in([c for c in record.yes_no_cases if c.outcome is not None])]
    rows = []
    for moment in Moment:
        forecasts = record.forecasts(options._replace(moment=moment))
        if forecasts is None:
            return None
        outcomes, papers = forecasts.outcomes, forecasts.papers
        markets = [
            estimate(brier(each, outcomes), mean_interval(squared_errors(each, outcomes), papers))
            for each in map(forecasts.counted, arms)
        ]
        plain = [decimal(brier(each, outcomes)) for each in baselines(outcomes).values()]
        rows.append([str(moment.label), *markets, *plain])
    notes = [lead_time_note(), interval_note(), empty_note(options.empty_as_half)]
    return Sheet(
        _("Brier score through the trading time"), [_("When"), *arms, *baseline_names()], rows, notes
    )


def lead_time_note() -> str:
    return _(
        "A lead time is the share of the trading time still to run. The average is over 100 equally spaced "
        "moments, from a market's first trade on."
    )


def _influence(case: Case) -> list[object] | None:
    hybrid, twin = case.markets[Arm.HYBRID], case.markets.get(Arm.BOTS)
    if twin is None or not hybrid.human_trades:
        return None
    with_people, without = price_of_yes(hybrid), price_of_yes(twin)
    assert with_people is not None
    drew_in = without is None and hybrid.enlisted_bot_trades > 0
    flipped = without is not None and (with_people - 0.5) * (without - 0.5) < 0
    if not (drew_in or flipped):
        return None
    return [
        *(case.event.name, case.question.key, outcome_cell(case)),
        _("Drew the bots in") if drew_in else _("Flipped the forecast"),
        Shown(None, _("No forecast")) if without is None else decimal(without),
        decimal(with_people),
        "" if case.outcome is None else yes_no(bool(is_correct(with_people, case.outcome))),
        *(hybrid.human_trades, hybrid.enlisted_bot_trades),
    ]


def influence_table(record: Record, options: Options) -> Sheet | None:
    cases = record.yes_no_cases
    if not cases:
        return None
    header = [_("Event"), _("Question"), _("Outcome"), _("What people did"), _("Bots only"), _("Hybrid")]
    header += [_("Hybrid correct"), _("People's trades"), _("Bots' trades")]
    idle = sum(Arm.BOTS in case.markets and not case.markets[Arm.BOTS].bot_trades for case in cases)
    notes = [
        _("The bots stayed out of %(idle)d of %(all)d bots-only markets.")
        % {"idle": idle, "all": len(cases)},
        _(
            "Drawn in: they traded beside people, but not alone. Flipped: the two markets closed on opposite "
            "sides of 0.5."
        ),
    ]
    rows = [row for case in cases if (row := _influence(case))]
    return Sheet(_("Where people changed what the bots did"), header, rows, notes)
