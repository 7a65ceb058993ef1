from importlib import import_module

from markets.models.events import ApiToken, Arm, Briefing, Event, EventState, Gap, Market, Seat
from markets.models.ledger import Order, OrderState, PricePoint, StandingOrder, StandingState, Trade, Wallet
from markets.models.practice import Practice
from markets.models.questions import Question, QuestionKind, Resolution

# Django looks for an app's models here only; these packages keep their own.
import_module("markets.admission.models")
import_module("markets.event_day.models")
import_module("markets.results.models")

__all__ = [
    "ApiToken",
    "Arm",
    "Briefing",
    "Event",
    "EventState",
    "Gap",
    "Market",
    "Order",
    "OrderState",
    "Practice",
    "PricePoint",
    "Question",
    "QuestionKind",
    "Resolution",
    "Seat",
    "StandingOrder",
    "StandingState",
    "Trade",
    "Wallet",
]
