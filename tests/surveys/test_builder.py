import io
from html.parser import HTMLParser

import pytest

from studies.errors import Refused
from studies.models import Role
from surveys.administering import administer
from surveys.checking import warnings_about
from surveys.importing.files import read_survey
from surveys.instruments import create_instrument, editing
from surveys.models import Instrument
from surveys.reading import beliefs
from surveys.ready_made import pilot_surveys
from surveys.scripting import answer_survey
from tests.building import client_for, make_participant, make_staff, make_study, owner_of
from tests.surveys.building import PAPERS, ask, block, make_instrument, survey_of, when

pytestmark = pytest.mark.django_db


class EditorForm(HTMLParser):
    """What a browser would post from the editor if nothing were touched."""

    def __init__(self, page):
        super().__init__()
        self.data, self.name, self.tag, self.in_template = {}, None, None, False
        self.feed(page[page.index('id="editor"') :].partition("</form>")[0])

    def handle_starttag(self, tag, pairs):
        attributes = dict(pairs)
        self.in_template |= tag == "template"
        if self.in_template:
            return
        if tag in ("select", "textarea"):
            self.name, self.tag = attributes.get("name"), tag
            self.data.setdefault(self.name, []).append(None)
        elif tag == "option" and ("selected" in attributes or self.data[self.name][-1] is None):
            self.data[self.name][-1] = attributes["value"]
        elif tag == "input" and (attributes.get("type") != "checkbox" or "checked" in attributes):
            self.data.setdefault(attributes["name"], []).append(
                attributes.get("value", "on" * ("checked" in attributes))
            )

    def handle_data(self, text):
        if self.tag == "textarea":
            self.data[self.name][-1] = text.removeprefix("\n")

    def handle_endtag(self, tag):
        self.in_template &= tag != "template"
        self.tag = None


def save(client, url, **changes):
    data = EditorForm(client.get(url).text).data
    data.pop(None, None)
    return client.post(url, data | changes)


def current(instrument):
    return Instrument.objects.get(pk=instrument.pk)


def assert_saving_changes_nothing(instrument, parts):
    client, before = client_for(owner_of(instrument.study)), instrument.survey.as_json()
    for part in parts:
        assert save(client, f"{instrument.get_absolute_url()}parts/{part}/").status_code == 302, part
        assert current(instrument).survey.as_json() == before, part


def test_opening_and_saving_a_ready_made_part_changes_nothing():
    assert_saving_changes_nothing(
        pilot_surveys(make_study())[1], ["features", "said_before", "knew_result", "papers"]
    )


def test_opening_and_saving_an_imported_part_changes_nothing(shared):
    for name, parts in (
        ("branches-and-trash", ["QID46", "QID59", "FL_39", "FL_6"]),
        ("loop", ["QID23", "BL_9M3LbjpDtFd9BrM"]),
    ):
        survey = read_survey(io.BytesIO((shared / f"samples/surveys/{name}.qsf").read_bytes()), name).survey
        assert_saving_changes_nothing(create_instrument(make_study(), name, survey, by=None), parts)


def test_a_question_is_previewed_before_it_is_saved_and_a_fault_loses_no_typing():
    instrument = make_instrument(make_study(), block("b", ask("a"), repeat={"over": "papers"}))
    client, url = (
        client_for(owner_of(instrument.study)),
        instrument.get_absolute_url() + "add/?kind=single&where=b.1",
    )
    typed = {"text": "Is **{title}** <i>sound</i>?", "choices-label": ["Sound", "Not sound", ""]}
    assert "<strong>Sample paper 1</strong> &lt;i&gt;sound" in save(client, url, preview="1", **typed).text
    refused = save(client, url, name="a", **typed).text
    assert "Two parts of the survey are called" in refused and 'value="Not sound"' in refused
    assert len(current(instrument).survey.questions) == 1
    save(client, url, **typed, is_check="on", **{"choices-expected": "2"})
    added = current(instrument).survey.questions[1]
    assert ([each.label for each in added.choices], added.expected) == (["Sound", "Not sound"], ["2"])


def test_arranging_moves_over_page_breaks_and_refuses_to_break_logic():
    instrument = make_instrument(
        make_study(), block("b", [ask("a"), ask("x")], ask("why", show_if=when("a", choice="yes")))
    )
    client, url = client_for(owner_of(instrument.study)), instrument.get_absolute_url()

    def pages_after(**action):
        client.post(url + "arrange/", action)
        return [[each.id for each in page.questions] for page in current(instrument).survey.blocks[0].pages]

    assert pages_after(down="x") == [["a"], ["x", "why"]]
    assert pages_after(remove="a") == [["a"], ["x", "why"]]
    assert "its logic needs the question a" in client.get(url).text
    assert pages_after(duplicate="x") == [["a"], ["x", "q1", "why"]]
    assert pages_after(join_page="b.2") == [["a", "x", "q1", "why"]]


def test_an_imported_slider_can_become_the_forecast():
    slider = ask("s", "slider", rows=[{"id": "1", "label": ""}], html=True, min=0, max=100)
    instrument = make_instrument(make_study(), block("b", slider, repeat={"over": "papers"}))
    save(
        client_for(owner_of(instrument.study)), instrument.get_absolute_url() + "parts/s/", type="probability"
    )
    survey, person = administer(instrument, "Use", PAPERS), make_participant(instrument.study)
    answer_survey(survey, person, {"s@a": 0.4})
    assert beliefs(survey) == {(person.pk, "a"): 0.4}


def test_an_answered_version_never_changes():
    instrument = make_instrument(make_study(), block("b", ask("a")))
    answered, untouched = administer(instrument, "First", []), administer(instrument, "Second", [])

    def reword(text):
        with editing(instrument, by=None) as survey:
            survey.questions[0].text = text
        uses = instrument.administrations.order_by("pk")
        return [(each.version, each.survey.questions[0].text) for each in uses]

    assert reword("Typo mended") == [(1, "Typo mended")] * 2
    answer_survey(answered, make_participant(instrument.study), {"a": "yes"})
    assert reword("New") == [(1, "Typo mended"), (2, "New")]
    assert reword("Newer") == [(1, "Typo mended"), (2, "Newer")]
    assert answer_survey(untouched, make_participant(instrument.study), {}).administration.version == 2
    old = client_for(owner_of(instrument.study)).get(instrument.get_absolute_url() + "download/?version=1")
    assert "Typo mended" in old.text


def test_a_copy_goes_only_to_a_study_that_one_manages():
    instrument, mine, theirs = make_instrument(make_study(), block("b", ask("a"))), make_study(), make_study()
    user = make_staff(instrument.study, Role.MANAGER)
    mine.staff.create(user=user, role=Role.MANAGER)
    theirs.staff.create(user=user, role=Role.ANALYST)
    for study in (mine, theirs):
        client_for(user).post(instrument.get_absolute_url() + "copy/", {"study": study.pk})
    assert (mine.instruments.get().definition, theirs.instruments.count()) == (instrument.definition, 0)


def test_a_trial_runs_the_logic_and_stores_no_response():
    instrument = make_instrument(
        make_study(), block("b", ask("a"), ask("why", required=True, show_if=when("a", choice="no")))
    )
    client, url = client_for(owner_of(instrument.study)), instrument.get_absolute_url() + "try/?run=1"
    assert "Question why?" in client.post(url, {"page": "0:b", "a:a": "no"}, follow=True).text
    assert "What would be recorded" in client.post(url, {"page": "1:b", "fill": ""}, follow=True).text
    assert not instrument.administrations.exists()


@pytest.mark.parametrize(
    ("question", "message"),
    [
        (ask("a", "number", min=5, max=1), "nobody could answer"),
        (ask("a", "matrix"), "at least one row"),
        (ask("a", skips=[{"when": [[]], "to": "a"}]), "later question"),
        (ask("a", show_if=when("a", choice="gone")), "choice or row"),
        (ask("a", "essay"), "questions > 1 > type"),
    ],
)
def test_a_survey_that_cannot_be_run_is_refused(question, message):
    with pytest.raises(Refused, match=message):
        survey_of(block("b", question))


def test_likely_slips_are_pointed_out():
    survey = survey_of(
        block("b", ask("a", text="{title} {answer.z}", show_if=when("z", choice="yes")), ask("z"))
    )
    assert len(warnings_about(survey)) == 3
    assert [warnings_about(each.survey) for each in pilot_surveys(make_study())] == [[], []]
