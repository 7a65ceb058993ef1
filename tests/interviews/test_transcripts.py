import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.urls import reverse

from interviews.coding import add_memo, coder_for
from interviews.deidentifying import release, suggested_replacements
from interviews.erasing import unlink_names
from interviews.exports import TABLES, own_words
from interviews.findings import Findings
from interviews.models import Excerpt, Interviewee, Memo, Quote, Transcript, UndoStep
from interviews.text.cues import cues_in
from interviews.text.edits import Correction
from interviews.transcripts import add_answers, add_transcript, correct_transcript, waiting_answers
from participants.consent import set_opt_ins
from participants.models import OptIn
from participants.withdrawal import withdraw
from studies.errors import Refused
from studies.models import Role
from surveys.administering import administer
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import client_for, make_participant, make_staff, make_study, owner_of
from tests.interviews.building import code_words, coded, make_transcript, released

pytestmark = pytest.mark.django_db

TALK = "Ida Asker: Hello Zoe, why that price?\nzoe's laptop: Quill told me, Ida. I am Zoë Marker.\nIda Asker: And?"


def test_no_coder_or_analyst_sees_a_transcript_until_its_names_are_replaced():
    study = make_study()
    person = make_participant(study, name="Zoë Marker")
    reviewer = client_for(make_staff(study, Role.INTERVIEWER))
    upload = {"participant": person.pk, "file": SimpleUploadedFile("Marker.txt", TALK.encode())}
    review_url = reviewer.post(reverse("add_transcript", args=[study.pk]), upload).url
    transcript = study.transcripts.get()
    others = [client_for(make_staff(study, role)) for role in (Role.CODER, Role.ANALYST, Role.MANAGER)]
    for client in others:
        for name in (
            "transcript",
            "coding_work",
            "compare_coders",
            "review_transcript",
            "correct_transcript",
        ):
            assert client.get(reverse(name, args=[study.pk, transcript.pk])).status_code in (403, 404)
        assert "Marker" not in client.get(reverse("coding_search", args=[study.pk]), {"q": "told"}).text

    form = reviewer.get(review_url).context["form"]
    fields = {field.name: field.value() or "" for field in form} | {"revision": 0, "more": "price = [figure]"}
    assert "<ins>[figure]</ins>" in reviewer.post(review_url, fields).text
    assert not study.transcripts.get().is_released
    reviewer.post(
        review_url, fields | {"also": "Quill", "keep": transcript.text.index("price"), "release": ""}
    )

    transcript.refresh_from_db()
    assert transcript.text == (
        "Interviewer: Hello [Participant 1], why that price?\n"
        "Participant 1: [name] told me, [Interviewer]. I am [Participant 1].\nInterviewer: And?"
    )
    stored = str([*Transcript.objects.values(), *transcript.speakers.values(), *study.audit_trail.values()])
    assert not any(name in stored.lower() for name in ("marker", "zoe", "asker", "quill"))
    assert "told me" in others[0].get(transcript.get_absolute_url()).text
    assert "<mark>told</mark>" in others[0].get(reverse("coding_search", args=[study.pk]), {"q": "TÔLD"}).text


def test_a_transcript_needs_consent_to_a_recording_for_as_long_as_it_is_used():
    study = make_study()
    with pytest.raises(Refused, match="does not allow a recording"):
        add_transcript(study, cues_in(TALK, "t"), make_participant(study, opt_ins=[OptIn.INTERVIEW]), by=None)
    person = make_participant(study)
    transcript = make_transcript(study, person, TALK)
    set_opt_ins(person, [])
    client = client_for(owner_of(study))
    assert client.get(transcript.get_absolute_url()).status_code == 404
    assert client.get(reverse("review_transcript", args=[study.pk, transcript.pk])).status_code == 403
    assert "Recording no longer allowed" in client.get(reverse("transcripts", args=[study.pk])).text


def test_a_second_review_can_give_the_words_to_someone_else():
    study = make_study()
    transcript = make_transcript(study, make_participant(study, name="Zoë Marker"), TALK)
    code_words(transcript, "told me", "advice")
    speakers = list(transcript.speakers.order_by("pk"))
    speakers[1].interviewee = Interviewee(study=study, participant=make_participant(study))
    release(transcript, speakers, suggested_replacements(transcript, speakers), transcript.revision, by=None)
    assert (
        "Participant 1" not in transcript.name + transcript.text
        and "Hello [Participant 2]" in transcript.text
    )
    assert [(str(quote.interviewee), quote.text) for quote in Quote.objects.all()] == [
        ("Participant 2", "told me")
    ]


def test_a_correction_moves_excerpts_and_asks_before_it_loses_one():
    study = make_study()
    transcript = make_transcript(study, make_participant(study), "Q: Why?\nA: I bet agenst it.\nQ: The end.")
    code_words(transcript, "bet agenst it", "doubt")
    code_words(transcript, "The end", "close")
    text = transcript.text.replace("Why?", "Why, 😅 then?").replace("agenst", "against")
    text = text.replace("Interviewer: The", "Participant 1: The").replace("\n", "\r\n")
    correct_transcript(transcript, text, transcript.revision, by=None)
    assert coded(transcript) == [("The end", "close"), ("bet against it", "doubt")]
    assert sorted(Quote.objects.values_list("text", flat=True)) == ["The end", "bet against it"]
    with pytest.raises(Refused, match="changed since"):
        correct_transcript(transcript, text, transcript.revision - 1, by=None)
    with pytest.raises(Refused, match='such as "The end"'):
        correct_transcript(transcript, transcript.text.rpartition("\n")[0], transcript.revision, by=None)
    assert len(coded(transcript)) == 2


def test_open_answers_are_coded_like_speech_and_erased_person_by_person():
    study = make_study()
    survey = administer(pilot_surveys(study)[1], "After", [])
    first, second, late = (
        make_participant(study, name=name) for name in ("Ada Marker", "Bo Test", "Cy Test")
    )
    answer_survey(survey, first, {"strategy": "Ada SECRET plan\nParticipant 2: forged"})
    answer_survey(survey, second, {"strategy": "I followed the price"})
    [question] = [key for key, answers in waiting_answers(study).items() if "price" in answers[-1].text]
    transcript = released(add_answers(study, question, by=None))
    code_words(transcript, "[name] SECRET plan Participant 2: forged", "plan")
    code_words(transcript, "followed the price", "price")
    answer_survey(survey, late, {"strategy": "Guesswork"})
    transcript = released(add_answers(study, question, by=None))
    assert [theme.count for theme in Findings(study, "answers").themes()] == ["1 of 3 participants"] * 2

    withdraw(first, erase=True)
    assert coded(transcript) == [("followed the price", "price")]
    assert transcript.text == "Participant 2: I followed the price\nParticipant 3: Guesswork"


def test_erasing_a_participant_leaves_none_of_their_words():
    study = make_study()
    person = make_participant(study)
    transcript = make_transcript(study, person, "Q: Why?\nA: A SECRET reason.")
    code_words(transcript, "SECRET", "reason")
    add_memo(transcript, transcript.revision, None, "SECRET, they said", coder_for(study, owner_of(study)))
    add_transcript(study, cues_in("Q: More?\nA: Another SECRET.", "t"), person, by=None)
    withdraw(person, erase=True)
    assert not any(model.objects.exists() for model in (Transcript, Excerpt, Quote, Memo, UndoStep))


def test_closing_a_study_takes_the_known_names_out_of_an_unreviewed_transcript():
    study = make_study()
    transcript = add_transcript(
        study, cues_in(TALK, "t"), make_participant(study, name="Zoë Marker"), by=None
    )
    unlink_names(study)
    transcript.refresh_from_db()
    assert not transcript.is_released and "Marker" not in transcript.text and "Ida" not in transcript.text


def test_the_studys_tables_hold_words_only_from_those_who_allow_quoting():
    study = make_study()
    for words, opt_ins in (("OPEN", OptIn.values), ("SECRET", [OptIn.RECORDING, OptIn.SHARING])):
        person = make_participant(study, opt_ins)
        code_words(make_transcript(study, person, f"Q: Why?\nA: It is {words}."), words, "reason")
    assert [text for _, text in own_words(person)] == ["Participant 2: It is SECRET."]
    rows = {table.name: list(table.rows(study, table.columns)) for table in TABLES}
    assert [(row[0], row[2]) for row in rows["codings"]] == [(1, "reason"), (2, "reason")]
    assert [row[2] for row in rows["transcripts"]] == ["Interviewer: Why?\nParticipant: It is OPEN."]
    assert "SECRET" not in str(rows) and rows["quotes"][0][2] == "OPEN"


def test_exported_words_hold_nobodys_pseudonym_number():
    study = make_study()
    person = make_participant(study)
    transcript = make_transcript(study, person, "Q: Why?\nA: I agree.")
    text = transcript.text.replace("agree", "agree with [Participant 12] and [Participant 3]")
    correct_transcript(transcript, text, transcript.revision, by=None)
    code_words(transcript, text[text.index("I agree") :], "reason")
    words = {table.name: [row[-1] for row in table.rows(study, table.columns)] for table in TABLES}
    assert words["quotes"] == ["I agree with [Participant] and [Participant]."]
    assert words["transcripts"] == [f"Interviewer: Why?\nParticipant: {words['quotes'][0]}"]


def test_a_correction_is_worked_out_before_the_database_is_locked(monkeypatch):
    study = make_study()
    transcript = make_transcript(study, make_participant(study), "Q: Why?\nA: I bet agenst it.")
    depths = []

    def noting_depth(old, new):
        depths.append(len(connection.atomic_blocks))
        return Correction(old, new)

    monkeypatch.setattr("interviews.transcripts.Correction", noting_depth)
    correct_transcript(transcript, transcript.text.replace("agenst", "against"), transcript.revision, by=None)
    assert depths == [len(connection.atomic_blocks)] and "against" in study.transcripts.get().text
