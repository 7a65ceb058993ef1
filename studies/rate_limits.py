"""Counting requests in the cache, which all of an installation's processes share."""

import hashlib
import time

from django.core.cache import cache


def is_over_limit(what: str, who: object, per_minute: int) -> bool:
    """Count one more, and say whether this minute has now had too many."""
    key = f"rate.{what}.{hashlib.sha256(str(who).encode()).hexdigest()[:24]}.{int(time.time() // 60)}"
    cache.add(key, 0, 120)
    return cache.incr(key) > per_minute
