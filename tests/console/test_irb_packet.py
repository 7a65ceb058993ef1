import io

import docx
from django.urls import reverse

from console.irb.word import as_word
from interviews.models import Guide
from participants.consent import save_form
from participants.models import Protocol
from participants.screening import parse_checks
from studies.money import UNIT
from surveys.ready_made import pilot_surveys
from tests.building import client_for, make_event, make_seat, make_study, owner_of


def text_of(file):
    document = docx.Document(io.BytesIO(file))
    cells = [cell for table in document.tables for row in table.rows for cell in row.cells]
    return "\n".join(each.text for each in [*document.paragraphs, *cells])


def test_the_packet_follows_the_study_as_configured_and_holds_no_person_or_secret(db):
    study = make_study(currency="EUR")
    save_form(
        study,
        "## Terms\n\nOur <b>own</b> words.",
        None,
        ["quoting"],
        parse_checks("May you stop?\n+ Yes\n- No"),
    )
    terms = {"number": "IRB-77", "retention_years": 7, "minimum_age": 21, "debriefing": "Our own debriefing."}
    Protocol.objects.create(study=study, eligibility=parse_checks("Fluent?\n+ Yes\n- No"), **terms)
    before, after = pilot_surveys(study)
    event = make_event(
        study, pre_instrument=before, post_instrument=after, fee_micros=12 * UNIT, bots_share=0.5
    )
    make_event(study, requires_practice=True)
    Guide.objects.create(study=study, name="Exit talk", topics="- Our own topic")
    seat = make_seat(event)
    text = text_of(client_for(owner_of(study)).get(reverse("download_irb_packet", args=[study.pk])).content)
    expected = [
        *(
            "Protocol: IRB-77",
            "21 or older",
            "Fluent?",
            "Our <b>own</b> words.",
            "may be quoted",
            "May you stop?",
        ),
        *(
            "€12.00",
            "€37.00",
            "one market is drawn at random",
            "Bots trade in your markets",
            str(event.questions[0]),
        ),
        *(
            "Our own debriefing.",
            "did you already know the result",
            "Prolific id",
            "Finance (0)",
            "for 7 years",
        ),
        *("does not seem to cover", "Our own topic", "The quiz after the practice markets"),
    ]
    assert [each for each in expected if each not in text] == []
    private = ("may be recorded", "Test Signature", seat.participant.user.email, event.draw_secret)
    assert not any(each in text for each in private)


def test_word_keeps_lists_numbered_apart_and_drops_characters_that_it_cannot_hold():
    html = "<ol><li><p>a\x0b\x01</p><ul><li>b</li></ul></li><li>c</li></ol><ol><li>d <em>e</em></li></ol>"
    assert text_of(as_word(html, "t")).split("\n") == ["1.\ta ", "•\tb", "2.\tc", "1.\td e"]


def test_a_link_keeps_its_address_in_word():
    html = (
        '<p><a href="https://example.org/p">Policy</a>, <a href="mailto:a@example.org">a@example.org</a></p>'
    )
    assert text_of(as_word(html, "Packet")) == "Policy (https://example.org/p), a@example.org"
