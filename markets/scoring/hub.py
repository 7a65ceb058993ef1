"""Reading quantile and binned forecasts in the forecast hubs' format, with their true values."""

import math
import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import pairwise
from pathlib import Path

import numpy as np

from markets.scoring.distributions import Assessment, assess_bins, assess_quantiles
from studies.errors import Refused
from studies.tables import cells
from studies.tables.reader import Row, Table, read_table_at

_OUTPUT = ("output_type", "output_type_id", "value")
_FORECAST_ALIASES = {"type": "output_type", "quantile": "output_type_id", "date": "target_end_date"}
_TRUTH_ALIASES = {"date": "target_end_date"} | dict.fromkeys(
    ("observation", "oracle_value", "truth"), "value"
)
_NEVER_JOINED = {*_OUTPUT, "as_of", "location_name", "notes"}
_NUMBER = r"([-+−]?(?:inf(?:inity)?|∞|[\d.]+(?:e[-+]?\d+)?))"
_RANGE = re.compile(rf"([\[(]?){_NUMBER}(?:,|;|to|–|-){_NUMBER}([\])]?)")
_OPEN_END = re.compile(rf"(<=|>=|≤|≥|<|>){_NUMBER}")
_SUM_TOLERANCE = 0.02
_TYPES = ("quantile", "pmf", "cdf", "mean", "median", "point", "sample")

Key = tuple[tuple[str, str], ...]


@dataclass
class HubForecasts:
    assessments: list[Assessment] = field(default_factory=list)
    horizons: list[str] = field(default_factory=list)
    """One for each assessment; empty text if the file has no such column."""
    skipped: Counter[str] = field(default_factory=Counter)
    """How many forecasts were left out, by reason."""


@dataclass(frozen=True, order=True)
class _Bin:
    low: float
    high: float
    holds_high: bool = False


_day = lru_cache(maxsize=4096)(lambda text: cells.day(text).isoformat())


@lru_cache(maxsize=4096)
def _plain(text: str) -> str:
    spaced = " ".join(unicodedata.normalize("NFKC", text).replace("−", "-").split()).rstrip(".")
    # A spreadsheet turns the location "01" into 1.
    return re.sub(r"^0+(?=\d+$)|(?<=\d)\.0$", "", spaced).casefold()


def _key(row: Row, columns: Iterable[str]) -> Key:
    return tuple((name, row.get(name, _day if name.endswith("date") else _plain) or "") for name in columns)


def _edge(text: str) -> float:
    return float(text.replace("−", "-").replace("∞", "inf"))


def _bin(text: str) -> _Bin | None:
    """`[0,10)`, `(0,10]`, `0 to 10`, `<0` or `>=100`; a bare number is a lower edge. None for a category."""
    plain = re.sub(r"\s", "", text.lower())
    if match := _RANGE.fullmatch(plain):
        return _Bin(_edge(match[2]), _edge(match[3]), match[4] == "]")
    if match := _OPEN_END.fullmatch(plain):
        edge = _edge(match[2])
        return _Bin(-math.inf, edge, match[1] != "<") if match[1][0] in "<≤" else _Bin(edge, math.inf)
    try:
        return _Bin(cells.number(text), math.nan)
    except ValueError:
        return None


def _value(row: Row, column: str = "value", is_probability: bool = False) -> float:
    value = row.get(column, cells.probability if is_probability else cells.number)
    return row.refuse(f"{column} is empty") if value is None else value


def _from_quantiles(rows: list[Row], truth: float) -> Assessment:
    points = sorted((_value(row, "output_type_id", True), _value(row), at) for at, row in enumerate(rows))
    for (level, value, _), (next_level, next_value, at) in pairwise(points):
        if next_level == level:
            rows[at].refuse(f"this forecast already has a {level:g} quantile")
        if next_value < value:
            rows[at].refuse(f"the {next_level:g} quantile is below the {level:g} quantile")
    if len(points) < 2:
        rows[0].refuse(
            "it is its forecast's only quantile; a forecast's rows must agree in all other columns"
        )
    levels, values, _ = zip(*points, strict=True)
    return assess_quantiles(levels, values, truth)


def _from_bins(rows: list[Row], bins: list[_Bin], truth: float) -> Assessment:
    order = sorted(range(len(bins)), key=lambda at: bins[at].low)
    rows, bins = [rows[at] for at in order], [bins[at] for at in order]
    chances = np.array([_value(row, is_probability=True) for row in rows])
    for row, (before, this) in zip(rows[1:], pairwise(bins), strict=True):
        if this.low == before.low or this.low < before.high:
            row.refuse(f'the bin "{row.text("output_type_id")}" overlaps another in this forecast')
    if len(bins) < 2 or abs(chances.sum() - 1) > _SUM_TOLERANCE:
        rows[0].refuse(f"this forecast needs two or more bins that add up to 1, not {chances.sum():.3g}")
    edges = [each.low for each in bins] + [math.inf if math.isnan(bins[-1].high) else bins[-1].high]
    if not edges[0] <= truth <= edges[-1]:
        # The forecast gave what happened no chance: an empty bin on each side holds it.
        edges, chances = [-math.inf, *edges, math.inf], np.array([0, *chances, 0])
        winner = 0 if truth < edges[1] else len(chances) - 1
    else:
        winner = sum(
            truth >= this.low and not (before.holds_high and truth == before.high)
            for before, this in pairwise(bins)
        )
    with np.errstate(invalid="ignore"):
        return assess_bins(chances / chances.sum(), winner, edges)


def _true_values(table: Table, columns: list[str]) -> dict[Key, float]:
    """Where the file holds several releases of the data, the latest `as_of` counts."""
    latest: dict[Key, tuple[str, float]] = {}
    for row in table.rows:
        value = row.get("value", cells.number)
        if value is None or _plain(row.text("output_type")) in ("pmf", "cdf"):
            continue
        key, release = _key(row, columns), row.get("as_of", _day) or ""
        earlier = latest.get(key)
        if earlier and earlier[0] == release and earlier[1] != value:
            row.refuse(f"an earlier row gives another value for the same {' and '.join(columns)}")
        latest[key] = max(earlier or (release, value), (release, value))
    return {key: value for key, (_, value) in latest.items()}


def read_hub_forecasts(paths: Iterable[str | Path], truth_path: str | Path) -> HubForecasts:
    """A forecast's rows agree in every column but the output's. Its truth matches in the columns both have."""
    truth_table = read_table_at(truth_path, ["value"], aliases=_TRUTH_ALIASES)
    truths: dict[tuple[str, ...], dict[Key, float]] = {}
    found, assessed = HubForecasts(), []
    for path in dict.fromkeys(Path(path).resolve() for path in paths):
        table = read_table_at(path, _OUTPUT, aliases=_FORECAST_ALIASES)
        naming = sorted(set(table.headings) - _NEVER_JOINED)
        joined = [column for column in naming if column in truth_table.headings]
        if not joined:
            raise Refused(
                f"{table.name} and {truth_table.name} need a column in common, such as location, "
                "target_end_date or id, to match each forecast with its true value."
            )
        if tuple(joined) not in truths:
            truths[tuple(joined)] = _true_values(truth_table, joined)
        forecasts: dict[Key, dict[str, list[Row]]] = defaultdict(lambda: defaultdict(list))
        for row in table.rows:
            forecasts[_key(row, naming)][_plain(row.text("output_type"))].append(row)
        for key, by_type in forecasts.items():
            truth = truths[tuple(joined)].get(tuple(pair for pair in key if pair[0] in joined))
            result = _assess(by_type, truth)
            if isinstance(result, str):
                found.skipped[result] += 1
            else:
                assessed.append((key, result))
    if not assessed:
        reasons = ", ".join(f"{count} with {reason}" for reason, count in found.skipped.items())
        raise Refused(f"No forecast can be checked against {truth_table.name}: found {reasons}.")
    # In a fixed order, so that neither the files' nor the rows' order changes the random draws.
    for key, assessment in sorted(assessed, key=lambda pair: (pair[0], pair[1][:2])):
        found.assessments.append(assessment)
        found.horizons.append(dict(key).get("horizon", ""))
    return found


def _assess(by_type: dict[str, list[Row]], truth: float | None) -> Assessment | str:
    """The assessment, or why there is none."""
    pmf = by_type.get("pmf", [])
    bins = [each for row in pmf if (each := row.get("output_type_id", _bin))]
    if "quantile" not in by_type and not (pmf and len(bins) == len(pmf)):
        return "neither quantiles nor numeric bins"
    if truth is None:
        return "no true value"
    for name, rows in by_type.items():
        # A misspelt row would otherwise drop out, and change its forecast's intervals.
        if name not in _TYPES:
            rows[0].refuse(f'output_type "{name[:60]}" is not one of {", ".join(_TYPES)}')
    return (
        _from_quantiles(by_type["quantile"], truth) if "quantile" in by_type else _from_bins(pmf, bins, truth)
    )
