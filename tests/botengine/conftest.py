from types import SimpleNamespace

import pytest

from botengine.scholarly import client
from tests.botengine.fake_services import serving_services


@pytest.fixture
def services(monkeypatch, tmp_path):
    """The three services on a local port. The client's waits are noted in `waits`, and take no time."""
    with serving_services() as server:
        for variable, path in (
            ("OPENALEX", "openalex"),
            ("CROSSREF", "crossref"),
            ("SEMANTIC_SCHOLAR", "s2"),
        ):
            monkeypatch.setenv(f"{variable}_URL", f"{server.url}/{path}")
        monkeypatch.setenv("HYBRIDMARKET_CACHE", str(tmp_path / "cache"))
        server.waits = []
        monkeypatch.setattr(client, "time", SimpleNamespace(sleep=server.waits.append, monotonic=lambda: 0))
        yield server
