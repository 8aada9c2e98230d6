"""Tokens: missing, pasted, stale, and for something else."""

import pytest_asyncio

from assistant.messages import Describe, Utterance
from tests.streams.browser import ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import button
from tests.streams.servers import make_token, serving

pytestmark = ONE_LOOP

REFUSALS = ("401", "403", "Authentication failed")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def guarded(tmp_path_factory):
    """A server that asks for tokens, with two meetings."""
    data = tmp_path_factory.mktemp("guarded")
    async with serving(data, require_tokens=True) as server:
        server.admin = await make_token(data, "admin")
        for meeting, title in (("one", "Budget"), ("two", "Hiring")):
            said = [Describe(title=title), Utterance("Ana", "Shall we begin?")]
            await server.publish(meeting, said, server.admin)
        server.host = await make_token(data, "host", "one")
        yield server


async def paste(page, text):
    await page.get_by_label("Link or token").fill(text)
    await button(page, "Open").click()


async def test_a_host_pastes_a_token_which_stays_out_of_addresses(guarded, tabs):
    tabs.expect_errors(*REFUSALS)
    page = await tabs.open(f"{guarded.http}/meetings/one")
    await expect(page.locator("#status")).to_have_text("No access")
    assert "`" not in await page.inner_text("#notice")
    await assert_accessible(page)
    await paste(page, guarded.host)
    await expect(page.locator("#lines li")).to_have_count(1)
    assert page.url == f"{guarded.http}/meetings/one"

    async with page.context.expect_page() as opening:
        await page.get_by_role("link", name="Report").click()
    report = await opening.value
    await expect(report.frame_locator("#report").locator("body")).to_contain_text("Budget")
    assert not [url for url in tabs.requests if guarded.host in url.partition("#")[0]]

    home = await tabs.open(f"{guarded.http}/#token={guarded.admin}")
    await home.get_by_role("link", name="Watch Hiring").click()
    await expect(home.locator("#lines li")).to_have_count(1)


async def test_a_token_for_another_meeting_says_which_and_leads_there(guarded, tabs):
    tabs.expect_errors(*REFUSALS)
    for path in ("/meetings/two", "/", "/meetings/two/report"):
        page = await tabs.open(f"{guarded.http}{path}#token={guarded.host}")
        await expect(page.locator("#notice")).to_contain_text("This token opens “Budget”.")
    await page.get_by_role("link", name="Go there").click()
    await expect(page.locator("#title")).to_have_text("Budget")


async def test_a_pasted_link_opens_that_link(guarded, tabs):
    tabs.expect_errors(*REFUSALS)
    _, link = await guarded.call(
        "POST", "/v1/meetings/two/links", {"speaker": "Ana"}, guarded.admin
    )
    page = await tabs.open(f"{guarded.http}/meetings/one")
    await paste(page, link["url"])
    await expect(page.locator("#whose")).to_contain_text("Private view for Ana.")

    await guarded.call("DELETE", f"/v1/meetings/two/links/{link['id']}", token=guarded.admin)
    await expect(page.locator("#status")).to_have_text("No access")
    await paste(page, f"{guarded.http}/meetings/one#token={guarded.host}")
    await expect(page.locator("#lines li")).to_have_count(1)


async def test_a_stale_token_does_not_lock_out_of_a_server_that_needs_none(guarded, server, tabs):
    tabs.expect_errors(*REFUSALS)
    page = await tabs.open(f"{server.http}/#token={guarded.admin}")
    await expect(button(page, "Start a meeting")).to_be_visible()


async def test_the_reports_released_address_honours_a_token_in_a_browser(guarded, tabs):
    page = await tabs.open(f"{guarded.http}/v1/meetings/one/report#token={guarded.host}")
    await expect(page.frame_locator("#report").locator("h1")).to_have_text("Budget")
    assert (await guarded.fetch("/v1/meetings/one/report"))[0] == 401
