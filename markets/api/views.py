from typing import Any, cast

from django.db.models import QuerySet, Sum
from drf_spectacular.utils import OpenApiParameter, extend_schema, extend_schema_view
from rest_framework import exceptions, pagination, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.serializers import IntegerField

from markets.api import serializers
from markets.api.authentication import Caller
from markets.engine.contracts import parse_contract
from markets.history import prices_at
from markets.models import Event, Market, Order, Question, Seat, StandingOrder, Trade, Wallet
from markets.resolving import revealed
from markets.settlement import attendees
from markets.standing.placing import set_standing_order, stop_standing_order
from markets.trading import cancel_order, order_request, place_order

_NUMBER = {"type": "integer", "minimum": 0, "maximum": serializers.MAX_NUMBER}
_EVENT = OpenApiParameter("event", _NUMBER, description="Only this event's.")
_MARKET = OpenApiParameter("market", _NUMBER, description="Only this market's.")


class Pages(pagination.CursorPagination):
    ordering = "id"
    page_size = 500


class Resource(viewsets.ReadOnlyModelViewSet[Any]):
    access_rule = "token"
    lookup_value_regex = "[0-9]{1,18}"
    pagination_class = Pages
    visible = ""
    """The Caller method that gives the rows."""
    filters: dict[str, str] = {}

    @property
    def caller(self) -> Caller:
        return cast(Caller, self.request.auth)

    def number_in_query(self, name: str) -> int:
        field = IntegerField(min_value=0, max_value=serializers.MAX_NUMBER)
        try:
            return field.run_validation(self.request.query_params.get(name))
        except exceptions.ValidationError as error:
            raise exceptions.ValidationError({name: error.detail}) from error

    def get_queryset(self) -> QuerySet[Any]:
        if getattr(self, "swagger_fake_view", False):
            return cast(QuerySet[Any], self.queryset)
        rows = getattr(self.caller, self.visible)()
        for parameter, lookup in self.filters.items():
            if parameter in self.request.query_params:
                rows = rows.filter(**{lookup: self.number_in_query(parameter)})
        return rows


class Events(Resource):
    """The events that the token can see."""

    queryset, visible, serializer_class = Event.objects.none(), "events", serializers.EventSerializer

    @extend_schema(responses={200: serializers.StatisticsSerializer})
    @action(detail=True)
    def statistics(self, request: Request, pk: str) -> Response:
        """Activity in every arm. For staff only, because it tells the bots' trades from people's."""
        event = self.get_object()
        if self.caller.seat:
            raise exceptions.PermissionDenied("Statistics need a staff token.")
        trades = list(attendees(event).values_list("trades", flat=True))  # type: ignore[misc]
        statistics = {
            "tick": event.tick,
            "seconds_missed": event.gaps.aggregate(total=Sum("seconds", default=0))["total"],
            "traders": len(trades),
            "traders_at_minimum": sum(count >= event.min_trades for count in trades),
            "markets": event.markets.select_related("question").order_by("pk"),
        }
        return Response(serializers.StatisticsSerializer(statistics).data)


@extend_schema_view(list=extend_schema(parameters=[_EVENT]))
class Markets(Resource):
    """Markets with their current prices."""

    queryset, visible, serializer_class = Market.objects.none(), "markets", serializers.MarketSerializer
    filters = {"event": "event"}

    def get_serializer_context(self) -> dict[str, Any]:
        if not isinstance(self.request.auth, Caller) or not self.caller.may_see_outcomes:
            return {"revealed": {}}
        return {"revealed": revealed(Question.objects.filter(markets__in=self.caller.markets()).only("pk"))}

    @extend_schema(responses=serializers.PricePointSerializer(many=True))
    @action(detail=True)
    def history(self, request: Request, pk: str) -> Response:
        """The price after each tick in which the market traded."""
        page = self.paginate_queryset(self.get_object().history.all())
        return self.get_paginated_response(serializers.PricePointSerializer(page, many=True).data)

    @extend_schema(
        parameters=[OpenApiParameter("tick", _NUMBER, required=True)], responses=serializers.PricesSerializer
    )
    @action(detail=True)
    def prices(self, request: Request, pk: str) -> Response:
        """Every outcome's price after a past tick."""
        market, asked = self.get_object(), serializers.PricesSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        tick = min(asked.validated_data["tick"], market.event.tick)
        return Response({"tick": tick, "prices": prices_at(market, [tick])[0]})

    @extend_schema(
        parameters=[serializers.QuoteRequestSerializer],
        responses={200: serializers.QuoteSerializer},
    )
    @action(detail=True)
    def quote(self, request: Request, pk: str) -> Response:
        """What an order would cost or bring if it were filled now."""
        market, asked = self.get_object(), serializers.QuoteRequestSerializer(data=request.query_params)
        asked.is_valid(raise_exception=True)
        book, shares = market.book(), asked.validated_data["shares"]
        contract = parse_contract(asked.contract_in(market.question), len(market.shares))
        quote = {
            "contract": contract,
            "shares": shares,
            "price": book.price(contract),
            "buy_micros": book.quote(contract, shares),
            "sell_micros": -book.quote(contract, -shares),
            "pays_micros": shares * market.event.share_micros,
        }
        return Response(serializers.QuoteSerializer(quote).data)


@extend_schema_view(list=extend_schema(parameters=[_EVENT, _MARKET]))
class Wallets(Resource):
    """Cash and shares in each market."""

    queryset, visible, serializer_class = Wallet.objects.none(), "wallets", serializers.WalletSerializer
    filters = {"event": "market__event", "market": "market"}


@extend_schema_view(list=extend_schema(parameters=[_EVENT, _MARKET]))
class Trades(Resource):
    """The ledger, oldest first."""

    queryset, visible, serializer_class = Trade.objects.none(), "trades", serializers.TradeSerializer
    filters = {"event": "market__event", "market": "market"}


class OwnOrders(Resource):
    filters = {"event": "event", "market": "wallet__market"}

    def _seat(self) -> Seat:
        if self.caller.seat is None:
            raise exceptions.PermissionDenied(
                "A staff token only reads. To trade, add an API bot to the event."
            )
        return self.caller.seat

    def _terms(self, kind: type[serializers.KeyedSerializer]) -> dict[str, Any]:
        """The request's fields, with a range turned into its contract."""
        fields = kind(data=self.request.data)
        fields.is_valid(raise_exception=True)
        terms = fields.validated_data
        market = None if "contract" in terms else self.caller.markets().filter(pk=terms["market"]).first()
        return {**terms, "contract": fields.contract_in(market.question if market else None)}


@extend_schema_view(list=extend_schema(parameters=[_EVENT, _MARKET]))
class StandingOrders(OwnOrders):
    """Standing orders, oldest first."""

    queryset, visible = StandingOrder.objects.none(), "standing_orders"
    serializer_class = serializers.StandingOrderSerializer

    @extend_schema(
        request=serializers.NewStandingOrderSerializer,
        responses={202: serializers.StandingOrderSerializer},
    )
    def create(self, request: Request) -> Response:
        """Buy one share a tick towards a probability. It replaces your standing order in that market."""
        order = set_standing_order(self._seat(), self._terms(serializers.NewStandingOrderSerializer))
        return Response(serializers.StandingOrderSerializer(order).data, status=202)

    @extend_schema(responses={200: serializers.StandingOrderSerializer})
    def destroy(self, request: Request, pk: str) -> Response:
        """Stop a standing order. What it has bought stays bought."""
        self._seat()
        order = self.get_object()
        stop_standing_order(order)
        return Response(serializers.StandingOrderSerializer(order).data)


@extend_schema_view(list=extend_schema(parameters=[_EVENT, _MARKET]))
class Orders(OwnOrders):
    """Orders, oldest first."""

    queryset, visible, serializer_class = Order.objects.none(), "orders", serializers.OrderSerializer

    @extend_schema(
        request=serializers.NewOrderSerializer,
        responses={202: serializers.OrderSerializer},
    )
    def create(self, request: Request) -> Response:
        """Queue an order. The next tick fills all of it, or refuses it."""
        order = place_order(order_request(self._seat(), self._terms(serializers.NewOrderSerializer)))
        return Response(serializers.OrderSerializer(order).data, status=202)

    @extend_schema(responses={200: serializers.OrderSerializer})
    def destroy(self, request: Request, pk: str) -> Response:
        """Cancel an order that is still waiting."""
        self._seat()
        order = self.get_object()
        cancel_order(order)
        return Response(serializers.OrderSerializer(order).data)
