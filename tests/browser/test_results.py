from django.urls import reverse
from playwright.sync_api import expect

from tests.building import owner_of
from tests.finished_study import BOT_KINDS, finished_study


def test_an_analyst_reads_the_results_and_downloads_a_table(live_server, settings, visitor, look):
    settings.AUTOMATED_TRADERS = BOT_KINDS
    settings.ALLOWED_HOSTS = ["localhost"]
    done = finished_study()
    page = visitor(live_server.url, owner_of(done.study))
    page.goto(live_server.url + reverse("event_results", args=[done.study.pk, done.event.pk]))
    page.get_by_label("Score the prices").select_option("Averaged over time")
    page.get_by_role("button", name="Show").click()
    expect(page.get_by_role("heading", name="Scores: averaged over time")).to_be_visible()
    look(page, "results")
    with page.expect_download() as download:
        page.get_by_role("link", name="Word: download Closing prices").click()
    assert download.value.suggested_filename == "pilot-closing-prices.docx"
    for tab in ("Calibration", "Price paths", "Traders and pay"):
        page.get_by_role("link", name=tab).click()
        page.wait_for_load_state()
        assert all(page.locator("main img").evaluate_all("all => all.map(each => each.naturalWidth)"))
        look(page, f"results-{tab.split()[0].lower()}")
    page.get_by_role("link", name="Archive").click()
    look(page, "archive")
