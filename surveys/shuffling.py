"""Random orders."""

from collections.abc import Mapping, Sequence
from random import Random

from surveys.definition import Shuffle


def arrange(ids: Sequence[str], shuffle: Shuffle, random: Random, tally: Mapping[str, int]) -> list[str]:
    """The ids to show, in order. Those that have been shown least, by the `tally`, are picked first."""
    if shuffle.flip:
        return list(ids)[:: random.choice((1, -1))]
    pool = [each for each in ids if each not in shuffle.keep and each not in shuffle.always]
    random.shuffle(pool)
    pool.sort(key=lambda each: tally.get(each, 0))
    chosen = {*pool[: shuffle.pick], *shuffle.always, *shuffle.keep}
    moving = [each for each in ids if each in chosen and each not in shuffle.keep]
    random.shuffle(moving)
    return [each if each in shuffle.keep else moving.pop() for each in ids if each in chosen]
