"""What the host's page shows, live and looking back."""

import re

from assistant.messages import Chat, End, Join, Leave, Rename, Utterance
from scripts.stage import NAMES, demo, recast, takeover
from tests.streams.browser import MARKUP, ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import (
    act_on,
    assert_shares,
    button,
    host_page,
    row,
    shows,
    state_of,
)
from tests.streams.servers import free_port, serving

pytestmark = ONE_LOOP


def lines_in(messages):
    return sum(isinstance(message, Utterance) for message in messages)


async def drawing(page):
    """Everything drawn: each element's tag, attributes and text, in order."""
    return await page.locator("#content").evaluate(
        """content => [...content.querySelectorAll("*")].map(element => [
            element.tagName,
            Object.fromEntries([...element.attributes].map(({ name, value }) => [name, value])),
            element.childElementCount ? "" : element.textContent,
        ])"""
    )


async def test_a_meeting_appears_live_with_the_servers_figures(server, tabs, m):
    messages = takeover()
    page = await tabs.open(f"{server.http}/meetings/{m}")
    await expect(page.locator("#notice")).to_contain_text("has not begun")
    await server.publish(m, messages[:10])
    await expect(page.locator("#right-now")).to_contain_text(
        re.compile(r"First forecast in \d+ rem")
    )
    await expect(page.locator("#right-now")).to_contain_text(re.compile("Not heard yet: .Daniel"))

    await server.publish(m, messages[10:])
    await shows(page, lines_in(messages))
    state = await state_of(server, m)
    await expect(page.locator("#status")).to_have_text("Live")
    await expect(page.locator(".headline")).to_have_text(state["headline"])
    await expect(page.locator("#lines .text").last).to_have_text(messages[-1].text)
    await assert_shares(page, state)
    for name, (outlook, *_) in state["forecast"]["speakers"].items():
        await row(page, name).locator(".floor-row").click()
        amount = f"About {int(outlook['acts'] + 0.5)}" if outlook["acts"] >= 0.5 else "Under 1"
        await expect(row(page, name)).to_contain_text(f"{amount} of the next 20 remarks")
        reasons = row(page, name).locator(".reasons li")
        await expect(reasons).to_have_text(state["forecast"]["reasons"][name], ignore_case=True)
    recent = [f"{p['name']} {p['recent_acts']}" for p in state["people"] if p["recent_acts"]]
    await expect(page.locator(".share-bar").nth(1)).to_have_accessible_name(", ".join(recent))

    standing = [alert["message"] for alert in reversed(state["alerts"])]
    assert standing
    await expect(page.locator(".alert[data-active] .message")).to_have_text(standing)
    await expect(page.locator("#announcer")).to_contain_text("Daniel")
    await expect(page.locator(".chapters li")).to_have_count(len(state["chapters"]))
    await assert_accessible(page)
    assert all(url.startswith((server.http, server.url)) for url in tabs.requests)


async def test_a_late_joiner_and_a_page_that_outlived_a_restart_agree(tmp_path, tabs):
    tabs.expect_errors("ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE")
    port = free_port()
    changes = [Rename("Hana", "Hana K"), Join("Guest"), Rename("Tomás", "Maya"), Leave("Guest")]
    async with serving(tmp_path, port=port) as server:
        early = await host_page(server, tabs, "m", demo()[:70])
    await expect(early.locator("#status")).to_have_text("Reconnecting…")

    async with serving(tmp_path, port=port) as server:
        await server.publish("m", [*demo()[70:100], *changes])
        await expect(early.locator("#status")).to_have_text("Live")
        late = await host_page(server, tabs, "m", demo()[100:170])
        for page in (early, late):
            await shows(page, lines_in(demo()[:170]))
        assert await drawing(early) == await drawing(late)
        await expect(late.locator("#announcer")).to_be_empty()  # what is past is no news


async def test_markup_in_names_and_speech_stays_text(server, tabs, m):
    names = [MARKUP, "__proto__", "constructor"]
    lines = [Utterance(names[n % 3], MARKUP, split=False) for n in range(45)]
    page = await host_page(server, tabs, m, lines, width=390)
    await expect(page.locator("#floor .who bdi")).to_have_text(names)
    await expect(page.locator("#lines .text").last).to_have_text(MARKUP)
    await act_on(page, MARKUP, "Rename")
    await expect(page.get_by_role("dialog")).to_have_accessible_name(f"Rename {MARKUP}")
    assert await page.locator("main img, dialog img, body script").count() == 0

    tabs.expect_errors("Content Security Policy")
    await page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'),"
        "{ text: 'document.title = `ran`' }))"
    )
    assert await page.title() == f"{m} · Meeting Assistant"


async def test_a_replay_pauses_scrubs_and_speeds_to_the_end(server, tabs, m):
    await server.publish(m, [*demo()[:75], Rename("Hana", "Hana K"), End()])
    page = await tabs.open(f"{server.http}/meetings/{m}?replay")
    await expect(page.locator("#status")).to_have_text("Replaying")
    await button(page, "Pause").click()
    await expect(page.locator("#status")).to_have_text("Looking back")

    for position in (60, 45):  # forwards, then back
        await page.locator("#scrubber").fill(str(position))
    await expect(page.locator("#lines li")).to_have_count(45)
    await assert_shares(page, await state_of(server, m, "?until=45"))
    await expect(row(page, "Hana K")).to_be_visible()

    await page.get_by_label("Speed").select_option("64")
    await button(page, "Play").click()
    await expect(page.locator("#status")).to_have_text("Ended")
    await shows(page, lines_in(demo()[:75]))


async def test_a_paused_meeting_holds_still_and_the_transcript_follows_the_controls(
    server, tabs, m
):
    lines = [Utterance(NAMES[number % 2], f"Line {number}") for number in range(90)]
    page = await host_page(server, tabs, m, lines[:80])
    newest = page.locator("#lines .text").last
    await button(page, "Pause").click()
    await server.publish(m, lines[80:])
    await expect(page.locator("#scrubber")).to_have_attribute("max", "90")
    await expect(newest).to_have_text("Line 79")

    for move, line in (
        (page.locator("#scrubber").fill("70"), "Line 69"),
        (button(page, "Back to live").press("Enter"), "Line 89"),
    ):
        await page.locator("#transcript").evaluate("reader => { reader.scrollTop = -600 }")
        await expect(button(page, "Latest")).to_be_visible()
        await move
        await expect(newest).to_have_text(line)
        await expect(button(page, "Latest")).to_be_hidden()
        assert await page.locator("#transcript").evaluate("reader => reader.scrollTop") == 0
    await expect(button(page, "Pause")).to_be_focused()  # "Back to live" has gone


async def test_a_point_on_the_flow_chart_opens_that_line_of_the_transcript(server, tabs, m):
    page = await host_page(server, tabs, m, [Utterance(None, f"Line {n}") for n in range(200)])
    await expect(page.locator(".headline")).to_have_text("Speakers are not named")
    await page.get_by_label("Place in the transcript").fill("50")
    await server.publish(m, [Utterance(None, "The newest line")])
    await shows(page, 201)
    chosen = page.locator("#lines [aria-current] .text")
    await expect(chosen).to_have_text("Line 50")
    await expect(chosen).to_be_in_viewport()
    await expect(page.locator("#lines li")).to_have_count(60)

    await button(page, "Latest").click()
    await expect(page.locator("#lines .text").last).to_have_text("The newest line")


async def test_a_mark_on_the_scrubber_shows_what_was_said_there(server, tabs, m):
    page = await host_page(server, tabs, m, demo())
    history = (await server.call("GET", f"/v1/meetings/{m}/history"))[1]
    chapters = (await state_of(server, m))["chapters"]
    episode = next(one for one in history["alerts"] if one["alert"]["kind"] == "dominating")
    await expect(page.locator("#marks [data-action=chapter]")).to_have_count(len(chapters))
    for mark, line in (
        (page.locator("#marks [data-action=chapter]").last, chapters[-1]["first_line"]),
        (page.locator(f"#marks [data-value={episode['alert']['id']}]"), episode["raised_line"] - 1),
    ):
        await mark.click()
        await shows(page, line + 1)
        chosen = page.locator("#lines [aria-current] .text")
        await expect(chosen).to_have_text(history["lines"][line]["text"])
        await expect(chosen).to_be_in_viewport()
    await expect(page.locator(".alert[data-active][data-kind=dominating]")).to_be_visible()


async def test_an_ended_meeting_has_no_forecast_and_the_reports_times(server, tabs, m):
    page = await host_page(server, tabs, m, demo())
    await expect(page.locator("#floor .lane")).to_have_count(5)
    await expect(page.locator("#floor")).not_to_contain_text("Next 20")
    await expect(page.locator("#floor .expected")).to_have_count(0)
    shown = page.locator(".alert:not([data-kind=topic_shift]) .kind button")
    times = await shown.all_text_contents()
    await page.goto(f"{server.http}/v1/meetings/{m}/report")
    await expect(page.locator(".alerts .soft")).to_have_text(times[::-1])


async def test_the_label_under_a_resting_pointer_stays_true(server, tabs, m):
    def window(speakers):
        return [Utterance(speakers[n % len(speakers)], "Go on.") for n in range(20)]

    page = await host_page(server, tabs, m, window(["Ana", "Bo"]))
    lane = row(page, "Ana").locator(".lane")
    await lane.hover(position={"x": 0.72 * (await lane.bounding_box())["width"], "y": 20})
    await expect(page.locator(".readout")).to_contain_text("10 of 20 remarks")
    await server.publish(m, window(["Ana", "Ana", "Ana", "Bo"]))
    await expect(page.locator(".readout")).to_contain_text("15 of 20 remarks")


async def test_thirty_people_fit_a_phone_and_can_be_told_apart(server, tabs, m):
    names = [f"Participant {number} {'Longname' * 20}" for number in range(1, 31)]
    page = await host_page(server, tabs, m, recast(names, 60), width=390)
    await expect(page.locator(".floor-row")).to_have_count(30)
    labels = await page.locator(".turn-graph .caption").all_text_contents()
    assert len(set(labels)) == len(labels) == 12
    await assert_accessible(page)

    await page.locator(".floor-row").last.focus()
    for _ in range(20):
        await page.keyboard.press("Shift+Tab")
        top = await page.evaluate("document.activeElement.getBoundingClientRect().top")
        assert top >= (await page.locator(".bar").bounding_box())["height"]


async def test_those_who_only_wrote_in_the_chat_are_named_and_folded_away(server, tabs, m):
    page = await host_page(server, tabs, m, [Utterance("Ana", "Hello."), Chat("Bo", "Hi"), End()])
    await expect(page.locator(".absences")).to_have_text(re.compile("^In the chat only: .Bo.$"))
    await expect(row(page, "Bo")).to_be_hidden()
    await page.get_by_text("In the chat only (1)").click()
    await expect(row(page, "Bo")).to_contain_text("1 chat message")


async def test_someone_quiet_who_has_just_spoken_is_not_said_to_be_silent(server, tabs, m):
    talk = [Utterance(NAMES[number % 2], "Let us go on.") for number in range(85)]
    page = await host_page(server, tabs, m, [Utterance("Cy", "Good morning."), *talk])
    await expect(row(page, "Cy")).to_contain_text("Quiet for 85 remarks")
    await server.publish(m, [Utterance("Cy", "I agree with that.")])
    await expect(row(page, "Cy")).to_contain_text("Quiet lately")


async def test_the_logo_leads_home(server, tabs, m):
    page = await host_page(server, tabs, m, demo()[:10])
    await page.get_by_role("link", name="All meetings").click()
    await expect(button(page, "Start a meeting")).to_be_visible()


async def test_a_deleted_meeting_leaves_the_page(server, tabs, m):
    page = await host_page(server, tabs, m, demo()[:10])
    await server.call("DELETE", f"/v1/meetings/{m}")
    await expect(page.locator("#status")).to_have_text("Deleted")
    await expect(page.locator("#content")).to_be_hidden()
