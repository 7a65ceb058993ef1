import io
import json
import math

import numpy as np
import pytest
from django.core.management import CommandError, call_command
from pytest import approx
from scipy import stats

from markets.scoring.calibration import PERCENTILES, calibrate, envelope
from markets.scoring.distributions import assess_bins, assess_categories, assess_quantiles
from markets.scoring.simulation import share_consistent

HEADER = "location,target_end_date,output_type,output_type_id,value\n"


def calibrated(*arguments):
    out = io.StringIO()
    call_command("calibrate", *map(str, arguments), "--json", stdout=out, stderr=io.StringIO())
    return json.loads(out.getvalue())


@pytest.fixture
def check(tmp_path):
    def run(rows, truth="date,location,value\n2027-03-14,01,10\n"):
        (tmp_path / "f.csv").write_text(HEADER + "".join(f"1,14/03/2027,{row}\n" for row in rows))
        (tmp_path / "t.csv").write_text(truth)
        return calibrated(tmp_path / "f.csv", "--truth", tmp_path / "t.csv")

    return run


def test_the_real_influenza_forecasts(shared, tmp_path):
    folder, plot = shared / "data/binned-forecasts", tmp_path / "plot.svg"
    result = calibrated(
        *folder.glob("20*.csv"), "--truth", folder / "target-hospital-admissions.csv", "--plot", plot
    )
    assert [result[key] for key in ("n", "inside_50", "inside_95", "consistent")] == [530, 265, 475, False]
    below = dict(zip(result["plot"]["percentile"], result["plot"]["below"], strict=True))
    assert below[0.01] == 0 and 530 - below[0.99] >= 36 and 530 - below[0.5] >= 387
    assert [each["n"] for each in result["by_horizon"].values()] == [106] * 5
    assert "assumes independent forecasts" in plot.read_text()


def test_23_calibrated_forecasts_stay_inside_and_those_with_half_the_spread_leave():
    assert share_consistent(23, spread=1, runs=3000) >= 0.95
    assert 1 - share_consistent(23, spread=0.5, runs=500) >= 0.75


@pytest.mark.parametrize("n", [1, 4, 23, 200])
def test_the_envelopes_exact_coverage_matches_plain_uniform_draws(n):
    limits = envelope(n)
    counts = np.random.default_rng(n).multinomial(n, [0.01] * 100, 10_000).cumsum(axis=1)[:, :-1]
    inside = ((limits.low <= counts) & (counts <= limits.high)).all(axis=1).mean()
    assert len(limits.low) == len(PERCENTILES) and limits.coverage >= 0.95
    assert inside == approx(limits.coverage, abs=0.006)


def test_percentiles_are_spread_over_the_winning_bin_by_the_seed():
    forecasts = [assess_bins([0.2, 0.5, 0.3], winner=1)] * 500
    drawn = calibrate(forecasts, seed=3).percentiles
    assert stats.kstest(drawn, stats.uniform(0.2, 0.5).cdf).pvalue > 0.01
    assert (drawn == calibrate(forecasts, seed=3).percentiles).all()
    assert (drawn != calibrate(forecasts, seed=4).percentiles).all()


def test_crps_and_widths_are_those_of_the_normal_curve():
    exact = 0.7 * (2 * stats.norm.cdf(0.7) - 1) + 2 * stats.norm.pdf(0.7) - 1 / math.sqrt(math.pi)
    edges = np.array([-np.inf, *np.linspace(-6, 6, 1201) + 0.005, np.inf])
    binned = assess_bins(np.diff(stats.norm.cdf(edges)), np.searchsorted(edges, 0.7) - 1, edges)
    levels = np.arange(1, 1000) / 1000
    for found in (binned, assess_quantiles(levels, stats.norm.ppf(levels), 0.7)):
        assert (found.crps, found.sharpness, found.width_95) == approx((exact, 1.349, 3.920), abs=0.002)


def test_categories_are_ranked_from_the_likeliest():
    found = assess_categories([0.2, 0.6, 0.2], winner=0)
    assert found[:3] == approx((0.6, 0.4, -math.log(0.2)))


@pytest.mark.parametrize(
    ("bins", "chance"),
    [
        (['"(-inf,5)"', '"[5,10)"', '"[10,inf)"'], 0.2),
        (["<=5", '"(5, 10]"', ">10"], 0.3),
        (["0", "10", "20"], 0.3),
        (["0 to 1", "1-2", "2-3"], 1e-6),
    ],
)
def test_binned_forecasts_however_the_bins_are_written(check, bins, chance):
    result = check(f"pmf,{name},{p}" for name, p in zip(bins, (0.5, 0.3, 0.2), strict=True))
    assert (result["n"], result["log_score"]) == (1, approx(-math.log(chance)))


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["quantile,0.25,9", "quantile,0.75,8"], "row 3: the 0.75 quantile is below"),
        (["quantile,0.5,9", "quantile,0.5,9"], "already has a 0.5 quantile"),
        (["quantile,0.5,"], "value is empty"),
        (["quantile,0.5,9"], "only quantile"),
        (["quantile,0.25,8", "quantle,0.5,9", "quantile,0.75,9"], 'row 3: output_type "quantle"'),
        (["quantile,0.25,9", "Quantile.,0.75,8"], "row 3: the 0.75 quantile is below"),
        (["pmf,<5,0.5", "pmf,>=5,0.2"], "add up to 1"),
        (["pmf,0-6,0.5", "pmf,5-9,0.5"], "overlaps"),
        (["pmf,increase,1"], "neither quantiles nor numeric bins"),
    ],
)
def test_a_bad_forecast_is_refused_with_its_cause(check, rows, cause):
    with pytest.raises(CommandError, match=cause):
        check(rows)


def test_a_truth_must_be_there_and_be_one(check):
    with pytest.raises(CommandError, match="1 with no true value"):
        check(["quantile,0.5,9"], "date,location,value\n2027-03-14,02,10\n")
    with pytest.raises(CommandError, match="another value for the same"):
        check(["quantile,0.5,9"], "location,value\n1,10\n1,11\n")
    revised = "location,as_of,value\n1,2027-04-02,12\n1,2027-04-01,10\n"
    assert check(["quantile,0.25,9", "quantile,0.75,9"], revised)["crps"] == 3
