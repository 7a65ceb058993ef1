import json

import pytest

from console.demo_claims import DEMO_CLAIMS
from console.rehearsal import rehearse, summarise
from tests.processes import run_command


def test_the_same_seed_gives_the_same_prices_and_pay(db):
    first, again, other = (summarise(rehearse(DEMO_CLAIMS[:2], 5, 60, seed)) for seed in (1, 1, 2))
    assert first == again != other


def test_the_command_rehearses_real_claims_in_a_new_folder_and_the_audit_passes(tmp_path, shared):
    claims = shared / "data/claims/test.csv"
    result = json.loads(
        run_command(tmp_path, "rehearse", "--claims", claims, "--ticks", 300, "--json").stdout
    )
    assert len(result["payouts"]) == 14 and all(payout["total"] >= 20 for payout in result["payouts"])
    assert result["paying_market"] in [market["id"] for market in result["markets"]]
    assert all(market["bot_trades"] and market["human_trades"] for market in result["markets"])
    assert run_command(tmp_path, "audit").returncode == 0


@pytest.mark.parametrize("arguments", [("price_claims", "no.json", "no.csv"), ("rehearse", "--ticks", "0")])
def test_bad_input_gives_a_message_and_no_traceback(tmp_path, arguments):
    result = run_command(tmp_path, *arguments)
    assert result.returncode and result.stderr and "Traceback" not in result.stderr
