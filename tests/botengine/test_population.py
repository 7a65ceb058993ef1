import csv
import io
from dataclasses import replace

import pytest

from botengine.population.population import SHIPPED, Population
from botengine.population.trader import price_claim
from console.demo_claims import DEMO_CLAIMS
from markets.claims import read_claims_at
from tests.processes import run_command


@pytest.fixture(scope="module")
def shipped():
    return Population.from_json(SHIPPED.read_bytes(), "shipped")


def test_bots_trained_by_the_command_learn_a_plain_rule_and_need_no_data_folder(tmp_path):
    rows = [f"{n},{0.001 if n % 2 else 0.04},{n % 2}" for n in range(40)]
    (tmp_path / "train.csv").write_text("\n".join(["id,p_value,outcome", *rows]))
    (tmp_path / "new.csv").write_text("id,p_value,outcome\nstrong,0.001,?\nweak,0.04,?\nblank,,?\n")
    home = tmp_path / "home"
    assert (
        run_command(home, "train_bots", tmp_path / "train.csv", "--out", tmp_path / "bots.json").returncode
        == 0
    )
    priced = run_command(home, "price_claims", tmp_path / "bots.json", tmp_path / "new.csv", "--ticks", 600)
    strong, weak, blank = csv.DictReader(io.StringIO(priced.stdout))
    assert float(weak["price"]) < 0.5 < float(strong["price"])
    assert blank == {"id": "blank", "price": "", "trades": "0"}
    assert not home.exists()


def test_the_shipped_bots_trade_the_demonstrations_claims(shipped):
    assert all(price_claim(shipped, claim, 600)[1] for claim, _ in DEMO_CLAIMS)
    assert "FReD" in shipped.record["credit"]


def test_a_population_refuses_a_paper_that_it_was_trained_on(shipped, shared):
    claim = read_claims_at(shared / "data/claims/train.csv").claims[0]
    for disguise in (
        replace(claim, title="Another title"),
        replace(claim, doi="", title=claim.title.upper()),
    ):
        assert price_claim(shipped, disguise, 600) == (None, 0)
