"""How automated traders join a market. The AUTOMATED_TRADERS setting lists their kinds."""

from collections.abc import Mapping
from functools import cache
from typing import Any, Protocol

from django.conf import settings
from django.utils.module_loading import import_string

from markets.engine.matching import AutomatedTrader
from markets.models import Arm, Event, Market, Question, Wallet


class TraderKind(Protocol):
    def enlist(self, event: Event, question: Question, seed: int) -> dict[str, Any] | None:
        """At opening: all that the trader will ever know, as JSON; or None if it stays out."""

    def load(self, spec: Mapping[str, Any]) -> AutomatedTrader:
        """The trader for what `enlist` returned. The same spec must always give the same decisions."""


@cache
def _kind_at(path: str) -> TraderKind:
    return import_string(path)()


def load_trader(wallet: Wallet) -> AutomatedTrader:
    return _kind_at(settings.AUTOMATED_TRADERS[wallet.bot_kind]).load(wallet.bot_spec or {})


def enlist_bots(event: Event) -> None:
    """Give each question's bots a wallet, from one spec and seed, in every arm that has bots."""
    markets: list[Market] = list(event.markets.exclude(arm=Arm.HUMANS))
    for position, question in enumerate(event.questions):
        for name, path in settings.AUTOMATED_TRADERS.items():
            spec = _kind_at(path).enlist(event, question, seed=event.seed * 2**16 + position)
            if spec is None:
                continue
            cash = sum(_kind_at(path).load(spec).starting_cash)
            Wallet.objects.bulk_create(
                Wallet(market=market, bot_kind=name, bot_spec=spec, endowment_micros=cash, cash_micros=cash)
                for market in markets
                if market.question_id == question.pk
            )
