"""What an earlier release stored opens, whole, in this one. Never remake a sample; add one for a new release."""

import sqlite3
import zipfile
from contextlib import closing

import pytest

from tests.processes import run_command
from tests.requirements import ROOT

RELEASES = sorted((ROOT / "tests" / "released").iterdir())
pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)

# Columns whose data a migration moved or rewrote on purpose. Each needs a test of its own here.
MIGRATED: set[tuple[str, str]] = set()
DJANGOS_OWN = ("django_migrations", "django_content_type", "auth_", "sqlite_")


def contents(home):
    with closing(sqlite3.connect(home / "hybridmarket.sqlite3")) as database:
        tables = [name for (name,) in database.execute("SELECT name FROM sqlite_master WHERE type = 'table'")]
        found = {}
        for table in (name for name in tables if not name.startswith(DJANGOS_OWN)):
            rows = database.execute(f'SELECT * FROM "{table}" ORDER BY 1')
            columns = zip(rows.description, zip(*rows.fetchall(), strict=True), strict=False)
            found |= {(table, column[0]): values for column, values in columns}
        return found


def test_its_data_folder_migrates_whole_and_its_backup_restores_to_the_same(release, tmp_path):
    opened, restored = tmp_path / "opened", tmp_path / "restored"
    zipfile.ZipFile(release / "data-folder.zip").extractall(opened)
    before = {column: values for column, values in contents(opened).items() if column not in MIGRATED}
    assert before["markets_trade", "cost_micros"] and before["interviews_excerpt", "id"]

    assert "Events checked: 1" in run_command(opened, "audit").stdout
    assert run_command(restored, "restore", release / "backup.zip").returncode == 0
    for home in (opened, restored):
        after = contents(home)
        assert [column for column in before if after.get(column) != before[column]] == []
        assert (home / "uploads" / before["markets_question", "paper"][0]).read_bytes().startswith(b"%PDF")


def test_its_archive_replays(release, tmp_path):
    result = run_command(tmp_path, "replay", release / "archive.zip")
    assert result.returncode == 0, result.stderr


def test_its_population_file_gives_the_same_prices(release, tmp_path):
    result = run_command(
        tmp_path, "price_claims", release / "population.json", release / "claims.csv", "--ticks", 600
    )
    assert result.stdout == (release / "prices.csv").read_text()
