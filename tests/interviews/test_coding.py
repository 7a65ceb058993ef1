import pytest
from django.urls import reverse

from interviews.agreement import agreement_sheet, coders_by_transcript, measure
from interviews.codebook import code_tree, delete_code, merge_codes, save_code
from interviews.coding import coder_for
from interviews.findings import Findings
from interviews.models import Coding, Excerpt
from interviews.rewriting import add_excerpts
from interviews.transcripts import set_blind
from studies.errors import Refused
from studies.models import Role
from tests.building import client_for, make_participant, make_staff, make_study, owner_of
from tests.interviews.building import code_words, coded, make_code, make_transcript


@pytest.fixture
def transcript(db):
    study = make_study()
    return make_transcript(study, make_participant(study), "Q: Why?\nA: I bet against it. It was small.")


def act(client, transcript, action, words="", **fields):
    start = transcript.text.index(words)
    fields = {"revision": transcript.revision, "start": start, "end": start + len(words), **fields}
    url = reverse("coding_work", args=[transcript.study_id, transcript.pk])
    return client.post(url, {"action": action, **fields}).json()


def test_deleting_one_of_a_passages_two_codes_leaves_the_other(transcript):
    client = client_for(make_staff(transcript.study, Role.CODER))
    for name in ("doubt", "size", "third"):
        [excerpt] = act(client, transcript, "code", " bet against ", text=name)["excerpts"]
    act(client, transcript, "remove-coding", id=excerpt["codings"][0]["id"])
    delete_code(transcript.study.codes.get(name="third"), by=None)
    assert coded(transcript) == [("bet against", "size")]


def test_undo_takes_back_each_action_in_turn(transcript):
    client = client_for(make_staff(transcript.study, Role.CODER))
    states = [act(client, transcript, "resume")]
    states.append(act(client, transcript, "code", "bet against", text="doubt"))
    states.append(act(client, transcript, "memo", "against it", text="Ask again"))
    states.append(act(client, transcript, "remove-memo", id=states[-1]["excerpts"][1]["memos"][0]["id"]))
    act(client, transcript, "remove-coding", id=states[-1]["excerpts"][0]["codings"][0]["id"])

    def contents(state):
        return state["codes"], [{**each, "id": None} for each in state["excerpts"]], state["canUndo"]

    for expected in reversed(states):
        assert contents(act(client, transcript, "undo")) == contents(expected)
    assert not Excerpt.objects.exists() and not transcript.study.codes.exists()


def test_a_bad_action_is_refused_and_changes_nothing(transcript):
    theirs = code_words(transcript, "small", "size")
    client = client_for(make_staff(transcript.study, Role.CODER))
    for fields in (
        {"action": "code", "words": "bet", "text": "x", "revision": 99},
        {"action": "code", "words": "bet", "text": "x", "end": 10_000},
        {"action": "code", "words": " ", "text": "x"},
        {"action": "code", "words": "bet", "id": make_code(make_study(), "elsewhere").pk},
        {"action": "memo", "words": "bet", "text": " "},
        {"action": "remove-coding", "id": theirs.pk},
        {"action": "code", "start": "x"},
    ):
        assert act(client, transcript, **fields)["error"]
    assert coded(transcript) == [("small", "size")] and Excerpt.objects.count() == 1


def test_codes_are_renamed_moved_and_merged(transcript):
    study = transcript.study
    old, new = make_code(study, "old", definition="Was."), make_code(study, "new")
    children = [make_code(study, "child", parent) for parent in (old, new)]
    for words, code in (("bet", old), ("bet", new), ("small", old), ("against", children[0])):
        code_words(transcript, words, code)
    with pytest.raises(Refused, match="under it"):
        merge_codes(old, children[0], by=None)
    merge_codes(old, new, by=None)
    assert coded(transcript) == [("against", "child"), ("bet", "new"), ("small", "new")]
    new.parent = children[1]
    with pytest.raises(Refused, match="under it"):
        save_code(new)
    fields = {"name": "Fiabilité", "parent_id": make_code(study, "top").pk, "colour": "#112233"}
    client_for(owner_of(study)).post(reverse("edit_code", args=[study.pk, new.pk]), fields)
    assert list(map(str, code_tree(study).values())) == ["top", "top › Fiabilité", "top › Fiabilité › child"]


def test_blind_coders_see_nothing_of_each_other_then_reconcile(transcript):
    study = transcript.study
    set_blind(study, [transcript.pk], True, by=None)
    first, second = (client_for(make_staff(study, Role.CODER)) for _ in range(2))
    act(first, transcript, "code", "bet against", text="doubt")
    act(first, transcript, "memo", "small", text="PRIVATE")
    doubt = study.codes.get()
    assert act(second, transcript, "finish")["excerpts"] == []
    assert "bet against" not in second.get(doubt.get_absolute_url()).text
    assert "PRIVATE" not in second.get(reverse("memos", args=[study.pk])).text
    assert Findings(study, "interview").themes()[0].people == 0
    compare_url = reverse("compare_coders", args=[study.pk, transcript.pk])
    assert second.get(compare_url).status_code == 403

    set_blind(study, [transcript.pk], False, by=None)
    coding = Coding.objects.get()
    assert second.get(compare_url).context["disputed"] == {coding.pk}
    assert Findings(study, "interview").themes()[0].people == 1
    second.post(compare_url, {"coding": coding.pk, "verdict": "dropped"})
    assert Findings(study, "interview").themes()[0].people == 0
    assert second.get(reverse("agreement", args=[study.pk])).context["sheet"].rows[0][:4] == [
        "doubt",
        0,
        1,
        0,
    ]


def test_a_thousand_units_with_fifty_of_a_hundred_shared(db):
    study = make_study()
    speech = " ".join(f"Unit {n:03}." for n in range(1000))
    transcript = make_transcript(study, make_participant(study), f"Q: Not a unit. Go on?\nA: {speech}")
    code = make_code(study, "doubt")
    coders = [coder_for(study, make_staff(study, Role.CODER)) for _ in range(2)]
    for coder, numbers in zip(coders, (range(100), range(50, 150)), strict=True):
        starts = [transcript.text.index(f"Unit {n:03}") for n in numbers]
        excerpts = add_excerpts(transcript, [(start, start + 8) for start in starts])
        Coding.objects.bulk_create(Coding(excerpt=each, code=code, coder=coder) for each in excerpts)
    teams = coders_by_transcript(study)
    sheet = agreement_sheet(study, teams, *coders, "sentence")
    # α = 1 − 1999 × 200 / (2 × 200 × 1800)
    assert list(map(str, sheet.rows[0])) == ["doubt", "50", "50", "50", "0.444", "0.500", "0.445"]
    assert "The unit is the sentence" in sheet.notes[0] and "Units: 1000" in sheet.notes[0]
    assert measure(teams, coders[0].pk, coders[1].pk, "transcript").units == 1
    assert measure(teams, coders[0].pk, coders[1].pk, "turn").pairs[code.pk].positive_agreement == 1
