"""Making a study's archive."""

import json
import secrets
import zipfile
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np
from django.db import transaction
from django.template.loader import render_to_string
from django.utils import timezone, translation
from django.utils.text import slugify
from django.utils.translation import gettext as _

from botengine.models import StoredPopulation
from console.archive.package import ARCHIVE_VERSION, Field, PackageWriter
from console.archive.results import add_inputs, archived_record, paper_files, result_tables
from console.archive.selecting import Choices, Selection
from markets.engine import ENGINE_VERSION
from markets.models import Wallet
from markets.models.events import ENDED
from markets.results.loading import closed_events, store_digests, undigested
from markets.scoring.bootstrap import RESAMPLES
from studies.declarations import declared
from studies.errors import Refused
from studies.models import Study, User
from studies.progress import Progress, ignore_progress
from studies.snapshots import one_snapshot
from studies.staffing import lock_study
from studies.trail import record

_CODEBOOK = [
    Field("table", "string", "The file in data/"),
    Field("column", "string", "The column's name"),
    Field("type", "string", "Its Table Schema type; an object or an array is JSON"),
    Field("description", "string", "What it holds"),
]


def write_archive(
    study: Study, path: Path, choices: Choices, by: User | None, progress: Progress = ignore_progress
) -> None:
    """Nothing appears at `path` until the archive is whole."""
    store_digests(undigested(list(closed_events(study))), lambda done: progress(0.1 * done))
    erased = study.participants.filter(erased_at__isnull=False)
    erased_before = erased.count()
    partial = path.with_name(f"{path.name}.{secrets.token_hex(4)}.partial")
    try:
        partial.touch(0o600, exist_ok=False)
        with (
            zipfile.ZipFile(partial, "w", zipfile.ZIP_DEFLATED, compresslevel=2) as file,
            translation.override(None),
            one_snapshot(),
        ):
            _fill(PackageWriter(file), Selection(study, choices), progress)
        with transaction.atomic():
            lock_study(study)
            if erased.count() != erased_before:
                raise Refused(
                    _("Someone had their data erased while the archive was being made. Make it again.")
                )
            record(study, by, "exported", what="archive", **asdict(choices))
            partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def _fill(package: PackageWriter, selection: Selection, progress: Progress) -> None:
    study = selection.study
    _add_data(package, selection, lambda done: progress(0.1 + 0.8 * done))
    results = archived_record(selection)
    add_inputs(package, results)
    tables = list(package.resources)
    variables = [
        (Path(table["path"]).name, *field.values()) for table in tables for field in table["schema"]["fields"]
    ]
    package.add_table("codebook.csv", "Every column of every table.", _CODEBOOK, variables)
    for path, description, content, rows in result_tables(results):
        package.add_file(path, content, description=description, rows=rows, format="csv")
    for path, data in paper_files(results):
        package.add_file(path, data)
    _add_populations(package, study)
    documents = [document for read in declared("exports", "DOCUMENTS") for document in read(study)]
    for number, (title, text) in enumerate(documents, 1):
        package.add_file(f"documents/{number}-{slugify(title)[:60]}.md", text, description=str(title))
    settings = _settings(selection)
    package.add_file("settings.json", json.dumps(settings, indent=1))
    context = {"study": study, "settings": settings, "tables": tables, "version": ARCHIVE_VERSION}
    package.add_file("README.md", render_to_string("console/archive/README.md", context))
    created = timezone.now().isoformat(timespec="seconds")
    package.finish(name=slugify(study.name) or "study", title=study.name, created=created)


def _add_data(package: PackageWriter, selection: Selection, progress: Progress) -> None:
    total = sum(table.query(selection.study).count() for table in selection.tables) + 1
    done = 0

    def wrote(count: int) -> None:
        nonlocal done
        done += count
        progress(min(1, done / total))

    for table in selection.tables:
        fields, rows = selection.read(table)
        if fields:
            package.add_table(f"data/{table.name}.csv", str(table.description), fields, rows, wrote)


def _add_populations(package: PackageWriter, study: Study) -> None:
    wallets = Wallet.objects.filter(market__event__study=study, market__event__state__in=ENDED, seat=None)
    used = {(spec or {}).get("population") for spec in wallets.values_list("bot_spec", flat=True)}
    for population in StoredPopulation.objects.filter(sha256__in=used - {None}).order_by("sha256"):
        package.add_file(f"populations/{population.sha256}.json", population.content)


def _settings(selection: Selection) -> dict[str, Any]:
    study = selection.study
    return {
        "study": {name: getattr(study, name) for name in ("name", "currency", "time_zone", "is_practice")},
        "renumbered": not selection.choices.for_team,
        "free_text": selection.choices.with_free_text,
        "people_who_declined_sharing": len(selection.withheld),
        "events_left_out": study.events.exclude(state__in=ENDED).count(),
        "scoring": {"seed": 0, "resamples": RESAMPLES},
        "engine_version": ENGINE_VERSION,
        "numpy_version": np.__version__,
    }
