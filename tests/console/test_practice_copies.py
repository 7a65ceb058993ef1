"""Rehearsals and previews from the browser, which run on a copy."""

from datetime import timedelta

import numpy as np
import pytest
from django.apps import apps
from django.core.management import call_command
from django.urls import reverse
from django.utils import timezone

from console import pacing, practice_copy
from console.beliefs import AUC_OF_SKILL, draw_beliefs
from console.demo import drive_practice_events
from console.models import Rehearsal
from console.preview import steps_to_preview
from console.rehearsal import summarise
from markets.bins import even_edges
from markets.lifecycle import close_event, publish_event, save_draft
from markets.models import Event, Question, Trade
from markets.resolving import resolve, revealed
from markets.specs import QuestionSpec
from participants.models import PayLine, Protocol
from studies.jobs import run_waiting_jobs
from studies.models import Role, Study
from surveys.reading import beliefs
from surveys.ready_made import pilot_surveys
from tests.building import client_for, make_open_event, make_questions, make_staff, make_study, owner_of

pytestmark = pytest.mark.django_db


def make_draft(study=None, questions=None, **fields):
    study = study or make_study()
    event = Event(study=study, **{"name": "Round one", "duration_ticks": 40, **fields})
    return save_draft(event, questions or make_questions(study), by=None)


def url(name, event):
    return reverse(name, args=[event.study_id, event.pk])


def run(event, **choices):
    """Ask for a rehearsal in the browser, let the job run, and follow it to its result."""
    client = client_for(owner_of(event.study))
    job_page = client.post(url("rehearse", event), {"people": 4, "skill": "good", **choices}).url
    run_waiting_jobs()
    return client.get(job_page, follow=True)


def test_a_rehearsal_shows_its_cost_and_leaves_the_real_study_untouched():
    study = make_study()
    event = make_draft(study, has_humans_arm=True, pre_instrument=pilot_surveys(study)[0])
    page = run(event)
    copy = page.context["copy"]
    paid = sum(PayLine.objects.values_list("amount_micros", flat=True))
    assert paid > 4 * 20_000_000 and f"data-cost>${paid / 1e6:,.2f}<" in page.text
    assert copy.study.is_practice and copy.state == "settled" and len(beliefs(copy.pre_survey)) == 8
    assert {market.arm for market in copy.markets.all() if market.trade_count} == {"hybrid", "humans", "bots"}
    assert not study.participants.exists() and not Trade.objects.filter(market__event=event).exists()
    assert not any(hasattr(question, "resolution") for question in study.questions.all())
    assert list(client_for(owner_of(study)).get("/").context["studies"]) == [study]
    assert client_for(owner_of(make_study())).get(copy.get_absolute_url()).status_code == 404
    call_command("audit")


def test_the_same_seed_repeats_a_rehearsal_and_old_ones_are_thrown_away(monkeypatch):
    monkeypatch.setattr(practice_copy, "KEPT_REHEARSALS", 1)
    study = make_study()
    event = make_draft(study, pre_instrument=pilot_surveys(study)[0])
    first = summarise(run(event, seed=5).context["copy"])
    rows = {model: model._base_manager.count() for model in apps.get_models()}
    assert summarise(run(event, seed=5).context["copy"]) == first
    grown = {model.__name__ for model, count in rows.items() if model._base_manager.count() != count}
    assert grown == {"Job", "AuditEntry", "Session"}


def test_recorded_outcomes_are_used_only_when_asked_for():
    study = make_study()
    questions = make_questions(study, 8)
    for question in questions:
        resolve(question, 1, by=None)
    event = make_draft(study, questions, duration_ticks=2, bots_share=0)
    made_up, recorded = (
        {q.resolution.outcome for q in run(event, seed=1, people=1, **choice).context["copy"].questions}
        for choice in ({}, {"uses_recorded_outcomes": "on"})
    )
    assert (made_up, recorded) == ({0, 1}, {1})


def test_experts_move_category_and_number_markets_towards_the_truth():
    study, questions = make_study(), []
    for spec in (
        QuestionSpec("colour", "category", "Which colour?", categories=["Red", "Green", "Blue"]),
        QuestionSpec("heat", "number", "How hot?", bin_edges=even_edges(0, 40, 20, False)),
    ):
        questions.append(Question(study=study))
        questions[-1].set_spec(spec)
        questions[-1].save()
    resolve(questions[0], 2, by=None)
    resolve(questions[1], 16, by=None)
    event = make_draft(study, questions, max_order_shares=20)
    copy = run(event, skill="expert", seed=3, uses_recorded_outcomes="on").context["copy"]
    colour, heat = (market.book() for market in copy.markets.filter(arm="hybrid").order_by("position"))
    assert colour.price("2") > 0.5 and heat.price("11-21") > 0.6


@pytest.mark.parametrize(("skill", "auc"), AUC_OF_SKILL.items())
def test_a_skill_has_the_discrimination_that_its_label_states(skill, auc):
    random, even = np.random.default_rng(0), np.array([0.5, 0.5])
    false, true = (
        np.array([draw_beliefs(random, 1, even, outcome, auc, False)[0, 1] for _ in range(1000)])
        for outcome in (0, 1)
    )
    assert (true[:, None] > false).mean() == pytest.approx(auc, abs=0.035)


def test_work_in_slices_rests_longer_beside_a_live_event(monkeypatch, settings):
    if "sqlite" not in settings.DATABASES["default"]["ENGINE"]:
        pytest.skip("PostgreSQL locks rows, so nothing rests")
    rests, done = [], []
    monkeypatch.setattr(pacing, "SLICE_SECONDS", -1)
    monkeypatch.setattr(pacing.time, "sleep", rests.append)
    pacing.in_slices(range(2), done.append)
    make_open_event(0)
    pacing.in_slices(range(2), done.append)
    assert done == [0, 1, 0, 1] and [rest > 0 for rest in rests] == [False, False, True, True]


def start_preview(client, event, step, arm="hybrid", briefing="presence"):
    choices = {"step": step, "arm": arm, "briefing": briefing}
    return client.post(url("start_preview", event), choices, follow=True)


def test_every_step_can_be_previewed_and_only_the_latest_preview_runs():
    study = make_study()
    Protocol.objects.update_or_create(study=study, defaults={"debriefing": "What we withheld."})
    before, after = pilot_surveys(study)
    event = make_draft(study, requires_practice=True, pre_instrument=before, post_instrument=after)
    client = client_for(make_staff(study, Role.MANAGER))
    steps = [step for step, _ in steps_to_preview(event)]
    assert steps == ["join", "consent", "before", "practice", "lobby", "trade", "after", "debrief", "payout"]
    for step in steps:
        page = start_preview(client, event, step)
        assert page.status_code == 200
        if step != "join":
            assert page.wsgi_request.step == step and "Leave the preview" in page.text
    assert page.context["total_micros"] > 20_000_000
    assert list(Event.objects.filter(has_fast_clock=False)) == [event] and not study.participants.exists()
    assert not client.get("/").context["seats"]
    client.post(url("leave_preview", event))
    practice_copy.discard_stale_copies(None, event.pk)
    assert list(Study.objects.all()) == [study]


def test_a_preview_gives_the_chosen_arm_and_briefing_and_ends_by_itself():
    event = make_draft(has_humans_arm=True, briefings=["consent", "detail"])
    client = client_for(owner_of(event.study))
    for wanted in (("humans", "detail"), ("hybrid", "consent")):
        seat = start_preview(client, event, "lobby", *wanted).wsgi_request.seat
        assert (seat.arm, seat.briefing) == wanted
    drive_practice_events()
    assert Event.objects.get(pk=seat.event_id).starts_at is None
    Rehearsal.objects.update(created_at=timezone.now() - timedelta(hours=7))
    drive_practice_events()
    assert Event.objects.get(pk=seat.event_id).has_ended


def test_a_running_preview_does_not_hold_back_a_real_outcome():
    event = make_draft()
    question = event.questions[0]
    publish_event(event, by=None)
    start_preview(client_for(owner_of(event.study)), event, "trade")
    close_event(event, by=None)
    resolve(question, 1, by=None)
    assert revealed([question])[question.pk].outcome == 1


def test_a_preview_is_not_listed_on_the_previewers_home_page():
    event = make_draft()
    client = client_for(owner_of(event.study))
    client.post(url("start_preview", event), {"step": "consent", "arm": "hybrid", "briefing": "presence"})
    assert owner_of(event.study).participations.exists()
    assert "Rehearsal" not in client.get("/").text
