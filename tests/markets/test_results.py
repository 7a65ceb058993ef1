import csv
import io
import math

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from pytest import approx

from markets.models import Trade
from markets.results import loading, views
from markets.results.forecasters import OutsideForecast
from markets.results.models import StoredDigest
from markets.scoring.forecasts import REQUIRED_COLUMNS, read_forecasts
from studies.jobs import run_waiting_jobs
from studies.models import Role
from studies.tables.reader import read_table
from tests.building import client_for, make_event, make_staff, make_study, owner_of
from tests.finished_study import BOT_KINDS, finished_study, run_again


@pytest.fixture
def done(db, settings):
    settings.AUTOMATED_TRADERS = BOT_KINDS
    done = finished_study()
    done.client = client_for(make_staff(done.study, Role.ANALYST))
    done.url = reverse("event_results", args=[done.study.pk, done.event.pk])
    done.price = lambda shares: 1 / (1 + math.exp(-shares / done.event.liquidity))
    return done


def rows(done, name, url=None, **options):
    response = done.client.get(f"{url or done.url}tables/{name}.csv", options)
    return list(csv.DictReader(io.StringIO(response.content.decode("utf-8-sig"))))


def column(table, name):
    return [float(row[name]) if row[name] else None for row in table]


def measures(done, **options):
    return {row["Measure"]: row for row in rows(done, "scores", **options)}


def test_the_pilot_table_scores_and_influence(done):
    price, table = done.price, rows(done, "closing-prices")
    assert column(table, "Hybrid: price") == approx([price(2), price(2), 0.5, None])
    assert [row["Hybrid: correct"] for row in table] == ["yes", "no", "no", ""]
    assert column(table, "Bots only: error") == approx([1 - price(-1), None, None, None])
    assert column(table, "Survey mean") == approx([0.6] * 4)
    page = done.client.get(done.url).text
    assert "0.500†" in page and "No forecast†" in page and "knew the result: doubts (1)" in page

    close = measures(done)
    assert float(close["Brier score"]["Hybrid"]) == approx(((1 - price(2)) ** 2 + price(2) ** 2 + 0.25) / 3)
    assert (close["Coverage"]["Hybrid"], close["Brier score"]["Base rate"]) == ("0.75", "0.1875")
    # A quarter of the way in only the doubting bot has traded; Ann follows at tick 30.
    early = measures(done, moment="lead-75")
    assert float(early["Mean absolute error"]["Hybrid"]) == approx(1 - price(-1))
    average = measures(done, moment="average")
    assert float(average["Coverage"]["Hybrid"]) == approx((91 + 41 + 41) / 400)
    assert float(average["Accuracy"]["Hybrid"]) == approx((71 / 91 + 0 + 1 / 41) / 3)

    [left_out, as_half] = (rows(done, "comparisons", empty=empty)[0] for empty in ("", "half"))
    assert [(each["Questions"], each["No forecast"]) for each in (left_out, as_half)] == [
        ("1", "3"),
        ("4", "3"),
    ]
    influence = [(row["Question"], row["What people did"]) for row in rows(done, "influence")]
    assert influence == [("doubts", "Flipped the forecast"), ("follows", "Drew the bots in")]

    download = io.BytesIO(done.client.get(f"{done.url}tables/forecasts.csv").content)
    again = read_forecasts(read_table(download, "forecasts.csv", REQUIRED_COLUMNS)).scores()
    assert again["Hybrid"].brier == approx(float(close["Brier score"]["Hybrid"]))


def test_traders_beliefs_pay_and_distributions(done):
    ann, bo, *bots = rows(done, "traders")
    spent = sum(
        Trade.objects.filter(wallet__seat__participant=done.ann).values_list("cost_micros", flat=True)
    )
    assert (ann["Trades"], float(ann["Profit"]), ann["Knew"]) == ("6", approx(5 - spent / 1e6), "")
    assert (bo["Shares bought"], bo["Shares sold"], float(bo["Profit"]), bo["Knew"]) == (
        "1",
        "1",
        0,
        "doubts",
    )
    assert [(each["Arm"], each["Trades"]) for each in bots] == [("Bots only", "1"), ("Hybrid", "2")]
    owed = [sum(each.pay_lines.values_list("amount_micros", flat=True)) / 1e6 for each in (done.ann, done.bo)]
    assert column(rows(done, "pay"), "Mean") == approx([sum(owed) / 2])

    people = rows(done, "believers")
    assert [(row["Trades"], row["Towards belief"], row["Mostly towards"]) for row in people] == [
        ("4", "4", "yes"),
        ("2", "1", "no"),
    ]
    assert column(people, "Own Brier") == approx([(0.04 + 0.64 + 0.04) / 3, (0.36 + 0.16 + 0.36) / 3])

    lift = math.exp(1 / done.event.liquidity)
    closing = column(rows(done, "closing-distributions"), "Price of the outcome")
    assert closing == approx([lift / (3 * lift + 19), None, lift / (lift + 2), None])
    scores = {(row["Forecaster"], row["When"]): row for row in rows(done, "number-scores")}
    assert float(scores["Even odds", "At the close"]["Log score"]) == approx(math.log(22))
    assert float(scores["Hybrid", "Averaged over time"]["Coverage"]) == 0.71
    assert [row["When"] for row in rows(done, "category-calibration")] == [
        "Lead time 0.5",
        "Lead time 0.25",
        "At the close",
    ]


def test_pooling_counts_a_question_once_and_scores_an_outside_forecaster(done, monkeypatch):
    again = run_again(done.study, done.questions[:1])
    question = done.questions[0].pk
    forecasts = [OutsideForecast("Model", question, 0.9, again.pk), OutsideForecast("Model", question, 0.7)]
    monkeypatch.setattr(loading, "outside_forecasts", lambda study: forecasts)
    pooled = reverse("study_results", args=[done.study.pk])
    assert column(rows(done, "closing-prices", pooled), "Model") == [0.7, None, None, None, 0.9]
    assert [row["Questions"] for row in rows(done, "comparisons", pooled)] == ["1", "3", "1"]
    # The second event had no survey, which is not the same as an empty forecast.
    assert measures(done, url=pooled, empty="half")["Forecasts scored"]["Survey mean"] == "4"


def test_every_page_and_format_and_the_audit_trail(done):
    done.client.get(done.url)
    for section in views.SECTIONS:
        with CaptureQueriesContext(connection) as queries:
            assert done.client.get(f"{done.url}{section}/").status_code == 200
        assert not any("markets_trade" in query["sql"] for query in queries)
    starts = {
        "tables/all.docx": b"PK",
        "tables/all.xlsx": b"PK",
        "tables/closing-prices.tex": b"% Needs",
        "figures/reliability.pdf": b"%PDF",
        "figures/number-percentiles-hybrid.svg": b"<?xml",
        f"figures/path-{done.event.pk}-1.png": b"\x89PNG",
    }
    for path, start in starts.items():
        assert done.client.get(done.url + path).content.startswith(start)
    for path in ("tables/nothing.csv", "tables/scores.exe", "figures/reliability.gif", "other/"):
        assert done.client.get(done.url + path).status_code == 404
    assert done.study.audit_trail.filter(action="exported").count() == len(starts)
    assert client_for(make_staff(done.study, Role.FINANCE)).get(done.url).status_code == 403
    assert client_for(owner_of(make_study())).get(done.url).status_code == 404
    make_event(done.study, done.questions[:1])
    assert "1 outcome that participants may not see yet" in done.client.get(done.url).text


def test_a_long_ledger_is_read_by_one_job(done, monkeypatch):
    monkeypatch.setattr(views, "MOST_TRADES_IN_A_REQUEST", 3)
    assert done.client.get(done.url).url == done.client.get(done.url).url
    assert not StoredDigest.objects.exists()
    run_waiting_jobs()
    assert done.client.get(done.url).status_code == 200


def test_an_event_that_has_not_closed_has_no_results(db):
    event = make_event()
    client, url = client_for(owner_of(event.study)), reverse("event_results", args=[event.study_id, event.pk])
    assert "once this event has traded and closed" in client.get(url).text
    assert client.get(f"{url}tables/pay.csv").status_code == 404
