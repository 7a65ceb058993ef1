"""Trade every yes/no market towards 70%. Usage: python example_bot.py SITE_URL TOKEN (needs httpx)."""

import sys
import time
import uuid

import httpx

BELIEF = 0.7
api = httpx.Client(base_url=f"{sys.argv[1]}/api/", headers={"Authorization": f"Bearer {sys.argv[2]}"})

while (state := api.get("events/").json()["results"][0]["state"]) not in ("closed", "settled"):
    for market in api.get("markets/").json()["results"]:
        edge = BELIEF - market["prices"][1]
        if state == "open" and market["kind"] in ("claim", "yes_no") and abs(edge) > 0.02:
            order = {"market": market["id"], "side": "buy", "contract": "yes" if edge > 0 else "no"}
            print(api.post("orders/", json={**order, "key": uuid.uuid4().hex}).json())
    time.sleep(1)
