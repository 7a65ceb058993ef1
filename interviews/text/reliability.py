"""How far coders agree. Each measure is None where it is undefined, as when nobody used the code."""

from collections import Counter
from collections.abc import Hashable, Mapping
from dataclasses import dataclass


@dataclass(frozen=True)
class TwoCoders:
    """How many units both coded, only one did, or neither."""

    both: int
    first_only: int
    second_only: int
    neither: int

    @property
    def kappa(self) -> float | None:
        """Cohen's κ."""
        first, second = self.both + self.first_only, self.both + self.second_only
        units = first + self.second_only + self.neither
        by_chance = first * (units - second) + second * (units - first)
        return 1 - units * (self.first_only + self.second_only) / by_chance if by_chance else None

    @property
    def positive_agreement(self) -> float | None:
        """Unlike κ, it does not rise with the number of units that nobody coded."""
        coded = 2 * self.both + self.first_only + self.second_only
        return 2 * self.both / coded if coded else None


def krippendorff_alpha(units: Mapping[tuple[Hashable, ...], int]) -> float | None:
    """For nominal values. `units` counts the units by the values that their coders, however many, gave."""
    totals: Counter[Hashable] = Counter()
    disagreement = 0.0
    for values, count in units.items():
        if len(values) > 1:
            given = Counter(values)
            unlike_pairs = len(values) ** 2 - sum(n * n for n in given.values())
            disagreement += count * unlike_pairs / (len(values) - 1)
            totals.update({value: n * count for value, n in given.items()})
    by_chance = totals.total() ** 2 - sum(n * n for n in totals.values())
    return 1 - (totals.total() - 1) * disagreement / by_chance if by_chance else None
