"""The draw of the paying market, which anyone can check with a SHA-256 tool."""

import hashlib
from collections.abc import Sequence


def _sha256(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


def commitment_text(secret: str, question_keys: Sequence[str]) -> str:
    return "|".join([secret, *question_keys])


def commitment(secret: str, question_keys: Sequence[str]) -> str:
    return _sha256(commitment_text(secret, question_keys))


def ticket(secret: str, question_key: str) -> str:
    """Questions are ranked by their tickets, lowest first."""
    return _sha256(f"{secret}|{question_key}")
