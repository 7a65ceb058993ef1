import pytest

from participants.consent import has_consented, save_form, sign
from studies.errors import Refused
from tests.building import make_participant, make_study


def test_editing_a_signed_form_keeps_what_was_signed_and_asks_again(db):
    study = make_study()
    participant = make_participant(study)
    save_form(study, "New terms.", by=None)
    assert participant.consents.get().form.text == "You agree to take part."
    assert not has_consented(participant)
    with pytest.raises(Refused, match="just changed"):
        sign(participant, "You agree to take part.", "Test Signature")
