import asyncio
import json
import re
from collections import Counter

from assistant.events import AlertEvent, ForecastEvent, UtteranceEvent, WindowEvent
from assistant.messages import End, Join, Leave, Rename, Utterance
from scripts.stage import NAMES, demo, recast, takeover
from tests.streams.browser import MARKUP, ONE_LOOP, assert_accessible, expect
from tests.streams.servers import free_port, serving, undisturbed

pytestmark = ONE_LOOP

UNTIL_DANIEL_TAKES_OVER = takeover()


def only(kind, events):
    return [event for event in events if isinstance(event, kind)]


def row(page, name):
    return page.locator("#floor li[data-key]").filter(has=page.get_by_title(name, exact=True))


async def shows(page, utterances):
    await expect(page.locator("#scrubber")).to_have_js_property("valueAsNumber", utterances)


async def drawing(page):
    """Everything drawn: each element's tag, attributes and text, in order."""
    return await page.locator("#content").evaluate(
        """content => [...content.querySelectorAll("*")].map(element => [
            element.tagName,
            Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
            element.childElementCount ? "" : element.textContent,
        ])"""
    )


async def test_a_replay_appears_live_with_the_right_numbers(server, tabs):
    page = await tabs.open(f"{server.http}/meetings/m")
    await expect(page.locator("#notice")).to_contain_text("has not begun")
    await server.publish("m", UNTIL_DANIEL_TAKES_OVER[:10])
    await expect(page.locator("#glance")).to_contain_text("First forecast in 15 remarks")
    await expect(page.locator("#glance")).to_contain_text(re.compile("Not heard yet: .Daniel"))

    await server.publish("m", UNTIL_DANIEL_TAKES_OVER[10:])
    events = undisturbed("m", UNTIL_DANIEL_TAKES_OVER)
    said = only(UtteranceEvent, events)
    await shows(page, len(said))
    await expect(page.locator("#status")).to_have_text("Live")
    await expect(page.locator(".headline")).to_have_text(
        re.compile("Daniel. has most of the floor")
    )
    await expect(page.locator("#lines .text").last).to_have_text(said[-1].text)

    acts = Counter(event.speaker for event in said for _ in range(event.acts))
    forecast = only(ForecastEvent, events)[-1]
    for name, (outlook, *_) in forecast.speakers.items():
        share = f"{int(100 * acts[name] / acts.total() + 0.5)}%"
        await expect(row(page, name).locator(".so-far")).to_have_text(f"{share} of all remarks.")
        await row(page, name).get_by_role("button").first.click()
        amount = f"About {int(outlook.acts + 0.5)}" if outlook.acts >= 0.5 else "Under 1"
        await expect(row(page, name)).to_contain_text(f"{amount} of the next 20 remarks")
        await expect(row(page, name).locator(".next small")).to_contain_text(str(outlook.high))
        reasons = row(page, name).locator(".reasons li")
        await expect(reasons).to_have_text(forecast.reasons[name], ignore_case=True)
    counts = only(WindowEvent, events)[-1].counts
    latest = ", ".join(f"{name} {count}" for name, count in counts.items() if count)
    await expect(page.locator(".share-bar").nth(1)).to_have_accessible_name(latest)

    raised = [alert for alert in only(AlertEvent, events) if alert.state == "raised"]
    cleared = {alert.id for alert in only(AlertEvent, events) if alert.state == "cleared"}
    active = [alert.message for alert in reversed(raised) if alert.id not in cleared]
    assert active
    await expect(page.locator(".alert[data-active] .message")).to_have_text(active)
    await expect(page.locator("#announcer p").last).to_have_text(raised[-1].message)
    await assert_accessible(page)
    assert all(url.startswith((server.http, server.url)) for url in tabs.requests)


async def test_a_late_joiner_and_a_page_that_outlived_a_restart_agree(tmp_path, tabs):
    tabs.expect_errors("ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE")
    port = free_port()
    changes = [Rename("Hana", "Hana K"), Join("Guest"), Rename("Tomás", "Maya"), Leave("Guest")]
    async with serving(tmp_path, port=port) as server:
        await server.publish("m", demo()[:70])
        early = await tabs.open(f"{server.http}/meetings/m")
        await shows(early, 65)
    await expect(early.locator("#status")).to_have_text("Reconnecting…")

    async with serving(tmp_path, port=port) as server:
        await server.publish("m", [*demo()[70:100], *changes])
        await expect(early.locator("#status")).to_have_text("Live")
        await server.publish("m", demo()[100:170])
        late = await tabs.open(f"{server.http}/meetings/m")
        await shows(early, 165)
        await shows(late, 165)
        assert await drawing(early) == await drawing(late)
        await expect(late.locator("#announcer")).to_be_empty()  # what is past is no news


async def test_a_link_that_dies_silently_is_noticed_and_nothing_is_lost(server, tabs):
    links = []

    def relay(to_page):
        links.append(link := {"dead": False})
        to_page.connect_to_server().on_message(lambda frame: link["dead"] or to_page.send(frame))

    await server.publish("m", demo()[:10])
    page = await tabs.open("about:blank")
    await page.clock.install()
    await page.route_web_socket("**/events*", relay)
    await page.goto(f"{server.http}/meetings/m")
    await shows(page, 5)
    links[0]["dead"] = True
    await server.publish("m", demo()[10:15])
    async with asyncio.timeout(30):
        while len(links) == 1:
            await page.clock.fast_forward(5000)
            await asyncio.sleep(0.1)
    await shows(page, 10)


async def test_markup_in_names_and_speech_stays_text(server, tabs):
    names = [MARKUP, "__proto__", "constructor"]
    await server.publish("m", [Utterance(names[n % 3], MARKUP, split=False) for n in range(45)])
    page = await tabs.open(f"{server.http}/meetings/m", width=390)
    await expect(page.locator("#floor .name")).to_have_text(names)
    await expect(page.locator("#lines .text").last).to_have_text(MARKUP)
    await row(page, MARKUP).get_by_role("button").click()
    await page.get_by_role("button", name="Rename").click()
    await expect(page.get_by_role("dialog")).to_have_accessible_name(f"Rename {MARKUP}")
    assert await page.locator("main img, dialog img, body script").count() == 0

    tabs.expect_errors("Content Security Policy")
    await page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'),"
        "{ text: 'document.title = `ran`' }))"
    )
    assert await page.title() == "m · Meeting Assistant"


async def test_renaming_by_keyboard_keeps_a_colour_and_merging_is_spelled_out(server, tabs):
    await server.publish("m", recast(NAMES[:3], 50))
    page = await tabs.open(f"{server.http}/meetings/m")
    colour = await row(page, "Bo").locator(".avatar").get_attribute("style")
    await row(page, "Bo").get_by_role("button").focus()
    await server.publish("m", [Utterance("Ana", "A redraw must not take the focus away.")])
    await shows(page, 51)
    await page.keyboard.press("Enter")
    await expect(page.get_by_role("button", name="Rename")).to_be_visible()
    for key in ("Tab", "Enter", "B", "e", "a", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator("#floor .name")).to_have_text(["Ana", "Bea", "Chidi"])
    await expect(page.locator("#lines")).not_to_contain_text("Bo")
    assert await row(page, "Bea").locator(".avatar").get_attribute("style") == colour

    await page.get_by_role("button", name="Rename").click()
    await page.get_by_label("New name").fill("Ana")
    await page.get_by_role("button", name="Merge").click()
    await expect(page.locator("#floor .name")).to_have_text(["Ana", "Chidi"])
    chidi = sum(m.speaker == "Chidi" for m in recast(NAMES[:3], 50) if isinstance(m, Utterance))
    await expect(row(page, "Ana")).to_contain_text(f"{51 - chidi} remarks")


async def test_a_replay_pauses_scrubs_and_speeds_to_the_end(server, tabs):
    await server.publish("whole", [*demo()[:75], End()])
    await server.publish("part", demo()[:50])
    page = await tabs.open(f"{server.http}/meetings/whole?replay")
    await expect(page.locator("#status")).to_have_text("Replaying")
    await page.get_by_role("button", name="Pause").click()
    await expect(page.locator("#status")).to_have_text("Paused")

    for position in (60, 45):  # forwards, then back
        await page.locator("#scrubber").fill(str(position))
    await expect(page.locator("#lines li")).to_have_count(45)
    then = await tabs.open(f"{server.http}/meetings/part")
    await shows(then, 45)
    assert await page.inner_text("#content") == await then.inner_text("#content")

    await page.get_by_label("Speed").select_option("64")
    await page.get_by_role("button", name="Play").click()
    await expect(page.locator("#status")).to_have_text("Ended")
    await shows(page, 70)


async def test_a_paused_live_meeting_holds_still_and_catches_up(server, tabs):
    await server.publish("m", demo()[:30])
    page = await tabs.open(f"{server.http}/meetings/m")
    await page.get_by_role("button", name="Pause").click()
    await server.publish("m", demo()[30:40])
    await expect(page.locator("#scrubber")).to_have_attribute("max", "35")
    await expect(page.locator("#lines li")).to_have_count(25)
    await page.get_by_role("button", name="Back to live").click()
    await expect(page.locator("#lines li")).to_have_count(35)


async def test_a_point_on_the_flow_chart_opens_that_line_of_the_transcript(server, tabs):
    lines = [Utterance(None, f"Line {number}") for number in range(200)]
    await server.publish("m", lines)
    page = await tabs.open(f"{server.http}/meetings/m")
    await expect(page.locator(".headline")).to_have_text("Speakers are not named")
    await page.get_by_label("Place in the transcript").fill("50")
    await server.publish("m", [Utterance(None, "The newest line")])
    await shows(page, 201)
    chosen = page.locator("#lines [aria-current] .text")
    await expect(chosen).to_have_text("Line 50")
    await expect(chosen).to_be_in_viewport()
    await expect(page.locator("#lines li")).to_have_count(60)

    await page.get_by_role("button", name="Latest").click()
    await expect(page.locator("#lines .text").last).to_have_text("The newest line")
    await expect(page.get_by_role("button", name="Latest")).to_be_hidden()


async def test_thirty_people_fit_a_phone(server, tabs):
    await server.publish("m", recast([f"{name} {'Longname' * 20}" for name in NAMES], 60))
    page = await tabs.open(f"{server.http}/meetings/m", width=390)
    await expect(page.locator(".floor-row")).to_have_count(30)
    await assert_accessible(page)


async def test_a_deleted_meeting_leaves_the_page(server, tabs):
    await server.publish("m", demo()[:10])
    page = await tabs.open(f"{server.http}/meetings/m")
    await shows(page, 5)
    assert json.loads((await server.fetch("/v1/meetings/m", method="DELETE"))[2])["deleted"]
    await expect(page.locator("#status")).to_have_text("Deleted")
    await expect(page.locator("#content")).to_be_hidden()
