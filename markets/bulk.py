"""Bulk writes without model instances, which cost more than the database does on the tick's path."""

from collections.abc import Sequence
from typing import Any

from django.db import connection, models
from django.utils import timezone

Rows = Sequence[Sequence[Any]]


def now_for_database() -> Any:
    return connection.ops.adapt_datetimefield_value(timezone.now())


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Rows) -> None:
    names = ", ".join(f'"{column}"' for column in columns)
    _run(f"INSERT INTO {model._meta.db_table} ({names}) VALUES ({', '.join(['%s'] * len(columns))})", rows)


def update_rows(model: type[models.Model], columns: Sequence[str], rows: Rows) -> None:
    """Each row holds the new values, then the id."""
    assignments = ", ".join(f'"{column}" = %s' for column in columns)
    _run(f"UPDATE {model._meta.db_table} SET {assignments} WHERE id = %s", rows)


def select_rows(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def _run(sql: str, rows: Rows) -> None:
    if rows:
        with connection.cursor() as cursor:
            cursor.executemany(sql, rows)
