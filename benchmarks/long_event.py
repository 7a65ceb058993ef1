"""Tick time and memory early and late in a twelve-hour event with 14 traders and the bots, on a fast clock."""

import argparse
import json
import resource
import sys
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).resolve().parent.parent))

from benchmarks.installation import installed

TRADERS = 14
WINDOW_TICKS = 200


def measure(ticks: int) -> None:
    from benchmarks.audience import seat_audience
    from markets.lifecycle import open_event
    from markets.ticking import run_tick
    from markets.trading import OrderRequest, place_orders

    event, accounts = seat_audience(TRADERS, ticks + 1)
    open_event(event, by=None)
    seconds = []
    for tick in range(1, ticks + 1):
        # One order a tick: each trader in turn buys a share in a market, and sells it on their next turn.
        turn, index = divmod(tick, TRADERS)
        account, shares = accounts[index], -1 if turn % 2 else 1
        market = account.market_ids[turn // 2 % len(account.market_ids)]
        place_orders([OrderRequest(event.pk, account.seat_id, market, str(tick), str(index % 2), shares)])
        began = time.perf_counter()
        run_tick(event.pk, tick)
        seconds.append(time.perf_counter() - began)
        if tick in (WINDOW_TICKS, ticks // 2, ticks):
            median_ms = 1000 * sorted(seconds[-WINDOW_TICKS:])[WINDOW_TICKS // 2]
            peak_mb = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
            print(
                json.dumps({"tick": tick, "median_ms": round(median_ms, 2), "peak_mb": round(peak_mb)}),
                flush=True,
            )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--ticks", type=int, default=43_200)
    parser.add_argument("--mode", choices=["embedded", "server"], default="embedded")
    options = parser.parse_args()
    with installed(options.mode):
        measure(options.ticks)
