"""Which bots act in a tick: a function of the seed and the tick alone, so it can be replayed from anywhere."""

import numpy as np

BLOCK_TICKS = 256


class Sampler:
    def __init__(self, seed: int, bots: int, rate: float) -> None:
        self._seed, self._bots, self._rate = seed, bots, rate
        self._block = -1
        self._picks: list[int] = []
        self._bounds: list[int] = []

    def at(self, tick: int) -> list[int]:
        """On average `rate` of the bots, in the order in which they act. One may be drawn twice."""
        block, offset = divmod(tick, BLOCK_TICKS)
        if block != self._block:
            # A new generator costs more than a quiet tick, so each one serves a block of them.
            random = np.random.Generator(np.random.Philox(key=self._seed, counter=[0, 0, 0, block]))
            ends = random.binomial(self._bots, self._rate, BLOCK_TICKS).cumsum()
            self._picks = random.integers(self._bots, size=ends[-1]).tolist()
            self._block, self._bounds = block, [0, *ends.tolist()]
        return self._picks[self._bounds[offset] : self._bounds[offset + 1]]
