"""Reading and writing many rows in one statement, without model instances.

On the tick's path the ORM costs more than the database. So does a statement for each row: SQLite gives up
Python's lock for each one, and then waits for it behind every busy thread.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from typing import Any

from django.db import connection, models
from django.utils import timezone

Rows = Sequence[Sequence[Any]]

_SQLITE_ROWS_AT_ONCE = 500


def now_for_database() -> Any:
    return connection.ops.adapt_datetimefield_value(timezone.now())


def insert_rows(model: type[models.Model], columns: Sequence[str], rows: Rows) -> None:
    names = ", ".join(f'"{column}"' for column in columns)
    for source, parameters in _as_tables(model, tuple(columns), rows):
        _execute(f'INSERT INTO "{model._meta.db_table}" ({names}) {source}', parameters)


def update_rows(model: type[models.Model], columns: Sequence[str], rows: Rows) -> None:
    """Each row holds the new values, then the id."""
    table = f'"{model._meta.db_table}"'
    if len(rows) == 1:
        assignments = ", ".join(f'"{column}" = %s' for column in columns)
        _execute(f"UPDATE {table} SET {assignments} WHERE id = %s", rows[0])
        return
    names = ", ".join(f'"{column}"' for column in columns)
    assignments = ", ".join(f'"{column}" = given."{column}"' for column in columns)
    for source, parameters in _as_tables(model, (*columns, "id"), rows):
        sql = f"WITH given ({names}, id) AS ({source}) UPDATE {table} SET {assignments} FROM given"
        _execute(f"{sql} WHERE {table}.id = given.id", parameters)


def select_rows(sql: str, parameters: Sequence[Any]) -> list[tuple[Any, ...]]:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
        return cursor.fetchall()


def select_many(sql: str, parameters: Sequence[Any], width: int) -> Rows:
    """As `select_rows`, for many rows of `width` whole numbers or texts."""
    if connection.vendor != "sqlite":
        return select_rows(sql, parameters)
    names = ", ".join(f"c{number}" for number in range(width))
    gathered = f"WITH found ({names}) AS ({sql}) SELECT json_group_array(json_array({names})) FROM found"
    return json.loads(select_rows(gathered, parameters)[0][0])


def given_rows(types: Sequence[str], rows: Rows) -> tuple[str, list[Any]]:
    """A SELECT that yields these rows, with columns of these PostgreSQL types, and its parameters."""
    if connection.vendor == "sqlite":
        return "VALUES " + ",".join([f"({','.join(['%s'] * len(types))})"] * len(rows)), [
            *chain.from_iterable(rows)
        ]
    cells = ", ".join(f"(row->>{number})::{kind}" for number, kind in enumerate(types))
    return f"SELECT {cells} FROM jsonb_array_elements(%s::jsonb) row", [json.dumps(rows, default=_as_text)]


def _as_tables(
    model: type[models.Model], columns: tuple[str, ...], rows: Rows
) -> Iterator[tuple[str, list[Any]]]:
    step = max(len(rows), 1)
    if connection.vendor == "sqlite":
        connection.ensure_connection()
        most_values = connection.connection.getlimit(sqlite3.SQLITE_LIMIT_VARIABLE_NUMBER)
        step = min(_SQLITE_ROWS_AT_ONCE, most_values // len(columns))
    for first in range(0, len(rows), step):
        yield given_rows(_types_of(model, columns), rows[first : first + step])


@cache
def _types_of(model: type[models.Model], columns: tuple[str, ...]) -> list[str]:
    # Without a length, so that text that is too long is refused by the column and not cut by the cast.
    fields = {field.column: field for field in model._meta.concrete_fields}
    return [str(fields[column].db_type(connection)).partition("(")[0] for column in columns]


def _as_text(value: Any) -> str:
    return f"\\x{value.hex()}" if isinstance(value, bytes | memoryview) else str(value)


def _execute(sql: str, parameters: Sequence[Any]) -> None:
    with connection.cursor() as cursor:
        cursor.execute(sql, parameters)
