"""What travels over the socket. Values are absolute, so hearing one twice does no harm."""

import base64
import json
from collections.abc import Mapping
from typing import Any, TypedDict

import numpy as np

from markets.engine.contracts import NO, YES
from markets.engine.lmsr import Book
from markets.engine.matching import Purse

GROUP = "events"
STEPS_PER_LOG_UNIT = 2048
STANDING_FIELDS = (
    *("wallet__market", "key", "contract", "limit_micros", "budget_micros"),
    *("shares", "spent_micros", "state"),
)


class Broadcast(TypedDict):
    """One message for a whole event. Its parts are JSON already, so a web process only joins strings."""

    type: str
    event: int
    clock: str
    arms: dict[str, str]
    seats: dict[str, str]


encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def clock(revision: int, state: str, tick: int, ticks_left: int) -> dict[str, Any]:
    return {"revision": revision, "state": state, "tick": tick, "ticks_left": ticks_left}


def market(market_id: int, book: Book, is_closed: bool = False) -> dict[str, Any]:
    news: dict[str, Any] = {"id": market_id, "level": round(book.level, 6)}
    if len(book.shares) == 2:
        news["buy_micros"] = [book.quote(contract, 1) for contract in (NO, YES)]
        news["sell_micros"] = [-book.quote(contract, -1) for contract in (NO, YES)]
    else:
        news["log_prices"] = _packed(book)
    if is_closed:
        news["closed"] = True
    return news


def _packed(book: Book) -> str:
    """Two bytes an outcome. On a log scale, a long shot's price is as exact as the favourite's."""
    steps = -np.log(np.maximum(book.prices, 1e-300)) * STEPS_PER_LOG_UNIT
    return base64.b64encode(np.minimum(steps.round(), 2**16 - 1).astype("<u2").tobytes()).decode()


def wallet(market_id: int, purse: Purse) -> dict[str, Any]:
    return {
        "market": market_id,
        "cash_micros": purse.cash_micros,
        "holdings": purse.holdings,
        "trades": purse.trade_count,
    }


def order(
    market_id: int, key: str, contract: str, shares: int, state: str, reason: str, cost_micros: int | None
) -> dict[str, Any]:
    return {
        "market": market_id,
        "key": key,
        "contract": contract,
        "shares": shares,
        "state": state,
        "reason": reason,
        "cost_micros": cost_micros,
    }


def standing(
    market_id: int,
    key: str,
    contract: str,
    limit_micros: int,
    budget_micros: int,
    shares: int,
    spent_micros: int,
    state: str,
) -> dict[str, Any]:
    return {
        "market": market_id,
        "key": key,
        "contract": contract,
        "limit_micros": limit_micros,
        "budget_micros": budget_micros,
        "shares": shares,
        "spent_micros": spent_micros,
        "state": state,
    }


def broadcast(
    event_id: int, clock: dict[str, Any], by_arm: Mapping[str, Any], by_seat: Mapping[int, Any]
) -> Broadcast:
    return Broadcast(
        type="update",
        event=event_id,
        clock=encode({"type": "update", **clock})[:-1],
        arms={arm: f',"markets":{encode(markets)}' for arm, markets in by_arm.items()},
        seats={str(seat_id): f",{encode(news)[1:-1]}" for seat_id, news in by_seat.items()},
    )


def part_for(message: Broadcast, arm: str, seat_id: str) -> str:
    """All of a broadcast that one trader may see: the clock, their arm's prices and their own fills."""
    return f"{message['clock']}{message['arms'].get(arm, '')}{message['seats'].get(seat_id, '')}}}"
