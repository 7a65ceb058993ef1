"""What a test may need from the machine. Without it the test skips, or in CI fails."""

import os
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parent.parent


def need(is_present, reason):
    if not is_present:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def shared_folder():
    folder = ROOT.parent / "shared"
    need(folder.is_dir(), "needs the real data in ../shared")
    return folder
