"""What a bot believes, and how much it will stake."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]


@dataclass(frozen=True)
class Bots:
    """One row for each bot. A bot buys only its own side, and only on claims in or near its region."""

    side: NDArray[np.int64]
    centre: Floats
    radii: Floats
    steepness: Floats
    price_weight: Floats

    def conviction(self, features: Floats) -> Floats:
        """(claims, bots): the log-odds for its own side at the opening price. Missing features don't count."""
        squared = np.zeros((len(features), len(self.side)))
        for column in range(features.shape[1]):
            squared += (
                np.nan_to_num((features[:, [column]] - self.centre[:, column]) / self.radii[:, column]) ** 2
            )
        return self.steepness * (1 - squared)

    def take(self, rows: Any) -> "Bots":
        return Bots(**{name: genes[rows].copy() for name, genes in vars(self).items()})


def stake(conviction: Any, price_weight: Any, price: Any) -> Any:
    """The Kelly share of its money that a bot wants on its side, at that side's price."""
    belief = 0.5 + 0.5 * np.tanh((conviction + price_weight * (price - 0.5)) / 2)
    return (belief >= 0.5) * np.maximum(belief - price, 0) / np.maximum(1 - price, 1e-9)
