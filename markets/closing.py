"""Closing one question's markets before their event, and ending the orders that a close leaves waiting."""

from markets.engine.matching import Refusal
from markets.models import Event, OrderState, Question, StandingState
from markets.stream import messages
from markets.stream.publishing import publish_on_commit
from studies.models import User
from studies.trail import record


def end_waiting_orders(event: Event) -> None:
    """For an event that is closing, with new orders locked out."""
    event.orders.filter(state=OrderState.QUEUED).update(
        state=OrderState.REFUSED, reason=Refusal.CLOSED, ended_tick=event.tick
    )
    event.standing_orders.filter(state=StandingState.ACTIVE).update(
        state=StandingState.CLOSED, ended_tick=event.tick
    )


def close_markets(event: Event, question: Question, by: User | None) -> None:
    """Close a question in every arm of a locked event. The next tick refuses what is waiting, and says so."""
    still_open = event.markets.filter(question=question, closed_tick=None)
    markets = list(still_open)
    if not markets:
        return
    still_open.update(closed_tick=event.tick)
    # A new revision also makes each worker read the markets again before its next tick.
    event.revision += 1
    event.save(update_fields=["revision"])
    record(event.study, by, "market closed early", event=event.pk, question=question.pk, tick=event.tick)
    clock = messages.clock(event.revision, event.state, event.tick, event.ticks_left)
    by_arm = {market.arm: [messages.market(market.pk, market.book(), is_closed=True)] for market in markets}
    publish_on_commit(messages.broadcast(event.pk, clock, by_arm, {}))
