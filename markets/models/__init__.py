from markets.models.events import ApiToken, Arm, Event, EventState, Gap, Market, Seat
from markets.models.ledger import Order, OrderState, PricePoint, Trade, Wallet
from markets.models.questions import Question, QuestionKind, Resolution

__all__ = [
    "ApiToken",
    "Arm",
    "Event",
    "EventState",
    "Gap",
    "Market",
    "Order",
    "OrderState",
    "PricePoint",
    "Question",
    "QuestionKind",
    "Resolution",
    "Seat",
    "Trade",
    "Wallet",
]
