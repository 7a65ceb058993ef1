from argparse import ArgumentTypeError
from dataclasses import fields
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from botengine.forecaster.command_line import bytes_at
from botengine.forecaster.examples import read_examples
from botengine.forecaster.lora import Training, train_adapter
from studies.commands import FileCommand, at_least


def rate(text: str) -> float:
    if not 0 < float(text) < 1:
        raise ArgumentTypeError("must be above 0 and below 1")
    return float(text)


class Command(FileCommand):
    help = 'Train a LoRA adapter on chat JSONL. Needs the "finetune" extra.'

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("examples", type=Path, help="a file from select_examples")
        parser.add_argument("--model", required=True, help="the base model: a Hugging Face name or a folder")
        parser.add_argument("--out", type=Path, required=True, help="a folder for the adapter")
        parser.add_argument("--epochs", type=at_least(1, 100), default=Training.epochs)
        parser.add_argument("--rank", type=at_least(1, 256), default=Training.rank)
        parser.add_argument("--learning-rate", type=rate, default=Training.learning_rate)
        parser.add_argument("--max-tokens", type=at_least(16), default=Training.max_tokens)
        parser.add_argument("--seed", type=at_least(0, 2**32 - 1), default=Training.seed)
        parser.add_argument("--json", action="store_true")

    def handle(self, examples: Path, model: str, out: Path, **options: Any) -> None:
        chats = read_examples(bytes_at(examples), examples.name)
        training = Training(**{field.name: options[field.name] for field in fields(Training)})
        with self.progress_bar("Training") as report:
            result = train_adapter(model, chats, out, training, report)
        if options["json"]:
            return self.write_json(result)
        losses = ", ".join(f"{loss:.3f}" for loss in result["losses"])
        self.stdout.write(
            f"Trained on {result['examples']} examples ({result['too_long']} too long). Loss by epoch: {losses}.\n"
            f'Forecast with: --local --model {out}, and "reasoning_prompts": ["plain"] in the recipe.'
        )
