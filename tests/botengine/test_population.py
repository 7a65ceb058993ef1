import csv
import io
import json
import math
from dataclasses import replace

import numpy as np
import pytest
from django.core.management import CommandError, call_command

from benchmarks.money_pump import STRATEGIES, profit
from botengine.features.from_claim import read_claim
from botengine.population import evolution, published
from botengine.population.cases import Cases
from botengine.population.population import SHIPPED, Population, shipped_population
from botengine.population.pricing import default_sizing, open_pit, price_claim
from botengine.population.training import train
from console.demo_claims import DEMO_CLAIMS
from markets.claims import Claim, read_claims, read_claims_at
from markets.engine.contracts import NO
from markets.engine.matching import Purse
from studies.errors import Refused
from tests.processes import run_command

STRONG = Claim(id="strong", p_value="1e-06", discipline="Cognitive Psychology")
WEAK = Claim(id="weak", p_value="0.04", discipline="Social Psychology")


def table_of(*lines):
    return read_claims(io.BytesIO("\n".join(lines).encode()), "claims.csv")


@pytest.mark.parametrize("design", ["default", "published"])
def test_trained_bots_learn_from_an_extra_column_and_pricing_needs_no_data_folder(tmp_path, design):
    rows = [f"{n},{n * 7 % 5},{10 ** (n / 10):.0f},{int(n >= 20)}" for n in range(40)]
    (tmp_path / "train.csv").write_text("\n".join(["id,noise,Cited By,outcome", *rows]))
    (tmp_path / "new.csv").write_text("id,noise,cited_by,outcome\nhigh,2,5000,?\nlow,2,3,?\nblank,,,?\n")
    output = io.StringIO()
    call_command(
        "train_bots", tmp_path / "train.csv", out=tmp_path / "bots.json", design=design, stdout=output
    )
    assert "extra:cited_by" in output.getvalue() and "logistic" in output.getvalue()
    priced = run_command(tmp_path / "home", "price_claims", tmp_path / "bots.json", tmp_path / "new.csv")
    high, low, blank = csv.DictReader(io.StringIO(priced.stdout))
    assert float(low["price"]) < 0.35 and float(high["price"]) > 0.65
    assert blank == {"id": "blank", "price": "", "trades": "0"}
    assert not (tmp_path / "home").exists()


def test_regions_and_evolution_learn_a_rule_that_no_straight_line_can():
    x = np.random.default_rng(0).uniform(-2, 2, (300, 1))
    cases = Cases.of([Claim(id=str(n)) for n in range(300)], list((np.abs(x[:, 0]) < 1) * 1.0))

    def brier(generations):
        settings = replace(evolution.SETTINGS, bots=60, generations=generations)
        bots = evolution.evolve(cases, x, np.random.default_rng(0), settings)
        unseen = np.linspace(-2, 2, 100)
        return np.mean((bots.equilibrium(unseen[:, None]) - (np.abs(unseen) < 1)) ** 2)

    assert brier(10) < brier(0) - 0.03 < 0.22


def test_experts_probabilities_are_learned_from_and_never_scored_and_a_seed_repeats():
    rows = [
        f"{n},10.5555/{n // 2},{0.001 * (n + 1)},{0.9 - 0.03 * n if n % 4 else n < 12}" for n in range(24)
    ]
    table = table_of("id,doi,p,outcome", *rows)
    population = train(table, seed=3, design="published")
    card = population.card
    assert (card.claims, card.papers, card.judged_claims, card.by_paper.claims) == (24, 12, 18, 6)
    assert card.by_discipline is None
    assert len(population.bots.side) == 5 * 24
    assert train(table, seed=3, design="published").to_json() == population.to_json()


def test_a_papers_claims_and_a_disciplines_papers_stay_in_one_fold():
    claims = [
        Claim(id=str(n), title=f"Paper {'abcdefghijkl'[n // 3]}", discipline="xyz"[n // 12])
        for n in range(36)
    ]
    cases = Cases.of(claims, [1.0] * 36)
    assert (np.ptp(cases.paper_folds(5, np.random.default_rng(0)).reshape(12, 3), axis=1) == 0).all()
    assert cases.discipline_folds(5).tolist() == [0] * 12 + [1] * 12 + [2] * 12


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (["id,p", "a,0.01"], "needs an outcome column"),
        (["id,p,outcome", *(f"{n},0.01,1" for n in range(12))], "some replicated and some not"),
        (["id,title,outcome", *(f"{n},,{n % 2}" for n in range(12))], "nothing for bots to learn from"),
    ],
)
def test_a_table_that_cannot_train_says_why(tmp_path, lines, cause):
    (tmp_path / "claims.csv").write_text("\n".join(lines))
    with pytest.raises(CommandError, match=cause):
        call_command("train_bots", tmp_path / "claims.csv", out=tmp_path / "bots.json")
    assert not (tmp_path / "bots.json").exists()


@pytest.mark.parametrize(
    "spoil",
    [
        lambda file: file.update(version=2),
        lambda file: file["bots"]["slopes"].pop(),
        lambda file: file["bots"]["intercept"].__setitem__(0, math.nan),
        lambda file: file["bots"]["price_weight"].__setitem__(0, 5),
        lambda file: file["encoder"]["features"][0].update(spread=0),
        lambda file: file["encoder"]["covariance"].pop(),
    ],
)
def test_a_damaged_population_file_is_refused(spoil):
    file = json.loads(SHIPPED.read_bytes())
    spoil(file)
    with pytest.raises(Refused, match="not a population file"):
        Population.from_json(json.dumps(file), "bots.json")


def test_a_test_quoted_in_the_claim_makes_its_bound_exact():
    text = "Age did not matter, t(60) = 0.50, p = .6, but mood did, t(60) = 3.46, p < .01."
    numbers = read_claim(Claim(id="", claim=text, p_value="< 0.01")).numbers
    assert numbers["evidence"] == pytest.approx(3.29, abs=0.01)
    assert numbers["effect"] == pytest.approx(0.408, abs=0.001)
    assert read_claim(Claim(id="", effect_size=75, effect_type="b (unstd)")).numbers == {}


def test_the_equilibrium_used_in_training_is_where_the_real_tick_ends():
    shipped, claims = shipped_population(), [STRONG, WEAK, *(claim for claim, _ in DEMO_CLAIMS)]
    expected = shipped.bots.equilibrium(shipped.encoder.expect(shipped.features_of(claims)))
    assert [price_claim(shipped, claim)[0] for claim in claims] == pytest.approx(expected, abs=0.025)
    assert "FReD" in shipped.card.credit


def test_a_published_bot_sleeps_until_the_price_wakes_it():
    assert published.stake(-0.2, 2, price=0.5) == 0
    assert published.stake(-0.2, 2, price=0.7) == 0
    assert published.stake(-0.2, 8, price=0.7) == math.inf


@pytest.mark.parametrize("claim", [STRONG, WEAK])
def test_the_price_is_the_same_for_two_people_or_forty_and_for_15_minutes_or_two_hours(claim):
    sizes = [(7200, 12), (900, 12), (900, 2), (7200, 2), (900, 40)]
    prices = [price_claim(shipped_population(), claim, *size)[0] for size in sizes]
    assert max(prices) - min(prices) < 0.04 and abs(prices[0] - 0.5) > 0.15


def test_people_move_the_price_more_as_the_bots_share_falls_and_neither_side_pins_it():
    def after_people_buy_no(bots_share):
        pit = open_pit(shipped_population(), STRONG, default_sizing(12, 900, bots_share))
        people = Purse(1, 12 * 25_000_000)
        for tick in range(1, 901):
            pit.fill_bots(tick)
            if 100 < tick <= 220:
                pit.fill_order(people, NO, 1)
        return pit.book.level

    alone = price_claim(shipped_population(), STRONG)[0]
    none, few, half, most = map(after_people_buy_no, (0.0001, 0.2, 0.5, 0.8))
    assert none + 0.1 < few < half < most and half < alone - 0.05


@pytest.mark.parametrize("name", STRATEGIES)
def test_a_trader_who_knows_nothing_cannot_pump_the_bots(name):
    traders, variants = STRATEGIES[name]
    worths = [(claim, price_claim(shipped_population(), claim)[0]) for claim in (STRONG, WEAK)]
    for scripts in variants:
        assert (
            np.mean([profit(each, traders, *claim, 12, 7200) for each in scripts for claim in worths]) < 0.05
        )


def test_a_population_refuses_a_paper_that_it_was_trained_on():
    shipped = shipped_population()
    paper = shipped.papers[0]
    for known in (
        replace(STRONG, doi=paper.doi, title="Another title"),
        replace(STRONG, title=paper.title.upper()),
    ):
        assert price_claim(shipped, known, 600) == (None, 0)
    assert price_claim(shipped, replace(STRONG, doi="10.5555/other", title=paper.title), 600)[1]


def test_freds_file_is_read_as_published_and_nothing_of_the_replication_gets_in(shared):
    fred = read_claims_at(shared / "data/fred/fred.csv")
    assert (len(fred.claims), fred.outcomes.count(1), fred.outcomes.count(0)) == (2021, 912, 722)
    assert not any(claim.extras or claim.replication for claim in fred.claims)
    assert fred.claims[0].authors == "Alice H. Eagly; Wendy Wood"
    assert sum(claim.p_value.startswith("<") for claim in fred.claims) > 1000


def test_a_column_is_a_feature_if_it_is_mostly_numbers_however_they_are_written():
    table = table_of("id;cited;share;note", "a;1,200;0,5;see 3", "b;-;0,25;12", "c;7;;none")
    assert [claim.extras for claim in table.claims] == [
        {"cited": 1.2, "share": 0.5},
        {"share": 0.25},
        {"cited": 7},
    ]
