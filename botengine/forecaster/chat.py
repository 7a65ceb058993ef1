"""What the pipeline needs of a language model."""

from typing import Any, Protocol

from botengine.forecaster.calling import Call
from botengine.forecaster.prompting import Messages
from botengine.forecaster.replies import storable


class ChatModel(Protocol):
    name: str

    def call(self, messages: Messages, max_tokens: int, temperature: float = 0, sample: int = 0) -> Call:
        """Its answer's value is made by `completion`. Calls that differ only in `sample` are drawn apart."""


def completion(text: str, is_cut_short: bool, input_tokens: int, output_tokens: int) -> dict[str, Any]:
    return {
        "text": storable(text),
        "is_cut_short": is_cut_short,
        "input_tokens": input_tokens,
        "output_tokens": output_tokens,
    }
