"""Joining, signing and settling as the pages do it, and a search of the whole database."""

import html
import re

from django.apps import apps
from django.contrib.sessions.models import Session
from django.test import Client
from django.urls import reverse

from markets.lifecycle import close_event
from markets.resolving import resolve
from markets.settlement import draw_paying_market, settle_event
from participants.batches import make_batch, mark_paid
from participants.consent import current_form, fingerprint
from tests.building import client_for, owner_of

PASSWORD = "a long test password"


def use_mail(settings):
    """pytest-django keeps what is sent in `mailoutbox`."""
    settings.EMAIL_URL = "memorymail://"


def staff_page(name, event):
    return reverse(name, args=[event.study_id, event.pk])


def sign_form(client, event, name="Test Signature", **fields):
    """Sign on whichever page the event's link leads to, and return the page after it."""
    page = client.get(event.join_url, follow=True)
    values = {"fingerprint": fingerprint(current_form(event.study)), "agrees": "on", "name": name, **fields}
    return client.post(page.request["PATH_INFO"], values, follow=True)


def sign_up(event, email, name="Test Signature", **fields):
    client = Client(REMOTE_ADDR="203.0.113.77")
    client.post(reverse("account_signup"), {"email": email, "password1": PASSWORD})
    client.post(event.join_url)
    sign_form(client, event, name, **fields)
    return client


def decide(event, decision, applications):
    values = {"decision": decision, "chosen": [each.pk for each in applications]}
    return client_for(owner_of(event.study)).post(
        staff_page("decide_applications", event), values, follow=True
    )


def links_in(text):
    return list(dict.fromkeys(re.findall(r"http://[^\s\"]+/p/[\w-]+/", html.unescape(text))))


def invite_by_page(event, addresses):
    page = client_for(owner_of(event.study)).post(
        staff_page("invite_people", event), {"addresses": addresses}
    )
    return links_in(page.text)


def accept(link, event, name="Test Signature", **fields):
    client = Client()
    client.post(link)
    client.post(event.join_url)
    sign_form(client, event, name, **fields)
    return client


def finish(event, outcome=1):
    event.refresh_from_db()
    if not event.has_ended:
        close_event(event, by=None)
    for question in event.questions:
        resolve(question, outcome, by=None)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)


def pay(study, kind="finance", **options):
    batch = make_batch(study, kind, owner_of(study), **options)
    mark_paid(batch, owner_of(study))
    return batch


def tables_holding(text):
    """The models with `text` anywhere in a row. Sessions are compressed, so they are decoded first."""
    found = {
        model.__name__ for model in apps.get_models() if text in repr(list(model._base_manager.values()))
    }
    return found | {"Session" for each in Session.objects.all() if text in repr(each.get_decoded())}


def everything_stored():
    return {model.__name__: list(model._base_manager.order_by("pk").values()) for model in apps.get_models()}
