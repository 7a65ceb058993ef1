import copy
import io
import json

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st

from studies.errors import Refused
from surveys.describing import survey_as_markdown
from surveys.importing.files import read_survey, survey_as_json
from surveys.scripting import play
from surveys.views.answering import page_context
from tests.building import client_for, make_study, owner_of
from tests.surveys.building import shown, sit, turn


def read(content):
    data = content if isinstance(content, bytes) else json.dumps(content).encode()
    return read_survey(io.BytesIO(data), "test.qsf")


def sample(shared, name):
    return read((shared / f"samples/surveys/{name}.qsf").read_bytes())


def labels(*texts):
    return {str(number): {"Display": text} for number, text in enumerate(texts, 1)}


def sq(number, kind="MC", selector="SAVR", **more):
    payload = {
        "QuestionID": f"QID{number}",
        "QuestionText": f"Q{number}",
        "QuestionType": kind,
        "Selector": selector,
    }
    return payload | ({} if kind in ("TE", "DB") else {"Choices": labels("A", "B", "C")}) | more


def on(locator, operator="Selected", **more):
    return {"LogicType": "Question", "LeftOperand": f"q://{locator}", "Operator": operator, **more}


def logic(*sets):
    return {
        str(at): {"Type": kind, **{str(n): test for n, test in enumerate(tests)}}
        for at, (kind, *tests) in enumerate(sets)
    }


def qsf(*blocks, flow=None):
    """Each block is its questions, and perhaps, last, its options."""
    questions = [each for block in blocks for each in block if "QuestionID" in each]
    listed = [
        {
            "ID": f"BL_{at}",
            "BlockElements": [
                {"Type": "Question", "QuestionID": each["QuestionID"], "SkipLogic": each.pop("Skip", None)}
                for each in block
                if "QuestionID" in each
            ],
            "Options": {} if "QuestionID" in block[-1] else block[-1],
        }
        for at, block in enumerate(blocks)
    ]
    flow = flow or [
        {"Type": "Standard", "ID": each["ID"], "FlowID": f"FL_{at}"} for at, each in enumerate(listed)
    ]
    elements = [("BL", listed), ("FL", {"Flow": flow}), *(("SQ", each) for each in questions)]
    return {"SurveyElements": [{"Element": kind, "Payload": payload} for kind, payload in elements]}


def reasons(imported, part):
    return " ".join(entry["reason"] for entry in imported.skipped if entry["id"] == part)


def test_the_command_follows_the_flow_and_leaves_the_trash(shared):
    output = io.StringIO()
    call_command(
        "import_survey", shared / "samples/surveys/branches-and-trash.qsf", "--check", "--json", stdout=output
    )
    result = json.loads(output.getvalue())
    trash = {each["id"] for each in result["skipped"] if each["reason"] == "It is in the trash."}
    assert (len(result["questions"]), len(trash)) == (17, 45)
    assert not trash & {each["id"] for each in result["questions"]}
    assert [each["type"] for each in result["questions"]].count("timer") == 2


def test_the_sample_s_branches_and_randomisers_run(shared):
    survey, prompts = sample(shared, "branches-and-trash").survey, {}
    refusing = sit(survey)
    turn(refusing, {"QID62": "5"})
    assert shown(refusing) is None
    for seed in range(30):
        sitting = sit(survey, seed)
        play(sitting, {"QID62": "4", "QID57": "You may USE my answers"})
        known = sitting.walk.known
        prompts[known.fields["emotion"], known.fields["cond"]] = {"QID31", "QID32", "QID46", "QID47"} & set(
            known.seen
        )
    assert prompts == {
        ("in_control", "prime"): {"QID31"},
        ("in_control", "control"): {"QID32"},
        ("gratitude", "prime"): {"QID46"},
        ("gratitude", "control"): {"QID47"},
    }


def test_the_sample_s_loop_runs_and_its_script_is_reported(shared):
    imported = sample(shared, "loop")
    assert len(imported.survey.questions) == 13 and "JavaScript" in reasons(imported, "QID7")
    sitting, texts = sit(imported.survey), []
    while sitting.walk.screen:
        texts += [each["text"] for each in page_context(sitting)["questions"]]
        turn(sitting, {each.key(): each.choices[0].id for each in sitting.walk.screen.shown if each.choices})
    assert len(texts) == 23
    assert {"How much time do you spend on TikTok?", "How much time do you spend on Netflix?"} <= set(texts)


def test_our_own_json_comes_back_the_same(shared):
    imported = sample(shared, "branches-and-trash")
    again = read(survey_as_json(imported.name, imported.survey).encode("utf-16"))
    assert (again.name, again.survey, again.skipped) == (imported.name, imported.survey, [])


def every_type():
    number = {
        "Type": "ContentType",
        "ContentType": "ValidNumber",
        "ValidNumber": {"Min": "18", "Max": "", "NumDecimals": "0"},
    }
    columns = {"1": {"QuestionText": "Often?", "Selector": "Likert", "Answers": labels("Y", "N")}}
    order = {"FixedOrder": ["{~Randomized~}", "{~Randomized~}", 3], "RandomizeAll": [1, 2], "Undisplayed": []}
    return qsf(
        [
            sq(
                1,
                ChoiceOrder=[3, "1", 2],
                RecodeValues={"1": "-5"},
                Randomization={"Type": "Advanced", "Advanced": order},
            ),
            sq(2, selector="NPS", Choices=[{"Display": str(each)} for each in range(11)]),
            sq(3, "TE", "SL", Validation={"Settings": {"ForceResponse": "ON", **number}}),
            sq(
                4,
                "TE",
                "FORM",
                Choices=labels("Street", "Town"),
                DisplayLogic=logic(("If", on("QID1/SelectableChoice/1"))),
            ),
            sq(
                5,
                "Slider",
                "HSLIDER",
                Configuration={"CSSliderMin": -1, "CSSliderMax": 1, "NumDecimals": "1", "CustomStart": True},
            ),
            sq(6, "CS", "VRTL", Validation={"Settings": {"Type": "ChoicesTotal", "ChoiceTotal": "10"}}),
            sq(7, "RO", "DND", QuestionText="${q://QID3/ChoiceTextEntryValue} ${date://CurrentDate/SL}"),
            sq(8, "SBS", "SBSMatrix", AdditionalQuestions=columns),
            sq(9, "Captcha", "V2"),
            sq(
                10,
                "Matrix",
                "Likert",
                SubSelector="MultipleAnswer",
                Answers=labels("X", "Y"),
                Novelty={"a": 1},
            ),
            sq(11, "HeatMap", "Default"),
        ],
        [
            sq(12),
            {"Looping": "Question", "LoopingOptions": {"Locator": "q://QID1/ChoiceGroup/SelectedChoices"}},
        ],
    )


def test_each_type_is_carried_over_or_reported():
    imported = read(every_type())
    by_id = {each.id: each for each in imported.survey.questions}
    kinds = "single likert number short_text slider number ranking text matrix matrix single"
    assert [each.type for each in by_id.values()] == kinds.split()
    assert (by_id["QID1"].codes(), by_id["QID1"].shuffle_choices.keep) == ({"1": -5, "2": 2, "3": 3}, ["3"])
    assert list(by_id["QID2"].codes().values()) == list(range(11))
    assert (by_id["QID3"].min, by_id["QID3"].max, by_id["QID3"].decimals, by_id["QID3"].required) == (
        18,
        None,
        0,
        True,
    )
    assert (by_id["QID5"].min, by_id["QID6"].total, by_id["QID10"].several) == (-1, 10, True)
    assert by_id["QID7"].text.startswith("{answer.QID3}")
    expected = {
        "QID5": "starting",
        "QID7": "date://",
        "QID8": "side-by-side",
        "QID9": "captcha",
        "QID10": "Novelty",
        "QID11": "HeatMap",
    }
    assert all(word in reasons(imported, part) for part, word in expected.items())


def test_imported_html_is_sanitised_and_that_is_reported():
    html = '<b onclick="x()">Hi</b><script>x()</script><img src="https://example.org/a.png">'
    html += '<a href="javascript:x()" style="color:red">a</a>'
    imported = read(qsf([sq(1, QuestionText=html, Choices=labels("<svg onload=x()>A"))]))
    kept = json.dumps(imported.survey.as_json())
    assert (
        "x()" not in kept
        and "<b>Hi</b>" in kept
        and "https://example.org/a.png" in kept
        and "<img" not in kept
    )
    assert all(
        word in reasons(imported, "QID1") for word in ("JavaScript", "styling", "became a link", "svg")
    )


@pytest.mark.parametrize(
    ("picked", "is_shown"), [("1", False), ("2", False), ("13", True), ("23", True), ("3", False)]
)
def test_sets_of_conditions_combine(picked, is_shown):
    either = ("If", on("QID1/SelectableChoice/1"), on("QID1/SelectableChoice/2", Conjuction="Or"))
    both = logic(either, ("AndIf", on("QID1/SelectableChoice/3")))
    sitting = sit(read(qsf([sq(1, selector="MAVR"), sq(2, DisplayLogic=both)])).survey)
    turn(sitting, {"QID1": list(picked)})
    assert shown(sitting) == (["QID2"] if is_shown else None)


def test_skips_carried_choices_and_a_loop_over_an_answer():
    skip = [{"Locator": "q://QID1/SelectableChoice/3", "Condition": "Selected", "SkipToDestination": "QID3"}]
    chosen = {"Locator": "q://QID1/ChoiceGroup/SelectedChoices"}
    first = [
        sq(1, selector="MAVR", Skip=skip),
        sq(2),
        sq(3, "Captcha"),
        sq(4, Choices=[], DynamicChoices=chosen),
    ]
    loop = [
        sq(5, QuestionText="About ${lm://Field/1} (${lm://CurrentLoopNumber})"),
        {"Looping": "Question", "LoopingOptions": chosen},
    ]
    sitting = sit(read(qsf(first, loop)).survey)
    turn(sitting, {"QID1": ["1", "3"]})
    assert [
        (each.key(), [choice.label for choice in each.choices]) for each in sitting.walk.screen.shown
    ] == [("QID4", ["A", "C"])]
    turn(sitting)
    turn(sitting)
    assert page_context(sitting)["questions"][0]["text"] == "About C (2)"


def test_a_web_service_and_logic_that_cannot_be_known_are_reported():
    mobile = logic(("If", {"LogicType": "DeviceType", "Operator": "Is", "LeftOperand": "mobile"}))
    flow = [
        {"Type": "WebService", "FlowID": "FL_1", "URL": "https://example.org/"},
        {"Type": "Branch", "FlowID": "FL_2", "BranchLogic": mobile, "Flow": [{"Type": "EndSurvey"}]},
        {"Type": "Block", "ID": "BL_0"},
    ]
    imported = read(qsf([sq(1)], [sq(2)], flow=flow))
    assert shown(sit(imported.survey)) == ["QID1"]
    assert "never called" in reasons(imported, "FL_1") and "DeviceType" in reasons(imported, "FL_2")
    assert "not in the survey's flow" in reasons(imported, "QID2")


def places_in(value, path=()):
    children = (
        value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    )
    return [path] * bool(path) + [
        place for key, child in children for place in places_in(child, (*path, key))
    ]


ODD = [
    None,
    False,
    True,
    [],
    {},
    "",
    "x",
    "QID1",
    -1,
    1e300,
    "\x00\ud800",
    [[]],
    {"": {}},
    ["1", 1],
    {"1": 2},
]


@given(
    st.lists(
        st.tuples(st.sampled_from(places_in(every_type())), st.sampled_from(ODD)), min_size=1, max_size=4
    )
)
def test_a_damaged_file_is_refused_or_runs(changes):
    content = every_type()
    for path, value in sorted(changes, key=lambda change: -len(change[0])):
        holder = content
        for key in path[:-1]:
            holder = holder[key]
        holder[path[-1]] = copy.deepcopy(value)
    try:
        survey = read(content).survey
    except Refused:
        return
    sitting = sit(survey)
    play(sitting, {})
    assert sitting.walk.screen is None and survey_as_markdown(survey)


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b"", "line 1"),
        (b'{"SurveyElements": [', "not a whole"),
        (b"[1]", "neither"),
        (b"[" * 100_000, "nested"),
        (b'{"SurveyElements": 1}', "no survey flow"),
    ],
    ids=["empty", "cut off", "other JSON", "deep", "no flow"],
)
def test_a_bad_file_gets_a_message(tmp_path, content, message):
    (tmp_path / "bad.qsf").write_bytes(content)
    with pytest.raises(CommandError, match=message):
        call_command("import_survey", tmp_path / "bad.qsf", "--check")


def test_importing_in_the_browser_shows_the_report(db):
    study = make_study()
    file = SimpleUploadedFile("types.qsf", json.dumps(every_type()).encode())
    client = client_for(owner_of(study))
    assert (
        "captcha is not needed"
        in client.post(f"/studies/{study.pk}/surveys/import/", {"file": file}, follow=True).text
    )
    assert "Often?" in client.get(study.instruments.get(name="types").get_absolute_url()).text
