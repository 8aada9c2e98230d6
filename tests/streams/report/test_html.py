import pytest

from assistant.messages import End, Join, Utterance
from scripts.stage import demo
from streams.report import html_report
from streams.report.digest import Digest
from tests.streams.browser import MARKUP, ONE_LOOP, assert_accessible, expect
from tests.streams.servers import serving, undisturbed

pytestmark = ONE_LOOP


async def opened(tabs, folder, events, width=1440):
    path = folder / "report.html"
    path.write_text(html_report(events), "utf-8")
    return await tabs.open(path.as_uri(), width)


async def test_the_report_is_one_file_with_the_right_numbers(tabs, tmp_path):
    events = undisturbed("m", demo())
    page = await opened(tabs, tmp_path, events)
    await expect(page.locator(".card > header h2")).to_have_text(
        [
            *("Share of the floor", "Who had the floor", "Balance over time", "Who followed whom"),
            *("Longest turns", "Topics", "Forward flow", "Alerts"),
            "Forecasts against what happened",
        ]
    )
    digest = Digest(events)
    daniel = digest.people["Daniel"]
    shares = (daniel.acts / digest.acts, daniel.words / digest.words)
    shares += (daniel.seconds / digest.speaking_seconds,)
    first = page.locator(".shares tbody tr").first
    await expect(first.locator("b")).to_have_text([f"{share:.0%}" for share in shares])
    await expect(page.locator(".alert")).to_have_count(len(digest.alerts))
    await expect(page.locator(".longest q").first).to_have_text(digest.turns.longest[0].opening)
    assert tabs.requests == [page.url]
    assert (await page.pdf()).startswith(b"%PDF")
    await assert_accessible(page)


async def test_the_report_hides_no_transcript():
    page = html_report(undisturbed("m", demo()))
    assert "stood in the rain" not in page


async def test_markup_stays_text_and_no_other_script_runs(tabs, tmp_path):
    messages = [Utterance([MARKUP, "<!--<script> $data"][n % 2], MARKUP) for n in range(45)]
    page = await opened(tabs, tmp_path, undisturbed("m", messages), width=390)
    await expect(page.locator(".shares .name")).to_have_text([MARKUP, "<!--<script> $data"])
    await expect(page.locator(".longest q").first).to_have_text(MARKUP)
    assert await page.locator("img").count() == 0
    await assert_accessible(page)

    tabs.expect_errors("Content Security Policy")
    await page.evaluate(
        "document.body.append(Object.assign(document.createElement('script'),"
        "{ text: 'document.title = `ran`' }))"
    )
    assert await page.title() == "m · Meeting report"


@pytest.mark.parametrize(
    ("messages", "headline"),
    [
        ([End()], "Nothing was said"),
        ([Join("Ana"), Join("Bo")], "The meeting so far"),
        ([Utterance(None, "Hello."), Utterance(None, "Bye."), End()], "Speakers are not named"),
        ([*45 * [Utterance("Ana", "Hello.")], End()], "had the floor alone"),
    ],
)
async def test_a_meeting_with_little_in_it_still_has_a_report(tabs, tmp_path, messages, headline):
    async with serving(tmp_path) as server:
        await server.publish("m", messages)
        page = await tabs.open(f"{server.http}/v1/meetings/m/report")
        await expect(page.locator(".headline")).to_contain_text(headline)
    assert "NaN" not in await page.inner_html("main")
