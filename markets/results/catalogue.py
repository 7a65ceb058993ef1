"""Every table and figure by name, for the pages, their downloads and the archive."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from django.utils.translation import gettext as _

from markets.models import QuestionKind
from markets.results import distribution_tables as distributions
from markets.results import market_tables as yes_no
from markets.results import people_tables as people
from markets.results.drawing import Drawing, percentile_plot, reliability_diagram
from markets.results.price_figures import price_paths
from markets.results.record import INSTANTS, Moment, Options, Record, arms_in
from studies.tables.formats import Sheet

PANELS_PER_FIGURE = 6
_KINDS = (QuestionKind.NUMBER.value, QuestionKind.CATEGORY.value)


class TableEntry(NamedTuple):
    section: str
    """The page that shows it; empty for one that is only downloaded."""
    make: Callable[[Record, Options], Sheet | None]
    depends_on: tuple[str, ...] = ()
    """The fields of Options that change it."""

    @property
    def is_for_a_paper(self) -> bool:
        """A paper has no use for a row for each person."""
        return self.section in ("summary", "calibration") or self.make is people.pay_table


_BOTH = ("moment", "empty_as_half")
TABLES = {
    "closing-prices": TableEntry("summary", yes_no.closing_table),
    "scores": TableEntry("summary", yes_no.yes_no_scores, _BOTH),
    "comparisons": TableEntry("summary", yes_no.yes_no_comparisons, _BOTH),
    "brier-over-time": TableEntry("summary", yes_no.brier_over_time, ("empty_as_half",)),
    "influence": TableEntry("summary", yes_no.influence_table),
    "forecasts": TableEntry("", yes_no.forecasts_table),
    "reliability": TableEntry("calibration", yes_no.yes_no_reliability, _BOTH),
    "closing-distributions": TableEntry("summary", distributions.closing_distributions),
    **{
        f"{kind}-{name}": TableEntry(section, partial(make, kind), depends_on)
        for kind in _KINDS
        for name, section, make, depends_on in [
            ("scores", "summary", distributions.distribution_scores, ()),
            ("comparisons", "summary", distributions.distribution_comparisons, ("moment",)),
            ("calibration", "calibration", distributions.calibration_table, ()),
        ]
    },
    "pay": TableEntry("traders", people.pay_table),
    "traders": TableEntry("traders", people.traders_table),
    "believers": TableEntry("traders", people.believers_table),
    "beliefs": TableEntry("traders", people.beliefs_table),
}


def every_table(record: Record) -> dict[str, Sheet]:
    """By file name, under every option that changes it."""
    found = {}
    for name, entry in TABLES.items():
        for moment in Moment if "moment" in entry.depends_on else [Moment.CLOSE]:
            if name == "reliability" and moment not in INSTANTS:
                continue
            for as_half in (False, True) if "empty_as_half" in entry.depends_on else (False,):
                if sheet := entry.make(record, Options(moment, as_half)):
                    when = "" if moment == Moment.CLOSE else f"-{moment.value}"
                    found[f"{name}{when}{'-empty-as-half' if as_half else ''}"] = sheet
    return found


class FigureEntry(NamedTuple):
    section: str
    title: str
    description: str
    """For someone who cannot see it."""
    draw: Drawing


def _percentiles(record: Record, kind: str) -> dict[str, FigureEntry]:
    cases, found = record.resolved(kind), {}
    for arm in arms_in(cases):
        plots = {str(moment.label): distributions.assessed(cases, arm, moment)[1] for moment in INSTANTS}
        if any(each.n for each in plots.values()):
            names = {"kind": QuestionKind(kind).label, "arm": str(arm.label).lower()}
            found[f"{kind}-percentiles-{arm.value}"] = FigureEntry(
                "calibration",
                _("%(kind)s, %(arm)s: percentile plot") % names,
                _(
                    "The share of true values below each forecast percentile. The table below has the verdicts."
                ),
                percentile_plot(plots),
            )
    return found


def calibration_figures(record: Record, options: Options) -> dict[str, FigureEntry]:
    found, options = {}, yes_no.at_an_instant(options)
    if forecasts := record.forecasts(options):
        found["reliability"] = FigureEntry(
            "calibration",
            yes_no.titled(_("Reliability diagram"), options.moment),
            _("The share that came true against the forecast. The table below has the same numbers."),
            reliability_diagram(forecasts),
        )
    for kind in _KINDS:
        found |= _percentiles(record, kind)
    return found


def price_figures(record: Record) -> dict[str, FigureEntry]:
    """One for each question, and for a paper, the same in sheets of several panels."""
    found = {}
    for event in record.events:
        cases = [case for case in record.cases if case.event is event]
        for number, case in enumerate(cases, 1):
            prices = {arm: case.markets[arm].closing_prices for arm in arms_in([case])}
            closes = "; ".join(
                f"{arm.label}: {_('no forecast') if each is None else case.question.describe(each.tolist())}"
                for arm, each in prices.items()
            )
            found[f"path-{event.id}-{number}"] = FigureEntry(
                "prices",
                f"{event.name}: {case.question}",
                _("Prices over time. At the close, %s.") % closes,
                price_paths([case]),
            )
        for first in range(0, len(cases), PANELS_PER_FIGURE):
            some = cases[first : first + PANELS_PER_FIGURE]
            span = {"event": event.name, "first": first + 1, "last": first + len(some)}
            title = _("%(event)s, questions %(first)d to %(last)d") % span
            found[f"paths-{event.id}-{first + 1}"] = FigureEntry("sheets", title, title, price_paths(some))
    return found
