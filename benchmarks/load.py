"""Start the real product, put signed-in traders on it over websockets, and print one JSON line.

Each trader sends one order every 2 s, buying and selling, in four markets with the bots on.
"""

import argparse
import asyncio
import gc
import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

import uvloop

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.installation import Installation, installed
from benchmarks.traders import Account, Crowd

WARM_UP_SECONDS = 3
GRACE_SECONDS = 5
TARGET_P99_MS = 1500
STORM_SIZE = 500


async def fetch_paper(port: int, account: Account) -> int:
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(
        f"GET /e/{account.event_slug}/questions/0/paper/ HTTP/1.0\r\n"
        f"Host: 127.0.0.1\r\nCookie: sessionid={account.session_key}\r\n\r\n".encode()
    )
    status = int((await reader.readline()).split()[1])
    while await reader.read(2**20):
        pass
    writer.close()
    return status


async def storm(kind: str, crowd: Crowd, port: int) -> dict[str, Any]:
    began, traders = time.monotonic(), crowd.traders[:STORM_SIZE]
    if kind == "paper":
        served = (await asyncio.gather(*(fetch_paper(port, each.account) for each in traders))).count(200)
    else:
        for trader in traders:
            trader.drop()
        await asyncio.sleep(0.1)
        while (served := sum(each.revision is not None for each in traders)) < len(traders):
            await asyncio.sleep(0.1)
    return {"storm": kind, "storm_served": served, "storm_seconds": round(time.monotonic() - began, 1)}


def open_all(events: list[Any]) -> None:
    from django.utils import timezone

    from markets.models import Event

    Event.objects.update(starts_at=timezone.now())  # the product's own beat opens them
    while any(event.study.events.filter(tick=0).exists() for event in events):
        time.sleep(0.2)


def seconds_missed(since: float) -> int:
    from datetime import UTC, datetime

    from markets.models import Gap

    return sum(
        Gap.objects.filter(ended_at__gte=datetime.fromtimestamp(since, UTC)).values_list("seconds", flat=True)
    )


async def measure(
    site: Installation, events: list[Any], crowd: Crowd, options: argparse.Namespace
) -> dict[str, Any]:
    await crowd.connect()
    await asyncio.to_thread(open_all, events)
    gc.disable()
    stop = asyncio.Event()
    trading = asyncio.create_task(crowd.trade(stop))
    await asyncio.sleep(WARM_UP_SECONDS)
    cpu_before = await asyncio.to_thread(site.cpu_seconds) | {"client": time.process_time()}
    start, wall_start = time.monotonic(), time.time()
    extra = asyncio.create_task(storm(options.storm, crowd, site.port)) if options.storm else None
    await asyncio.sleep(options.seconds)
    cpu = await asyncio.to_thread(site.cpu_seconds) | {"client": time.process_time()}
    storm_figures = await asyncio.wait_for(extra, 120) if extra else {}
    stop.set()
    await trading
    await crowd.settle(GRACE_SECONDS)
    ticks_missed = await asyncio.to_thread(seconds_missed, wall_start)
    crowd.leave()

    orders = [sent for sent in crowd.orders() if start <= sent.due < start + options.seconds]
    waits = sorted(round(1000 * (sent.ended_at - sent.due)) for sent in orders if sent.ending) or [-1]
    filled = sum(sent.ending == "filled" for sent in orders) / len(orders)
    lost, p99 = sum(not sent.ending for sent in crowd.orders()), waits[len(waits) * 99 // 100]
    return {
        "orders": len(orders),
        "p50_ms": waits[len(waits) // 2],
        "p99_ms": p99,
        "filled": round(filled, 4),
        "lost": lost,
        "ticks_missed": ticks_missed,
        "ok": p99 <= TARGET_P99_MS and filled >= 0.9 and not lost and not ticks_missed,
        "cpu_percent": {name: round(100 * (cpu[name] - cpu_before[name]) / options.seconds) for name in cpu},
        **storm_figures,
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--traders", type=int, required=True)
    parser.add_argument("--seconds", type=int, default=15)
    parser.add_argument("--mode", choices=["embedded", "server"], default="embedded")
    parser.add_argument("--events", type=int, default=1, help="share the traders among this many events")
    parser.add_argument(
        "--storm", choices=["reconnect", "paper"], help=f"{STORM_SIZE} traders do this at once"
    )
    parser.add_argument("--web-processes", type=int, default=2)
    parser.add_argument("--workers", type=int, default=1)
    options = parser.parse_args()
    if not (1 <= options.events <= options.traders <= 20_000 and 2 <= options.seconds <= 3600):
        parser.error("--traders runs from the number of events to 20,000, and --seconds from 2 to 3,600")
    most_files = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most_files, 2**16), most_files))
    with installed(options.mode, options.web_processes, options.workers) as site:
        from benchmarks.audience import seat_audience

        sizes = [len(range(first, options.traders, options.events)) for first in range(options.events)]
        events, accounts = zip(*(seat_audience(size, ticks=7200) for size in sizes), strict=True)
        site.serve()
        crowd = Crowd([account for group in accounts for account in group], site.port)
        figures = uvloop.run(measure(site, list(events), crowd, options))
    print(
        json.dumps(
            {name: getattr(options, name) for name in ("mode", "traders", "events", "seconds")} | figures
        )
    )


if __name__ == "__main__":
    main()
