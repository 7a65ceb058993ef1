from collections import Counter
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from surveys.definition import Shuffle
from surveys.presenting import present
from surveys.shuffling import arrange
from tests.surveys.building import ask, block, options, shown, sit, survey_of, turn, when


def test_an_answer_to_a_question_that_became_hidden_on_its_page_is_not_kept():
    sitting = sit(
        survey_of(block("b", [ask("a"), ask("why", "long_text", show_if=when("a", choice="yes"))], ask("z")))
    )
    assert shown(sitting) == ["a"]
    sitting.enter({"a": ["yes"], "why": ["private"]})
    assert shown(sitting) == ["a", "why"]
    turn(sitting, {"a": "no", "why": "private"})
    assert sitting.progress.answers == {"a": "no"}
    assert "private" not in str(sitting.progress)


def test_going_back_and_taking_another_branch_drops_the_first_branch_s_answers():
    branch = {
        "type": "group",
        "id": "g",
        "show_if": when("a", choice="yes"),
        "flow": [block("c", ask("why", "long_text"))],
    }
    sitting = sit(survey_of(block("b", ask("a")), branch, block("d", ask("z"))))
    turn(sitting, {"a": "yes"})
    turn(sitting, {"why": "private"})
    sitting.go_back()
    assert sitting.progress.entered["why"] == ["private"]
    sitting.go_back()
    turn(sitting, {"a": "no"})
    assert shown(sitting) == ["z"]
    assert "private" not in str(sitting.progress)


@pytest.mark.parametrize(
    ("to", "next_page"), [("c", ["c"]), ("end_of_block", ["z"]), ("end_of_survey", None)]
)
def test_a_skip_passes_over_required_questions(to, next_page):
    first = ask("a", skips=[{"when": when("a", choice="no"), "to": to}])
    pages = [first, ask("x", required=True)], [ask("y", required=True), ask("c")]
    sitting = sit(survey_of(block("b", *pages), block("d", ask("z"))))
    assert turn(sitting, {"a": "no", "x": "yes"}) is None
    assert (shown(sitting), sitting.progress.answers) == (next_page, {"a": "no"})


RANKED = ask("q", "ranking", choices=options("x", "y", "z"))
TICKED = ask(
    "q", "multiple", max=2, choices=options("x", "y", "z", {"id": "none", "label": "None", "exclusive": True})
)
SUMMED = ask("q", "number", rows=options("x", "y"), total=100)


@pytest.mark.parametrize(
    ("question", "entries", "stored"),
    [
        (ask("q", "probability"), {"q": "57"}, {"q": 0.57}),
        (ask("q", "probability", required=True), {"q": "0"}, {"q": 0}),
        (ask("q", "probability"), {}, {"q": None}),
        (ask("q", "long_text"), {"q": " a\r\nb\x00 "}, {"q": "a\nb"}),
        (RANKED, {"q.x": "2", "q.y": "3", "q.z": "1"}, {"q": ["z", "x", "y"]}),
        (TICKED, {"q": ["y", "x", "y"]}, {"q": ["x", "y"]}),
        (SUMMED, {"q.x": "100"}, {"q.x": 100, "q.y": 0}),
        (ask("q", "matrix", rows=options("r", "s")), {"q.r": "no"}, {"q.r": "no", "q.s": None}),
        (
            ask("q", choices=options("x", {"id": "o", "label": "O", "other": True})),
            {"q": "x", "q~o": "left"},
            {"q": "x"},
        ),
        (
            ask("q", choices=[{"id": "o", "label": "O", "other": True}]),
            {"q": "o", "q~o": "mine"},
            {"q": "o", "q~o": "mine"},
        ),
    ],
)
def test_what_is_stored(question, entries, stored):
    sitting = sit(survey_of(block("b", question)))
    assert turn(sitting, entries) is None
    assert sitting.progress.answers == stored


@pytest.mark.parametrize(
    ("question", "entries", "message"),
    [
        (ask("q", required=True), {}, "Please answer"),
        (ask("q"), {"q": "maybe"}, "answers shown"),
        (ask("q"), {"q": ["yes", "no"]}, "answers shown"),
        (ask("q", "probability"), {"q": "101"}, "less than or equal to 100"),
        (ask("q", "number"), {"q": "nan"}, "Enter a number"),
        (ask("q", "number", min=18), {"q": "17"}, "18"),
        (ask("q", "number", decimals=0), {"q": "1.5"}, "whole number"),
        (ask("q", "short_text", min=5), {"q": "abc"}, "at least 5"),
        (ask("q", "timer", min=60), {}, "60 more seconds"),
        (ask("q", "matrix", rows=options("r", "s"), required=True), {"q.r": "no"}, "'s': 'Please answer"),
        (RANKED, {"q.x": "1", "q.y": "1", "q.z": "2"}, "different place"),
        (TICKED, {"q": ["x", "y", "z"]}, "at most 2"),
        (TICKED, {"q": ["x", "none"]}, "cannot go with"),
        (SUMMED, {"q.x": "60", "q.y": "30"}, "now add up to 90"),
    ],
)
def test_what_is_refused(question, entries, message):
    sitting = sit(survey_of(block("b", question)))
    assert message in str(turn(sitting, entries))
    assert (sitting.progress.answers, sitting.progress.done) == ({}, [])


@pytest.mark.parametrize(
    ("logic", "holds"),
    [
        (when("p", "gt", value="56"), True),
        (when("p", "eq", value="57%"), True),
        (when("p", "lt", value="57"), False),
        (when("t", "contains", value="HELLO"), True),
        (when("t", "contains", value="HELLO", match_case=True), False),
        (when("m", "eq", measure="count", value="2"), True),
        (when("grid", "selected", row="r", choice="no"), True),
        (when("grid", "not_selected", choice="yes"), True),
        (when("grid", "ge", row="r", value="2"), True),
        (when("grid", "unanswered", row="s"), True),
        (when("empty", "lt", value="5"), False),
        (when("empty", "shown"), True),
        ([when("p", "answered")[0] + when("empty", "answered")[0]], False),
        (when("p", "answered") + when("empty", "answered"), True),
    ],
)
def test_conditions(logic, holds):
    first = [ask("p", "probability"), ask("t", "short_text"), ask("m", "multiple"), ask("empty", "number")]
    sitting = sit(
        survey_of(
            block("b", [*first, ask("grid", "matrix", rows=options("r", "s"))], ask("z", show_if=logic))
        )
    )
    turn(sitting, {"p": "57", "t": "Well, hello", "m": ["yes", "no"], "grid.r": "no"})
    assert shown(sitting) == (["z"] if holds else None)


def test_logic_in_a_repeating_block_looks_at_the_same_paper():
    repeat = {"over": "papers"}
    survey = survey_of(
        block("b", ask("a"), repeat=repeat),
        block("c", ask("why", show_if=when("a", choice="yes")), repeat=repeat),
    )
    sitting = sit(survey)
    turn(sitting, {"a@a": "no"})
    turn(sitting, {"a@b": "yes"})
    assert shown(sitting) == ["why@b"]


def test_the_order_shown_is_recorded_and_does_not_change_on_return():
    question = ask("q", choices=options(*"abcdef"), shuffle_choices={"keep": ["f"]})
    survey, firsts = survey_of(block("b", question, ask("z"))), set()
    for seed in range(40):
        sitting = sit(survey, seed)
        order = [choice.id for choice in sitting.walk.screen.shown[0].choices]
        turn(sitting)
        assert sitting.walk.orders == {"choices:q": order} and order[-1] == "f"
        sitting.go_back()
        assert [choice.id for choice in sitting.walk.screen.shown[0].choices] == order
        firsts.add(order[0])
    assert firsts == set("abcde")


@pytest.mark.parametrize("seed", range(12))
def test_a_skip_in_a_shuffled_block_passes_only_what_is_written_before_its_target(seed):
    first = ask("a", skips=[{"when": when("a", choice="no"), "to": "c"}])
    sitting = sit(survey_of(block("b", first, ask("x"), ask("c"), ask("d"), shuffle={})), seed)
    seen = []
    while page := shown(sitting):
        seen += page
        turn(sitting, dict.fromkeys(page, "no"))
    assert {"a", "c", "d"} <= set(seen) and "x" not in seen[seen.index("a") :]


@given(st.sets(st.sampled_from("abcdefg")), st.none() | st.integers(1, 8), st.integers())
def test_a_shuffle_shows_what_is_kept_and_as_many_others_as_were_asked_for(keep, pick, seed):
    order = arrange("abcdefg", Shuffle(keep=list(keep), pick=pick), Random(seed), {})
    assert len(set(order)) == len(order) == min(7, len(keep) + (pick or 7))
    assert [each for each in order if each in keep] == sorted(keep)


def test_even_picks_never_differ_by_more_than_one():
    counts = Counter(dict.fromkeys("abc", 0))
    for seed in range(50):
        counts.update(arrange("abc", Shuffle(pick=1, evenly=True), Random(seed), counts))
        assert max(counts.values()) - min(counts.values()) <= 1


def test_a_piped_answer_stays_text_and_cannot_make_a_link_a_script():
    text = 'You said {answer.t} of <a href="{link}">{title}</a>. <a href="{answer.u}">More</a>'
    later = block("c", ask("z", text=text, html=True), repeat={"over": "papers"})
    sitting = sit(survey_of(block("b", [ask("t", "short_text"), ask("u", "short_text")]), later))
    turn(sitting, {"t": "<b>{title}</b>", "u": "javascript:alert(1)"})
    screen = sitting.walk.screen
    html = present(screen.shown[0], 0, {}, sitting.walk.known.resolver(screen.place), False)["text"]
    assert (
        "You said &lt;b&gt;{title}&lt;/b&gt;" in html and 'href="/papers/a/"' in html and ">Paper a<" in html
    )
    assert "javascript" not in html


@pytest.mark.parametrize(
    ("kind", "expected", "right", "wrong"),
    [
        ("number", "2.50", "2.5", "2"),
        ("probability", "57%", "57", "0.57"),
        ("short_text", "Blue", "blue", ""),
    ],
)
def test_an_attention_check_takes_the_right_answer_however_it_was_written(kind, expected, right, wrong):
    for typed, failures in ((right, 0), (wrong, 1)):
        sitting = sit(survey_of(block("b", ask("q", kind, expected=[expected]))))
        turn(sitting, {"q": typed})
        assert sitting.walk.failed_checks == failures
