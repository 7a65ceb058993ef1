"""Scripted participants: each holds a belief about each question, and now and then trades towards it."""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from console.beliefs import AUC_OF_SKILL, Floats, draw_beliefs
from console.models import Skill
from markets.engine.contracts import Contract, outcomes_in
from markets.engine.lmsr import Book
from markets.engine.sampling import Sampler
from markets.models import Event, Question, QuestionKind, Resolution, Wallet
from markets.trading import OrderRequest, place_orders
from participants.models import ParticipantKind

LOOKS_PER_WALLET = 30
"""How often, on average over the event, a scripted participant considers each market."""
MAX_LOOK_RATE = 0.2
INDIFFERENCE = 0.02


def opening_prices(question: Question) -> Floats:
    weights = np.array(question.prior or [1.0] * question.outcome_count)
    return weights / weights.sum()


class Script:
    """Its beliefs come from the event's seed and, only if it is given some skill, from the outcomes."""

    def __init__(self, event: Event, skill: str = Skill.GUESSING) -> None:
        self.event = event
        wallets = Wallet.objects.filter(seat__event=event, seat__participant__kind=ParticipantKind.SCRIPTED)
        rows = list(wallets.order_by("pk").values_list("pk", "market__position"))
        self.wallet_ids = [wallet_id for wallet_id, _ in rows]
        at_position: dict[int, list[int]] = defaultdict(list)
        for wallet_id, position in rows:
            at_position[position].append(wallet_id)
        questions = event.questions
        known = Resolution.objects.filter(question__in=questions, outcome__isnull=False)
        outcomes = dict(known.values_list("question", "outcome"))
        self.is_ordered = [question.kind == QuestionKind.NUMBER for question in questions]
        self.beliefs: dict[int, Floats] = {}
        for position, question in enumerate(questions):
            beliefs = draw_beliefs(
                np.random.default_rng([event.seed, 1, position]),
                len(at_position[position]),
                opening_prices(question),
                outcomes.get(question.pk) or 0,
                AUC_OF_SKILL[skill],
                self.is_ordered[position],
            )
            self.beliefs.update(zip(at_position[position], beliefs, strict=True))
        rate = min(MAX_LOOK_RATE, LOOKS_PER_WALLET / event.duration_ticks)
        self.sampler = Sampler(2**100 + event.seed, len(rows), rate)

    def act(self, tick: int) -> None:
        """Place the orders for the tick that is about to run."""
        looking = [self.wallet_ids[index] for index in self.sampler.at(tick)] if self.wallet_ids else []
        if not looking:
            return
        columns = ("pk", "seat", "market", "holdings", "market__position", "market__shares", "market__prior")
        wallets = Wallet.objects.filter(pk__in=looking).order_by("pk").values_list(*columns)
        requests = []
        for wallet_id, seat, market, holdings, position, shares, prior in wallets:
            prices = np.array(Book(shares, self.event.liquidity, prior=prior).prices)
            if trade := self._choose(self.beliefs[wallet_id], prices, holdings, self.is_ordered[position]):
                requests.append(OrderRequest(self.event.pk, seat, market, f"tick-{tick}", *trade))
        if requests:
            place_orders(requests)

    def _choose(
        self, belief: Floats, prices: Floats, holdings: Mapping[Contract, int], is_ordered: bool
    ) -> tuple[Contract, int] | None:
        """Sell what has become too dear; otherwise buy what is cheapest against the belief."""
        edge = belief - prices
        for contract, held in sorted(holdings.items()):
            if edge[outcomes_in(contract)].sum() < -INDIFFERENCE:
                return contract, -min(held, self._order_size(prices[outcomes_in(contract)].sum()))
        first, last = _best_run(edge) if is_ordered else [int(edge.argmax())] * 2
        if edge[first : last + 1].sum() <= INDIFFERENCE:
            return None
        contract = str(first) if first == last else f"{first}-{last}"
        return contract, self._order_size(prices[first : last + 1].sum())

    def _order_size(self, price: float) -> int:
        """As many shares as cost about what one winning share pays, where the event allows so many."""
        return max(1, int(min(self.event.max_order_shares, 1 / max(price, 1e-9))))


def _best_run(edge: Floats) -> tuple[int, int]:
    """The first and last of the neighbouring bins whose edges have the largest sum."""
    before = np.concatenate([[0], edge.cumsum()])
    last = int((before[1:] - np.minimum.accumulate(before[:-1])).argmax())
    return int(before[: last + 1].argmin()), last
