import io
import zipfile

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from scipy import stats

from interviews.behaviour import Behaviour, welch_interval
from interviews.findings import Findings
from interviews.models import Coding
from markets.resolving import resolve
from markets.settlement import draw_paying_market, settle_event
from participants.consent import set_opt_ins
from participants.models import OptIn
from studies.models import Role
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import (
    client_for,
    make_open_event,
    make_participant,
    make_staff,
    make_study,
    order,
    owner_of,
    tick,
    wallet_of,
)
from tests.interviews.building import code_words, make_code, make_transcript

pytestmark = pytest.mark.django_db


def interview_of(study, person):
    text = f"Q: Had you a number in mind?\nA: I had answer{person.number}.\nQ: Go on.\nA: Then I traded."
    return make_transcript(study, person, text)


def test_a_theme_counts_people_by_their_own_words():
    study = make_study()
    strategy = make_code(study, "strategy")
    number, trading = make_code(study, "number", strategy), make_code(study, "trading")
    transcripts = [interview_of(study, make_participant(study)) for _ in range(8)]
    for transcript in transcripts[:5]:
        code_words(transcript, "I had", number)
    code_words(transcripts[0], "had answer1", number, make_staff(study, Role.CODER))
    code_words(transcripts[0], "I traded", number)
    code_words(transcripts[5], "I traded", strategy)
    code_words(transcripts[6], "a number in mind", number)
    code_words(transcripts[0], "Then I", trading)
    code_words(transcripts[1], "Then I", trading)

    findings = Findings(study, "interview")
    assert [(str(x.branch), x.count, x.passages) for x in findings.themes()] == [
        ("strategy", "6 of 8 participants", 7),
        ("strategy › number", "5 of 8 participants", 6),
        ("trading", "2 of 8 participants", 2),
    ]
    assert [findings.passages[number.pk][person] for person in findings.people] == [2, 1, 1, 1, 1, 0, 0, 0]
    together = findings.co_occurrence()
    assert (
        together[number.pk, trading.pk],
        together[trading.pk, number.pk],
        together[number.pk, number.pk],
    ) == (1, 1, 5)


def test_quotes_are_tagged_and_come_only_from_those_who_allow_it_now():
    study = make_study()
    people = [make_participant(study) for _ in range(2)]
    client = client_for(make_staff(study, Role.ANALYST))
    for person in people:
        transcript = interview_of(study, person)
        coding = code_words(transcript, transcript.text, "=number")
        url = reverse("choose_quote", args=[study.pk, coding.code_id])
        client.post(url, {"coding": coding.pk, "choose": ""})
    set_opt_ins(people[1], [OptIn.RECORDING, OptIn.SHARING])

    page = client.get(reverse("findings", args=[study.pk])).text
    assert "“I had answer1. […] Then I traded.” [Participant 1]" in page and "2 of 2 participants" in page
    files = [page, client.get(reverse("findings_excerpts", args=[study.pk, "csv"])).text]
    for extension in ("md", "docx", "xlsx"):
        data = client.get(reverse("findings_report", args=[study.pk, extension])).content
        if extension != "md":
            archive = zipfile.ZipFile(io.BytesIO(data))
            data = b"".join(map(archive.read, archive.namelist()))
        files.append(data.decode(errors="ignore"))
    for text in files:
        assert "answer1" in text and "answer2" not in text and "in mind" not in text
    Coding.objects.update(is_chosen=False)
    client.post(url, {"coding": coding.pk, "choose": ""})
    assert not Coding.objects.filter(is_chosen=True).exists()


def test_a_code_is_set_against_accuracy_and_profit():
    study = make_study()
    event, seats = make_open_event(
        4, study=study, duration_ticks=3, min_trades=0, pre_instrument=pilot_surveys(study)[0]
    )
    for seat, belief in zip(seats, (0.9, 0.7, 0.5, 0.5), strict=True):
        answer_survey(event.pre_survey, seat.participant, {("probability", event.questions[0].key): belief})
    for seat, side in zip(seats, ("yes", "yes", "yes", "no"), strict=True):
        order(seat, contract=side)
    tick(event, 3)
    resolve(event.questions[0], 1, by=None)
    resolve(event.questions[1], None, by=None)
    draw_paying_market(event, by=None)
    settle_event(event, by=None)
    transcripts = [interview_of(study, seat.participant) for seat in seats]
    for transcript in transcripts[:2]:
        coding = code_words(transcript, "I had", "number")

    accuracy, brier, profit, earnings, trades = Behaviour(Findings(study, "interview")).rows(coding.code_id)
    assert list(map(str, accuracy[1:6])) == ["100%", "2", "50%", "2", "50%"]
    spent = [wallet_of(seat).endowment_micros - wallet_of(seat).cash_micros for seat in seats]
    assert float(profit[1].value) == pytest.approx(1 - sum(spent[:2]) / 2e6, abs=1e-6)
    assert float(profit[3].value) == pytest.approx(0.5 - sum(spent[2:]) / 2e6, abs=1e-6)
    assert (brier[1].value, brier[3].value) == pytest.approx((0.05, 0.25))
    assert float(earnings[1].value - profit[1].value) == pytest.approx(25, abs=2e-6)
    assert trades[1].value == 0.5
    url = reverse("code_against_behaviour", args=[study.pk])
    assert "100%" in client_for(make_staff(study, Role.ANALYST)).get(url).text


def test_the_interval_is_welchs():
    first, second = [0.2, 0.9, 0.4, 0.8], [0.1, 0.3, 0.2]
    expected = stats.ttest_ind(first, second, equal_var=False).confidence_interval()
    assert welch_interval(first, second) == pytest.approx(tuple(expected))
    assert welch_interval([1], second) is None


def test_no_page_asks_more_of_the_database_as_the_study_grows():
    study = make_study()
    client, coder = client_for(owner_of(study)), make_staff(study, Role.CODER)

    def grow_and_count():
        transcript = interview_of(study, make_participant(study))
        code_words(transcript, "I had", "shared", coder)
        code = code_words(transcript, "I traded", "shared").code
        code_words(
            study.transcripts.earliest("pk"), transcript.text[: 20 + study.codes.count()], str(transcript)
        )
        names = ("transcripts", "codebook", "agreement", "findings", "codes_by_participant", "co_occurrence")
        urls = [reverse(name, args=[study.pk]) for name in names]
        urls += [code.get_absolute_url(), study.transcripts.earliest("pk").get_absolute_url()]
        with CaptureQueriesContext(connection) as queries:
            assert {client.get(url).status_code for url in urls} == {200}
        return len(queries)

    assert grow_and_count() == grow_and_count()
