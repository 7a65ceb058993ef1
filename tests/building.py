"""Studies, events and traders for tests, made through the product's own functions."""

import itertools
import threading
from concurrent.futures import ThreadPoolExecutor

from django.db import connection
from django.test import Client

from console.demo_claims import DEMO_CLAIMS
from markets.lifecycle import open_event, publish_event, save_draft
from markets.models import Event, Question
from markets.seating import arrive, join_event
from markets.ticking import run_tick
from markets.trading import order_request, place_order
from participants.consent import current_form, save_form, sign
from participants.enrolment import enrol
from participants.models import OptIn
from studies.models import Role, Study, User
from studies.staffing import found_study, grant_role

_serial = itertools.count(1)


def make_user(**fields):
    return User.objects.create(email=f"user{next(_serial)}@example.org", **fields)


def make_study(**fields):
    owner = make_user(is_researcher=True)
    study = found_study(Study(name="Test study", **fields), by=owner)
    save_form(study, "You agree to take part.", by=owner)
    return study


def owner_of(study):
    return study.staff.filter(role=Role.OWNER).first().user


def make_staff(study, role):
    user = make_user()
    grant_role(study, user, role, by=owner_of(study))
    return user


def client_for(user):
    client = Client()
    client.force_login(user)
    return client


def make_questions(study, count=2):
    questions = [Question(study=study) for _ in range(count)]
    for question, (claim, _) in zip(questions, itertools.cycle(DEMO_CLAIMS), strict=False):
        question.set_claim(claim)
        question.key = f"{claim.id}-{next(_serial)}"
        question.save()
    return questions


def make_event(study=None, questions=None, **fields):
    """An event that is taking sign-ups. It has no bots unless `bots_share` is given."""
    study = study or make_study()
    event = Event(study=study, **{"name": "Test event", "duration_ticks": 100, "bots_share": 0, **fields})
    publish_event(save_draft(event, questions or make_questions(study), by=None), by=None)
    return event


def make_participant(study, opt_ins=tuple(OptIn), name="Test Signature"):
    """Someone who has signed the consent form, and by default has ticked every opt-in."""
    participant = enrol(study, make_user())
    sign(participant, current_form(study).text, name, opt_ins)
    return participant


def make_seat(event, name="Test Signature"):
    """Someone who has reached the lobby."""
    seat = join_event(event, make_participant(event.study, name=name))
    arrive(seat)
    return seat


def make_open_event(traders=2, **fields):
    event = make_event(**fields)
    seats = [make_seat(event) for _ in range(traders)]
    open_event(event, by=None)
    return event, seats


def market_of(seat, position=0):
    return seat.event.markets.get(arm=seat.arm, position=position)


def wallet_of(seat, position=0):
    return seat.wallets.get(market__position=position)


def order(seat, side="buy", contract="yes", position=0, **fields):
    terms = {
        "market": market_of(seat, position).pk,
        "key": f"k{next(_serial)}",
        "side": side,
        "contract": contract,
    }
    return place_order(order_request(seat, terms | fields))


def tick(event, count=1):
    """Run the next ticks on a fake clock."""
    event.refresh_from_db()
    first = (event.last_second or 0) + 1
    for second in range(first, first + count):
        run_tick(event.pk, second)
    event.refresh_from_db()


def at_once(*actions):
    """Run each action in its own thread and connection, started together. Returns results or exceptions."""
    start = threading.Barrier(len(actions))

    def run(action):
        start.wait()
        try:
            return action()
        except Exception as error:
            return error
        finally:
            connection.close()

    with ThreadPoolExecutor(len(actions)) as pool:
        return list(pool.map(run, actions))
