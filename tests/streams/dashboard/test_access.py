"""The participant's page, and pages on a server that asks for tokens."""

import json

from assistant.events import AlertEvent, ForecastEvent, WindowEvent
from assistant.messages import Rename
from scripts.stage import demo, takeover
from streams.access.tokens import Signer, new_grant
from streams.journal import open_journal
from tests.streams.browser import ONE_LOOP, assert_accessible, expect
from tests.streams.servers import serving, undisturbed

pytestmark = ONE_LOOP


async def private_link(server, tabs, name):
    host = await tabs.open(f"{server.http}/meetings/m")
    await host.locator(".floor-row", has_text=name).click()
    await host.get_by_role("button", name="Private link").click()
    link = await host.get_by_label("Send it to them alone").input_value()
    await host.close()
    tabs.frames.clear()
    return link


async def test_a_participant_gets_their_own_figures_and_nobody_elses_alerts(server, tabs):
    messages = takeover()
    events = undisturbed("m", messages)
    about = {event.speaker for event in events if isinstance(event, AlertEvent)}
    assert "Daniel" in about
    await server.publish("m", messages[:5])
    page = await tabs.open(await private_link(server, tabs, "Hana"), width=390)
    await expect(page.locator(".mine h2")).to_have_text("Hana, your share so far")

    await server.publish("m", [*messages[5:], Rename("Hana", "Hana K")])
    await expect(page.locator(".mine h2")).to_have_text("Hana K, your share so far")
    counts = [event.counts["Hana"] for event in events if isinstance(event, WindowEvent)]
    share = int(100 * sum(counts) / (20 * len(counts)) + 0.5)
    await expect(page.locator(".gauge")).to_have_text(f"{share}%of {20 * len(counts)} remarks")
    await expect(page.locator(".even")).to_have_text("An equal share is 20%")
    outlook = [event for event in events if isinstance(event, ForecastEvent)][-1].speakers["Hana"][
        0
    ]
    await expect(page.locator(".outlook")).to_contain_text(f"{outlook.low} to {outlook.high}")

    alerts = [event for event in map(json.loads, tabs.frames) if event["type"] == "alert"]
    assert {alert["speaker"] for alert in alerts} <= {"Hana", None}
    for other in ("Daniel", "Priya", "Maya", "Tomás"):
        assert other not in "".join(tabs.frames)
    await assert_accessible(page)


async def test_a_nudge_speaks_to_the_person_it_is_about(server, tabs):
    await server.publish("m", demo()[:5])
    page = await tabs.open(await private_link(server, tabs, "Daniel"), width=390)
    await expect(page.locator(".nudges")).to_have_text("No nudges for you just now.")
    await server.publish("m", takeover()[5:])
    await expect(page.locator(".nudges")).to_contain_text("You have been carrying")
    await expect(page.locator("#announcer")).to_contain_text("You have been carrying")
    await assert_accessible(page)


async def test_without_a_private_link_the_participants_page_asks_for_nothing(server, tabs):
    await server.publish("m", demo()[:30])
    page = await tabs.open(f"{server.http}/meetings/m/me")
    await expect(page.locator("#notice")).to_contain_text("Open your private link")
    assert not [url for url in tabs.requests if "/v1/" in url]


async def test_a_host_pastes_a_token_which_stays_out_of_addresses(tmp_path, tabs):
    tabs.expect_errors("401", "Authentication failed")
    async with open_journal(tmp_path, None, serving=False) as journal:
        signer = Signer(journal)
        await signer.refresh()
    admin = signer.sign(new_grant("admin", None, None, 600))
    host = signer.sign(new_grant("host", "m", None, 600))

    async with serving(tmp_path, require_tokens=True) as server:
        await server.publish("m", demo()[:30], admin)
        page = await tabs.open(f"{server.http}/meetings/m")
        await expect(page.locator("#status")).to_have_text("No access")
        await assert_accessible(page)
        await page.get_by_label("Link or token").fill(host)
        await page.get_by_role("button", name="Open").click()
        await expect(page.locator("#lines li")).to_have_count(25)
        assert page.url == f"{server.http}/meetings/m"

        async with page.expect_download() as saving:
            await page.get_by_role("link", name="Report").click()
        download = await saving.value
        assert download.suggested_filename == "m.html"
        assert "Meeting report" in (await download.path()).read_text("utf-8")
        assert not [url for url in tabs.requests if host in url.partition("#")[0]]

        home = await tabs.open(f"{server.http}/#token={admin}")
        await home.get_by_role("link", name="Watch m").click()
        await expect(home.locator("#lines li")).to_have_count(25)
