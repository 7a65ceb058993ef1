"""Traders who behave as the trading page does: they reconnect, catch up, and resend what was not acknowledged."""

import asyncio
import json
import random
import time
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from benchmarks.wire import Wire

ORDER_EVERY_SECONDS = 2.0
STALE_AFTER_SECONDS = 3.5
CONNECTING_AT_ONCE = 100


class Account(NamedTuple):
    event_slug: str
    seat_id: int
    session_key: str
    market_ids: list[int]


@dataclass(slots=True)
class Sent:
    text: bytes
    due: float
    """When the order should have gone out. Timing from here means that a slow client cannot flatter the server."""
    acknowledged: bool = False
    ending: str = ""
    ended_at: float = 0


@dataclass
class Trader:
    account: Account
    port: int
    dice: random.Random
    wire: Wire | None = None
    revision: int | None = None
    heard_at: float = 0
    updated_at: float = 0
    holdings: dict[int, dict[str, int]] = field(default_factory=dict)
    orders: dict[str, Sent] = field(default_factory=dict)

    async def stay_connected(self) -> None:
        path, cookie = f"/ws/e/{self.account.event_slug}/", f"sessionid={self.account.session_key}"
        while True:
            with suppress(OSError):
                _, self.wire = await asyncio.get_running_loop().create_connection(
                    lambda: Wire(self.port, path, cookie, self._hear), "127.0.0.1", self.port
                )
                self.heard_at = time.monotonic()
                await self.wire.closed.wait()
            self.revision = None
            await asyncio.sleep(0.2 + 0.4 * self.dice.random())

    def drop(self) -> None:
        if self.wire:
            self.wire.transport.abort()

    def check(self, now: float) -> None:
        if now - self.heard_at > (STALE_AFTER_SECONDS if self.revision is not None else 15):
            self.drop()

    def order(self, due: float) -> None:
        market = self.dice.choice(self.account.market_ids)
        held = [contract for contract, shares in self.holdings.get(market, {}).items() if shares > 0]
        side, contract = ("sell", held[0]) if held else ("buy", self.dice.choice("01"))
        key = str(len(self.orders))
        text = f'{{"type":"order","key":"{key}","market":{market},"contract":"{contract}","side":"{side}"}}'
        self.orders[key] = Sent(text.encode(), due)
        if self.wire and self.revision is not None:
            self.wire.send(text.encode())

    def _hear(self, text: bytes) -> None:
        assert self.wire is not None
        message = json.loads(text)
        match message["type"]:
            case "accepted":
                self.orders[message["key"]].acknowledged = True
            case "rejected":
                self._end(message["key"], "rejected")
            case "retry":
                asyncio.get_running_loop().call_later(1, self.wire.send, self.orders[message["key"]].text)
            case "snapshot":
                self._take(message)
                for sent in self.orders.values():
                    if not sent.acknowledged and not sent.ending:
                        self.wire.send(sent.text)
            case "update" if self.revision is not None and message["revision"] > self.revision:
                if message["revision"] == self.revision + 1:
                    self._take(message)
                    self.updated_at = self.heard_at
                else:
                    self.revision, self.heard_at = None, time.monotonic()
                    self.wire.send(b'{"type":"sync"}')

    def _take(self, news: dict[str, Any]) -> None:
        self.revision, self.heard_at = news["revision"], time.monotonic()
        for wallet in news.get("wallets", ()):
            self.holdings[wallet["market"]] = wallet["holdings"]
        for order in news.get("orders", ()):
            if order["state"] != "queued":
                self._end(order["key"], order["state"])

    def _end(self, key: str, ending: str) -> None:
        sent = self.orders[key]
        if not sent.ending:
            sent.ending, sent.ended_at = ending, time.monotonic()


class Crowd:
    def __init__(self, accounts: list[Account], port: int) -> None:
        self.traders = [Trader(account, port, random.Random(account.seat_id)) for account in accounts]
        self._tasks: list[asyncio.Task[None]] = []

    async def connect(self) -> None:
        for first in range(0, len(self.traders), CONNECTING_AT_ONCE):
            group = self.traders[first : first + CONNECTING_AT_ONCE]
            self._tasks += [asyncio.create_task(trader.stay_connected()) for trader in group]
            async with asyncio.timeout(120):
                while any(trader.revision is None for trader in group):
                    await asyncio.sleep(0.02)

    async def trade(self, stop: asyncio.Event) -> None:
        """Open loop: each order goes out when it is due, whether or not the last was answered."""
        turns = sorted(
            (each.dice.random() * ORDER_EVERY_SECONDS, index) for index, each in enumerate(self.traders)
        )
        start = time.monotonic()
        for trader in self.traders:
            trader.heard_at = start + STALE_AFTER_SECONDS
        while not stop.is_set():
            for offset, index in turns:
                if (wait := start + offset - time.monotonic()) > 0:
                    await asyncio.sleep(max(wait, 0.005))
                self.traders[index].order(start + offset)
                self.traders[index].check(start + offset)
            start += ORDER_EVERY_SECONDS

    async def settle(self, seconds: float) -> None:
        """Wait at most this long for the last answers."""
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline and not all(sent.ending for sent in self.orders()):
            await asyncio.sleep(0.5)
            for trader in self.traders:
                trader.check(time.monotonic())

    def orders(self) -> list[Sent]:
        return [sent for trader in self.traders for sent in trader.orders.values()]

    def leave(self) -> None:
        for task, trader in zip(self._tasks, self.traders, strict=False):
            task.cancel()
            trader.drop()
