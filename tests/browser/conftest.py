import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.building import client_for
from tests.requirements import need

DESKTOP, PHONE = {"width": 1280, "height": 900}, {"width": 360, "height": 740}
AXE = Path(__file__).parent / "axe" / "axe.min.js"
_FLAGS = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
expect.set_options(timeout=20_000)


@pytest.fixture
def browser(monkeypatch):
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    program = next(filter(None, map(shutil.which, names)), None)
    need(program, "needs Chromium on the PATH, or its path in CHROMIUM")
    # Playwright runs an event loop in the test's thread, which Django would take for async code.
    monkeypatch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "true")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program, args=_FLAGS)


@pytest.fixture
def visitor(browser):
    """Opens a page in a browser profile of its own, signed in as `user` if one is given.

    The test fails if any page had a script error or broke the content security policy.
    """
    faults = []

    def open_page(url, user=None):
        context = browser.new_context(viewport=DESKTOP)
        if user:
            context.add_cookies(
                [{"name": "sessionid", "value": client_for(user).session.session_key, "url": url + "/"}]
            )
        page = context.new_page()
        page.on("dialog", lambda dialog: dialog.accept())
        page.on("pageerror", lambda error: faults.append(str(error)))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        return page

    yield open_page
    assert not faults


@pytest.fixture
def look():
    """Checks that a page fits a phone. ACCESSIBILITY=1 also runs axe; SCREENSHOTS=folder saves both widths."""

    def look_at(page, name):
        if os.environ.get("ACCESSIBILITY"):
            page.evaluate(AXE.read_text(encoding="utf-8"))
            found = page.evaluate("axe.run({iframes: false, resultTypes: ['violations']})")["violations"]
            serious = [
                (each["id"], each["nodes"][0]["html"])
                for each in found
                if each["impact"] in ("serious", "critical")
            ]
            assert not serious, f"{name}: {serious}"
        folder = os.environ.get("SCREENSHOTS")
        for label, size in (("phone", PHONE), ("desktop", DESKTOP)):
            page.set_viewport_size(size)
            if folder:
                page.wait_for_timeout(200)
                page.screenshot(path=Path(folder) / f"{name}-{label}.png", full_page=True)
            if size is PHONE:
                for _ in range(20):
                    if fits := page.evaluate("document.documentElement.scrollWidth <= innerWidth"):
                        break
                    page.wait_for_timeout(100)
                assert fits, f"{name} scrolls sideways on a phone"

    return look_at
