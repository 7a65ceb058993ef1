"""Look-ups kept in the user's cache folder, for pages and commands alike. They hold only public facts."""

import hashlib
import json
import os
import time
from contextlib import suppress
from pathlib import Path

import platformdirs

from botengine.features.finding import Findings

KEPT_SECONDS = 30 * 24 * 3600


class FileCache:
    """A cache that cannot be read or written is only a slower look-up."""

    def __init__(self) -> None:
        root = os.environ.get("HYBRIDMARKET_CACHE") or platformdirs.user_cache_dir("hybridmarket")
        self._folder = Path(root) / "lookups"

    def _path(self, key: str) -> Path:
        return self._folder / f"{hashlib.sha256(key.encode()).hexdigest()}.json"

    def get(self, key: str) -> Findings | None:
        with suppress(OSError, ValueError):
            if time.time() - self._path(key).stat().st_mtime < KEPT_SECONDS:
                return json.loads(self._path(key).read_bytes())
        return None

    def __setitem__(self, key: str, findings: Findings) -> None:
        with suppress(OSError):
            self._folder.mkdir(parents=True, exist_ok=True)
            self._path(key).write_text(json.dumps(findings), encoding="utf-8")
