"""A whole installation in one zip, which any later release restores on either database.

`manifest.json` names the migrations that the rows were written under; `tables/` holds one JSON array a line;
`uploads/` and `secret_key` come from the data folder.
"""

import base64
import json
import tempfile
import zipfile
import zlib
from collections.abc import Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.color import no_style
from django.db import DEFAULT_DB_ALIAS, IntegrityError, connection, connections, models, transaction
from django.db.migrations.executor import MigrationExecutor

from markets.bulk import insert_rows
from studies.data_folder import create_data_folder
from studies.errors import Refused
from studies.progress import Progress, ignore_progress
from studies.snapshots import one_snapshot

FORMAT, VERSION = "hybridmarket-backup", 1
BATCH_ROWS = 5000
# Django makes these again by itself.
_LEFT_OUT = {"contenttypes", "auth"}
_STORED_AS_IN_JSON = (models.IntegerField, models.CharField, models.FloatField, models.BooleanField)


def _applied(executor: MigrationExecutor) -> list[tuple[str, str]]:
    """Each app's latest applied migration: a server is backed up before it is migrated."""
    nodes = executor.loader.graph.node_map
    applied = {key for key in executor.loader.applied_migrations if key in nodes}
    superseded = {parent.key for key in applied for parent in nodes[key].parents if parent.key[0] == key[0]}
    return sorted(applied - superseded)


def _models_at(executor: MigrationExecutor, migrations: list[tuple[str, str]]) -> list[Any]:
    every = executor.loader.project_state(migrations).apps.get_models(include_auto_created=True)
    return [model for model in every if model._meta.app_label not in _LEFT_OUT and not model._meta.proxy]


def _as_json(value: Any) -> str:
    return base64.b64encode(value).decode() if isinstance(value, bytes | memoryview) else str(value)


def back_up(path: Path, progress: Progress = ignore_progress) -> None:
    """Safe during an event: the rows are those of one moment. No file appears unless it is complete."""
    if path.exists() or not path.parent.is_dir():
        raise Refused(f"{path} already exists, or its folder does not. Choose another name.")
    create_data_folder()
    with tempfile.TemporaryDirectory(dir=path.parent) as folder:
        draft = Path(folder) / path.name
        draft.touch(mode=0o600)
        with zipfile.ZipFile(
            draft, "w", zipfile.ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
        ) as archive:
            _write_tables(archive, progress)
            archive.writestr("secret_key", str(settings.SECRET_KEY))
            uploads = Path(settings.MEDIA_ROOT)
            for file in filter(Path.is_file, uploads.rglob("*")):
                with suppress(FileNotFoundError):  # erased in the meantime
                    archive.write(file, f"uploads/{file.relative_to(uploads).as_posix()}")
        draft.replace(path)


def _write_tables(archive: zipfile.ZipFile, progress: Progress) -> None:
    executor = MigrationExecutor(connection)
    migrations = _applied(executor)
    if not migrations:
        raise Refused("There is nothing to back up: this installation has no data yet.")
    every, tables = _models_at(executor, migrations), {}
    with one_snapshot():
        for done, model in enumerate(every):
            progress(done / len(every))
            columns, count = [field.attname for field in model._meta.concrete_fields], 0
            with archive.open(f"tables/{model._meta.db_table}.jsonl", "w", force_zip64=True) as member:
                rows = model._base_manager.order_by("pk").values_list(*columns).iterator(BATCH_ROWS)
                while batch := list(islice(rows, BATCH_ROWS)):
                    member.write("".join(json.dumps(row, default=_as_json) + "\n" for row in batch).encode())
                    count += len(batch)
            tables[model._meta.db_table] = {"columns": columns, "rows": count}
    manifest = {"format": FORMAT, "version": VERSION, "migrations": migrations, "tables": tables}
    archive.writestr("manifest.json", json.dumps(manifest, indent=1))


def restore(path: Path, progress: Progress = ignore_progress) -> None:
    """Fill an empty installation, then bring it up to this release."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = json.loads(archive.read("manifest.json"))
            if (manifest["format"], manifest["version"]) != (FORMAT, VERSION) or archive.testzip():
                raise ValueError
            _restore(archive, manifest, progress)
    except (zipfile.BadZipFile, zlib.error, KeyError, TypeError, ValueError, IntegrityError) as error:
        raise Refused(f"{path.name} is damaged, or is not a backup that this release can read.") from error


def _restore(archive: zipfile.ZipFile, manifest: dict[str, Any], progress: Progress) -> None:
    create_data_folder()
    executor = MigrationExecutor(connection)
    migrations = [(app, name) for app, name in manifest["migrations"]]
    if not set(migrations) <= set(executor.loader.graph.nodes):
        raise Refused("This backup was made by a later release. Upgrade first.")
    _require_empty(executor, migrations)
    executor.migrate(migrations)
    every = _models_at(executor, migrations)
    with transaction.atomic():
        for done, model in enumerate(every):
            progress(done / len(every))
            _load(archive, model, manifest["tables"][model._meta.db_table])
        with connection.cursor() as cursor:
            for statement in connection.ops.sequence_reset_sql(no_style(), every):
                cursor.execute(statement)
        _restore_files(archive)
    executor = MigrationExecutor(connection)
    executor.migrate(executor.loader.graph.leaf_nodes())


def _require_empty(executor: MigrationExecutor, migrations: list[tuple[str, str]]) -> None:
    applied = _applied(executor)
    goes_back = any(backwards for _, backwards in executor.migration_plan(migrations))
    if goes_back or (
        applied and any(model._base_manager.exists() for model in _models_at(executor, applied))
    ):
        raise Refused("This installation is in use. Restore into a new data folder, or an empty database.")


def _load(archive: zipfile.ZipFile, model: Any, listed: dict[str, Any]) -> None:
    fields = [model._meta.get_field(column) for column in listed["columns"]]
    database, count = connections[DEFAULT_DB_ALIAS], 0
    with archive.open(f"tables/{model._meta.db_table}.jsonl") as member:
        while batch := list(islice(member, BATCH_ROWS)):
            columns = zip(*json.loads(b"[%b]" % b",".join(batch)), strict=True)
            ready = (
                _for_database(field, values, database) for field, values in zip(fields, columns, strict=True)
            )
            rows = list(zip(*ready, strict=True))
            insert_rows(model, [field.column for field in fields], rows)
            count += len(batch)
    if count != listed["rows"]:
        raise ValueError


def _for_database(field: Any, values: Sequence[Any], database: Any) -> Sequence[Any]:
    if isinstance(field.target_field if field.is_relation else field, _STORED_AS_IN_JSON):
        return values
    if isinstance(field, models.JSONField):
        return [None if value is None and field.null else json.dumps(value) for value in values]
    if isinstance(field, models.BinaryField):
        return list(map(field.to_python, values))
    return [field.get_db_prep_save(field.to_python(value), database) for value in values]


def _restore_files(archive: zipfile.ZipFile) -> None:
    members = [name for name in archive.namelist() if name.startswith("uploads/") or name == "secret_key"]
    archive.extractall(settings.DATA_FOLDER, members)
    (settings.DATA_FOLDER / "secret_key").chmod(0o600)
