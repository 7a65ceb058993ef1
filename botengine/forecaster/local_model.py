"""A model, or a LoRA adapter with its base, run in this process. Needs the `finetune` extra."""

import hashlib
import threading
from functools import cached_property, partial
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from django.utils.translation import gettext as _

from botengine.forecaster.calling import Answer, Call, digest
from botengine.forecaster.chat import completion
from botengine.forecaster.prompting import Messages
from studies.errors import Refused


def load_model(name: str) -> tuple[Any, Any]:
    """The tokeniser and the model, by Hugging Face name or folder."""
    if not all(map(find_spec, ("torch", "transformers", "peft"))):
        raise Refused(
            _('A local model needs the "finetune" extra: pip install ".[finetune]" in the checkout.')
        )
    import torch
    import transformers

    transformers.utils.logging.disable_progress_bar()
    has_gpu = torch.cuda.is_available()
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name)
        model = transformers.AutoModelForCausalLM.from_pretrained(
            name, dtype="auto" if has_gpu else "float32"
        )
    except (OSError, ValueError) as error:
        cause = str(error).partition("\n")[0]
        raise Refused(
            _('Model "%(name)s" did not load: %(cause)s') % {"name": name, "cause": cause}
        ) from None
    if not tokenizer.chat_template:
        raise Refused(_('Model "%s" has no chat template. Choose an instruction-tuned one.') % name)
    return tokenizer, model.to("cuda" if has_gpu else "cpu")


def chat_tokens(tokenizer: Any, messages: Messages, for_reply: bool) -> list[int]:
    return tokenizer.apply_chat_template(messages, add_generation_prompt=for_reply, return_dict=True)[
        "input_ids"
    ]


class LocalModel:
    def __init__(self, name: str) -> None:
        self.name = name
        self._lock = threading.Lock()
        self._seen: list[int] = []
        self._attention: Any = None

    @cached_property
    def _version(self) -> list[str]:
        """Weights trained again into the same folder must not be answered from the cache."""
        versions = []
        for path in sorted(Path(self.name).glob("*.safetensors")):
            with path.open("rb") as file:
                versions.append(hashlib.file_digest(file, "sha256").hexdigest())
        return versions

    @cached_property
    def _loaded(self) -> tuple[Any, Any]:
        return load_model(self.name)

    def call(self, messages: Messages, max_tokens: int, temperature: float = 0, sample: int = 0) -> Call:
        request = [messages, max_tokens, temperature, sample]
        run = partial(self._complete, messages, max_tokens, temperature, seed=int(digest(request)[:8], 16))
        return Call([self._version or self.name, *request], run)

    def _complete(self, messages: Messages, max_tokens: int, temperature: float, seed: int) -> Answer:
        with self._lock:
            tokenizer, model = self._loaded
            import torch

            prompt = chat_tokens(tokenizer, messages, for_reply=True)
            if len(prompt) + max_tokens > getattr(model.config, "max_position_embeddings", 2**31):
                return Answer(error=_("The prompt is too long for this model. Use fewer articles."))
            torch.manual_seed(seed)
            tokens = torch.tensor([prompt], device=model.device)
            output = model.generate(
                tokens,
                attention_mask=torch.ones_like(tokens),
                max_new_tokens=max_tokens,
                past_key_values=self._attention_for(prompt),
                return_dict_in_generate=True,
                **({"do_sample": True, "temperature": temperature} if temperature else {"do_sample": False}),
            )
            whole = output.sequences[0].tolist()
            self._seen, self._attention = whole[:-1], output.past_key_values
            reply = whole[len(prompt) :]
            text = tokenizer.decode(reply, skip_special_tokens=True)
            return Answer(completion(text, len(reply) >= max_tokens, len(prompt), len(reply)))

    def _attention_for(self, prompt: list[int]) -> Any:
        """What was computed for the start that this prompt shares with the last: samples share nearly all."""
        attention, self._attention = self._attention, None
        if attention is None or any(attention.is_sliding):
            return None
        pairs = list(zip(self._seen, prompt[:-1], strict=False))
        shared = next((index for index, (old, new) in enumerate(pairs) if old != new), len(pairs))
        if surplus := len(self._seen) - shared:
            attention.crop(-surplus)
        return attention if shared else None
