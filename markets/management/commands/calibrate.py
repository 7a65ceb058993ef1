from argparse import ArgumentParser
from pathlib import Path
from statistics import fmean
from typing import Any

from markets.results.cells import significant, yes_no
from markets.results.drawing import percentile_plot, save_figure
from markets.results.terminal import as_text
from markets.scoring.calibration import PERCENTILES, Calibration, calibrate, envelope
from markets.scoring.distributions import Assessment
from markets.scoring.hub import read_hub_forecasts
from studies.commands import FileCommand, at_least
from studies.tables.formats import Sheet

MOST_HORIZONS = 11
_MEANS = {"width_50": "sharpness", "width_95": "width_95", "crps": "crps", "log_score": "log_score"}
_ASSUMPTION = "The test assumes independent forecasts."


class Command(FileCommand):
    help = "Test whether quantile or binned forecasts, in the forecast hubs' format, are calibrated."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("forecasts", nargs="+", type=Path)
        parser.add_argument("--truth", required=True, type=Path, metavar="FILE", help="the true values")
        parser.add_argument(
            "--plot", type=Path, metavar="FILE", help="the percentile plot: .svg, .pdf or .png"
        )
        parser.add_argument("--json", action="store_true")
        parser.add_argument("--seed", type=at_least(0, 2**32 - 1), default=0, help="for the percentiles")

    def handle(self, *args: Any, forecasts: list[Path], truth: Path, seed: int, **options: Any) -> None:
        with self.progress_bar("Reading"):
            found = read_hub_forecasts(forecasts, truth)
        for reason, count in found.skipped.items():
            self.stderr.write(f"Forecasts left out, with {reason}: {count}.")
        whole = calibrate(found.assessments, seed)
        plots, summary = {"All": whole}, _summary(found.assessments, whole)
        by_horizon = {}
        horizons = sorted(set(found.horizons), key=lambda text: (len(text.lstrip("-")), text))
        for horizon in horizons if 1 < len(horizons) <= MOST_HORIZONS else []:
            at = [position for position, each in enumerate(found.horizons) if each == horizon]
            part = Calibration(whole.percentiles[at], whole.is_inside_50[at], whole.is_inside_95[at])
            plots[f"Horizon {horizon}"] = part
            by_horizon[horizon] = _summary([found.assessments[position] for position in at], part)
        if options["plot"]:
            save_figure(percentile_plot(plots), options["plot"])
        if options["json"]:
            details = {"by_horizon": by_horizon, "skipped": found.skipped, "seed": seed, "note": _ASSUMPTION}
            self.write_json(summary | details | {"plot": _curve(whole)})
        else:
            self.stdout.write(as_text(_table(dict(zip(plots, [summary, *by_horizon.values()], strict=True)))))


def _summary(assessments: list[Assessment], calibration: Calibration) -> dict[str, Any]:
    values = {name: [getattr(each, field) for each in assessments] for name, field in _MEANS.items()}
    return {
        "n": calibration.n,
        "inside_50": int(calibration.is_inside_50.sum()),
        "inside_95": int(calibration.is_inside_95.sum()),
        "consistent": calibration.is_consistent,
    } | {name: None if None in each else fmean(each) for name, each in values.items()}


def _curve(calibration: Calibration) -> dict[str, list[float]]:
    limits = envelope(calibration.n)
    columns = {
        "percentile": PERCENTILES,
        "below": calibration.counts_below,
        "low": limits.low,
        "high": limits.high,
    }
    return {name: values.tolist() for name, values in columns.items()}


def _table(summaries: dict[str, dict[str, Any]]) -> Sheet:
    header = [
        "",
        "Forecasts",
        "Inside 50%",
        "Inside 95%",
        "Consistent",
        "50% width",
        "95% width",
        "CRPS",
        "Log",
    ]
    rows = [
        [name, each["n"], each["inside_50"], each["inside_95"], yes_no(each["consistent"])]
        + [significant(each[mean]) for mean in _MEANS]
        for name, each in summaries.items()
    ]
    return Sheet("Calibration", header, rows, [_ASSUMPTION])
