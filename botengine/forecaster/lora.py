"""Training a LoRA adapter on chat examples. Needs the `finetune` extra."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from django.utils.translation import gettext as _

from botengine.forecaster.local_model import chat_tokens, load_model
from botengine.forecaster.prompting import Messages
from studies.errors import Refused
from studies.progress import Progress, ignore_progress

EXAMPLES_PER_STEP = 2


@dataclass(frozen=True)
class Training:
    epochs: int = 2
    rank: int = 8
    learning_rate: float = 5e-4
    max_tokens: int = 4096
    seed: int = 0


def train_adapter(
    base: str,
    examples: Sequence[Messages],
    folder: Path,
    training: Training,
    report: Progress = ignore_progress,
) -> dict[str, Any]:
    """Save an adapter in `folder`, and return what it was trained on and its loss in each epoch."""
    base = str(Path(base).resolve()) if Path(base).is_dir() else base
    tokenizer, model = load_model(base)
    import peft
    import torch

    encoded = [
        (
            chat_tokens(tokenizer, each, for_reply=False),
            len(chat_tokens(tokenizer, each[:-1], for_reply=True)),
        )
        for each in examples
    ]
    usable = [(tokens, start) for tokens, start in encoded if len(tokens) <= training.max_tokens]
    if not usable:
        raise Refused(_("Every example is longer than %d tokens. Raise --max-tokens.") % training.max_tokens)
    folder.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(training.seed)
    config = peft.LoraConfig(
        r=training.rank, lora_alpha=2 * training.rank, target_modules="all-linear", task_type="CAUSAL_LM"
    )
    model = peft.get_peft_model(model, config).train()
    weights = [weight for weight in model.parameters() if weight.requires_grad]
    optimiser = torch.optim.AdamW(weights, lr=training.learning_rate)
    shuffler, epoch_losses = random.Random(training.seed), []
    for epoch in range(training.epochs):
        shuffler.shuffle(usable)
        losses = []
        for done, (tokens, start) in enumerate(usable, 1):
            ids = torch.tensor([tokens], device=model.device)
            # Only the reply is learnt, so only its logits are worked out.
            logits = model(ids[:, :-1], logits_to_keep=len(tokens) - start, use_cache=False).logits[0]
            loss = torch.nn.functional.cross_entropy(logits.float(), ids[0, start:])
            (loss / EXAMPLES_PER_STEP).backward()
            losses.append(loss.item())
            if done % EXAMPLES_PER_STEP == 0 or done == len(usable):
                torch.nn.utils.clip_grad_norm_(weights, 1.0)
                optimiser.step()
                optimiser.zero_grad()
            report((epoch + done / len(usable)) / training.epochs)
        epoch_losses.append(fmean(losses))
    model.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return {
        "base": base,
        "examples": len(usable),
        "too_long": len(encoded) - len(usable),
        "losses": epoch_losses,
    }
