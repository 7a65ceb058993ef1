"""Back-tests, sweeps and the choice of fine-tuning examples."""

import io
import json
from datetime import date

import pytest
from django.core.management import CommandError, call_command

from botengine.forecaster.cases import read_cases
from botengine.forecaster.examples import read_examples, select_examples
from studies.errors import Refused
from tests.botengine.forecaster.servers import all_sent, scripted

# 32 days from opening to close, so the dates are days 2, 4, 8, 16 and 32.
TABLE = """id,question,opens,closes,resolved,outcome,split,crowd_date,crowd
a,Will ALPHA win the bridge?,2025-01-01,2025-02-02,2025-02-02,yes,train,2025-01-01,0.6
a,,,,,,,2025-01-10,0.9
b,Will BETA win?,2025-01-01,2025-02-02,2025-01-06,no,train,2025-01-02,0.2
c,Will GAMMA win?,2025-01-01,2025-02-02,2025-01-03,no,validation,2025-01-01,0.5
d,Will DELTA win?,2025-01-01,2025-02-02,2025-01-03,yes,test,2025-01-01,0.5
e,Will it ever be known?,2025-01-01,2025-02-02,,,train,,
"""


@pytest.fixture
def run(db, tmp_path, chat, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.csv").write_text(TABLE)
    (tmp_path / "recipe.json").write_text('{"samples": 1, "reasoning_prompts": ["scratchpad"]}')

    def run(command, *arguments):
        model = f"--server {chat.url}/v1 --model m --prices 1 2 --recipe recipe.json".split()
        out = io.StringIO()
        call_command(
            command, *arguments, *model * (command != "select_examples"), stdout=out, stderr=io.StringIO()
        )
        return json.loads(out.getvalue()) if "--json" in arguments else out.getvalue()

    return run


def test_the_papers_dates_end_at_the_resolution():
    a, b, *_others = read_cases(TABLE.encode(), "q.csv")
    assert [(day - date(2025, 1, 1)).days for day in a.dates()] == [2, 4, 8, 16, 32]
    assert b.dates() == [date(2025, 1, 3), date(2025, 1, 5)]
    assert [a.crowd_on(day) for day in a.dates()] == [0.6, 0.6, 0.6, 0.9, 0.9]


def test_a_question_with_no_resolution_date_is_not_forecast_after_its_close():
    [case] = read_cases(b"id,question,closes,outcome\na,Will it?,2025-02-01,1", "q.csv")
    assert (case.dates(date(2025, 2, 1)), case.dates(date(2025, 2, 2))) == ([date(2025, 2, 1)], [])


def test_a_backtest_scores_each_question_once_against_the_crowd(run, chat, tmp_path):
    chat.answer = scripted(lambda prompt: "Probability: 0.7" if "ALPHA" in prompt else "Probability: 0.4")
    notes = "".join(f"2025-01-{day:02},Note {day} on the bridge\n" for day in (4, 5, 6, 7, 8, 9))
    (tmp_path / "notes.csv").write_text(f"date,text\n{notes}")
    arguments = "q.csv --split train --documents notes.csv --training-cutoff 2025-01-31 --out run.json --json"
    report = run("backtest", *arguments.split())
    rows = report["selections"]
    assert (report["questions"], report["forecasts"], report["failures"]) == (2, 7, 0)
    assert rows["all"]["forecaster"]["brier"] == pytest.approx((0.09 + 0.16) / 2)
    assert rows["all"]["crowd"]["brier"] == pytest.approx(((3 * 0.16 + 2 * 0.01) / 5 + 0.04) / 2)
    assert rows["all"]["blend"]["brier"] == pytest.approx(((3 * 0.38**2 + 2 * 0.14**2) / 5 + 0.24**2) / 2)
    assert (rows["all"]["forecaster"]["accuracy"], rows["all"]["base_rate"]["brier"]) == (1, 0.25)
    counts = {name: row["forecasts"] for name, row in rows.items()}
    assert counts == {
        "all": 7,
        "with_crowd": 7,
        "uncertain_crowd": 3,
        "early": 5,
        "many_articles": 3,
        "all_three": 1,
    }
    assert report["warnings"] == [
        "Resolved before the model's training cut-off, so it may know the outcome: 1 of 2."
    ]
    attempts = json.loads((tmp_path / "run.json").read_text())["attempts"]
    assert all(article["published"] < each["date"] for each in attempts for article in each["articles"])
    assert "0.6" not in all_sent(chat) and "2025-01-06\\nToday" not in all_sent(chat)

    calls = len(chat.requests)
    assert "0.125 (100%)" in run("backtest", *arguments.split()[:-1]) and len(chat.requests) == calls
    assert run("select_examples", "run.json", "--out", "ex.jsonl", "--json")["selected"] == 3
    example = read_examples((tmp_path / "ex.jsonl").read_bytes(), "ex.jsonl")[0]
    assert [each["role"] for each in example] == ["system", "user", "assistant"]
    assert "ALPHA" in example[1]["content"] and "steps" not in example[1]["content"]
    assert example[2]["content"] == "Probability: 0.650"


def test_a_failed_forecast_is_counted_and_scored_for_nobody(run, chat):
    chat.answer = scripted(lambda prompt: "Probability: 0.1" if "GAMMA" in prompt else "Unknown.")
    report = run("backtest", "q.csv", "--json")
    assert (report["failures"], report["selections"]["all"]["questions"]) == (8, 1)
    assert report["selections"]["all"]["crowd"]["brier"] == 0.25
    assert "cut-off was not given" in report["warnings"][0]


def test_a_sweep_sees_only_the_validation_split_and_keeps_the_best(run, chat, tmp_path):
    said = {
        "Several forecasters": "Probability: 0.05",
        "two short": "Probability: 0.2",
        "steps": "Probability: 0.6",
    }
    chat.answer = scripted(lambda prompt: next((said[cue] for cue in said if cue in prompt), "Unknown."))
    result = run("sweep", "q.csv", "--out", "best.json", "--json")
    briers = {(row["setting"], row["value"]): row["brier"] for row in result["trials"]}
    assert [briers["reasoning_prompts", name] for name in ("scratchpad", "brief", "plain")] == [
        0.36,
        0.04,
        None,
    ]
    assert {setting for setting, _value in briers} >= {
        "query_prompts",
        "summary_prompt",
        "articles",
        "ensemble",
    }
    best = json.loads((tmp_path / "best.json").read_text())
    assert (best["reasoning_prompts"], best["ensemble"], best["articles"]) == (["brief"], "model", 15)
    assert not any(name in all_sent(chat) for name in ("ALPHA", "BETA", "DELTA"))


def test_the_rule_keeps_what_beats_the_crowd_from_near_it():
    def forecast(split, *probabilities):
        reasonings = [{"probability": p, "text": f"Because.\nProbability: {p}"} for p in probabilities]
        return {"split": split, "crowd": 0.55, "outcome": 1, "plain_prompt": [], "reasonings": reasonings}

    forecasts = [
        forecast("train", 0.5, 0.55, 0.7, 0.71, None),
        forecast("test", 0.6),
        forecast("validation", 0.6),
    ]
    selection = select_examples(forecasts)
    assert selection.candidates == 4
    assert selection.examples == [[{"role": "assistant", "content": "Because.\nProbability: 0.625"}]]
    assert len(select_examples(forecasts, margin=0.3).examples) == 2


def test_forecastbench_is_backtested_at_its_freeze_date(shared):
    folder = shared / "data" / "forecastbench"
    resolutions = (folder / "2025-10-26_resolution_set.json").read_bytes()
    cases = read_cases(
        (folder / "2025-10-26-llm.json").read_bytes(), "set.json", resolutions, "outcomes.json"
    )
    resolved = [case for case in cases if case.outcome is not None]
    assert (len(resolved), sum(case.outcome for case in resolved)) == (112, 18)
    assert {day for case in resolved for day in case.dates()} == {date(2025, 10, 16)}
    assert all(case.crowd_on(date(2025, 10, 16)) is not None for case in resolved)


def test_claims_are_forecast_from_a_table_without_their_outcomes(run, chat, tmp_path):
    (tmp_path / "c.csv").write_text("id,title,claim,p_value,outcome\nc1,Poses,Posing helps.,< .05,failed\n")
    assert run("forecast", "c.csv", "--claims") == "id,probability,articles,cost,failure\nc1,0.8,0,0.00012,\n"
    assert "p-value: < 0.05" in all_sent(chat) and "failed" not in all_sent(chat)
    with pytest.raises(CommandError, match="--claims"):
        run("forecast", "c.csv")
    with pytest.raises(CommandError, match="spending cap"):
        run("forecast", "q.csv", "--cap", "0")


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ("a,Another question?,,,,,,,", "row 8: id .a. has another question"),
        ("a,,,,,,,2025-01-10,0.1", "two crowd values"),
        ("f,New?,,,,,,,0.5", "needs its crowd_date"),
        ("f,New?,2025-02-01,2025-01-01,,,,,", "closes before it opens"),
        ("f,New?,,,,maybe,,,", 'outcome "maybe"'),
    ],
)
def test_a_faulty_question_table_is_refused_with_its_row(row, message):
    with pytest.raises(Refused, match=message):
        read_cases((TABLE + row).encode(), "q.csv")


def test_a_faulty_examples_file_is_refused_with_its_line():
    with pytest.raises(Refused, match="line 2"):
        read_examples(b'\n{"messages": [{"role": "user", "content": "Hello"}]}', "ex.jsonl")
