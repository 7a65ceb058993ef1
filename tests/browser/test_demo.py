from playwright.sync_api import expect

from tests.processes import environment_for, serving


def test_the_demo_starts_when_its_visitor_reaches_the_lobby(tmp_path, visitor, look):
    with serving(environment_for(tmp_path / "new"), "demo") as server:
        page, researcher = visitor(server.url), visitor(server.url)
        for each in (page, researcher):
            each.goto(server.next_link())
            each.get_by_role("button", name="Continue").click()
        page.get_by_label("I am 18 or older").check()
        page.get_by_label("Your full name").fill("Test Signature")
        page.get_by_role("button", name="Sign and continue").click()
        page.get_by_role("button", name="Continue").click()
        for _ in range(4):
            page.get_by_role("spinbutton").fill("50")
            page.get_by_role("button", name="Continue").click()
        expect(page.locator("[data-connection]")).to_have_text("Live", timeout=30_000)
        expect(page.locator("[data-time-left]")).to_contain_text("9:5")
        expect(page.locator("[data-price]").first).not_to_have_text("50%")
        look(page, "demo-trading")

        researcher.get_by_role("button", name="Close trading now").click()
        page.get_by_role("button", name="Skip the rest").click()
        expect(page.locator("[data-drawn]")).to_be_visible()
        expect(page.locator("[data-total]")).to_have_text("$20.00")
