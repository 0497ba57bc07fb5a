"""What is wrong with a screen: by axe-core in both colour schemes, by its width, and by the browser's console."""

from axe_playwright_python.base import AXE_SCRIPT

LAPTOP, TABLET = {"width": 1280, "height": 800}, {"width": 768, "height": 1024}
SERIOUS = """async ([selector, options]) => {
    const quick = { resultTypes: ["violations"], preload: false };
    const { violations } = await axe.run(selector ?? document, { ...quick, ...options });
    return violations
        .filter(({ impact }) => ["serious", "critical"].includes(impact))
        .map(({ id, nodes }) => `${id} in ${nodes.length}, such as ${nodes[0].html.slice(0, 160)}`);
}"""
# The "region" rule is slow and never serious, and only colours differ between the schemes.
SCHEMES = {
    "light": {"rules": {"region": {"enabled": False}}},
    "dark": {"runOnly": ["color-contrast", "link-in-text-block"]},
}
# axe-core's time goes with the number of elements, and two rows of each shape show what the rest would.
DROP_REPEATS = """() => {
    const shapeOf = (row) => [row, ...row.querySelectorAll("*")].map((each) => each.tagName + each.classList).join();
    for (const list of document.querySelectorAll("main :is(tbody, ul, select, svg g)")) {
        const seen = {};
        for (const row of [...list.children]) {
            const shape = shapeOf(row);
            if ((seen[shape] = (seen[shape] ?? 0) + 1) > 2) row.remove();
        }
    }
}"""
# A dialog that a script fills is inspected where a test opens it.
FILLED_DIALOGS = "main dialog:not(:empty)"


class Inspection:
    def __init__(self, page, server):
        self.page = page
        self.server = server
        self.faults = []
        # The content security policy does not bind a script that is added this way, and still binds the page.
        page.add_init_script(AXE_SCRIPT)
        page.set_viewport_size(TABLET)
        # Chromium reports what the policy blocks as console errors too.
        page.on("console", self._hear)
        page.on("pageerror", self._note)
        self._refusal_expected = False

    def visit(self, address, status=200):
        self._refusal_expected = status != 200
        assert self.page.goto(self.server + address).status == status, address
        self.page.wait_for_selector("html:not(:has(.htmx-request))")
        self.page.evaluate(
            "document.querySelectorAll('main details:not(.dropdown)').forEach((each) => (each.open = true))"
        )
        self.page.evaluate("new Promise(requestAnimationFrame)")
        self.look()
        for dialog in self.page.locator(FILLED_DIALOGS).all():
            dialog.evaluate("(dialog) => dialog.showModal()")
            self.look("dialog[open]")
            dialog.evaluate("(dialog) => dialog.close()")

    def look(self, selector=None):
        if excess := self.page.evaluate("document.documentElement.scrollWidth - document.documentElement.clientWidth"):
            self._note(f"scrolls sideways by {excess} px")
        self.page.evaluate(DROP_REPEATS)
        for scheme, options in SCHEMES.items():
            self.page.emulate_media(color_scheme=scheme)
            for violation in self.page.evaluate(SERIOUS, [selector, options]):
                self._note(f"{scheme}: {violation}")

    def _hear(self, message):
        refusal = self._refusal_expected and message.location["url"] == self.page.url and "status of" in message.text
        if message.type == "error" and not refusal:
            self._note(f"{message.text} ({message.location['url']})")

    def _note(self, fault):
        self.faults.append(f"{self.page.url}: {fault}")
