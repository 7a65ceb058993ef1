"""The forecaster in a study: its pages, its jobs, and its part in an event."""

import json

import pytest
from django.core import serializers
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from botengine.forecaster.copying import copy_part
from botengine.forecaster.enlistment import ForecasterKind
from botengine.forecaster.exports import TABLES
from botengine.forecaster.models import CachedCall, Forecast, Setup
from botengine.forecaster.standing import standing_forecasts
from markets.audit import audit_event
from markets.engine.lmsr import Book
from markets.engine.matching import Crowd, Pit
from markets.lifecycle import close_event, open_event
from markets.models import Arm, Question, QuestionKind, Wallet
from markets.resolving import resolve
from markets.results.forecasters import outside_forecasts
from studies.jobs import run_waiting_jobs
from studies.models import Role
from tests.botengine.forecaster.servers import KEY, all_sent, scripted
from tests.botengine.forecaster.test_evaluation import TABLE
from tests.building import (
    client_for,
    make_event,
    make_questions,
    make_seat,
    make_staff,
    make_study,
    order,
    owner_of,
    tick,
)


class Desk:
    """A study's owner in the browser."""

    def __init__(self, chat):
        self.study, self.chat = make_study(), chat
        self.client = client_for(owner_of(self.study))

    def url(self, name, *arguments):
        return reverse(name, args=[self.study.pk, *arguments])

    def read(self, name, *arguments):
        response = self.client.get(self.url(name, *arguments))
        assert response.status_code == 200
        return response.text

    def post(self, page, *arguments, **data):
        return self.client.post(self.url(page, *arguments), data, follow=True)

    def run(self, page, *arguments, **data):
        self.post(page, *arguments, **data)
        run_waiting_jobs()
        return self.study.jobs.latest("pk")

    def file_page(self, **settings):
        settings = {"kind": "backtest", "source": "questions", "split": "all"} | settings
        return self.client.post(self.url("new_forecaster_trial"), settings).url

    def run_trial(self, address, **data):
        assert self.client.post(address, data).status_code == 302
        run_waiting_jobs()
        return self.study.jobs.latest("pk")

    def set_up(self, **changes):
        model = {"is_on": "on", "server": f"{self.chat.url}/v1", "model": "test-model", "api_key": KEY}
        limits = {"input_price_micros": 1, "output_price_micros": 2, "cap_micros": 5, "concurrency": 4}
        return self.post("forecaster_setup", **(model | limits | changes))


@pytest.fixture
def desk(db, chat, settings, monkeypatch):
    # A job's pulse writes from another connection, which would wait on the test's own transaction.
    monkeypatch.setattr("studies.jobs._show_signs_of_life", lambda *arguments: None)
    settings.FORECASTER_PRIVATE_SERVERS = [chat.host]
    return Desk(chat)


def test_it_is_off_until_it_is_configured(desk):
    event = make_event(desk.study)
    assert "The forecaster is off" in desk.read("forecaster")
    assert "Set up a model first" in desk.post("forecaster").text
    open_event(event, by=None)
    assert not desk.study.jobs.exists() and not Wallet.objects.filter(bot_kind="forecaster").exists()
    assert outside_forecasts(desk.study) == [] and desk.chat.requests == []


def test_a_forecasts_page_shows_its_working_as_text(desk):
    desk.chat.answer = scripted(lambda prompt: f"<script>alert(1)</script> {KEY}\nProbability: 0.8")
    question = Question.objects.create(
        study=desk.study, key="q", kind=QuestionKind.YES_NO, title="Bridge open?"
    )
    desk.set_up()
    notes = (
        b"date,title,text,url\n2025-01-01,<i>Span</i>,The bridge <img src=x> stands.,javascript:alert(1)\n"
    )
    for _twice in range(2):
        desk.post("import_forecaster_documents", table=SimpleUploadedFile("notes.csv", notes))
    desk.run(
        "new_forecaster_document", file=SimpleUploadedFile("late.txt", b"bridge LEAK"), published="2025-07-01"
    )
    assert desk.study.forecaster_documents.count() == 2 and "late.txt" in desk.read("forecaster_documents")

    job = desk.run("question_forecasts", question.pk, cutoff="2025-06-15")
    page = desk.client.get(job.result_url).text
    for shown in ("80%", "harbour bridge opening", "&lt;i&gt;Span", "&lt;script&gt;alert(1)", "$0.0012"):
        assert shown in page
    assert not any(unsafe in page for unsafe in ("<script>alert", "<img src=x", "javascript:", KEY))
    assert "LEAK" not in all_sent(desk.chat) and Setup.objects.get().spent_micros == 10 * 120


def test_the_key_is_sent_only_to_its_server_and_stored_nowhere_in_the_clear(desk, serve, settings, caplog):
    make_questions(desk.study, 1)
    desk.set_up()
    desk.set_up(api_key="", cap_micros=6)
    desk.run("forecaster")
    assert desk.chat.requests[0].headers["authorization"] == f"Bearer {KEY}"
    rows = [*Setup.objects.all(), *Forecast.objects.all(), *CachedCall.objects.all()]
    rows += [*desk.study.jobs.all(), *desk.study.audit_trail.all()]
    exported = [list(table.rows(desk.study, table.columns)) for table in TABLES]
    pages = desk.read("forecaster_setup") + desk.set_up(concurrency=0).text
    assert (
        exported[0] and KEY not in serializers.serialize("json", rows) + str(exported) + pages + caplog.text
    )

    other = serve(scripted())
    assert "is a private address" in desk.set_up(server=other.url, api_key="").text
    settings.FORECASTER_PRIVATE_SERVERS = [other.host]
    desk.set_up(server=other.url, api_key="")
    desk.run("question_forecasts", desk.study.questions.get().pk)
    assert other.requests and KEY not in str(other.requests)


def test_a_claims_paper_is_read_and_a_damaged_one_is_reported(desk, shared):
    read, damaged = make_questions(desk.study, 2)
    paper = (shared / "samples" / "papers" / "nuijten_2016.pdf").read_bytes()
    for question, data in ((read, paper), (damaged, paper[:500])):
        question.facts["year"] = 2016
        question.paper.save("paper.pdf", SimpleUploadedFile("paper.pdf", data))
    desk.set_up()
    desk.run("forecaster")
    assert "statcheck" in all_sent(desk.chat) and read.model_forecasts.get().articles == 1
    assert "The paper is damaged" in desk.read("model_forecast", damaged.model_forecasts.get().pk)


def test_staff_cannot_run_a_local_model_that_the_operator_has_not_listed(desk):
    assert "Give the server" in desk.set_up(server="", model="some/folder").text
    assert not Setup.objects.filter(is_on=True).exists()


def test_only_managers_spend_and_other_studies_see_nothing(desk):
    make_questions(desk.study, 1)
    desk.set_up()
    address = desk.run("forecaster").result_url
    analyst = client_for(make_staff(desk.study, Role.ANALYST))
    assert analyst.get(address).status_code == 200
    assert analyst.post(desk.url("forecaster")).status_code == 403
    assert analyst.get(desk.url("forecaster_setup")).status_code == 403
    stranger = Desk(desk.chat)
    assert stranger.client.get(stranger.url("model_forecast", Forecast.objects.get().pk)).status_code == 404


@pytest.mark.parametrize(("role", "wallets"), [("trader", 2), ("scored", 0)])
def test_it_takes_part_with_the_forecast_that_stood_at_opening(desk, role, wallets):
    event = make_event(desk.study, make_questions(desk.study, 1))
    question, seat = event.questions[0], make_seat(event)
    desk.set_up()
    desk.post("event_forecaster", event.pk, role=role, cash_micros=25, orders_per_minute=60)
    assert "1 question has no forecast" in desk.read("event_forecaster", event.pk)
    desk.run("event_forecaster", event.pk)
    open_event(event, by=None)
    calls = len(desk.chat.requests)
    order(seat, contract="no")
    tick(event, 25)
    assert len(desk.chat.requests) == calls

    resolve(question, 1, by=None)
    desk.chat.answer = scripted(lambda prompt: "Probability: 0.1")
    desk.run("question_forecasts", question.pk, cutoff="2024-01-01")
    assert (
        "cannot be done now"
        in desk.post("event_forecaster", event.pk, role="absent", cash_micros=1, orders_per_minute=1).text
    )
    tick(event, 5)
    audit_event(event)
    assert Wallet.objects.filter(bot_kind="forecaster").count() == wallets
    if wallets:
        assert event.markets.get(arm=Arm.HYBRID).forecast > 0.7
    assert outside_forecasts(desk.study) == [("Language model", question.pk, pytest.approx(0.8), event.pk)]
    assert "80%" in desk.read("event_forecaster", event.pk)
    assert not any(word in all_sent(desk.chat) for word in ("Test Signature", "@example.org", "Replicated"))


@pytest.mark.parametrize("probability", [0.03, 0.3, 0.5, 0.8])
def test_the_trader_brings_the_price_to_its_probability_and_stops(probability):
    spec = {"probability": probability, "cash_micros": 10**9, "seed": 1, "rate": 1}
    pit = Pit(Book([0, 0], 40), [Crowd(ForecasterKind().load(spec))])
    fills = [len(pit.fill_bots(number)) for number in range(1, 301)]
    assert pit.book.level == pytest.approx(probability, abs=0.004) and not any(fills[200:])


def test_a_reworded_question_loses_its_forecast_and_a_rehearsal_keeps_it(desk):
    event = make_event(desk.study, make_questions(desk.study, 1))
    desk.set_up()
    desk.post("event_forecaster", event.pk, role="trader", cash_micros=25, orders_per_minute=6)
    desk.run("forecaster")
    clone = event.questions[0]
    clone.pk, clone.study = None, make_study()
    clone.save()
    copy_part(event, copy := make_event(clone.study, [clone]))
    assert ForecasterKind().enlist(copy, clone, seed=1)["probability"] == pytest.approx(0.8)
    clone.text = "The opposite."
    assert standing_forecasts([clone]) == {}


def test_a_forecast_is_exported_only_once_its_event_has_closed(desk):
    event = make_event(desk.study, make_questions(desk.study, 1))
    desk.set_up()
    desk.post("event_forecaster", event.pk, role="scored", cash_micros=25, orders_per_minute=6)
    for _twice in range(2):
        desk.run("question_forecasts", event.questions[0].pk)

    def exported():
        return [table.query(desk.study).count() for table in TABLES]

    make_seat(event)
    open_event(event, by=None)
    assert exported() == [0, 0]
    close_event(event, by=None)
    assert exported() == [2, 1]
    make_event(desk.study, event.questions)
    assert exported() == [1, 1]


def test_a_backtests_table_is_previewed_and_runs_under_the_chosen_columns(desk):
    desk.set_up()
    address = desk.file_page(on="2025-01-05")
    table = 'id;Frage;outcome;crowd_date;crowd\na;"-5 °C, or ""less""?";yes;2025-01-01;0,25\n'.encode(
        "cp1252"
    )

    def upload(**mapping):
        return {"table": SimpleUploadedFile("q.csv", table), **mapping}

    assert "needs a header row" in desk.client.post(address, upload(), headers={"HX-Request": "1"}).text
    mapping = {"column-frage": "question"}
    preview = desk.client.post(address, upload(**mapping), headers={"HX-Request": "1"})
    assert "will be forecast: 1." in preview.text
    assert not desk.study.forecaster_trials.exists() and not desk.study.jobs.exists()
    desk.run_trial(address, **upload(**mapping))
    forecast = Forecast.objects.get()
    assert (forecast.title, forecast.working["crowd"]) == ('-5 °C, or "less"?', 0.25)


def test_claims_and_a_forecastbench_set_can_be_backtested_too(desk, shared):
    desk.set_up()
    settings = {"kind": "backtest", "source": "claims", "split": "all"}
    assert "Claims have no dates" in desk.post("new_forecaster_trial", **settings).text
    claims = SimpleUploadedFile("c.csv", b"id,claim,effect_size,replicated\nc,Cats purr.,-0.3,no\n")
    desk.run_trial(desk.file_page(source="claims", on="2020-01-01"), table=claims)
    assert "Effect size: -0.3" in all_sent(desk.chat)
    files = {
        field: SimpleUploadedFile(name, next(shared.rglob(name)).read_bytes())
        for field, name in (
            ("questions", "2025-10-26-llm.json"),
            ("resolutions", "2025-10-26_resolution_set.json"),
        )
    }
    desk.run_trial(desk.file_page(source="forecastbench", limit=1), **files)
    assert [trial.report["questions"] for trial in desk.study.forecaster_trials.all()] == [1, 1]


def test_a_backtest_stopped_by_the_cap_resumes_and_gives_examples(desk):
    desk.chat.answer = scripted(lambda prompt: "Likely.\nProbability: 0.7")
    desk.set_up(cap_micros="0.005")
    upload = SimpleUploadedFile("q.csv", TABLE.encode())
    assert "spending cap" in desk.run_trial(desk.file_page(), table=upload).error
    trial = desk.study.forecaster_trials.get()
    assert 0 < Setup.objects.get().spent_micros <= 5000 and "Resume" in desk.read(
        "forecaster_trial", trial.pk
    )
    desk.set_up()
    page = desk.client.get(desk.run("resume_forecaster_trial", trial.pk).result_url).text
    assert "0.290" in page and "Will ALPHA win" in page and "0.290" in desk.read("forecaster_trials")
    assert len(desk.chat.requests) == 9 * 6
    assert "<strong>18</strong>" in desk.read("forecaster_examples", trial.pk)
    lines = desk.client.get(desk.url("forecaster_examples", trial.pk), {"download": 1}).text.splitlines()
    assert json.loads(lines[0])["messages"][-1]["content"] == "Likely.\nProbability: 0.650"


def test_a_sweep_tries_a_studys_own_prompt_and_its_choice_can_be_adopted(desk):
    desk.chat.answer = scripted(lambda prompt: f"Probability: {0.1 if 'MINE' in prompt else 0.9}")
    desk.set_up()
    assert (
        "must contain $sources"
        in desk.post("new_forecaster_prompt", name="reasoning-mine", text="$question").text
    )
    desk.post("new_forecaster_prompt", name="reasoning-mine", text="MINE $question $sources")
    upload = SimpleUploadedFile("q.csv", TABLE.encode())
    job = desk.run_trial(desk.file_page(kind="sweep", split="test"), table=upload)
    assert "Chosen" in desk.client.get(job.result_url).text and "DELTA" not in all_sent(desk.chat)
    desk.post("adopt_forecaster_trial", desk.study.forecaster_trials.get().pk)
    recipe = Setup.objects.get().recipe
    assert recipe["reasoning_prompts"] == ["mine"]
    assert "The method uses this prompt" in desk.post("forecaster_prompt", "reasoning-mine", text="").text
    desk.post("forecaster_method", **(recipe | {"samples": 2}))
    assert Setup.objects.get().recipe == recipe | {"samples": 2}
