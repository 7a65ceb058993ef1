"""Random orders."""

from collections.abc import MutableMapping, Sequence
from random import Random

from surveys.definition import Shuffle


def arrange(
    ids: Sequence[str], shuffle: Shuffle, random: Random, tally: MutableMapping[str, int] | None = None
) -> list[str]:
    """The ids to show, in order. With a `tally` of earlier picks, the least picked go first and are counted."""
    if shuffle.flip:
        return list(ids)[:: random.choice((1, -1))]
    pool = [each for each in ids if each not in shuffle.keep and each not in shuffle.always]
    random.shuffle(pool)
    if tally is not None:
        pool.sort(key=lambda each: tally.get(each, 0))
        tally.update({each: tally.get(each, 0) + 1 for each in pool[: shuffle.pick]})
    chosen = {*pool[: shuffle.pick], *shuffle.always, *shuffle.keep}
    moving = [each for each in ids if each in chosen and each not in shuffle.keep]
    random.shuffle(moving)
    return [each if each in shuffle.keep else moving.pop() for each in ids if each in chosen]
