from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from interviews.text.characters import fold
from interviews.text.edits import Correction, Rewrite
from interviews.text.names import contact_details_in, name_edits, parts_of_name, possible_names
from interviews.text.reliability import TwoCoders, krippendorff_alpha


def alpha_of(*coders):
    units = (tuple(value for value in unit if value != ".") for unit in zip(*coders, strict=True))
    return krippendorff_alpha(Counter(units))


def test_alpha_matches_the_published_worked_examples():
    # Krippendorff (2011), "Computing Krippendorff's Alpha-Reliability": four observers, with missing values.
    assert alpha_of("123321412...", "1233224125.3", ".3332342251.", "12332441251.") == pytest.approx(
        0.743, abs=5e-4
    )
    # The computational example in Wikipedia's "Krippendorff's alpha".
    assert alpha_of(".....34121133.3", "1.213343.......", "..21344.21133.4") == pytest.approx(0.691, abs=5e-4)


def test_agreement_is_undefined_where_nobody_used_the_code():
    assert (TwoCoders(0, 0, 0, 9).kappa, TwoCoders(0, 0, 0, 9).positive_agreement, alpha_of("00", "00")) == (
        None,
    ) * 3


@pytest.mark.parametrize(
    ("new", "expected"),
    [
        ("Well 😅, I bet agenst it.\nThen I sold.\n", "bet agenst it"),
        ("I bet against it.\nThen I sold.\n", "bet against it"),
        ("I really bet agenst it twice.\nThen I sold.\n", "bet agenst it"),
        ("I wagered agenst it.\nThen I sold.\n", "wagered agenst it"),
        ("Then I sold.\nI bet agenst it.\n", "bet agenst it"),
        ("Then I sold.\n", None),
    ],
)
def test_a_correction_keeps_a_passage_on_its_words(new, expected):
    span = Correction("I bet agenst it.\nThen I sold.\n", new).moved(2, 15)
    assert (span and new[span[0] : span[1]]) == expected


TEXTS = st.lists(st.sampled_from(["a", "bb", " ", "\n", "😅", "."]), max_size=30).map("".join)


@given(TEXTS, TEXTS, TEXTS, TEXTS)
def test_words_that_were_not_touched_are_always_found(before, after, new_before, new_after):
    old, new = f"{before} KEPT words {after}", f"{new_before} KEPT words {new_after}"
    correction = Correction(old, new)
    start, end = correction.moved(len(before) + 1, len(before) + 11)
    assert (correction.new, new[start:end]) == (new, "KEPT words")


@given(st.text())
def test_folding_keeps_every_offset(text):
    assert len(fold(text)) == len(text)


def test_names_are_replaced_whole_whatever_their_case_or_accents():
    text = "ZOE O’Example, or zoe\u0308. Zoë's zoetrope. Will said it will. [Participant 1]"
    names = dict.fromkeys(parts_of_name("O'Example, Zoë (she/her)"), "[Participant 1]")
    names |= {"Will": "[name]", "Participant": "[name]"}
    replaced = Rewrite(text, name_edits(text, names, [(0, len(text))])).new
    assert (
        replaced
        == "[Participant 1], or [Participant 1]. [Participant 1]'s zoetrope. [name] said it will. [Participant 1]"
    )
    assert parts_of_name("Speaker 2") == []


def test_other_names_and_contact_details_are_pointed_out():
    text = "Then I asked Dr. Quill at Penn State. Ada Test agreed. Write to a.b@example.org or 814-555-0100; n = 1200."
    assert set(possible_names(text, [(0, len(text))])) == {"Quill", "Penn State", "Ada Test"}
    assert contact_details_in(text) == (["a.b@example.org"], ["814-555-0100"])
