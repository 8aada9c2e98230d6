from assistant.messages import End, Utterance
from tests.streams.browser import MARKUP, ONE_LOOP, assert_accessible, expect

pytestmark = ONE_LOOP

DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
}"""


async def test_an_empty_home_shows_how_to_begin_and_the_way_works(server, tabs):
    page = await tabs.open(server.http, width=390)
    await expect(page.locator(".welcome")).to_contain_text("No meetings yet")
    await assert_accessible(page)
    address, message, _ = await page.locator(".guide pre").all_inner_texts()
    async with server.socket(address.removeprefix(server.url)) as socket:
        await socket.send(message)
        await socket.recv()
    await server.publish("retro", [Utterance(MARKUP, "Hello."), End()])

    live, past = (page.locator("#meetings section").nth(index) for index in range(2))
    await expect(live).to_contain_text("Live nowstandup")
    await expect(past).to_contain_text("Past meetingsretro")
    await expect(past).to_contain_text("</script><img")
    await assert_accessible(page)


async def test_a_dropped_file_is_replayed_and_a_bad_one_is_explained(server, tabs):
    page = await tabs.open(server.http)
    await expect(page.locator("#status")).to_have_text("Connected")
    await page.evaluate(DROP, ["bad.jsonl", '{"speaker": "Ana", "text": ""}'])
    await expect(page.locator("#imports .problem")).to_contain_text("`text` is empty")

    line = '{"speaker": "Ana", "text": "One more thing."}' + " " * 30_000 + "\n"  # many frames
    await page.evaluate(DROP, ["Weekly sync.jsonl", 30 * line])
    await page.locator("#imports").get_by_role("link", name="Replay").click()
    await expect(page.locator("#title")).to_have_text("Weekly-sync")
    await expect(page.locator("#status")).to_have_text("Replaying")
    await expect(page.locator("#scrubber")).to_have_attribute("max", "30")
