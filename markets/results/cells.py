"""Numbers as a paper prints them, and the same tables laid out for analysis."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field, replace

from django.utils.translation import gettext as _

from markets.scoring import Interval
from studies.money import Micros, format_money, smallest_unit_micros, to_amount
from studies.tables.formats import Sheet, Shown

NOTHING = Shown(None, "–")


@dataclass(frozen=True)
class Detailed(Shown):
    """A cell whose printed text holds more than its value. For analysis, each part gets a column."""

    parts: Mapping[str, object] = field(default_factory=dict)


def decimal(value: float | None, places: int = 3) -> Shown:
    if value is None or not math.isfinite(value):
        return NOTHING
    return Shown(round(float(value), 9) + 0.0, f"{value:z.{places}f}".replace("-", "−"))


def significant(value: float | None) -> Shown:
    """For a number in a question's own unit, which may be of any size."""
    if value is None or abs(value) < 1000:
        return NOTHING if value is None else Shown(round(value, 9), f"{value:.3g}".replace("-", "−"))
    return decimal(value, 0)


def estimate(value: float | None, interval: Interval | None) -> Shown:
    shown = decimal(value)
    if shown.value is None:
        return shown
    low, high = map(decimal, interval or (None, None))
    text = f"{shown} [{low}, {high}]" if low.text != high.text else shown.text
    return Detailed(shown.value, text, {_("95% low"): low.value, _("95% high"): high.value})


def p_value(p: float | None) -> Shown:
    return NOTHING if p is None else Shown(float(f"{p:.9g}"), "< 0.001" if p < 0.001 else f"{p:.3f}")


def money(micros: Micros | float | None, currency: str) -> Shown:
    """Printed to the currency's smallest unit; exact for analysis."""
    if micros is None:
        return NOTHING
    unit = smallest_unit_micros(currency)
    return Shown(to_amount(round(micros)), format_money(math.floor(micros / unit + 0.5) * unit, currency))


def yes_no(is_so: bool | None) -> str:
    return "" if is_so is None else _("yes") if is_so else _("no")


def for_analysis(sheet: Sheet) -> Sheet:
    """One value a cell."""
    rows = list(sheet.rows)
    parts = [
        list(dict.fromkeys(name for row in rows for name in getattr(row[column], "parts", ())))
        for column in range(len(sheet.header))
    ]
    header = [
        text
        for heading, names in zip(sheet.header, parts, strict=True)
        for text in (heading, *(f"{heading}: {name}" for name in names))
    ]
    spread = [
        [
            value
            for cell, names in zip(row, parts, strict=True)
            for value in (getattr(cell, "value", cell), *map(getattr(cell, "parts", {}).get, names))
        ]
        for row in rows
    ]
    return replace(sheet, header=header, rows=spread)
