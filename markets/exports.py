from markets.models import ApiToken, Event, Gap, Market, Order, Question, Seat, Trade, Wallet
from participants.models import Participant
from studies.exporting import Column, ExportTable, participant_column

_EVENT = Column("event", "The event's id")
_MARKET = Column("market", "The market's id")
_WALLET = Column("wallet", "The wallet's id")
_CONTRACT = Column("contract", "The outcomes on which a share pays; for yes/no, 1 is yes and 0 is no")
_SHARES = Column("shares", "Shares bought; negative for a sale")

TABLES = [
    ExportTable(
        "questions",
        "What was forecast.",
        [
            Column("question", "The question's id", "key"),
            Column("kind", "What sort of question it is"),
            Column("title", "Its title, or its paper's"),
            Column("text", "The claim"),
            Column("details", "How it is resolved"),
            Column("facts", "What is known of the paper, as JSON"),
            Column("outcome", "Empty if unresolved or annulled", "resolution__outcome"),
        ],
        lambda study: Question.objects.filter(study=study),
    ),
    ExportTable(
        "events",
        "Each event that has closed, with its settings.",
        [
            Column("event", "The event's id", "pk"),
            Column("name", "Its name"),
            Column("opened_at", "When trading opened"),
            Column("closed_at", "When it closed"),
            Column("ticks", "How many one-second ticks ran", "tick"),
            Column("endowment_micros", "Each person's starting cash in each market, in millionths"),
            Column("fee_micros", "The fee, in millionths"),
            Column("share_micros", "What a winning share pays, in millionths"),
            Column("min_trades", "Filled orders needed to be paid on the drawn market"),
            Column("liquidity", "The market maker's b, in shares"),
            Column("seed", "The bots' seed"),
            Column("draw_secret", "The secret that ranked the questions"),
            Column("commitment", "Its hash, shown before trading"),
            Column("engine_version", "The engine that ran it"),
            Column("numpy_version", "The NumPy that ran it"),
        ],
        lambda study: Event.objects.filter(study=study, closed_at__isnull=False),
    ),
    ExportTable(
        "gaps",
        "Outages during trading.",
        [_EVENT, Column("after_tick", "The last tick before it"), Column("seconds", "Its length")],
        lambda study: Gap.objects.filter(event__study=study),
    ),
    ExportTable(
        "markets",
        "One question in one arm of one event.",
        [
            Column("market", "The market's id", "pk"),
            _EVENT,
            Column("question", "The question's id", "question__key"),
            Column("arm", "hybrid, humans or bots"),
            Column("prior", "Opening prices as JSON, if not equal"),
            Column("bot_trades", "Trades by bots"),
            Column("human_trades", "Trades by people"),
        ],
        lambda study: Market.objects.filter(event__study=study),
    ),
    ExportTable(
        "seats",
        "Who joined which event.",
        [
            participant_column("participant"),
            _EVENT,
            Column("arm", "hybrid or humans"),
            Column("arrived_at", "When they reached the lobby"),
        ],
        lambda study: Seat.objects.filter(event__study=study),
        "participant",
    ),
    ExportTable(
        "wallets",
        "One trader's money in one market. All the bots of a kind share one.",
        [
            Column("wallet", "The wallet's id", "pk"),
            _MARKET,
            participant_column("seat__participant"),
            Column("bot_kind", "The kind of bots, if it is theirs"),
            Column("bot_spec", "All that those bots knew, as JSON"),
            Column("endowment_micros", "Starting cash, in millionths"),
            Column("cash_micros", "Cash left, in millionths"),
            Column("holdings", "Shares held by contract, as JSON"),
        ],
        lambda study: Wallet.objects.filter(market__event__study=study),
        "seat__participant",
    ),
    ExportTable(
        "orders",
        "Each order by a person or an API bot.",
        [
            Column("order", "The order's id", "pk"),
            _WALLET,
            _CONTRACT,
            _SHARES,
            Column("limit_micros", "The worst price accepted for a share, in millionths"),
            Column("state", "queued, filled, refused or cancelled"),
            Column("reason", "Why it was refused"),
            Column("placed_at", "When it arrived"),
            Column("ended_tick", "The tick in which it ended"),
        ],
        lambda study: Order.objects.filter(event__study=study),
        "wallet__seat__participant",
    ),
    ExportTable(
        "trades",
        "The ledger.",
        [
            _MARKET,
            Column("number", "Counts from 1 in each market"),
            Column("tick", "The tick that filled it"),
            Column("at", "When"),
            _WALLET,
            Column("order", "The order's id; empty for the event's bots"),
            Column("bot", "Which of the wallet's bots"),
            Column("by_bot", "Whether a bot made it"),
            _CONTRACT,
            _SHARES,
            Column("cost_micros", "What was paid, in millionths; negative for a sale"),
            Column("level", "For yes/no, the price of yes afterwards"),
        ],
        lambda study: Trade.objects.filter(market__event__study=study),
        "wallet__seat__participant",
    ),
]


def revoke_tokens(participant: Participant) -> None:
    """Trades stay, because other people's prices depend on them."""
    ApiToken.objects.filter(seat__participant=participant).delete()


ERASERS = [revoke_tokens]
