import io
from dataclasses import replace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import reverse

from botengine.claim_features import correct_feature, dossier_of
from botengine.explaining import activity_of, bots_wallet
from botengine.library import bots_of, choose_bots
from botengine.models import ClaimFeatures, StoredPopulation
from botengine.population.population import shipped_population
from botengine.readiness import untraded_claims
from markets.audit import audit_event
from markets.claims import Claim, read_claims
from markets.event_day.copying import copy_design
from markets.lifecycle import open_event
from markets.models import Arm, Briefing, Question
from markets.questions import attach_paper
from studies.jobs import run_waiting_jobs
from studies.models import Role
from tests.botengine.pdfs import PAPER, pdf_of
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

pytestmark = pytest.mark.django_db


@pytest.fixture
def study():
    return make_study()


@pytest.fixture
def staff(study):
    return client_for(owner_of(study))


def add_claim(study, **facts):
    question = Question(study=study)
    question.set_claim(Claim(**facts))
    question.save()
    return question


def attach(question, content):
    attach_paper(question, SimpleUploadedFile("paper.pdf", content), by=None)


def run_job(client, response):
    run_waiting_jobs()
    return client.get(response.url, follow=True).text


@pytest.mark.django_db(transaction=True)
def test_a_researcher_reads_a_paper_picks_its_test_looks_it_up_and_corrects_a_value(study, staff, services):
    question = add_claim(study, id="warm")
    address = reverse("claim_features", args=[study.pk, question.pk])
    attach(question, PAPER)
    run_job(staff, staff.post(address + "read/"))
    page = staff.get(address).text
    assert (
        "Forty-two undergraduates took part" in page
        and "#page=2" in page
        and "t(40) = 2.1, p = 0.042" in page
    )
    assert dossier_of(question).claim().p_value == "" and services.requests == []

    staff.post(address + "test/", {"test": 0})
    run_job(staff, staff.post(address + "look-up/", {"as_of": "2015-01-01"}))
    assert "is not a whole number" in staff.post(address + "correct/sample_size/", {"value": "4.5"}).text
    staff.post(address + "correct/sample_size/", {"value": "41"})
    staff.post(address + "correct/funded/", {"value": ""})
    seen = dossier_of(question).claim()
    assert (float(seen.p_value), seen.sample_size) == (pytest.approx(0.0421, abs=1e-4), 41)
    assert seen.extras["citations"] == 150 and "funded" not in seen.extras
    table = staff.get(reverse("features_table", args=[study.pk])).content
    assert read_claims(io.BytesIO(table), "table").claims == [seen]

    staff.post(address + "correct/sample_size/", {"undo": 1})
    assert dossier_of(question).claim().sample_size == 42
    attach(question, pdf_of(None))
    assert dossier_of(question).claim() == Claim(id="warm")
    run_job(staff, staff.post(reverse("gather_study_features", args=[study.pk]), {"as_of": "2015-01-01"}))
    assert "is scanned" in staff.get(address).text
    assert "could not be read" in staff.get(reverse("populations", args=[study.pk])).text


@pytest.mark.django_db(transaction=True)
def test_bots_trained_in_the_browser_get_a_card_and_trade_in_the_event_that_chose_them(study, staff):
    rows = "\n".join(f"{n},{0.001 * (n + 1)},{int(n >= 10)}" for n in range(20))
    table = SimpleUploadedFile("contrary.csv", f"id,p,outcome\n{rows}".encode())
    form = staff.post(reverse("import_training_table", args=[study.pk]), {"table": table})
    run_job(staff, staff.post(form.url, {"name": "<Contrary>", "design": "published", "seed": 1}))
    entry = study.populations.get()
    card = staff.get(entry.get_absolute_url()).text
    assert "&lt;Contrary&gt;" in card and "Logistic regression" in card and "Calibration" in card

    event = make_event(study, [add_claim(study, id="strong", p_value="0.002")], bots_share=0.5)
    address = reverse("event_bots", args=[study.pk, event.pk])
    assert client_for(make_staff(study, Role.ANALYST)).post(address, {"population": ""}).status_code == 403
    staff.post(address, {"population": entry.stored_id})
    file = staff.get(reverse("population_file", args=[study.pk, entry.pk])).content
    staff.post(reverse("delete_population", args=[study.pk, entry.pk]))
    open_event(event, by=None)
    tick(event, 30)
    assert event.markets.get(arm=Arm.BOTS).forecast < 0.3
    staff.post(address, {"population": ""})
    assert bots_of(event).stored.content == file.decode()

    other = make_study()
    stranger, upload = client_for(owner_of(other)), reverse("upload_population", args=[other.pk])
    assert (
        "not a population"
        in stranger.post(upload, {"name": "x", "file": SimpleUploadedFile("a", b"[]")}).text
    )
    stranger.post(upload, {"name": "Borrowed", "file": SimpleUploadedFile("bots.json", file)})
    assert StoredPopulation.objects.count() == 1
    assert staff.get(reverse("population", args=[study.pk, other.populations.get().pk])).status_code == 404


def test_before_the_event_staff_see_which_claims_the_bots_will_not_trade(
    study, staff, django_assert_num_queries
):
    known = add_claim(study, id="known", doi=shipped_population().papers[0].doi, p_value="0.01")
    blank, other = (
        add_claim(study, id="blank"),
        Question.objects.create(study=study, key="rain", kind="yes_no"),
    )
    event = make_event(study, [known, blank, other, *make_questions(study)], bots_share=0.5)
    with django_assert_num_queries(4):
        reasons = {each.question.key: each.reason for each in untraded_claims(event)}
    assert reasons == {"known": "trained_on", "blank": "no_features", "rain": "not_a_claim"}
    page = staff.get(reverse("event_bots", args=[study.pk, event.pk])).text
    assert (page.count("Stay out"), page.count("Will trade")) == (3, 2)
    correct_feature(blank, "sample_size", 5000, owner_of(study))
    assert [each.question.key for each in untraded_claims(event)] == ["known", "rain"]


def test_an_explanation_counts_the_real_trades_and_participants_see_it_only_if_the_event_allows(study, staff):
    claim = add_claim(study, id="weak", p_value="0.04", title="Priming money changes political views")
    hidden, shown = (make_event(study, [claim], bots_share=0.5) for _ in range(2))
    choose_bots(shown, None, "", True, by=None)
    seats = [make_seat(event) for event in (hidden, shown, shown)]
    type(seats[2]).objects.filter(pk=seats[2].pk).update(briefing=Briefing.CONSENT)
    for event in (hidden, shown):
        open_event(event, by=None)
    order(seats[1])
    tick(shown, 30)

    wallet = bots_wallet(shown.markets.get(arm=Arm.HYBRID))
    activity = activity_of(wallet)
    assert (activity.yes_shares, activity.no_shares) == (wallet.holdings.get("1", 0), wallet.holdings["0"])
    assert activity.yes_bots < activity.no_bots <= activity.bots
    page = staff.get(reverse("bots_explanation", args=[study.pk, shown.pk, 0])).text
    assert "Weaker evidence than usual (p about .04)</strong> lowers their forecast" in page
    assert "money" in page.partition("most similar papers")[2].lower() and "did not replicate" in page

    replies = [
        client_for(seat.participant.user).get(reverse("read_bots_explanation", args=[seat.event.slug, 0]))
        for seat in seats
    ]
    assert [reply.status_code for reply in replies] == [404, 200, 404]
    assert "Weaker evidence" in replies[1].text
    assert "did not replicate" not in replies[1].text and "Bots only" not in replies[1].text
    offers = [
        "What the bots did" in client_for(seat.participant.user).get(seat.event.join_url, follow=True).text
        for seat in seats
    ]
    assert offers == [False, True, False]
    audit_event(shown)


def test_a_copy_in_another_study_has_the_same_bots_and_features(study):
    claim = add_claim(study, id="a", p_value="0.01")
    correct_feature(claim, "sample_size", 80, owner_of(study))
    event = make_event(study, [claim], bots_share=0.5)
    choose_bots(event, None, "", True, by=None)
    practice = make_study()
    clone = add_claim(practice, id="a", p_value="0.01")
    copy = copy_design(event, [clone], None, study=practice)
    assert bots_of(copy).shows_explanations
    assert dossier_of(clone).claim() == dossier_of(claim).claim() == replace(claim.as_claim(), sample_size=80)


def test_a_doi_read_from_the_pdf_cannot_clear_a_paper_that_the_bots_learned_from(study):
    known = next(paper for paper in shipped_population().papers if paper.doi and paper.title)
    question = add_claim(study, id="known", title=known.title, p_value="0.001")
    ClaimFeatures.objects.create(question=question, paper_name="", doi_in_paper=f"{known.doi}1")
    assert dossier_of(question).claim().doi == f"{known.doi}1"
    event = make_event(study, [question], bots_share=0.5)
    assert [each.reason for each in untraded_claims(event)] == ["trained_on"]
    make_seat(event)
    open_event(event, by=None)
    assert bots_wallet(event.markets.get(arm=Arm.HYBRID)) is None
