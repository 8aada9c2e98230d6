import re

import pytest
import pytest_asyncio

from assistant.messages import Chat, Describe, End, Join, Utterance
from streams.transcripts import read_recordings, transcript_files
from tests.streams.browser import MARKUP, ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import button, confirm
from tests.streams.servers import serving

pytestmark = ONE_LOOP

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


@pytest_asyncio.fixture(loop_scope="module")
async def server(tmp_path):
    """Home lists everything, so each test starts with nothing."""
    async with serving(tmp_path) as address:
        yield address


async def home(server, tabs, **options):
    page = await tabs.open(server.http, **options)
    await expect(page.locator("#content")).to_be_visible()
    return page


def captions(name, text):
    cues = f"WEBVTT\n\n00:00:01.000 --> 00:00:04.000\nAna: {text}\n"
    return {"name": name, "mimeType": "text/vtt", "buffer": cues.encode()}


async def test_home_shows_how_to_go_live_and_the_way_works(server, tabs):
    page = await home(server, tabs, width=390)
    await expect(page.locator(".welcome")).to_contain_text("No meetings yet")
    await server.publish("retro", [Utterance(MARKUP, "Hello."), End()])
    await expect(page.locator("#meetings")).to_contain_text("Past meetingsretro")
    await expect(page.locator("#meetings")).to_contain_text("</script><img")

    await page.get_by_text("Other ways to go live").click()
    *commands, address, message = await page.locator(".guide pre").all_inner_texts()
    _, info = await server.call("GET", "/v1/server")
    assert all(command.startswith(info["command"]) for command in commands)
    async with server.socket(address.removeprefix(server.url)) as socket:
        await socket.send(message)
        await socket.recv()
    await expect(page.locator("#meetings section").first).to_contain_text("Live nowstandup")
    await assert_accessible(page)
    await button(page, "Start a meeting").click()
    await assert_accessible(page)


async def test_no_file_is_lost_by_opening_the_first_result(server, tabs):
    page = await home(server, tabs)
    names = ["Weekly Sync 12 March 2026.vtt", "週次会議.vtt", "c.vtt", "d.vtt", "e.vtt"]
    await page.locator("#file").set_input_files([captions(name, f"On {name}") for name in names])
    await expect(page.locator("#imports")).to_contain_text("Added.")
    await page.locator("#imports").get_by_role("link", name="Replay").last.click()

    page = await home(server, tabs)
    titles = page.locator(".listings a.name")
    await expect(titles).to_have_count(5)
    await expect(titles.filter(has_text="週次会議")).to_have_count(1)
    await page.get_by_role("searchbox").fill("weekly sync")
    await expect(titles).to_have_count(1)
    await expect(page.locator(".listings .when")).to_contain_text("Mar 12, 2026")

    await page.locator("#file").set_input_files(captions("c.vtt", "On c.vtt"))
    await expect(page.locator("#imports")).to_contain_text("This file was added before.")


@pytest.mark.parametrize("way", ["dropped", "chosen"])
async def test_a_folder_gives_what_analyze_does(server, tabs, tmp_path_factory, way):
    board = tmp_path_factory.mktemp("calls") / "board"
    for day in range(1, 7):
        (call := board / f"2031-03-0{day}").mkdir(parents=True)
        (call / "transcript.vtt").write_bytes(captions("", f"On day {day}.")["buffer"])
        (call / "chat.txt").write_text("00:00:02\tBo:\tI cannot speak today\n")
    (call / "video1234567890.mp4").write_bytes(b"never sent")
    (call / ".DS_Store").touch()
    page = await home(server, tabs)
    if way == "chosen":
        await page.locator("#folder").set_input_files(board)
    else:
        devtools = await page.context.new_cdp_session(page)
        data = {"items": [], "files": [str(board)], "dragOperationsMask": 1}
        for kind in ("dragEnter", "dragOver", "drop"):
            drag = {"type": kind, "x": 300, "y": 300, "data": data}
            await devtools.send("Input.dispatchDragEvent", drag)
    await expect(page.locator("#imports li")).to_have_text(
        [re.compile(r"^Left out.*: video1234567890.mp4.$"), "Added 6 meetings."]
    )
    assert not [url for url in tabs.requests if "video" in url]
    await assert_accessible(page)

    stored = (await server.ask("GET", "/v1/meetings"))["meetings"][::-1]
    read = [read_recordings(file, within=board)[0] for file in transcript_files(board)]
    assert [(m["id"], m["title"], m["date"], m["series"], m["speakers"]) for m in stored] == [
        (each.id, each.title, each.date, "board", ["Ana", "Bo"]) for each in read
    ]
    await button(page, "Clear Added 6 meetings.").click()
    await expect(page.locator("#imports li")).to_have_count(1)


async def test_files_wait_for_room_on_the_server(server, tabs, monkeypatch):
    monkeypatch.setattr("streams.server.imports.jobs._MOST_RUNNING", 1)
    tabs.expect_errors("429")
    page = await home(server, tabs)
    await page.locator("#file").set_input_files([captions(f"{n}.vtt", f"On {n}.") for n in "abc"])
    await expect(page.locator("#imports .calm")).to_have_text(["Added."] * 3)


async def test_a_bad_file_is_explained_and_a_choice_of_column_is_offered(server, tabs):
    page = await home(server, tabs)
    await page.evaluate(DROP, ["bad.jsonl", '{"speaker": "Ana", "text": ""}'])
    await expect(page.locator("#imports .problem")).to_have_text(
        "Not added. No speech was found in it."
    )
    await button(page, "Clear bad.jsonl").click()
    await expect(page.locator("#imports li")).to_have_count(0)

    rows = "Ana,Shall we begin with the budget?,Sollen wir mit dem Budget beginnen?\n" * 3
    await page.evaluate(DROP, ["two.csv", "speaker,alpha,beta\n" + rows])
    await page.get_by_label("Which column holds what was said?").select_option("alpha")
    assert "--" not in await page.inner_text("#imports")
    await assert_accessible(page)
    await button(page, "Try again").click()
    await page.locator("#imports").get_by_role("link", name="Open").click()
    await expect(page.locator("#lines .text").last).to_have_text("Shall we begin with the budget?")


async def test_home_and_the_report_count_alike(server, tabs):
    said = [Utterance("Ana", "Hello. Shall we begin?", 0, 4), Utterance("Bo", "I am ready.", 5, 75)]
    await server.publish("m", [Join("Otter.ai Notetaker"), Chat("Cy", "Hi"), *said, End()])
    page = await home(server, tabs)
    await expect(page.locator(".listings small")).to_have_text(
        [re.compile("^.Ana. and .Bo.$"), "1:15 · 3 remarks"]
    )
    await page.get_by_role("link", name="Report of m").click()
    tiles = page.frame_locator("#report").locator(".tiles > div")
    await expect(tiles).to_have_text(["Length1:15", "People3", "Spoke2", "Remarks3"])


async def test_a_meeting_is_retitled_put_in_a_series_and_deleted(server, tabs):
    for name in ("one", "two"):
        await server.publish(name, [Utterance("Ana", "Hello."), End()])
    page = await home(server, tabs)
    await button(page, "Edit one").click()
    await page.get_by_label("Title", exact=True).fill("Réunion")
    await page.get_by_role("dialog").get_by_label("Series").fill("Weekly")
    await confirm(page, "Save")
    await page.locator("#series").select_option("Weekly")
    await expect(page.locator(".listings a.name")).to_have_text(["Réunion"])
    await page.locator("#file").set_input_files(captions("next.vtt", "Hello again."))
    await expect(page.locator(".listings .series")).to_have_text(["Weekly", "Weekly"])

    await button(page, "Delete Réunion").click()
    await confirm(page, "Delete")
    await expect(page.locator(".listings a.name")).to_have_text(["next"])
    assert (await server.fetch("/v1/meetings/one"))[0] == 404


async def test_beside_a_long_list_adding_comes_first_and_stays_in_sight(server, tabs):
    for number in range(30):
        await server.publish(f"m{number}", [Describe(title=f"Meeting {number}"), End()])
    page = await home(server, tabs)
    await expect(page.locator(".listings li")).to_have_count(25)
    for _ in range(2):
        await page.keyboard.press("Tab")
    await expect(page.locator("#file")).to_be_focused()
    await button(page, "Show more").click()
    await expect(page.locator(".listings li")).to_have_count(30)
    await page.evaluate(DROP, ["late.jsonl", '{"speaker": "Ana", "text": "Hello."}'])
    await expect(page.locator("#imports .calm")).to_be_in_viewport()
