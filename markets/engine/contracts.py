"""A contract is a set of outcomes, written as sorted ranges: "1", "3-7", "0-2,9"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from studies.errors import Refused

Contract = str
NO: Contract = "0"
YES: Contract = "1"
MAX_CONTRACT_LENGTH = 200


def _ranges(contract: Contract) -> list[tuple[int, int]]:
    ends = (part.split("-") for part in contract.split(","))
    return [(int(pair[0]), int(pair[-1])) for pair in ends]


@lru_cache(maxsize=4096)
def outcomes_in(contract: Contract) -> NDArray[np.int64]:
    return np.concatenate([np.arange(first, last + 1) for first, last in _ranges(contract)])


@lru_cache(maxsize=4096)
def index_of(contract: Contract) -> slice | NDArray[np.int64]:
    """For picking its outcomes from an array. A slice is several times faster on a wide market."""
    [(first, last), *others] = _ranges(contract)
    return outcomes_in(contract) if others else slice(first, last + 1)


def spell(ranges: Iterable[Sequence[int]]) -> Contract:
    return ",".join(str(first) if first == last else f"{first}-{last}" for first, last in ranges)


def complement(contract: Contract, outcome_count: int) -> Contract:
    ends = [(-1, -1), *_ranges(contract), (outcome_count, outcome_count)]
    gaps = spell((before + 1, after - 1) for (_, before), (after, _) in pairwise(ends) if after > before + 1)
    return parse_contract(gaps, outcome_count)


@lru_cache(maxsize=4096)
def parse_contract(text: str, outcome_count: int) -> Contract:
    """The one spelling of what a trader named. In a two-outcome market, "yes" and "no" serve too."""
    text = text.strip().lower()
    if outcome_count == 2:
        text = {"yes": YES, "no": NO}.get(text, text)
    if len(text) > MAX_CONTRACT_LENGTH or not re.fullmatch(r"[0-9]+(-[0-9]+)?(,[0-9]+(-[0-9]+)?)*", text):
        raise Refused('A contract is "yes", "no", or outcome numbers such as "2" or "3-7,9".')
    merged: list[list[int]] = []
    for first, last in sorted(_ranges(text)):
        if not first <= last < outcome_count:
            raise Refused(f"This market's outcomes run from 0 to {outcome_count - 1}, lowest first.")
        if merged and first <= merged[-1][1] + 1:
            merged[-1][1] = max(merged[-1][1], last)
        else:
            merged.append([first, last])
    if merged == [[0, outcome_count - 1]]:
        raise Refused("A contract on every outcome forecasts nothing. Leave at least one out.")
    return spell(merged)


def winning_shares(holdings: Mapping[Contract, int], outcome: int) -> int:
    return sum(shares for contract, shares in holdings.items() if outcome in outcomes_in(contract))


def sell_across(
    holdings: Mapping[Contract, int], contract: Contract, shares: int
) -> dict[Contract, int] | None:
    """What is left after selling a contract out of others that cover it; None if some outcome is short.

    Shares of "3-7" are also shares of "4-5". What is left is written as runs of outcomes held equally.
    """
    held = np.zeros(max(_ranges(each)[-1][1] for each in (contract, *holdings)) + 1, dtype=np.int64)
    for each, count in holdings.items():
        held[index_of(each)] += count
    held[index_of(contract)] -= shares
    if held.min() < 0:
        return None
    starts = [0, *(np.flatnonzero(np.diff(held)) + 1).tolist(), len(held)]
    return {spell([(first, end - 1)]): int(held[first]) for first, end in pairwise(starts) if held[first]}
