import zipfile
from pathlib import Path

import pytest
from django.core.files.base import ContentFile
from django.core.management import call_command

from console.backups import back_up, restore
from markets.audit import audit_event
from markets.questions import attach_paper
from studies.errors import Refused
from tests.building import make_open_event, make_study, order, tick
from tests.processes import run_command


def contents(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist() if name != "manifest.json"}


@pytest.mark.django_db(transaction=True)
def test_a_backup_made_during_an_event_goes_to_an_embedded_folder_and_back_and_the_event_goes_on(tmp_path):
    """With DATABASE_URL set, the way back is from SQLite to PostgreSQL."""
    event, [seat, _] = make_open_event(bots_share=0.5)
    attach_paper(event.questions[0], ContentFile(b"%PDF-1.4", "paper.pdf"), by=None)
    order(seat)
    tick(event, 5)
    waiting = order(seat)
    first, second, third = (tmp_path / f"{name}.zip" for name in "abc")
    back_up(first)
    with pytest.raises(Refused, match="in use"):
        restore(first)

    for command in (("restore", first), ("backup", second)):
        result = run_command(tmp_path / "elsewhere", *command)
        assert result.returncode == 0, result.stderr
    paper = Path(event.questions[0].paper.path)
    paper.unlink()
    call_command("flush", interactive=False)
    restore(second)
    back_up(third)
    assert contents(first) == contents(third)
    assert paper.read_bytes() == b"%PDF-1.4"

    tick(event)
    waiting.refresh_from_db()
    assert waiting.state == "filled"
    audit_event(event)
    assert make_study().pk > event.study_id


def test_a_file_that_is_no_backup_is_refused(tmp_path):
    (tmp_path / "a.zip").write_text("text")
    with pytest.raises(Refused, match="not a backup"):
        restore(tmp_path / "a.zip")


def test_a_backup_whose_compressed_data_is_damaged_is_refused(tmp_path):
    path = tmp_path / "a.zip"
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("manifest.json", "{}")
    content = bytearray(path.read_bytes())
    content[content.index(b"manifest.json") + len("manifest.json")] = 0xFF
    path.write_bytes(content)
    with pytest.raises(Refused, match="damaged"):
        restore(path)
