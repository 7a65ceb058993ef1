"""Price paths, with people's and bots' trades marked."""

import math
from typing import TYPE_CHECKING, Any

import numpy as np
from django.utils.translation import gettext as _

from markets.models import Arm, QuestionKind
from markets.results.digest import MOMENTS, Point
from markets.results.drawing import BLUE, GREEN, GREY, ORANGE, WASH, Drawing, panels, shortened
from markets.results.record import Case, arms_in
from markets.scoring.distributions import quantiles_of_bins

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

MOST_CATEGORIES = 4
MOST_MARKS_ON_A_LINE = 80
_LINES = {Arm.HYBRID: ("black", "-"), Arm.BOTS: (GREY, ":"), Arm.HUMANS: (GREEN, "--")}
_CATEGORY_COLOURS = ("black", "#cc79a7", "#e69f00", "#56b4e9")


def _time_unit(ticks: int) -> tuple[int, str]:
    units = [(86_400, _("Days of trading")), (3600, _("Hours of trading")), (60, _("Minutes of trading"))]
    return next((unit for unit in units if ticks >= 3 * unit[0]), (1, _("Seconds of trading")))


def _mark_trades(axes: "Axes", case: Case, arm: Arm, unit: int) -> None:
    """On the price where there is room. Otherwise along the foot, or for humans only, along the top."""
    path = case.markets[arm].digest.path
    is_on_line = case.question.is_yes_no and (path[:, 2] != Point.LINE).sum() <= MOST_MARKS_ON_A_LINE
    person = _("A person's trade") if arm == Arm.HYBRID else _("A trade, humans only")
    styles = [
        (Point.BOT, "x", ORANGE, 0.02, _("A bot's trade")),
        (Point.PERSON, "o", *((BLUE, 0.06) if arm == Arm.HYBRID else (GREEN, 0.98)), person),
    ]
    for kind, marker, colour, height, label in styles:
        ticks, levels, _kind = path[path[:, 2] == kind].T
        if len(ticks):
            axes.plot(
                ticks / unit,
                levels if is_on_line else np.full(len(ticks), height),
                marker,
                transform=axes.transData if is_on_line else axes.get_xaxis_transform(),
                color=colour,
                markersize=3.2 if is_on_line else 2.2,
                markeredgewidth=0.5,
                fillstyle="none",
                label=label,
            )


def _draw_yes_no(axes: "Axes", case: Case, arm: Arm, unit: int) -> None:
    market, (colour, dashes) = case.markets[arm], _LINES[arm]
    ticks, levels, _kind = market.digest.path[market.digest.path[:, 2] == Point.LINE].T
    times, levels = np.append(ticks, market.ticks) / unit, np.append(levels, levels[-1])
    axes.step(times, levels, dashes, where="post", color=colour, linewidth=0.9, label=str(arm.label))
    if arm != Arm.BOTS:
        _mark_trades(axes, case, arm, unit)


def _draw_distribution(axes: "Axes", case: Case, arm: Arm, unit: int) -> None:
    question, market, (colour, dashes) = case.question, case.markets[arm], _LINES[arm]
    prices = market.digest.prices
    times = np.arange(1, MOMENTS + 1) * market.ticks / MOMENTS / unit
    if question.kind == QuestionKind.NUMBER:
        edges = [-math.inf, *question.bin_edges, math.inf]
        unknown = [math.nan] * 3
        low, middle, high = np.array(
            [
                unknown if np.isnan(row[0]) else quantiles_of_bins(edges, row, [0.25, 0.5, 0.75])
                for row in prices
            ]
        ).T
        axes.plot(times, middle, dashes, color=colour, linewidth=0.9, label=_("%s: median") % arm.label)
        if arm == Arm.HYBRID:
            axes.fill_between(times, low, high, color=WASH, linewidth=0, label=_("Central 50%"))
    else:
        leading = case.markets[Arm.HYBRID].closing_prices
        order = np.argsort(-(prices[-1] if leading is None else leading), kind="stable")[:MOST_CATEGORIES]
        lines = [
            axes.plot(times, prices[:, category], dashes, color=shade, linewidth=0.9)[0]
            for category, shade in zip(order, _CATEGORY_COLOURS, strict=False)
        ]
        names = [shortened(question.categories[category], 18) for category in order]
        if axes.get_legend() is None:
            axes.legend(lines, names, loc="upper left", ncols=2, fontsize=6.5)
        axes.plot([], [], dashes, color=colour, linewidth=0.9, label=str(arm.label))
    if arm != Arm.BOTS:
        _mark_trades(axes, case, arm, unit)


def _draw_case(axes: "Axes", case: Case) -> None:
    question, ticks = case.question, max(1, *(market.ticks for market in case.markets.values()))
    unit, label = _time_unit(ticks)
    axes.set(xlim=(0, ticks / unit), xlabel=label)
    outcome = _("Outcome: %s") % case.outcome_text
    axes.set_title(f"{shortened(question.key, 40)}\n{shortened(outcome, 44)}")
    if question.kind == QuestionKind.NUMBER:
        axes.set(yscale=question.scale, ylim=(question.bin_edges[0], question.bin_edges[-1]))
        axes.set_ylabel(shortened(question.unit, 30))
        if question.bins.is_log:
            axes.yaxis.set_major_formatter("{x:g}")
            axes.tick_params(axis="y", which="minor", labelleft=False)
        if case.resolution and case.resolution.value is not None:
            axes.axhline(
                case.resolution.value, color=GREY, linewidth=0.6, linestyle="-.", label=_("True value")
            )
    else:
        axes.set(
            ylim=(0, 1), yticks=[0, 0.5, 1], ylabel=_("Price of yes") if question.is_yes_no else _("Price")
        )
        axes.axhline(0.5, color=WASH, linewidth=0.6, zorder=0)
    traded = [arm for arm in arms_in([case]) if case.markets[arm].digest.activity]
    for arm in traded:
        (_draw_yes_no if question.is_yes_no else _draw_distribution)(axes, case, arm, unit)
    if not traded:
        axes.text(0.5, 0.6, _("Nobody traded"), transform=axes.transAxes, ha="center", color=GREY)


def price_paths(cases: list[Case]) -> Drawing:
    def draw(figure: "Figure") -> None:
        entries: dict[str, Any] = {}
        for axes, case in zip(panels(figure, len(cases), 2, (3.5, 2.5), 0.5), cases, strict=True):
            _draw_case(axes, case)
            handles, labels = axes.get_legend_handles_labels()
            entries |= dict(zip(labels, handles, strict=True))
        if entries:
            columns = 2 if len(cases) == 1 else 5
            figure.legend(
                list(entries.values()), list(entries), loc="lower center", ncols=columns, columnspacing=1
            )

    return draw
