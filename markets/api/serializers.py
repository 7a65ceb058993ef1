from rest_framework import serializers

from markets.models import Event, Market, Order, PricePoint, Trade, Wallet
from markets.trading import MAX_KEY_LENGTH, MAX_LIMIT_MICROS


class EventSerializer(serializers.ModelSerializer[Event]):
    ticks_left = serializers.IntegerField()
    currency = serializers.CharField(source="study.currency")

    class Meta:
        model = Event
        fields = [
            *("id", "name", "state", "starts_at", "tick", "ticks_left", "duration_ticks", "currency"),
            *("endowment_micros", "fee_micros", "share_micros", "min_trades", "commitment"),
        ]


class MarketSerializer(serializers.ModelSerializer[Market]):
    key = serializers.CharField(source="question.key")
    title = serializers.CharField(source="question.title")
    text = serializers.CharField(source="question.text")
    details = serializers.CharField(source="question.details")
    liquidity = serializers.FloatField(source="event.liquidity")
    prices = serializers.SerializerMethodField(help_text="One for each outcome; for yes/no, [no, yes].")
    forecast = serializers.FloatField(
        allow_null=True, help_text="The price of yes; null until someone trades."
    )
    outcome = serializers.SerializerMethodField(help_text="Null until it is revealed, and if annulled.")

    class Meta:
        model = Market
        fields = [
            *("id", "event", "arm", "key", "title", "text", "details"),
            *("liquidity", "prices", "forecast", "outcome"),
        ]

    def get_prices(self, market: Market) -> list[float]:
        return market.book().prices

    def get_outcome(self, market: Market) -> int | None:
        resolution = self.context["revealed"].get(market.question_id)
        return resolution.outcome if resolution and market.event.drawn_at else None


class PricePointSerializer(serializers.ModelSerializer[PricePoint]):
    price = serializers.FloatField(source="level")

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


class NewOrderSerializer(serializers.Serializer[Order]):
    market = serializers.IntegerField(min_value=1, max_value=2**63 - 1)
    key = serializers.CharField(
        max_length=MAX_KEY_LENGTH, help_text="Yours to choose. A retry with it is harmless."
    )
    contract = serializers.CharField(help_text='"yes", "no", or outcome numbers such as "3-7".')
    side = serializers.ChoiceField(["buy", "sell"])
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
    price = serializers.FloatField(source="level", help_text="The price of yes afterwards.")

    class Meta:
        model = Trade
        fields = [
            *("id", "market", "number", "tick", "at", "wallet", "order", "by_bot"),
            *("contract", "shares", "cost_micros", "price"),
        ]


class MarketStatisticsSerializer(serializers.ModelSerializer[Market]):
    forecast = serializers.FloatField(allow_null=True)

    class Meta:
        model = Market
        fields = ["id", "arm", "forecast", "bot_trades", "human_trades"]


class StatisticsSerializer(serializers.Serializer[dict[str, object]]):
    tick = serializers.IntegerField()
    seconds_missed = serializers.IntegerField()
    traders = serializers.IntegerField()
    traders_at_minimum = serializers.IntegerField()
    markets = MarketStatisticsSerializer(many=True)


class ErrorSerializer(serializers.Serializer[dict[str, str]]):
    detail = serializers.CharField()
