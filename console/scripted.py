"""Scripted participants: each holds a belief about each question, and now and then trades towards it."""

import numpy as np

from markets.engine.contracts import NO, YES
from markets.engine.lmsr import Book
from markets.engine.sampling import Sampler
from markets.models import Event, Wallet
from markets.trading import OrderRequest, place_orders
from participants.models import ParticipantKind

LOOKS_PER_WALLET = 30
"""How often, on average over the event, a scripted participant considers each market."""
MAX_LOOK_RATE = 0.2
INDIFFERENCE = 0.02
BELIEF_SPREAD = 0.7


class Script:
    """Its beliefs come from the event's seed, and never from an outcome."""

    def __init__(self, event: Event) -> None:
        self.event = event
        wallets = Wallet.objects.filter(seat__event=event, seat__participant__kind=ParticipantKind.SCRIPTED)
        rows = list(wallets.order_by("pk").values_list("pk", "market__position"))
        self.wallet_ids = [wallet_id for wallet_id, _ in rows]
        positions = np.array([position for _, position in rows], dtype=int)
        random = np.random.default_rng([event.seed, 1])
        consensus = random.normal(0, BELIEF_SPREAD, positions.max(initial=0) + 1)
        self.beliefs = 1 / (1 + np.exp(-random.normal(consensus[positions], BELIEF_SPREAD)))
        rate = min(MAX_LOOK_RATE, LOOKS_PER_WALLET / event.duration_ticks)
        self.sampler = Sampler(2**100 + event.seed, len(rows), rate)

    def act(self, tick: int) -> None:
        """Place the orders for the tick that is about to run."""
        looking = sorted(set(self.sampler.at(tick))) if self.wallet_ids else []
        if not looking:
            return
        columns = ("pk", "seat", "market", "holdings", "market__shares", "market__prior")
        wallets = Wallet.objects.filter(pk__in=[self.wallet_ids[index] for index in looking]).order_by("pk")
        requests = []
        for index, (_, seat, market, holdings, shares, prior) in zip(
            looking, wallets.values_list(*columns), strict=True
        ):
            edge = self.beliefs[index] - Book(shares, self.event.liquidity, prior=prior).level
            if abs(edge) > INDIFFERENCE:
                cheap, dear = (YES, NO) if edge > 0 else (NO, YES)
                contract, change = (dear, -1) if holdings.get(dear) else (cheap, 1)
                requests.append(OrderRequest(self.event.pk, seat, market, f"tick-{tick}", contract, change))
        if requests:
            place_orders(requests)
