"""What the tests of the pages do again and again."""

from tests.streams.browser import expect


def row(page, name):
    return page.locator("#floor li[data-key]").filter(has=page.get_by_title(name, exact=True))


def button(within, name):
    return within.get_by_role("button", name=name, exact=True)


def percent(share):
    return "<1%" if 0 < share < 0.01 else f"{int(100 * share + 0.5)}%"


async def shows(page, utterances):
    await expect(page.locator("#scrubber")).to_have_js_property("valueAsNumber", utterances)


async def state_of(server, meeting, query=""):
    return (await server.call("GET", f"/v1/meetings/{meeting}/state{query}"))[1]


async def link_for(server, meeting, speaker):
    return (await server.call("POST", f"/v1/meetings/{meeting}/links", {"speaker": speaker}))[1]


async def host_page(server, tabs, meeting, messages, **options):
    await server.publish(meeting, messages)
    page = await tabs.open(f"{server.http}/meetings/{meeting}", **options)
    await expect(page.locator("#content")).to_be_visible()
    return page


async def act_on(page, name, action):
    """Open a person's row, and press one of its buttons."""
    opener = row(page, name).locator(".floor-row")
    if await opener.get_attribute("aria-expanded") == "false":
        await opener.click()
    await button(row(page, name), action).click()


async def confirm(page, label):
    await button(page.get_by_role("dialog"), label).click()
    await expect(page.get_by_role("dialog")).to_have_count(0)


async def assert_shares(page, state):
    shares = [f"{percent(person['share'])} of all remarks." for person in state["people"]]
    await expect(page.locator("#floor .who bdi")).to_have_text([p["name"] for p in state["people"]])
    await expect(page.locator("#floor li .so-far")).to_have_text(shares)


class Links:
    """Stands between a page and its sockets, so that one can die as it does on a real network."""

    def __init__(self):
        self.made = 0
        self.sent = []  # for each socket, what reached the server
        self.received = []
        self._dead = 0

    def cut(self):
        """The sockets that are open pass nothing more, and nobody is told."""
        self._dead = self.made

    def relay(self, to_page):
        number, to_server = self.made, to_page.connect_to_server()
        self.made += 1
        self.sent.append([])
        self.received.append([])

        def forward(to, kept):
            def one(frame):
                if number >= self._dead:
                    kept.append(frame)
                    to.send(frame)

            return one

        to_page.on_message(forward(to_server, self.sent[number]))
        to_server.on_message(forward(to_page, self.received[number]))
