"""The folder that holds an installation's database, uploads and secret key."""

import secrets
import sqlite3
from contextlib import closing, suppress
from functools import cache
from pathlib import Path

from django.conf import settings

from studies.errors import Refused


def create_data_folder(folder: Path | None = None) -> None:
    (folder or settings.DATA_FOLDER).mkdir(mode=0o700, parents=True, exist_ok=True)


@cache
def stored_secret_key(folder: Path) -> str:
    create_data_folder(folder)
    path = folder / "secret_key"
    with suppress(FileExistsError):
        path.touch(mode=0o600, exist_ok=False)
    if not path.read_text():
        path.write_text(secrets.token_urlsafe(50))
    return path.read_text().strip()


def open_data_folder() -> None:
    """Create the folder and bring an embedded database up to date, copying it first."""
    from django.core.management import call_command
    from django.db import connection
    from django.db.migrations.executor import MigrationExecutor
    from django.utils import timezone

    create_data_folder()
    executor = MigrationExecutor(connection)
    if not executor.migration_plan(executor.loader.graph.leaf_nodes()):
        return
    if connection.vendor != "sqlite":
        raise Refused(
            "The database is not up to date. Run `hybridmarket backup FILE`, then `hybridmarket migrate`."
        )
    if executor.loader.applied_migrations:
        path = settings.DATA_FOLDER / f"before-upgrade-{timezone.now():%Y%m%dT%H%M%SZ}.sqlite3"
        with closing(sqlite3.connect(path)) as copy:
            connection.connection.backup(copy)
    call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
