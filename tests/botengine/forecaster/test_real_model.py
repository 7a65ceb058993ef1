"""A real model forecasts, is fine-tuned, and forecasts again."""

import io
import json
import os

import pytest
from django.core.management import call_command

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

pytestmark = pytest.mark.skipif(
    not os.environ.get("REAL_MODEL"),
    reason='set REAL_MODEL=1 to run it; it needs the "finetune" extra and downloads a 270 MB model',
)


def run(*arguments):
    call_command(*arguments, "--json", stdout=(out := io.StringIO()))
    return json.loads(out.getvalue())


def test_a_real_model_forecasts_what_it_was_fine_tuned_to(db, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "q.csv").write_text("id,question\nbridge,Will the harbour bridge open by August?\n")
    recipe = {"reasoning_prompts": ["plain"], "samples": 1, "temperature": 0, "reasoning_tokens": 20}
    (tmp_path / "recipe.json").write_text(json.dumps(recipe))

    def forecast(model):
        return run("forecast", "q.csv", "--local", "--model", model, "--recipe", "recipe.json")["forecasts"][
            0
        ]

    before = forecast(MODEL)
    assert before["reasonings"][0]["text"] and before["input_tokens"] > 50
    assert (before["probability"] is None) == bool(before["failure"]) and before["probability"] != 0.37

    example = {"messages": [*before["plain_prompt"], {"role": "assistant", "content": "Probability: 0.37"}]}
    (tmp_path / "examples.jsonl").write_text(json.dumps(example))
    trained = run(
        "fine_tune",
        "examples.jsonl",
        *f"--model {MODEL} --out adapter --epochs 8 --learning-rate 2e-3".split(),
    )
    assert trained["losses"][-1] < trained["losses"][0] / 2
    assert forecast("adapter")["probability"] == 0.37
