import pytest

from assistant import Describe, End, Join, Meeting, Rename, Utterance
from assistant.state.phrases import percent
from scripts.stage import NAMES, demo, recast
from streams.report import html_report
from tests.streams.browser import MARKUP, ONE_LOOP, assert_accessible, expect
from tests.streams.servers import serving

pytestmark = ONE_LOOP


def held(messages):
    meeting = Meeting("m", graphs=False)
    return meeting, list(meeting.run(messages))


async def opened(tabs, folder, meeting, width=1440, **options):
    path = folder / "report.html"
    path.write_text(html_report(meeting), "utf-8")
    return await tabs.open(path.as_uri(), width, **options)


async def test_the_report_is_one_file_with_the_right_numbers(tabs, tmp_path):
    meeting, _ = held([Describe(date="2026-03-12"), *demo()])
    page = await opened(tabs, tmp_path, meeting)
    sections = await page.locator(".card > header h2").all_inner_texts()
    assert sections[-2:] == ["Forward flow", "How the forecasts did"]
    assert {"Longest silences", "Who had the floor", "Who followed whom"} <= set(sections)
    await expect(page.locator(".cover")).to_contain_text("12 March 2026")
    await expect(page.locator(".advice")).to_have_count(1)
    first = max(meeting.state().people, key=lambda person: person.words)
    shares = [percent(share) for share in (first.share, first.word_share, first.time_share)]
    await expect(page.locator(".shares tbody tr").first.locator("b")).to_have_text(shares)
    assert tabs.requests == [page.url]
    assert (await page.pdf()).startswith(b"%PDF")
    await assert_accessible(page)

    async with page.expect_download() as saving:
        await page.get_by_role("button", name="Save").click()
    await (await saving.value).save_as(copy := tmp_path / "copy.html")
    saved = await tabs.open(copy.as_uri())
    assert await saved.inner_text("main") == await page.inner_text("main")


async def test_it_is_whole_without_scripts_and_cuts_no_name_short(tabs, tmp_path):
    names = [f"Conference Room Østerbro Campus Front Microphone {name}" for name in NAMES[:9]]
    meeting, _ = held([*recast(names, 90), End()])
    page = await opened(tabs, tmp_path, meeting, 390, java_script_enabled=False)
    assert sorted(await page.locator(".shares .name").all_inner_texts()) == sorted(names)
    await expect(page.get_by_role("button")).to_have_count(0)
    assert await page.evaluate("document.documentElement.scrollWidth") == 390


async def test_the_report_hides_no_transcript_and_can_be_made_from_events():
    meeting, events = held([*demo()[:-1], Rename("Daniel", "Dan"), End()])
    assert "stood in the rain" not in html_report(meeting)
    for page in (html_report(meeting), html_report(events)):
        assert ">Dan<" in page
        assert ">Daniel<" not in page


async def test_start_times_alone_give_a_clock():
    meeting, _ = held(Utterance("AB"[n % 2], "Go on, please.", 10.0 * n) for n in range(180))
    assert ">10:00</span>" in html_report(meeting)


async def test_markup_stays_text_and_no_other_script_runs(tabs, tmp_path):
    other = "<!--<script> {{ 7 * 7 }}"
    meeting, _ = held([Utterance([MARKUP, other][n % 2], MARKUP) for n in range(45)])
    page = await opened(tabs, tmp_path, meeting, width=390)
    await expect(page.locator(".shares .name")).to_have_text([MARKUP, other])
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
        ([Join("Ana"), Join("Bo")], "Nothing has been said yet"),
        ([Utterance(None, "Hello."), Utterance(None, "Bye."), End()], "Speakers are not named"),
        ([*45 * [Utterance("Ana", "Hello.")], End()], "had the floor alone"),
    ],
)
async def test_a_meeting_with_little_in_it_still_has_a_report(tabs, tmp_path, messages, headline):
    async with serving(tmp_path) as server:
        await server.publish("m", messages)
        page = await tabs.open(f"{server.http}/v1/meetings/m/report")
        await expect(page.locator(".headline")).to_contain_text(headline)
    assert "None" not in await page.inner_html("main")


async def test_a_series_remembers_who_is_who_until_its_meetings_are_deleted(tabs, tmp_path):
    people, one = "/v1/series/people?name=a/b", {"name": "Jane Roe", "labels": ["Jane Roe", "jroe"]}
    async with serving(tmp_path) as server:
        for day, label in enumerate(["Jane Roe", "jroe"], 1):
            facts = Describe(title=MARKUP, series="a/b", date=f"2026-03-0{day}")
            await server.publish(f"m{day}", [facts, *recast([label, MARKUP], 30), End()])
        assert await server.ask("GET", people) == {"suggestions": [one], "confirmed": []}
        await server.ask("POST", people, one | {"same": True})

    async with serving(tmp_path) as server:
        assert await server.ask("GET", people) == {"suggestions": [], "confirmed": [one]}
        page = await tabs.open(f"{server.http}/v1/series/report?name=a/b", 390)
        await expect(page.locator(".rows bdi")).to_have_text([MARKUP, "Jane Roe"])
        await assert_accessible(page)
        undone = await server.ask("POST", people, one | {"same": False})
        assert undone == {"suggestions": [], "confirmed": []}
        await server.fetch("/v1/meetings/m2", method="DELETE")
        await server.fetch("/v1/meetings/m1", method="DELETE")
        assert not [
            file for file in tmp_path.iterdir() if file.is_file() and b"jroe" in file.read_bytes()
        ]
