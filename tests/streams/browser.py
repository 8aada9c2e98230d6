"""Real Chromium for tests. A module that uses it imports `browser` and `tabs`, and `ONE_LOOP`."""

from pathlib import Path

import pytest
import pytest_asyncio

from scripts.stage import chromium, launch
from tests.support import need, need_module, need_program

ONE_LOOP = pytest.mark.asyncio(loop_scope="module")
MARKUP = "</script><img src=x onerror=\"document.title='ran'\"><b>&amp;</b>"

_AXE = Path(__file__).parents[2] / "node_modules" / "axe-core" / "axe.min.js"


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser():
    need_module("playwright")
    need_program("chromium")
    async with chromium() as launched:
        yield launched


@pytest_asyncio.fixture(loop_scope="module")
async def tabs(browser):
    """Opens pages, and fails the test if any of them logs an error that was not expected."""
    opened = Tabs(browser)
    yield opened
    await opened.close()
    unexpected = [error for error in opened.errors if not opened.is_expected(error)]
    assert not unexpected, unexpected


class Tabs:
    def __init__(self, browser):
        self._browser = browser
        self._expected = ()
        self._others = []
        self.errors = []
        self.frames = []  # everything that the pages' sockets received
        self.requests = []

    def expect_errors(self, *fragments):
        """Chromium itself logs every refused request, whatever the page does about it."""
        self._expected = fragments

    def is_expected(self, error):
        return any(fragment in error for fragment in self._expected)

    async def open(self, address, width=1440, height=900, microphone=None, **options):
        """A page on a device of its own. One with a WAV file as its microphone is a new browser."""
        browser = self._browser
        if microphone:
            self._others.append(browser := await launch(browser.browser_type, microphone))
        size = {"width": width, "height": height}
        context = await browser.new_context(viewport=size, reduced_motion="reduce", **options)
        context.on("page", self._watch)
        page = await context.new_page()
        await page.goto(address)
        return page

    async def close(self):
        for each in (*self._browser.contexts, *self._others):
            await each.close()

    def _watch(self, page):
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on("console", self._log)
        page.on("request", lambda request: self.requests.append(request.url))
        page.on("websocket", self._record)

    def _log(self, entry):
        is_closed_invitation = "404" in entry.text and entry.location["url"].endswith("/invitation")
        if entry.type == "error" and not is_closed_invitation:
            self.errors.append(entry.text)

    def _record(self, socket):
        self.requests.append(socket.url)
        socket.on("framereceived", lambda frame: self.frames.append(frame))


def expect(locator):
    from playwright.async_api import expect

    expect.set_options(timeout=30_000)
    return expect(locator)


async def assert_accessible(page):
    """In both colour schemes, axe finds nothing serious and nothing spills off the side."""
    need(_AXE.exists(), "axe-core is not installed: run `npm install`")
    await page.evaluate(_AXE.read_text("utf-8"))
    for scheme in ("light", "dark"):
        await page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        found = await page.evaluate("axe.run({ resultTypes: ['violations'], preload: false })")
        serious = [
            (violation["id"], [node["html"] for node in violation["nodes"][:3]])
            for violation in found["violations"]
            if violation["impact"] in ("serious", "critical")
        ]
        assert serious == []
    assert await page.evaluate("document.documentElement.scrollWidth <= innerWidth")
