"""Under load, kill each process with SIGKILL and start it again, and fill the disk. One JSON line a fault.

After each: every acknowledged order has ended exactly once, the traders have caught up by themselves, and
`audit` passes. Exits 1 otherwise.
"""

import argparse
import asyncio
import json
import shutil
import subprocess
import sys
import time
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import Any

import uvloop

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.installation import ROOT, Installation, installed, wait_until
from benchmarks.load import open_all
from benchmarks.traders import Crowd

OUTAGE_SECONDS = 3
FULL_DISK_SECONDS = 12
MAX_SMALL_DISK_BYTES = 2**30


def kill_and_restart(site: Installation, name: str) -> None:
    site.kill(name)
    time.sleep(OUTAGE_SECONDS)
    site.start(name)


def fill_disk(site: Installation) -> None:
    filler = site.folder / "filler"
    with filler.open("wb", buffering=0) as file:
        deadline = time.monotonic() + FULL_DISK_SECONDS
        while time.monotonic() < deadline:
            with suppress(OSError):
                while True:
                    file.write(bytes(4096))
            time.sleep(0.01)
    filler.unlink()
    for name, process in list(site.running.items()):
        if process.poll() is not None:  # as a process manager would
            site.start(name)


def compare_with_database(crowd: Crowd) -> dict[str, int]:
    from django.db import connection

    from markets.models import Gap, Order, Wallet

    connection.close()
    stored = {row[:2]: row[2:] for row in Order.objects.values_list("wallet__seat", "key", "state", "trade")}
    wallets = {row[:2]: row[2] for row in Wallet.objects.values_list("seat", "market", "holdings")}
    found = Counter(acknowledged=0, lost=0, wrong=0, not_told=0, stale_wallets=0)
    found["wrong"] = Order.objects.count() - len(stored)
    for trader in crowd.traders:
        seat = trader.account.seat_id
        found["stale_wallets"] += sum(
            wallets[seat, market] != held for market, held in trader.holdings.items()
        )
        for key, sent in trader.orders.items():
            state, trade = stored.get((seat, key), ("rejected", None))
            found["acknowledged"] += sent.acknowledged
            found["lost"] += sent.acknowledged and state in ("rejected", "queued")
            found["wrong"] += (state == "filled") != (trade is not None)
            found["not_told"] += sent.ending != state
    return {**found, "gap_seconds_so_far": sum(Gap.objects.values_list("seconds", flat=True))}


async def suffer(site: Installation, crowd: Crowd, fault: str) -> dict[str, Any]:
    stop = asyncio.Event()
    trading = asyncio.create_task(crowd.trade(stop))
    await asyncio.sleep(2.3)
    await (
        asyncio.to_thread(fill_disk, site)
        if fault == "disk"
        else asyncio.to_thread(kill_and_restart, site, fault)
    )
    mended_at = time.monotonic()
    async with asyncio.timeout(120):
        while min(each.updated_at for each in crowd.traders) < mended_at:
            await asyncio.sleep(0.1)
    recovery = round(time.monotonic() - mended_at, 1)
    await asyncio.to_thread(wait_until, site.is_healthy, "the health check")
    stop.set()
    await trading
    await crowd.settle(30)
    found = await asyncio.to_thread(compare_with_database, crowd)
    audit = await asyncio.to_thread(
        lambda: subprocess.run([sys.executable, ROOT / "manage.py", "audit"], stdout=site.log)
    )
    is_ok = (
        not any(found[name] for name in ("lost", "wrong", "not_told", "stale_wallets"))
        and not audit.returncode
    )
    return {"fault": fault, "recovered_in_s": recovery, **found, "audit": audit.returncode, "ok": is_ok}


async def run(site: Installation, event: Any, crowd: Crowd, faults: list[str]) -> bool:
    await crowd.connect()
    await asyncio.to_thread(open_all, [event])
    all_ok = True
    for fault in faults:
        result = await suffer(site, crowd, fault)
        print(json.dumps(result), flush=True)
        all_ok &= result["ok"]
    crowd.leave()
    return all_ok


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mode", choices=["embedded", "server"], default="embedded")
    parser.add_argument("--traders", type=int, default=200)
    parser.add_argument("--rounds", type=int, default=1)
    parser.add_argument(
        "--small-disk", help="a scratch file system of at most 1 GB, such as a tmpfs, to fill"
    )
    options = parser.parse_args()
    if options.small_disk and shutil.disk_usage(options.small_disk).total > MAX_SMALL_DISK_BYTES:
        parser.error("--small-disk is larger than 1 GB; it is going to be filled, so give a scratch one")
    with installed(options.mode, parent=options.small_disk) as site:
        from benchmarks.audience import seat_audience

        event, accounts = seat_audience(options.traders, ticks=7200)
        site.serve()
        faults = [*site.product, *site.services, *["disk"] * bool(options.small_disk)] * options.rounds
        sys.exit(0 if uvloop.run(run(site, event, Crowd(accounts, site.port), faults)) else 1)


if __name__ == "__main__":
    main()
