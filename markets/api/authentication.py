"""Who holds a token, and what they may see."""

from dataclasses import dataclass
from typing import Any

from django.contrib.auth.models import AnonymousUser
from django.db.models import QuerySet
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions, permissions
from rest_framework.request import Request

from markets.api_tokens import may_use_api
from markets.journey import SEES_OUTCOMES, SEES_PRICES, current_step
from markets.models import ApiToken, Event, Market, Order, Seat, StandingOrder, Trade, Wallet
from studies.access import holds
from studies.models import Role, Study
from studies.tokens import hash_token

READING_ROLES = (Role.MANAGER, Role.ANALYST)


@dataclass(frozen=True)
class Caller:
    """A trader, who sees one arm of one event and their own records; or staff, who read a whole study."""

    study: Study
    seat: Seat | None
    may_see_outcomes: bool

    def events(self) -> QuerySet[Event]:
        events = self.study.events.order_by("pk")
        return events.filter(pk=self.seat.event_id) if self.seat else events

    def markets(self) -> QuerySet[Market]:
        markets = Market.objects.filter(event__in=self.events()).select_related("event", "question")
        return (markets.filter(arm=self.seat.arm) if self.seat else markets).order_by("pk")

    def wallets(self) -> QuerySet[Wallet]:
        wallets = (
            self.seat.wallets.all() if self.seat else Wallet.objects.filter(market__event__study=self.study)
        )
        return wallets.select_related("seat__participant").order_by("pk")

    def orders(self) -> QuerySet[Order]:
        return Order.objects.filter(wallet__in=self.wallets().values("pk")).select_related("wallet")

    def standing_orders(self) -> QuerySet[StandingOrder]:
        return StandingOrder.objects.filter(wallet__in=self.wallets().values("pk")).select_related("wallet")

    def trades(self) -> QuerySet[Trade]:
        return Trade.objects.filter(wallet__in=self.wallets().values("pk"))


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[Any, Caller]:
        tokens = ApiToken.objects.select_related("study", "seat__event", "seat__participant")
        token = tokens.filter(token_hash=hash_token(key)).first()
        if token and token.seat and may_use_api(token.seat):
            step = current_step(token.seat)
            if step not in SEES_PRICES:
                raise exceptions.PermissionDenied(f"Open the event's page first. Your step is: {step.label}.")
            return AnonymousUser(), Caller(token.study, token.seat, step in SEES_OUTCOMES)
        if token and token.user_id:
            held = token.study.staff.filter(user=token.user_id, user__is_active=True)
            if holds(list(held.values_list("role", flat=True)), READING_ROLES):
                return AnonymousUser(), Caller(token.study, None, True)
        raise exceptions.AuthenticationFailed("This token is not valid, or no longer is.")


class HasToken(permissions.BasePermission):
    def has_permission(self, request: Request, view: Any) -> bool:
        return isinstance(request.auth, Caller)


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"
    priority = 1

    def get_security_definition(self, auto_schema: Any) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
