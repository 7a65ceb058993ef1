"""What the bots did in a market, and why, in plain words."""

import math
from dataclasses import dataclass
from typing import Any

from django.db.models import Count
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy, ngettext

from botengine.enlistment import KIND
from botengine.features.catalogue import CATALOGUE
from botengine.features.from_claim import EXTRA
from markets.engine.contracts import NO, YES
from markets.models import Market, Wallet

_LABELS = {
    "evidence": gettext_lazy("Strength of the evidence"),
    "shortfall": gettext_lazy("Distance short of significance"),
    "log_n": gettext_lazy("Sample size"),
    "effect": gettext_lazy("Effect size"),
    "words:title": gettext_lazy("Words in the title"),
    "words:claim": gettext_lazy("Words in the claim"),
    "words:journal": gettext_lazy("Name of the journal"),
    "words:discipline": gettext_lazy("Discipline"),
}
_SMALLEST_P_SHOWN = 0.0001


@dataclass(frozen=True)
class Activity:
    """A bot may have bought on both sides, at different prices."""

    bots: int
    yes_bots: int
    no_bots: int
    yes_shares: int
    no_shares: int


def feature_label(name: str) -> str:
    column = name.removeprefix(EXTRA)
    if name in _LABELS:
        return str(_LABELS[name])
    return str(CATALOGUE[column].label) if column in CATALOGUE else column.replace("_", " ").capitalize()


def bots_wallet(market: Market) -> Wallet | None:
    return market.wallets.filter(seat=None, bot_kind=KIND).first()


def activity_of(wallet: Wallet) -> Activity:
    bot_of = [purse[0] for purse in (wallet.bot_spec or {})["purses"]]
    bought = list(wallet.trades.order_by().values_list("contract", "bot").annotate(Count("pk")))
    yes, no = (
        [(bot_of[purse], n) for side, purse, n in bought if side == each and purse is not None]
        for each in (YES, NO)
    )
    return Activity(
        bots=len(set(bot_of)),
        yes_bots=len({bot for bot, _n in yes}),
        no_bots=len({bot for bot, _n in no}),
        yes_shares=sum(n for _bot, n in yes),
        no_shares=sum(n for _bot, n in no),
    )


def drivers_in_words(reasons: dict[str, Any]) -> list[dict[str, Any]]:
    return [
        {"cause": _cause(driver), "effect": _effect(driver["shift"]), "is_up": driver["shift"] > 0}
        for driver in reasons["drivers"]
    ]


def _effect(shift: float) -> str:
    points = max(1, round(100 * abs(shift)))
    if shift > 0:
        return (
            ngettext("raises their forecast by %d point", "raises their forecast by %d points", points)
            % points
        )
    return (
        ngettext("lowers their forecast by %d point", "lowers their forecast by %d points", points) % points
    )


def _cause(driver: dict[str, Any]) -> str:
    name, value, is_high = driver["feature"], driver["value"], driver["is_high"]
    if name == "evidence" and not driver["is_significant"]:
        return _("A result that was not significant")
    if name == "evidence":
        p = math.erfc(value / math.sqrt(2))
        shown = (
            _("p below .0001") if p < _SMALLEST_P_SHOWN else _("p about %s") % f"{p:.1g}".removeprefix("0")
        )
        return (
            _("Stronger evidence than usual (%s)") if is_high else _("Weaker evidence than usual (%s)")
        ) % shown
    if name == "log_n":
        size = f"{round(math.exp(value)):,}"
        return (
            _("A larger sample than usual (%s)") if is_high else _("A smaller sample than usual (%s)")
        ) % size
    if name == "effect":
        r = f"r = {value:.2f}"
        return (
            _("A larger effect than usual (%s)") if is_high else _("A smaller effect than usual (%s)")
        ) % r
    if name.startswith(EXTRA):
        form = (
            _("%(label)s, higher than usual (%(value)s)")
            if is_high
            else _("%(label)s, lower than usual (%(value)s)")
        )
        return form % {"label": feature_label(name), "value": f"{value:g}"}
    subject = {
        "words:title": _("The title's wording"),
        "words:claim": _("The claim's wording"),
        "words:journal": _("The journal's name"),
        "words:discipline": _("The discipline"),
    }.get(name, name)
    words = ", ".join(f"“{word}”" for word in driver["words"])
    return f"{subject} ({words})" if words else subject
