from typing import Any

from rest_framework import serializers

from markets.engine.contracts import spell
from markets.models import Event, Market, Order, PricePoint, Question, StandingOrder, Trade, Wallet
from markets.trading import MAX_KEY_LENGTH, MAX_LIMIT_MICROS
from studies.errors import Refused

MAX_QUOTED_SHARES = 10**6
_LEVEL = "The price of yes; with more outcomes, the mean outcome number, scaled to run from 0 to 1."

MAX_NUMBER = 2**31 - 1


class Text(serializers.RegexField):
    """Taken as it is sent: neither trimmed nor made from a number, so that two keys never become one."""

    def __init__(self, **options: Any) -> None:
        super().__init__(r"^[^\x00]*$", trim_whitespace=False, **options)

    def to_internal_value(self, data: Any) -> str:
        if not isinstance(data, str):
            self.fail("invalid")
        return super().to_internal_value(data)


class EventSerializer(serializers.ModelSerializer[Event]):
    ticks_left = serializers.IntegerField()
    currency = serializers.CharField(source="study.currency")

    class Meta:
        model = Event
        fields = [
            *("id", "name", "state", "starts_at", "tick", "ticks_left", "duration_ticks", "currency"),
            *("endowment_micros", "fee_micros", "share_micros", "min_trades", "commitment"),
            *("closes_at", "max_order_shares", "allows_standing_orders"),
        ]


class _WithForecast(serializers.ModelSerializer[Market]):
    forecast = serializers.SerializerMethodField(
        help_text="The price of yes. Null until someone trades, and for categories and numbers."
    )

    def get_forecast(self, market: Market) -> float | None:
        return market.forecast if market.question.is_yes_no else None


class MarketSerializer(_WithForecast):
    key = serializers.CharField(source="question.key")
    kind = serializers.CharField(source="question.kind", help_text="claim, yes_no, category or number.")
    categories = serializers.ListField(source="question.categories", child=serializers.CharField())
    bin_edges = serializers.ListField(
        source="question.bin_edges",
        child=serializers.FloatField(),
        help_text="Outcome 0 is below the first edge; outcome i is from edge i - 1 to under edge i.",
    )
    scale = serializers.CharField(source="question.scale")
    unit = serializers.CharField(source="question.unit")
    url = serializers.CharField(source="question.url")
    begins_at = serializers.DateTimeField(source="question.begins_at", allow_null=True)
    closes_at = serializers.DateTimeField(source="question.closes_at", allow_null=True)
    resolves_at = serializers.DateTimeField(source="question.resolves_at", allow_null=True)
    title = serializers.CharField(source="question.title")
    text = serializers.CharField(source="question.text")
    details = serializers.CharField(source="question.details")
    liquidity = serializers.FloatField(source="event.liquidity")
    prices = serializers.SerializerMethodField(help_text="One for each outcome; for yes/no, [no, yes].")
    value = serializers.SerializerMethodField(
        "get_true_value", help_text="A number's true value, once it is revealed."
    )
    outcome = serializers.SerializerMethodField(help_text="Null until it is revealed, and if annulled.")

    class Meta:
        model = Market
        fields = [
            *("id", "event", "arm", "key", "title", "text", "details"),
            *("liquidity", "prices", "forecast", "closed_tick", "outcome", "value"),
            *(
                "kind",
                "categories",
                "bin_edges",
                "scale",
                "unit",
                "url",
                "begins_at",
                "closes_at",
                "resolves_at",
            ),
        ]

    def get_prices(self, market: Market) -> list[float]:
        return market.book().prices

    def get_outcome(self, market: Market) -> int | None:
        resolution = self.context["revealed"].get(market.question_id)
        return resolution.outcome if resolution and market.event.drawn_at else None

    def get_true_value(self, market: Market) -> float | None:
        resolution = self.context["revealed"].get(market.question_id)
        return resolution.value if resolution and market.event.drawn_at else None


class PricePointSerializer(serializers.ModelSerializer[PricePoint]):
    price = serializers.FloatField(source="level", help_text=_LEVEL)

    class Meta:
        model = PricePoint
        fields = ["tick", "price"]


class WalletSerializer(serializers.ModelSerializer[Wallet]):
    participant = serializers.IntegerField(source="seat.participant.number", allow_null=True)
    kind = serializers.SerializerMethodField(
        help_text="person, scripted, bot, or the kind of the event's bots."
    )
    holdings = serializers.DictField(child=serializers.IntegerField(), help_text="Shares, by contract.")

    class Meta:
        model = Wallet
        fields = [
            "id",
            "market",
            "participant",
            "kind",
            "endowment_micros",
            "cash_micros",
            "holdings",
            "trade_count",
        ]

    def get_kind(self, wallet: Wallet) -> str:
        return wallet.seat.participant.kind if wallet.seat else wallet.bot_kind


class ContractSerializer(serializers.Serializer[Any]):
    """A contract by its outcomes' numbers or, in a number market, by the ends of a range."""

    contract = Text(required=False, help_text='"yes", "no", or outcome numbers such as "3-7".')
    low = serializers.FloatField(
        required=False, allow_null=True, help_text="In place of a contract: the edge at which a range starts."
    )
    high = serializers.FloatField(
        required=False,
        allow_null=True,
        help_text="The edge below which it stops. Leave one end out to open it.",
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        has_ends = attrs.get("low") is not None or attrs.get("high") is not None
        if has_ends == ("contract" in attrs):
            raise Refused("Give either a contract, or low, high or both.")
        return attrs

    def contract_in(self, question: Question | None) -> str:
        fields = self.validated_data
        if "contract" in fields:
            return fields["contract"]
        if question is None or not question.bin_edges:
            raise Refused("low and high are for a number market that you can trade in.")
        try:
            return spell([question.bins.between(fields.get("low"), fields.get("high"))])
        except ValueError as error:
            raise Refused(f"{error}.") from None


class QuoteRequestSerializer(ContractSerializer):
    shares = serializers.IntegerField(min_value=1, max_value=MAX_QUOTED_SHARES, default=1)


class QuoteSerializer(serializers.Serializer[dict[str, Any]]):
    contract = serializers.CharField()
    shares = serializers.IntegerField()
    price = serializers.FloatField(help_text="The market's chance of the contract.")
    buy_micros = serializers.IntegerField(help_text="What buying the shares would cost now.")
    sell_micros = serializers.IntegerField(help_text="What selling them would bring now.")
    pays_micros = serializers.IntegerField(help_text="What they pay if the outcome is in the contract.")


class PricesSerializer(serializers.Serializer[dict[str, Any]]):
    tick = serializers.IntegerField(min_value=0, max_value=MAX_NUMBER)
    prices = serializers.ListField(child=serializers.FloatField(), read_only=True)


class KeyedSerializer(ContractSerializer):
    market = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    key = Text(max_length=MAX_KEY_LENGTH, help_text="Yours to choose. A retry with it is harmless.")


class NewStandingOrderSerializer(KeyedSerializer):
    probability = serializers.FloatField(help_text="Your chance of the contract, above 0 and below 1.")
    budget_micros = serializers.IntegerField(
        min_value=1, max_value=MAX_LIMIT_MICROS, help_text="The most to spend."
    )


class StandingOrderSerializer(serializers.ModelSerializer[StandingOrder]):
    market = serializers.IntegerField(source="wallet.market_id")
    state = serializers.CharField(
        help_text="active, or why it ended: reached, limit, cash, closed or cancelled."
    )

    class Meta:
        model = StandingOrder
        fields = [
            *("id", "market", "wallet", "key", "belief_contract", "probability", "budget_micros", "contract"),
            *("limit_micros", "shares", "spent_micros", "state", "placed_at", "ended_tick"),
        ]


class NewOrderSerializer(KeyedSerializer):
    side = serializers.ChoiceField(["buy", "sell"])
    shares = serializers.IntegerField(min_value=1, default=1, help_text="Up to the event's max_order_shares.")
    limit_micros = serializers.IntegerField(
        min_value=0,
        max_value=MAX_LIMIT_MICROS,
        required=False,
        allow_null=True,
        help_text="The most to pay, or the least to get, for a share.",
    )


class OrderSerializer(serializers.ModelSerializer[Order]):
    market = serializers.IntegerField(source="wallet.market_id")
    reason = serializers.CharField(allow_blank=True, help_text="If refused: cash, shares, limit or closed.")

    class Meta:
        model = Order
        fields = [
            *("id", "market", "wallet", "key", "contract", "shares", "limit_micros"),
            *("state", "reason", "placed_at", "ended_tick", "cost_micros"),
        ]


class TradeSerializer(serializers.ModelSerializer[Trade]):
    price = serializers.FloatField(source="level", help_text=f"Afterwards. {_LEVEL}")

    class Meta:
        model = Trade
        fields = [
            *("id", "market", "number", "tick", "at", "wallet", "order", "standing_order", "by_bot"),
            *("contract", "shares", "cost_micros", "price"),
        ]


class MarketStatisticsSerializer(_WithForecast):
    class Meta:
        model = Market
        fields = ["id", "arm", "forecast", "bot_trades", "human_trades"]


class StatisticsSerializer(serializers.Serializer[dict[str, object]]):
    tick = serializers.IntegerField()
    seconds_missed = serializers.IntegerField()
    traders = serializers.IntegerField()
    traders_at_minimum = serializers.IntegerField()
    markets = MarketStatisticsSerializer(many=True)
