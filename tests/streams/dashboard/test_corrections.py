"""What a host can change: names, lines, roles, alerts and the meeting's own facts."""

import asyncio

from assistant.messages import End, Utterance
from scripts.stage import NAMES, recast, takeover
from tests.streams.browser import ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import (
    act_on,
    assert_shares,
    button,
    confirm,
    host_page,
    row,
    shows,
    state_of,
)

pytestmark = ONE_LOOP


async def rename(page, name, to, label="Rename"):
    await act_on(page, name, "Rename")
    await page.get_by_label("New name").fill(to)
    await confirm(page, label)


async def test_renaming_by_keyboard_keeps_a_colour_and_the_focus(server, tabs, m):
    page = await host_page(server, tabs, m, recast(NAMES[:3], 50))
    colour = await row(page, "Bo").locator(".avatar").get_attribute("style")
    await row(page, "Bo").get_by_role("button").focus()
    await server.publish(m, [Utterance("Ana", "A redraw must not take the focus away.")])
    await shows(page, 51)
    await page.keyboard.press("Enter")
    await expect(button(page, "Rename")).to_be_visible()
    for key in ("Tab", "Enter", "B", "e", "a", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator("#floor .who bdi")).to_have_text(["Ana", "Bea", "Chidi"])
    await expect(page.locator("#lines .speaker", has_text="Bo")).to_have_count(0)
    assert await row(page, "Bea").locator(".avatar").get_attribute("style") == colour
    await expect(button(row(page, "Bea"), "Rename")).to_be_focused()


async def test_a_standing_alert_follows_a_rename_a_merge_and_its_undoing(server, tabs, m):
    page = await host_page(server, tabs, m, takeover())
    alert = page.locator(".alert[data-active][data-kind=dominating] .message")
    await expect(alert).to_contain_text("Daniel has")
    await rename(page, "Daniel", "Dan")
    await expect(alert).to_contain_text("Dan has")
    before = await state_of(server, m)

    await rename(page, "Dan", "Maya", "Merge")
    await expect(alert).to_contain_text("Maya has")
    merged = await state_of(server, m)
    assert len(merged["people"]) == len(before["people"]) - 1
    await assert_shares(page, merged)

    await act_on(page, "Maya", "Undo merge")
    await confirm(page, "Separate")
    await expect(alert).to_contain_text("Dan has")
    await assert_shares(page, before)


async def test_a_slow_server_shows_progress_and_a_double_click_asks_once(server, tabs, m):
    page = await host_page(server, tabs, m, recast(NAMES[:3], 5))
    answered, asked = asyncio.Event(), []

    async def slowly(route):
        asked.append(route.request.url)
        await answered.wait()
        await route.continue_()

    await page.route("**/ingest", slowly)
    await row(page, "Bo").locator(".floor-row").click()
    await button(page, "Private link").dblclick()
    await expect(page.get_by_role("img", name="QR code")).to_be_visible()
    await confirm(page, "Close")  # there was only one

    await act_on(page, "Bo", "Rename")
    await page.get_by_label("New name").fill("Bea")
    await button(page.get_by_role("dialog"), "Rename").dblclick()
    await expect(page.get_by_role("dialog")).to_contain_text("Working…")
    answered.set()
    await expect(row(page, "Bea")).to_be_visible()
    assert len(asked) == 1


async def test_lines_and_roles_are_corrected_after_the_end_while_looking_back(server, tabs, m):
    lines = [Utterance(NAMES[number % 2], f"Line {number}.") for number in range(8)]
    page = await host_page(server, tabs, m, [*lines, End()])
    await page.locator("#scrubber").fill("5")
    await expect(page.locator("#lines li")).to_have_count(5)

    await page.locator("#transcript").focus()
    for key in ("ArrowUp", "ArrowUp", "Enter"):
        await page.keyboard.press(key)
    await expect(page.get_by_label("What they said")).to_have_value("Line 3.")
    await assert_accessible(page)
    await page.get_by_label("Who said it").select_option(label="Someone else…")
    await page.get_by_label("Their name").fill("Chidi")
    await page.get_by_label("What they said").fill("Other words.")
    await confirm(page, "Save")
    await expect(page.locator("#lines li").nth(3)).to_contain_text("ChidiOther words.")
    await assert_shares(page, await state_of(server, m, "?until=5"))

    await button(page, "Correct: Line 0.").click()
    await button(page, "Retract").click()
    await confirm(page, "Retract for good?")
    await expect(page.locator("#lines .text").first).to_have_text("Line 1.")
    assert await page.evaluate("document.activeElement !== document.body")

    await act_on(page, "Ana", "Role")
    await page.get_by_role("combobox", name="Role").select_option("chair")
    await confirm(page, "Save")
    await expect(row(page, "Ana")).to_contain_text("Chair")
    await expect(page.locator("#status")).to_have_text("Looking back")


async def test_an_alert_is_dismissed(server, tabs, m):
    page = await host_page(server, tabs, m, takeover())
    alert = page.locator(".alert[data-active][data-kind=dominating]")
    await button(alert, "Dismiss").press("Enter")
    await expect(alert).to_have_count(0)
    assert await page.evaluate("Boolean(document.activeElement.closest('.host'))")


async def test_an_alert_is_muted_and_unmuted(server, tabs, m):
    page = await host_page(server, tabs, m, takeover())
    alert = page.locator(".alert[data-active][data-kind=dominating]")
    await button(alert, "Mute…").click()
    await confirm(page, "Mute")
    await expect(alert).to_have_count(0)
    assert (await state_of(server, m))["muted"] == [{"kind": "dominating", "speaker": "Daniel"}]
    await button(page, "Unmute").click()
    await expect(page.locator(".muted")).to_have_count(0)


async def test_a_meeting_is_retitled_put_in_a_series_and_ended(server, tabs, m):
    page = await host_page(server, tabs, m, recast(NAMES[:2], 5))
    await button(page, "Title, date and series").click()
    await page.get_by_label("Title", exact=True).fill("週次会議")
    await page.get_by_label("Series", exact=True).fill("R&D / weekly")
    await confirm(page, "Save")
    await expect(page.locator("#title")).to_have_text("週次会議")
    link = page.get_by_role("link", name="R&D / weekly")
    await expect(link).to_have_attribute("href", "/series/R%26D%20%2F%20weekly")

    await button(page, "End").click()
    await confirm(page, "End the meeting")
    await expect(page.locator("#status")).to_have_text("Ended")
