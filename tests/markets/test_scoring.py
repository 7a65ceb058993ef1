import io
import json
import math
import subprocess
import sys

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from hypothesis import given
from hypothesis import strategies as st
from pytest import approx
from scipy import stats

from markets.scoring import accuracy, auc, brier, compare, log_score, reliability_bins, score


def scored(path, *options):
    out = io.StringIO()
    call_command("score", str(path), "--json", *options, stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


@pytest.fixture
def table(tmp_path):
    def write(text):
        (tmp_path / "f.csv").write_text(text)
        return tmp_path / "f.csv"

    return write


def test_the_pilot_studys_figures(shared):
    result = scored(shared / "samples/forecasts/pilot.csv")
    assert [round(each["mae"], 4) for each in result["forecasters"].values()] == [0.4967, 0.5517]
    [pair] = result["pairs"]
    assert (pair["a"], pair["b"], pair["wins"], pair["w"]) == ("hybrid", "bots", 9, 21.5)
    assert (round(pair["z"], 3), round(pair["p"], 3)) == (-1.373, 0.170)


def test_the_real_markets_and_surveys(shared):
    result = scored(shared / "data/claims/test-forecasts.csv")
    found = [(each["n"], each["correct"], round(each["brier"], 3)) for each in result["forecasters"].values()]
    assert found == [(103, 75, 0.192), (103, 68, 0.205)]
    assert result["baselines"]["coin"]["brier"] == 0.25
    assert result["baselines"]["base_rate"]["brier"] == approx(50 * 53 / 103**2)


def test_an_empty_cell_is_no_forecast_unless_counted_as_half(shared, table):
    path = table((shared / "samples/forecasts/pilot.csv").read_text().replace(",0.5\n", ",\n"))
    plain, halves = scored(path), scored(path, "--empty-as-half")
    assert (plain["forecasters"]["bots"]["n"], plain["empty_cells"]) == (7, "left out")
    assert (plain["pairs"][0]["n"], plain["pairs"][0]["missing"]) == (7, 5)
    assert (halves["pairs"][0]["missing"], round(halves["pairs"][0]["z"], 3)) == (5, -1.373)
    assert halves["forecasters"]["bots"]["coverage"] == approx(7 / 12)


def test_exactly_half_is_never_correct_and_a_certain_miss_is_finite():
    assert accuracy([0.5, 0.5, 0.51, 0.49], [1, 0, 1, 0]) == 0.5
    assert log_score([0.5], [1]) == approx(math.log(2))
    assert log_score([0.0], [1]) == approx(math.log(1e6))


@given(st.lists(st.tuples(st.integers(0, 10), st.booleans()), min_size=2, max_size=30))
def test_brier_is_the_sum_of_its_parts_and_auc_is_scipys(cases):
    said, seen = np.array(cases, dtype=float).T
    said = np.minimum(said, 9) / 10
    found = score(said, seen, resamples=0)
    assert found.brier == approx(found.reliability - found.resolution + found.uncertainty)
    if 0 < seen.sum() < len(seen):
        u = stats.mannwhitneyu(said[seen == 1], said[seen == 0], method="asymptotic").statistic
        assert found.auc == approx(u / seen.sum() / (len(seen) - seen.sum()))
    else:
        assert found.auc is None


def test_a_score_over_time_is_the_mean_score_while_there_was_a_forecast():
    found = score([[None, 0.2, 1.0, 1.0], [None] * 4], [1, 0])
    assert (found.n, found.coverage, found.brier) == (1, 3 / 8, approx(0.64 / 3))


def test_weights_act_as_repeats():
    said, seen = [0.2, 0.7, 0.6], [0, 0, 1]
    for measure in (brier, auc):
        assert measure(said, seen, [3, 1, 1]) == approx(measure([0.2, 0.2, *said], [0, 0, *seen]))


def test_intervals_resample_papers_so_repeating_claims_does_not_narrow_them():
    random = np.random.default_rng(1)
    said, seen = random.random(40), random.random(40) < 0.5
    once = score(said, seen).intervals["brier"]
    by_paper = score(said.repeat(9), seen.repeat(9), np.arange(40).repeat(9)).intervals["brier"]
    assert by_paper == approx(once)
    assert once.high - once.low == approx(2 * 1.96 * stats.sem((said - seen) ** 2), rel=0.1)


def test_a_question_counts_once_however_many_events_used_it():
    found = compare([0.9, 0.5, 0.7, 0.2], [0.6] * 4, [1] * 4, questions=["a", "a", "a", "b"])
    assert (found.n, found.wins, found.losses, found.difference) == (2, 1, 1, approx((-0.1 + 0.4) / 2))


def test_the_exact_p_is_that_of_every_assignment_of_signs():
    differences = np.array([0.1, 0.1, -0.1, 0.2, 0.3, 0.3])
    expected = stats.wilcoxon(differences, method=stats.PermutationMethod()).pvalue
    assert compare(0.5 + differences, [0.5] * 6, [1] * 6).exact_p == approx(expected)
    assert compare([0.3], [0.3], [1]).p is None


def test_the_reliability_envelope_holds_calibrated_forecasts_and_not_reversed_ones():
    random = np.random.default_rng(2)
    said = random.random((200, 100))

    def inside(outcomes):
        return np.mean(
            [all(b.is_consistent for b in reliability_bins(*x)) for x in zip(said, outcomes, strict=False)]
        )

    assert inside(random.random((200, 100)) < said) >= 0.95
    assert inside(random.random((10, 100)) > said[:10]) == 0


def test_a_table_as_a_spreadsheet_saves_it(table):
    text = "My study\nID;DOI;Field;Outcome;Our market\na;10.1/x;econ;yes;80%\nb;10.1/X;econ;No;0,4\nc;;law;;0,9\n"
    result = scored(table(text))
    assert (list(result["forecasters"]), result["unresolved"]) == (["Our market"], 1)
    assert result["forecasters"]["Our market"]["brier"] == approx(0.1)
    assert result["forecasters"]["Our market"]["intervals"] == {}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("id,outcome,m\na,1,66\n", 'row 2: m "66" is not a probability'),
        ("id,outcome,m\na,1,.5\nb,1,high\n", 'row 3: m "high" is not a number'),
        ("id,outcome,m\na,2,.5\n", "row 2: outcome"),
        ("id,outcome,m\na,1,.5\na,0,.5\n", "has the other outcome"),
        ("id,outcome\na,1\n", "columns of probabilities"),
        ("id,outcome,m\na,,.5\n", "nothing to score"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, text, cause):
    with pytest.raises(CommandError, match=cause):
        scored(table(text))


def test_scoring_has_no_django_in_it():
    modules = ", ".join(f"markets.scoring.{name}" for name in ("forecasts", "hub", "simulation"))
    subprocess.run(
        [sys.executable, "-c", f"import sys, {modules}; assert 'django' not in sys.modules"], check=True
    )
