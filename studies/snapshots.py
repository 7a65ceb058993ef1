from collections.abc import Iterator
from contextlib import contextmanager

from django.db import connection


@contextmanager
def one_snapshot() -> Iterator[None]:
    """Read the database as it stood at one moment, without holding up a live event's ticks. Write nothing."""
    if connection.in_atomic_block:
        yield
        return
    # Not `atomic`: on SQLite that takes the write lock.
    with connection.cursor() as cursor:
        cursor.execute("BEGIN" if connection.vendor == "sqlite" else "BEGIN ISOLATION LEVEL REPEATABLE READ")
        try:
            yield
        finally:
            cursor.execute("ROLLBACK")
