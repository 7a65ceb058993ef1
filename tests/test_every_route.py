"""Every page, API route and socket, as each role, another study's owner, another participant and nobody.

Routes are found in the URL configuration and judged by their own `access_rule`, so a new one is walked with no
change here, and fails if it has no rule.
"""

import asyncio
import re
import threading
from dataclasses import dataclass
from typing import Any

import pytest
from asgiref.testing import ApplicationCommunicator
from channels.routing import URLRouter
from channels.sessions import CookieMiddleware
from django.apps import apps
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.backends.signals import connection_created
from django.http import Http404
from django.test import Client, RequestFactory
from django.urls import URLResolver, get_resolver, resolve

from markets.api_tokens import seat_token, staff_token
from markets.urls import socket_urlpatterns
from studies.models import Role
from tests.building import client_for, make_open_event, make_participant, make_staff, make_study, owner_of
from tests.marked_study import ANSWER, IDENTITY, marked_study

NO_SUCH_ROW = 987654
PARAMETER = re.compile(r"\(\?P<(\w+)>[^)]*\)|<(?:\w+:)?(\w+)>")


@dataclass
class Route:
    pattern: str
    view: Any

    @property
    def rule(self):
        holder = getattr(self.view, "cls", None) or getattr(self.view, "consumer_class", self.view)
        return getattr(self.view, "access_rule", None) or getattr(holder, "access_rule", None)

    @property
    def is_allauths(self):
        return self.rule is None and self.view.__module__.startswith("allauth.")

    @property
    def parameters(self):
        return [first or second for first, second in PARAMETER.findall(self.pattern)]

    def address(self, values):
        filled = PARAMETER.sub(lambda found: str(self.value_of(found[1] or found[2], values)), self.pattern)
        return "/" + filled.replace("^", "").replace("$", "")

    def value_of(self, name, values):
        """A value given for this part of the site, or for the name; else a row of the model that it names."""
        for key in (f"{self.pattern.split('/')[0]}:{name}", name):
            if key in values:
                return values[key]
        noun = (
            self.pattern.split("/")[1].strip("^").removesuffix("s")
            if name == "pk"
            else name.removesuffix("_id")
        )
        for model in apps.get_models():
            if model._meta.model_name == noun.replace("_", "") and (
                row := model._base_manager.order_by("pk").first()
            ):
                return row.pk
        return NO_SUCH_ROW


def routes_in(patterns, prefix=""):
    for each in patterns:
        if isinstance(each, URLResolver):
            yield from routes_in(each.url_patterns, prefix + str(each.pattern))
        else:
            yield Route(prefix + str(each.pattern), each.callback)


def is_known(rule):
    is_for_staff = isinstance(rule, frozenset) and Role.OWNER in rule and rule <= set(Role)
    return is_for_staff or rule in ("public", "signed in", "participant", "token")


def verdict(address, user, method):
    """The status from the view itself. Thousands of these go by, so they skip the middleware and error pages."""
    request = RequestFactory().generic(method, address)
    request.user, request.session = user or AnonymousUser(), {}
    match = resolve(address)
    try:
        response = match.func(request, **match.kwargs)
    except Http404:
        return 404
    except PermissionDenied:
        return 403
    return "sign in" if response.get("Location", "").startswith("/accounts/login/") else response.status_code


class Walk:
    def __init__(self):
        self.marked = marked = marked_study()
        study = marked.study
        self.staff = {role: make_staff(study, role) for role in Role}
        self.elsewhere = make_study()
        self.outsiders = {
            "another owner": owner_of(self.elsewhere),
            "another participant": make_participant(study).user,
        }
        self.clients = {who: client_for(user) for who, user in (self.staff | self.outsiders).items()}
        self.clients |= {"nobody": Client(), "fellow trader": client_for(marked.fellow.participant.user)}
        self.faults = []

    def expect(self, address, who, user, *statuses):
        for method in ("GET", "POST"):
            if (status := verdict(address, user, method)) not in statuses:
                self.faults.append(f"{method} {address} as {who}: {status}, not {statuses}")

    def look(self, address, who, must_not_show):
        trail = self.marked.study.audit_trail
        entries = trail.count()
        response = self.clients[who].get(address)
        content = b"".join(response) if response.streaming else response.content
        self.faults += [
            f"{address} shows {who} “{each}”" for each in must_not_show if each.encode() in content
        ]

        is_download = response.get("Content-Disposition", "").startswith("attachment")
        shows_identity = any(each.encode() in content for each in IDENTITY)
        if who in self.staff and (is_download or shows_identity) and trail.count() == entries:
            self.faults.append(f"{address} gives {who} a file or an identity, and leaves no audit entry")

    def staff_page(self, route):
        address = route.address(self.marked.values)
        self.expect(address, "nobody", None, "sign in")
        for who, user in self.outsiders.items():
            self.expect(address, who, user, 404)
        for role in set(Role) - route.rule:
            self.expect(address, role, self.staff[role], 403)
        hidden = {Role.ANALYST: IDENTITY, Role.CODER: IDENTITY, Role.FINANCE: [ANSWER]}
        for role in route.rule - {Role.OWNER} or {Role.OWNER}:
            self.look(address, role, hidden.get(role, []))
        if sum(name.endswith("_id") for name in route.parameters) > 1:
            smuggled = route.address(self.marked.values | {"study_id": self.elsewhere.pk})
            self.expect(
                smuggled, "another owner, through their own study", owner_of(self.elsewhere), 404, 405
            )

    def participant_page(self, route):
        address = route.address(self.marked.values)
        self.expect(address, "nobody", None, "sign in")
        for who, user in (self.staff | self.outsiders).items():
            self.expect(address, who, user, 404)
        self.look(address, "fellow trader", [*IDENTITY, ANSWER])

    def open_page(self, route):
        address = route.address(self.marked.values)
        if route.rule == "signed in":
            self.expect(address, "nobody", None, "sign in")
        for who in ("nobody", *self.outsiders, Role.CODER) if route.rule else ("nobody",):
            self.look(address, who, [*IDENTITY, ANSWER])

    def api_route(self, route, tokens):
        address = route.address(self.marked.values)
        owns_rows = address.split("/")[2] in ("wallets", "orders", "trades")
        for method in route.view.actions.keys() - {"head"}:
            for who, client in self.clients.items():
                if (status := client.generic(method.upper(), address).status_code) != 401:
                    self.faults.append(f"{method} {address} as {who}, with no token: {status}")
            for who, token in tokens.items():
                response = Client().generic(
                    method.upper(), address, headers={"Authorization": f"Bearer {token}"}
                )
                if who in (Role.INTERVIEWER, Role.CODER, Role.FINANCE):
                    is_right = response.status_code == 401
                elif route.parameters and (who == "another owner" or (who == "fellow trader" and owns_rows)):
                    is_right = response.status_code in (403, 404)
                elif who == "another owner" and method == "get":
                    is_right = response.json()["results"] == []
                else:
                    is_right = response.status_code not in (401, 500) and not any(
                        each in response.text for each in IDENTITY
                    )
                if not is_right:
                    self.faults.append(f"{method} {address} with the token of {who}: {response.status_code}")


def test_every_route_has_a_rule():
    routes = [*routes_in(get_resolver().url_patterns), *routes_in(socket_urlpatterns)]
    assert [route.pattern for route in routes if not is_known(route.rule) and not route.is_allauths] == []


def test_every_page_and_api_route_lets_in_only_those_whom_its_rule_names(db):
    walk = Walk()
    study = walk.marked.study
    tokens = {role: staff_token(study, user) for role, user in walk.staff.items()}
    tokens["another owner"] = staff_token(walk.elsewhere, owner_of(walk.elsewhere))
    tokens["fellow trader"] = seat_token(walk.marked.fellow)
    for route in routes_in(get_resolver().url_patterns):
        if isinstance(route.rule, frozenset):
            walk.staff_page(route)
        elif route.rule == "participant":
            walk.participant_page(route)
        elif route.rule == "token":
            walk.api_route(route, tokens)
        else:
            walk.open_page(route)
    assert not walk.faults, "\n".join(walk.faults)


@pytest.fixture
def sockets_db(transactional_db):
    """A socket's threads keep their connections, which would stop PostgreSQL from dropping the database."""
    opened = []

    def note(connection, **_):
        if threading.current_thread() is not threading.main_thread():
            opened.append(connection.connection)

    connection_created.connect(note)
    yield
    connection_created.disconnect(note)
    for each in opened:
        each.close()


def test_every_socket_opens_for_its_participant_alone(sockets_db):
    event, [seat] = make_open_event(traders=1)
    others = [make_staff(event.study, role) for role in Role]
    others += [owner_of(make_study()), make_participant(event.study).user]
    keys = ["", *(client_for(user).session.session_key for user in [*others, seat.participant.user])]

    async def answer(path, key):
        scope = {"type": "websocket", "path": path, "headers": [(b"cookie", f"sessionid={key}".encode())]}
        socket = ApplicationCommunicator(CookieMiddleware(URLRouter(socket_urlpatterns)), scope)
        await socket.send_input({"type": "websocket.connect"})
        reply = await socket.receive_output(20)
        await socket.send_input({"type": "websocket.disconnect", "code": 1000})
        await socket.wait(20)
        return reply["type"]

    async def answers(path):
        return [await answer(path, key) for key in keys]

    for route in routes_in(socket_urlpatterns):
        assert route.rule == "participant", "this walk knows no other rule for a socket"
        replies = asyncio.run(answers(route.address({"slug": event.slug})))
        assert replies == ["websocket.close"] * (len(keys) - 1) + ["websocket.accept"]
