import pytest
from hypothesis import given
from hypothesis import strategies as st

from botengine.forecaster import replies
from botengine.forecaster.ensembles import FORMULAS


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("The base rate is 20%.\nProbability: 0.35", 0.35),
        ("5. Probability: 0.9\n7. Too sure.\n**Probability:** 62.5%", 0.625),
        ("So my final probability is about .07.", 0.07),
        ("Probability: 0,4", 0.4),
        ("It is certain. Probability: 1", 1),
        ("The base rate is 20%, and in 2024 it was 0.3.", None),
        ("Historical probability: 20%. I cannot say more.", None),
        ("Probability: 0.3\nProbability: unknown", None),
        ("Probability: 30-40%", None),
        ("Probability: 0.5 to 0.75", None),
        ("Probability: 1 in 5", None),
        ("Probability: 1/3", None),
        ("Probability: 1e-3", None),
        ("Probability: 7", None),
        ("Probability: 150%", None),
        ("Probability: -0.2", None),
        ("Probability of no: 0.9", None),
    ],
)
def test_only_a_stated_probability_is_a_reasonings_forecast(reply, expected):
    assert replies.stated_probability(reply) == expected


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("The probability of yes is 35%.", 0.35),
        ("52", 0.52),
        ("I would say 0.2 by 2026.", 0.2),
        ("1", None),
        ("Either 20% or 80%", None),
        ("There is a probability of no of 90%", None),
        ("200%", None),
        ("Yes", None),
        ("", None),
    ],
)
def test_a_reminder_must_get_exactly_one_probability(reply, expected):
    assert replies.only_probability(reply) == expected


@given(
    st.lists(st.sampled_from(["Probability:", "0.", "5", "1", "%", " ", "\n", "-", "*", ",", "٣", "rating"]))
)
def test_no_reply_gives_a_figure_out_of_range(parts):
    reply = "".join(parts)
    for value in (replies.stated_probability(reply), replies.only_probability(reply)):
        assert value is None or 0 <= value <= 1
    assert replies.rating(reply) in (None, *range(7))


def test_ratings_and_queries_are_read_as_models_write_them():
    assert [
        replies.rating(each) for each in ("**Rating:** 5", "4/6", "Rating: 10", "On a scale of 1 to 6")
    ] == [*(5, 4, None, None)]
    written = (
        'First, who decides?\n1. **Query:** "port vote"\n- Query 2: port vote\nQuery: steel\nQuery: more'
    )
    assert replies.queries(written, 2) == ["port vote", "steel"]
    assert replies.without_thinking("<think>Probability: 0.1</think>Done.") == "Done."


def test_the_ensembles_match_figures_worked_by_hand():
    found = {name: formula([0.1, 0.2, 0.3, 0.9]) for name, formula in FORMULAS.items()}
    # The trimmed mean weighs 0.9 by 1/8, and each of the others by 7/24.
    expected = {"mean": 0.375, "median": 0.25, "geometric_mean": 0.0054**0.25, "trimmed_mean": 0.2875}
    assert found == pytest.approx(expected)


@given(st.lists(st.integers(0, 100).map(lambda percent: percent / 100), min_size=1, max_size=8))
def test_an_ensemble_stays_among_its_members_whatever_their_order(probabilities):
    for formula in FORMULAS.values():
        assert min(probabilities) - 1e-9 <= formula(probabilities) <= max(probabilities) + 1e-9
        assert formula(probabilities[::-1]) == pytest.approx(formula(probabilities))
