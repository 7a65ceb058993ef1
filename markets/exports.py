from collections.abc import Iterator
from typing import Any

from django.db.models import Case, F, Func, Q, QuerySet, TextField, Value, When

from markets.models import Event, Gap, Market, Order, Question, Seat, Trade, Wallet
from markets.models.events import ENDED
from markets.resolving import revealed
from studies.exporting import Column, ExportTable, participant_column
from studies.models import Study

_EVENT = Column("event", "The event's id")
_MARKET = Column("market", "The market's id")
_WALLET = Column("wallet", "The wallet's id")
_CONTRACT = Column(
    "contract", "The outcomes on which a share pays, such as 3-7,9; for yes/no, 1 is yes and 0 is no"
)
_SHARES = Column("shares", "Shares bought; negative for a sale")


class _TimeAsText(Func):
    """RFC 3339 from the database: making a million datetimes only to print them would double an export."""

    output_field = TextField()
    template = """to_char(%(expressions)s AT TIME ZONE 'UTC', 'YYYY-MM-DD"T"HH24:MI:SS.US"+00:00"')"""

    def as_sqlite(self, compiler: Any, connection: Any, **context: Any) -> Any:
        return self.as_sql(compiler, connection, template="replace(%(expressions)s, ' ', 'T') || '+00:00'")


class LedgerTable(ExportTable):
    """Its rows come in the order of trading, which says nothing of who joined when."""

    def rows(self, study: Study, columns: list[Column], **filters: Any) -> Iterator[tuple[Any, ...]]:
        names = [column.lookup or column.name for column in columns]
        lookups = [_TimeAsText(name) if name in ("at", "placed_at") else name for name in names]
        return self.query(study).filter(**filters).values_list(*lookups).iterator(5000)


def _questions(study: Study) -> QuerySet[Question]:
    is_shown = Q(pk__in=list(revealed(study.questions.only("pk"))))
    return study.questions.annotate(
        status=Case(
            When(is_shown & Q(resolution__outcome=None), then=Value("annulled")),
            When(is_shown, then=Value("resolved")),
            default=Value("unresolved"),
        ),
        outcome=Case(When(is_shown, then=F("resolution__outcome"))),
        value=Case(When(is_shown, then=F("resolution__value"))),
    )


def _closed_events(study: Study) -> QuerySet[Event]:
    drawn_secret = Case(When(drawn_at__isnull=False, then=F("draw_secret")))
    return study.events.filter(state__in=ENDED).annotate(drawn_secret=drawn_secret)


def _wallets(study: Study) -> QuerySet[Wallet]:
    # The bots' specs hold their seeds.
    may_be_seen = Q(seat__isnull=False) | Q(market__event__state__in=ENDED)
    return Wallet.objects.filter(may_be_seen, market__event__study=study)


TABLES = [
    ExportTable(
        "questions",
        "What was forecast. An outcome is given only once participants may see it.",
        [
            Column("question", "The question's id", "key"),
            Column("kind", "claim, yes_no, category or number"),
            Column("title", "The question; for a claim, its paper's title"),
            Column("text", "The background; for a claim, the claim"),
            Column("details", "How it is resolved"),
            Column("facts", "What is known of a claim's paper"),
            Column("url", "Where it came from"),
            Column("outcome_count", "How many outcomes it has; they are numbered from 0"),
            Column("categories", "Each outcome's name, for a category question"),
            Column(
                "bin_edges",
                "For a number: outcome i runs from edge i - 1 to under edge i; both ends are open",
            ),
            Column("scale", "linear or log"),
            Column("unit", "The number's unit"),
            Column("prior", "Opening prices, if not equal"),
            Column("begins_at", "When it begins"),
            Column("closes_at", "When trading on it must end"),
            Column("resolves_at", "When it is due to resolve"),
            Column("outcome_is_public", "Whether participants could have looked the outcome up"),
            Column("status", "resolved, annulled or unresolved (which includes not yet revealed)"),
            Column("outcome", "The outcome's number; for yes/no, 1 is yes"),
            Column("value", "A number question's true value"),
        ],
        _questions,
    ),
    ExportTable(
        "events",
        "Each event that has closed, with its settings.",
        [
            Column("event", "The event's id", "pk"),
            Column("name", "Its name"),
            Column("state", "closed or settled"),
            Column("opened_at", "When trading opened; empty if it never did"),
            Column("closed_at", "When it closed"),
            Column("closes_at", "The date set for closing, for a long event"),
            Column("duration_ticks", "How many ticks it was to run"),
            Column("ticks", "How many one-second ticks ran", "tick"),
            Column("endowment_micros", "Each person's starting cash in each market, in millionths"),
            Column("fee_micros", "The fee, in millionths"),
            Column("share_micros", "What a winning share pays, in millionths"),
            Column("min_trades", "Filled orders needed to be paid on the drawn market"),
            Column("max_order_shares", "The most shares in one order"),
            Column("allows_standing_orders", "Whether people could trade to a probability"),
            Column("allows_api", "Whether people could trade through the API"),
            Column("requires_practice", "Whether people had to practise first"),
            Column("has_humans_arm", "Whether some people traded without bots"),
            Column("briefings", "What people could be told about the bots"),
            Column("bots_share", "The bots' share of all the money in a hybrid market"),
            Column("bots_cash_micros", "The bots' cash in each market, in millionths"),
            Column("bot_rate", "The chance that a bot is sampled in a tick"),
            Column("liquidity", "The market maker's b, in shares"),
            Column("seed", "The seed of the bots and of the assignment to arms"),
            Column(
                "draw_secret", "The secret that ranked the questions; empty until the draw", "drawn_secret"
            ),
            Column("commitment", "Its hash, shown before trading"),
            Column("paying_question", "The question that paid, once settled", "paying_question__key"),
            Column("engine_version", "The engine that ran it"),
            Column("numpy_version", "The NumPy that ran it"),
        ],
        _closed_events,
    ),
    ExportTable(
        "gaps",
        "Outages during trading.",
        [_EVENT, Column("after_tick", "The last tick before it"), Column("seconds", "Its length")],
        lambda study: Gap.objects.filter(event__study=study),
    ),
    ExportTable(
        "markets",
        "One question in one arm of one closed event.",
        [
            Column("market", "The market's id", "pk"),
            _EVENT,
            Column("question", "The question's id", "question__key"),
            Column("position", "The question's place in the event, from 0"),
            Column("arm", "hybrid, humans or bots"),
            Column("prior", "Opening prices, if not equal"),
            Column("closed_tick", "Its last tick, if it closed before its event"),
            Column("shares", "How many of each outcome the market maker had sold at the close"),
            Column("bot_trades", "Trades by bots"),
            Column("human_trades", "Trades by people"),
        ],
        lambda study: Market.objects.filter(event__study=study, event__state__in=ENDED),
    ),
    ExportTable(
        "seats",
        "Who joined which event.",
        [
            participant_column("participant"),
            _EVENT,
            Column("arm", "hybrid or humans"),
            Column("is_active", "False once removed or withdrawn"),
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
            Column("bot_spec", "All that those bots knew"),
            Column("endowment_micros", "Starting cash, in millionths"),
            Column("cash_micros", "Cash left, in millionths"),
            Column("holdings", "Shares held, by contract"),
        ],
        _wallets,
        "seat__participant",
    ),
    LedgerTable(
        "orders",
        "Each order by a person or an API bot.",
        [
            Column("order", "The order's id", "pk"),
            _EVENT,
            _WALLET,
            _CONTRACT,
            _SHARES,
            Column("limit_micros", "The worst price accepted for a share, in millionths"),
            Column("state", "queued, filled, refused or cancelled"),
            Column("reason", "Why it was refused"),
            Column("placed_at", "When it arrived"),
            Column("ended_tick", "The tick in which it ended"),
        ],
        lambda study: Order.objects.filter(event__in=study.events.all()).order_by("event", "pk"),
        "wallet__seat__participant",
    ),
    LedgerTable(
        "trades",
        "The ledger, market by market.",
        [
            _MARKET,
            Column("number", "Counts from 1 in each market"),
            Column("tick", "The tick that filled it"),
            Column("at", "When"),
            _WALLET,
            Column("order", "The order's id; empty for the event's bots and for a standing order"),
            Column("standing_order", "The standing order's id, if one made it"),
            Column("bot", "Which of the wallet's bots"),
            Column("by_bot", "Whether a bot made it"),
            _CONTRACT,
            _SHARES,
            Column("cost_micros", "What was paid, in millionths; negative for a sale"),
            Column("level", "The mean outcome afterwards, scaled from 0 to 1: for yes/no, the price of yes"),
        ],
        lambda study: Trade.objects.filter(market__in=Market.objects.filter(event__study=study)).order_by(
            "market", "number"
        ),
        "wallet__seat__participant",
    ),
]
