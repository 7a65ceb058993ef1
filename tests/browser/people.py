"""Two ways of working a page, so that one journey can be taken with a mouse or with the keyboard alone."""

from playwright.sync_api import expect

from tests.browser.conftest import PHONE

MOST_KEY_PRESSES = 80


class WithMouse:
    def __init__(self, page):
        self.page = page

    def control(self, name):
        page = self.page
        return page.get_by_role("button", name=name).or_(page.get_by_role("link", name=name)).first

    def press(self, name):
        """Use a link or a button that leads to another page."""
        with self.page.expect_navigation():
            self.use(self.control(name))

    def use(self, target):
        target.click()

    def tick(self, label):
        self.page.get_by_label(label).check()

    def type(self, target, text):
        (self.page.get_by_label(target) if isinstance(target, str) else target).fill(text)

    def choose_tab(self, position):
        self.page.get_by_role("tab").nth(position).click()


class WithKeyboard(WithMouse):
    """On a phone's width, with no click and no programmed focus. Whatever has the focus must be on screen."""

    def __init__(self, page):
        super().__init__(page)
        page.set_viewport_size(PHONE)

    def _go_to(self, target):
        expect(target).to_be_visible()
        element = target.element_handle()
        for _ in range(MOST_KEY_PRESSES):
            if not (key := element.evaluate(_KEY_TOWARDS)):
                expect(target).to_be_in_viewport()
                return
            self.page.keyboard.press(key)
        raise AssertionError(f"The keyboard never reached {target}")

    def use(self, target):
        self._go_to(target)
        self.page.keyboard.press("Enter")

    def tick(self, label):
        target = self.page.get_by_label(label)
        self._go_to(target)
        self.page.keyboard.press("Space")
        expect(target).to_be_checked()

    def type(self, target, text):
        self._go_to(self.page.get_by_label(target) if isinstance(target, str) else target)
        self.page.keyboard.insert_text(text)

    def choose_tab(self, position):
        self.use(self.page.get_by_role("tab").nth(position))


# Tab moves between controls, and the arrows within a group of radio buttons or tabs.
_KEY_TOWARDS = """target => {
    const now = document.activeElement;
    if (now === target) return null;
    if (target.type === "radio" && now.name === target.name) return "ArrowDown";
    if (target.role === "tab" && now.role === "tab") return "ArrowRight";
    return now.compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING ? "Tab" : "Shift+Tab";
}"""
