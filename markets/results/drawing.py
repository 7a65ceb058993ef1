"""Figures at a journal's size, in colours that survive colour blindness and grey print."""

import io
import threading
import warnings
from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from markets.scoring import reliability_bins
from markets.scoring.calibration import PERCENTILES, Calibration, envelope
from markets.scoring.forecasts import Forecasts
from studies.errors import Refused

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

Drawing = Callable[["Figure"], None]

FIGURE_FORMATS = {"svg": "image/svg+xml", "pdf": "application/pdf", "png": "image/png"}
BLUE, ORANGE, GREEN, GREY, WASH = "#0072b2", "#d55e00", "#009e73", "#555555", "#d9dde6"
_STYLE: Any = {
    "font.size": 8,
    "axes.titlesize": 8.5,
    "figure.labelsize": 7,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "legend.frameon": False,
    "legend.fontsize": 7,
    # Journals refuse Type 3 fonts.
    "pdf.fonttype": 42,
    "svg.hashsalt": "hybridmarket",
    # A title such as "$5 or $10" is text.
    "text.parse_math": False,
}
_UNDATED = {"svg": {"Date": None}, "pdf": {"CreationDate": None}, "png": {}}
# Matplotlib's settings and fonts are shared by all threads.
_drawing = threading.Lock()


def render_figure(draw: Drawing, extension: str) -> bytes:
    import matplotlib
    from matplotlib.figure import Figure

    file = io.BytesIO()
    with _drawing, matplotlib.rc_context(_STYLE), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure = Figure()
        draw(figure)
        figure.savefig(file, format=extension, dpi=600, metadata=_UNDATED[extension])
    return file.getvalue()


def save_figure(draw: Drawing, path: Path) -> None:
    extension = path.suffix.lower().lstrip(".")
    if extension not in FIGURE_FORMATS:
        raise Refused(_("%s: a figure's name must end in .svg, .pdf or .png.") % path)
    path.write_bytes(render_figure(draw, extension))


def panels(
    figure: "Figure", count: int, columns: int, size: tuple[float, float], foot: float
) -> list["Axes"]:
    """Panels of `size` inches, margins included, above a strip of `foot` inches for a legend or a note.

    They are placed by hand, because an automatic layout draws the figure twice.
    """
    columns = min(count, columns)
    rows = -(-count // columns)
    (wide, high), width, height = size, size[0] * columns, size[1] * rows + foot
    figure.set_size_inches(width, height)
    corners = [
        (wide * (at % columns) + 0.55, height - high * (at // columns + 1) + 0.45) for at in range(count)
    ]
    return [
        figure.add_axes((x / width, y / height, (wide - 0.7) / width, (high - 0.85) / height))
        for x, y in corners
    ]


def shortened(text: str, most: int) -> str:
    plain = " ".join("".join(filter(str.isprintable, word)) for word in text.split())
    return plain if len(plain) <= most else plain[: most - 1] + "…"


def _square_panels(figure: "Figure", count: int, across: str, up: str, note: str) -> list["Axes"]:
    found = panels(
        figure, count, 2 if count in (2, 4) else 3, (3.3, 3.45) if count == 1 else (2.4, 2.55), 0.35
    )
    for axes in found:
        axes.plot([0, 1], [0, 1], color=GREY, linewidth=0.6, linestyle="--")
        axes.set(xlim=(-0.03, 1.03), ylim=(-0.03, 1.03), xlabel=across, ylabel=up)
        axes.set(xticks=[0, 0.5, 1], yticks=[0, 0.5, 1])
    figure.text(0.5, 0.04 / figure.get_figheight(), note, ha="center", va="bottom", size=7, color=GREY)
    return found


def _verdict(is_consistent: bool) -> str:
    return _("consistent with calibrated") if is_consistent else _("not calibrated")


def reliability_diagram(forecasts: Forecasts) -> Drawing:
    def draw(figure: "Figure") -> None:
        note = _(
            "Bars: where calibrated forecasts stay in at least 95% of studies.\nThis assumes independent forecasts."
        )
        names = list(forecasts.by_forecaster)
        found = _square_panels(figure, len(names), _("Forecast"), _("Share that came true"), note)
        for axes, name in zip(found, names, strict=True):
            bins = reliability_bins(forecasts.counted(name), forecasts.outcomes)
            if not bins:
                axes.set_title(f"{shortened(name, 24)}\n{_('no forecast')}")
                continue
            sizes, said, seen, low, high = np.array(bins).T
            axes.vlines(said, low - 0.005, high + 0.005, color=WASH, linewidth=6, zorder=1)
            axes.plot(said, seen, color=BLUE, linewidth=0.8)
            axes.scatter(said, seen, s=8 + 40 * sizes / sizes.max(), color=BLUE, zorder=3, clip_on=False)
            verdict = _verdict(all(each.is_consistent for each in bins))
            axes.set_title(f"{shortened(name, 24)} (n = {sizes.sum():.0f})\n{verdict}")

    return draw


def percentile_plot(calibrations: Mapping[str, Calibration]) -> Drawing:
    def draw(figure: "Figure") -> None:
        note = _(
            "Band: where calibrated forecasts stay in at least 95% of studies.\nThis assumes independent forecasts."
        )
        found = _square_panels(
            figure, len(calibrations), _("Forecast percentile"), _("Share of truths below"), note
        )
        for axes, (name, each) in zip(found, calibrations.items(), strict=True):
            if not each.n:
                axes.set_title(f"{name}\n{_('no forecast')}")
                continue
            limits = envelope(each.n)
            low, high, below = limits.low / each.n, limits.high / each.n, each.counts_below / each.n
            axes.fill_between(PERCENTILES, low, high, color=WASH, linewidth=0, step="mid")
            axes.plot(PERCENTILES, below, color=BLUE, linewidth=1.2, drawstyle="steps-mid")
            outside = (below < low) | (below > high)
            axes.plot(PERCENTILES[outside], below[outside], ".", color=ORANGE, markersize=3)
            count = ngettext("%d forecast", "%d forecasts", each.n) % each.n
            axes.set_title(f"{name}, {count}\n{_verdict(each.is_consistent)}")

    return draw
