import asyncio
import logging
import sys

import httpx
import pytest
from django.http.request import validate_host
from django.urls import resolve

from config.log_format import Impersonal
from config.page_handler import MAX_BODY_BYTES, PageHandler
from config.site_address import settings_for_url
from studies import rate_limits
from studies.middleware import RateLimits
from tests.processes import run_command


def test_an_oversized_upload_is_refused_without_being_read():
    async def post():
        transport = httpx.ASGITransport(PageHandler())
        async with httpx.AsyncClient(transport=transport) as client:
            return await client.post("http://site.test/", headers={"Content-Length": str(MAX_BODY_BYTES + 1)})

    assert asyncio.run(post()).status_code == 413


@pytest.mark.parametrize(
    ("path", "limit"), [("/link/guess/", "LINKS_PER_MINUTE"), ("/api/events/", "API_CALLS_PER_MINUTE")]
)
def test_links_and_the_api_are_rate_limited(db, client, monkeypatch, path, limit):
    monkeypatch.setattr(RateLimits, limit, 2)
    monkeypatch.setattr(rate_limits, "time", type("Clock", (), {"time": lambda: 0}))
    assert [client.get(path).status_code == 429 for _ in range(3)] == [False, False, True]


def test_a_logged_error_holds_neither_a_link_nor_what_the_exception_quoted(rf):
    request, address = rf.get("/link/secret-token/"), "someone@example.org"
    request.resolver_match = resolve(request.path)
    try:
        raise ValueError(address)
    except ValueError:
        record = logging.makeLogRecord({"msg": request.path, "request": request, "exc_info": sys.exc_info()})
    line = Impersonal().format(record)
    assert "link/<slug:token>" in line and "ValueError" in line
    assert "secret-token" not in line and address not in line


def test_the_deployment_check_is_clean_behind_https(tmp_path, monkeypatch):
    monkeypatch.setenv("HYBRIDMARKET_URL", "https://market.example.org")
    result = run_command(tmp_path, "check", "--deploy", "--fail-level", "WARNING")
    assert "no issues (0 silenced)" in result.stdout, result.stderr


def test_a_site_may_have_an_ipv6_address():
    assert validate_host("[2001:db8::5]", settings_for_url("http://[2001:db8::5]:8000")["ALLOWED_HOSTS"])


def test_djangos_own_commands_find_their_tables_in_a_new_folder(tmp_path):
    ended = run_command(tmp_path / "new", "changepassword", "nobody@example.org")
    assert "does not exist" in ended.stderr and "Traceback" not in ended.stderr
