"""Export a study with a million trades, and time its results pages.

python -m benchmarks.archive [--trades N] [--mode server] [--replay]
"""

import argparse
import os
import subprocess
import sys
import time
from datetime import timedelta
from statistics import median
from typing import Any

import numpy as np

from benchmarks.installation import ROOT, installed

QUESTIONS, PEOPLE, TICKS = 10, 200, 7200
TARGET_SECONDS, TARGET_MB, TARGET_PAGE_MS = 30, 300, 200


def fill_market(market: Any, count: int, first_order: int) -> None:
    """Scripted people each buy a share and later sell it. Every trade has its order, which doubles the export."""
    from django.db import connection

    from markets.bulk import insert_rows
    from markets.engine.lmsr import Book
    from markets.models import Order, Trade

    event, wallets = market.event, list(market.wallets.values_list("pk", flat=True))
    random = np.random.default_rng(market.pk)
    # A yes/no market's cost and price depend only on the shares sold, so a few evaluations serve all trades.
    steps = {}
    for held in range(len(wallets)):
        book = Book([0, held], event.liquidity, event.share_micros)
        steps[held, 1] = (book.trade("1", 1), book.level)
        steps[held + 1, -1] = (book.trade("1", -1), book.level)
    trades: list[tuple[Any, ...]] = []
    orders, held, cash = [], 0, dict.fromkeys(wallets, event.endowment_micros)
    while len(trades) < count:
        some = random.permutation(wallets)[: min(50, (count - len(trades) + 1) // 2)].tolist()
        for shares, wallet in [(shares, wallet) for shares in (1, -1) for wallet in some]:
            (cost, level), number = steps[held, shares], len(trades) + 1
            held, cash[wallet] = held + shares, cash[wallet] - cost
            tick, order = 1 + (number - 1) * TICKS // (count + 1), first_order + number
            at, placed = (
                connection.ops.adapt_datetimefield_value(event.opened_at + timedelta(microseconds=offset))
                for offset in (tick * 10**6, tick * 10**6 - order % 10**6)
            )
            orders.append(
                (order, event.pk, wallet, str(order), "1", shares, "filled", "", placed, tick, cost)
            )
            trades.append((market.pk, number, tick, at, wallet, order, False, "1", shares, cost, level))
    terms = ("contract", "shares")
    ending = ("state", "reason", "placed_at", "ended_tick", "cost_micros")
    insert_rows(Order, ("id", "event_id", "wallet_id", "key", *terms, *ending), orders)
    start = ("market_id", "number", "tick", "at", "wallet_id", "order_id", "by_bot")
    insert_rows(Trade, (*start, *terms, "cost_micros", "level"), trades)
    for wallet, micros in cash.items():
        market.wallets.filter(pk=wallet).update(cash_micros=micros)
    market.human_trades = len(trades)
    market.save()


def build_study(trades: int) -> Any:
    from django.db import transaction

    from console.practice import seat_scripted_people, stage_event
    from markets.claims import Claim
    from markets.lifecycle import close_event, open_event
    from markets.models import Arm, Event
    from studies.models import Study, User
    from studies.money import UNIT
    from studies.staffing import found_study

    owner = User.objects.create(email="benchmark@example.org", is_researcher=True)
    study = found_study(Study(name="Benchmark", is_practice=True), by=owner)
    event = Event(study=study, name="Large", duration_ticks=TICKS, bots_share=0, endowment_micros=100 * UNIT)
    claims = [(Claim(id=f"claim-{n}", title=f"Paper {n}"), n % 2) for n in range(QUESTIONS)]
    with transaction.atomic():
        seat_scripted_people(stage_event(event, claims), PEOPLE)
        open_event(event, by=None)
        each = trades // QUESTIONS
        for number, market in enumerate(event.markets.filter(arm=Arm.HYBRID)):
            fill_market(market, each, first_order=number * (each + 1))
        Event.objects.filter(pk=event.pk).update(tick=TICKS)
        close_event(event, by=None)
    return study


def measure(*arguments: str) -> tuple[float, float, float]:
    """A command's seconds, CPU seconds and peak megabytes."""
    started = time.monotonic()
    # A child starts with its parent's peak memory on record, so a small process stands between them.
    runner = (
        "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=sys.stderr); "
        "used = resource.getrusage(resource.RUSAGE_CHILDREN); print(used.ru_utime + used.ru_stime, used.ru_maxrss)"
    )
    command = [sys.executable, "-c", runner, sys.executable, "manage.py", *arguments]
    cpu, peak = subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout.split()
    return time.monotonic() - started, float(cpu), int(peak) / (2**20 if sys.platform == "darwin" else 2**10)


def time_pages(study: Any) -> None:
    from django.test import Client

    from markets.results.views import SECTIONS

    client = Client(headers={"host": os.environ["HYBRIDMARKET_URL"].removeprefix("http://")})
    client.force_login(study.staff.first().user)
    for section in SECTIONS:
        times = []
        for _ in range(5):
            started = time.perf_counter()
            assert client.get(f"/studies/{study.pk}/results/{section}/").status_code == 200
            times.append(1000 * (time.perf_counter() - started))
        print(f"Results page, {section}: {median(times):.0f} ms (target: under {TARGET_PAGE_MS})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trades", type=int, default=1_000_000)
    parser.add_argument("--mode", choices=["embedded", "server"], default="embedded")
    parser.add_argument("--replay", action="store_true", help="time the replay too")
    options = parser.parse_args()
    with installed(options.mode) as installation:
        study, path = build_study(options.trades), installation.folder / "archive.zip"
        seconds, cpu, megabytes = measure("archive", str(study.pk), "--out", str(path))
        print(
            f"{options.trades:,} trades and as many orders; the archive is {path.stat().st_size / 2**20:.0f} MB"
        )
        print(f"Export: {seconds:.1f} s, {cpu:.1f} s of CPU (target: under {TARGET_SECONDS})")
        print(f"Export's peak memory: {megabytes:.0f} MB (target: under {TARGET_MB})")
        time_pages(study)
        if options.replay:
            print("Replay: {:.1f} s, {:.1f} s of CPU, {:.0f} MB".format(*measure("replay", str(path))))


if __name__ == "__main__":
    main()
