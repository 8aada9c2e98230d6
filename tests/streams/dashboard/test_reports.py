"""The page that holds a meeting's or a series' report."""

from assistant.messages import Describe, End, Rename, Utterance
from scripts.stage import demo
from tests.streams.browser import ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import button

pytestmark = ONE_LOOP


async def test_a_report_is_shown_whole_and_saved_as_the_server_wrote_it(server, tabs, m):
    await server.publish(m, [*demo()[:60], Describe(title="Bike launch"), End()])
    page = await tabs.open(f"{server.http}/meetings/{m}/report", width=390)
    report = page.frame_locator("#report").locator("html")
    await expect(report).to_contain_text("Bike launch")
    await expect(page.locator("#title")).to_have_text("Bike launch")
    assert await report.evaluate("root => root.scrollHeight <= innerHeight + 1")

    async with page.expect_download() as saving:
        await button(page, "Save").click()
    download = await saving.value
    assert download.suggested_filename == "Bike launch.html"
    assert (await download.path()).read_bytes() == (await server.fetch(f"/v1/meetings/{m}/report"))[
        2
    ]


async def test_an_open_report_follows_the_end_and_later_corrections(server, tabs, m):
    await server.publish(m, [Utterance("Ana", "Shall we begin?")])
    page = await tabs.open(f"{server.http}/meetings/{m}/report")
    report = page.frame_locator("#report")
    await expect(page.locator("#status")).to_have_text("Live")
    await expect(report.locator(".cover")).to_contain_text("Still going on")
    await server.publish(m, [End()])
    await expect(report.locator(".cover")).not_to_contain_text("Still going on")
    await server.ask("POST", f"/v1/meetings/{m}/ingest", Rename("Ana", "Anna"))
    await expect(report.locator(".headline")).to_contain_text("Anna")


async def test_a_missing_meeting_or_series_is_explained(server, tabs):
    tabs.expect_errors("404")
    for path, what in (("/meetings/none/report", "meeting"), ("/series/none", "series")):
        page = await tabs.open(server.http + path)
        await expect(page.locator("#notice")).to_contain_text(f"There is no such {what}")
    await assert_accessible(page)


async def test_labels_of_one_person_are_confirmed_once(server, tabs, m):
    for week, label in enumerate(("Jane Roe", "janeroe"), 1):
        facts = Describe(title=f"Week {week}", date=f"2026-03-0{week}", series="R&D / weekly")
        said = [Utterance(label, "Shall we begin?"), Utterance("Bo", "Yes, let us begin.")]
        await server.publish(f"{m}-{week}", [facts, *said, End()])
    page = await tabs.open(server.http)
    await page.get_by_role("link", name="R&D / weekly").first.click()
    report = page.frame_locator("#report")
    await expect(report.locator("body")).to_contain_text("janeroe")
    await button(page, "Yes, one person").click()
    await expect(page.locator("#suggestions")).to_contain_text("Counted as one person (1)")
    await page.reload()
    await expect(report.locator("body")).to_contain_text("Jane Roe")
    await expect(button(page, "Yes, one person")).to_have_count(0)

    await report.get_by_role("link", name="Week 2").first.click()
    await expect(page.locator("#title")).to_have_text("Week 2")
