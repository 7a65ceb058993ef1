"""Fine-tuning examples: choosing them from a back-test, and the chat JSONL that holds them."""

import json
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from django.utils.translation import gettext as _

from botengine.forecaster.cases import TRAIN
from botengine.forecaster.prompting import Messages
from botengine.forecaster.replies import without_probability
from markets import scoring
from studies.errors import Refused
from studies.tables.reader import decode_text

MARGIN = 0.15
FEWEST_EXAMPLES = 10


@dataclass(frozen=True)
class Selection:
    examples: list[Messages]
    candidates: int
    """Reasonings on the train split that have both a probability and a crowd value."""

    def as_jsonl(self) -> str:
        return "".join(json.dumps({"messages": messages}) + "\n" for messages in self.examples)


def select_examples(forecasts: Iterable[Mapping[str, Any]], margin: float = MARGIN) -> Selection:
    """Reasonings that beat the crowd's Brier score yet lie within `margin` of it, ending at the midpoint."""
    examples, candidates = [], 0
    for forecast in forecasts:
        crowd, outcome = forecast["crowd"], [forecast["outcome"]]
        if forecast["split"] != TRAIN or crowd is None:
            continue
        for reasoning in forecast["reasonings"]:
            if (own := reasoning["probability"]) is None:
                continue
            candidates += 1
            is_better = scoring.brier([own], outcome) < scoring.brier([crowd], outcome)
            if is_better and round(abs(own - crowd), 9) <= margin:
                reply = f"{without_probability(reasoning['text'])}\nProbability: {(own + crowd) / 2:.3f}"
                examples.append([*forecast["plain_prompt"], {"role": "assistant", "content": reply.strip()}])
    return Selection(examples, candidates)


def read_examples(data: bytes, name: str) -> list[Messages]:
    examples = []
    for number, line in enumerate(decode_text(data, name).split("\n"), 1):
        if not line.strip():
            continue
        try:
            messages = [
                {"role": each["role"], "content": each["content"]} for each in json.loads(line)["messages"]
            ]
            is_chat = len(messages) > 1 and messages[-1]["role"] == "assistant"
            is_chat &= all(isinstance(value, str) for each in messages for value in each.values())
        except (ValueError, KeyError, TypeError, RecursionError):
            is_chat = False
        if not is_chat:
            raise Refused(
                _(
                    '%(name)s, line %(number)d: expected {"messages": [...]}, ending in the assistant\'s reply.'
                )
                % {"name": name, "number": number}
            )
        examples.append(messages)
    if not examples:
        raise Refused(_("%s holds no examples.") % name)
    return examples
