"""From a microphone to the page, with real speech: Chromium plays a file as its microphone."""

import asyncio
import re

import pytest_asyncio

from tests.streams.audio.speech import audio_settings, conversation_wav, tracks, write_wav
from tests.streams.browser import ONE_LOOP, assert_accessible, expect
from tests.streams.dashboard.steps import button, confirm, row, state_of
from tests.streams.servers import make_token, serving

pytestmark = ONE_LOOP

SLOW = {"timeout": 300_000}  # the first run downloads a model


def models():
    audio = audio_settings()
    return {"speech_model": audio.speech_model, "voice_model": audio.voice_model}


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory):
    async with serving(tmp_path_factory.mktemp("data"), **models()) as address:
        yield address


def meeting_of(page):
    return page.url.rpartition("/")[2]


async def test_from_home_to_named_speakers_and_a_first_forecast(server, tabs):
    page = await tabs.open(server.http, microphone=conversation_wav())
    await button(page, "Start a meeting").click()
    await expect(page.get_by_role("dialog")).to_contain_text("Tell everyone")
    await page.get_by_label("Title", exact=True).fill("Garden")
    await page.get_by_label("Who is there").fill("Ana, Bo, Chidi")
    await button(page, "Start").click()  # the third click is the browser's own question

    await expect(page.locator("#listening")).to_have_text("Listening")
    await expect(page.get_by_role("meter")).to_have_attribute("aria-valuenow", re.compile("[5-9]."))
    await expect(button(page, "Head count: 3")).to_be_visible()
    for voice, name in enumerate(("Ana", "Bo", "Chidi"), 1):
        names = page.get_by_role("group", name=f"Name Voice {voice}")
        await button(names, name).click(**SLOW)
        await expect(row(page, name)).to_contain_text("remark")
    await expect(page.locator("#lines li", has_text="money").first).to_contain_text("Bo")
    await assert_accessible(page)
    await expect(page.locator("#right-now")).to_contain_text("Next 20, forecast", **SLOW)

    tap = button(page.get_by_role("group", name="Who is speaking"), "Bo")
    await tap.click()
    await expect(tap).to_have_attribute("aria-pressed", "true")
    await button(page, "Pause listening").click()
    await expect(page.locator("#listening")).to_be_empty()
    await button(page, "Resume listening").click()
    await expect(page.locator("#listening")).to_have_text("Listening")

    await button(page, "End").click()
    await confirm(page, "End the meeting")
    await expect(page.locator("#status")).to_have_text("Ended")
    await expect(page.locator("#listening")).to_be_empty()
    people = (await state_of(server, meeting_of(page)))["people"]
    assert {person["name"] for person in people if person["words"]} == {"Ana", "Bo", "Chidi"}


async def test_a_call_in_a_tab_is_heard_apart_from_the_hosts_microphone(server, tabs):
    page = await tabs.open(server.http, microphone=conversation_wav())
    await button(page, "Start a meeting").click()
    await page.get_by_label("A call in a browser tab").check()
    await page.get_by_label("Your name").fill("Maya")
    await button(page, "Start").click()
    await button(page, "Choose the call’s tab").click()
    await expect(page.get_by_role("meter")).to_have_count(2)
    await expect(page.locator("#lines li", has_text="Maya").first).to_be_visible(**SLOW)
    _, status = await server.call("GET", f"/v1/meetings/{meeting_of(page)}/audio")
    heard = {(stream["source"], stream["speaker"]) for stream in status["streams"]}
    assert heard == {("tab", None), ("microphone", "Maya")}

    home = await tabs.open(server.http)
    await expect(home.locator(".listings .status")).to_have_text("Listening")
    await home.goto(f"{page.url}/report")
    await expect(home.locator("#listening")).to_have_text("Listening")


async def test_three_devices_join_by_the_invitation_over_https(tmp_path, tabs):
    tabs.expect_errors("401", "409", "Authentication failed")
    trusting = {"ignore_https_errors": True}
    names = ("Ana", "Bo", "Chidi")
    async with serving(tmp_path, share=True, **models()) as server:
        admin = await make_token(tmp_path, "admin")
        host = await tabs.open(f"{server.http}/#token={admin}", **trusting)
        await button(host, "Start a meeting").click()
        await host.get_by_label("Everyone’s own phone").check()
        await button(host, "Start").click()
        await expect(host.get_by_role("img", name="QR code")).to_be_visible()
        invitation = await host.inner_text(".address")
        assert invitation.startswith("https://")

        async def join(name, **options):
            phone = await tabs.open(invitation, width=390, **trusting, **options)
            await phone.get_by_label("Your name").fill(name)
            await button(phone, "Join").click()
            return phone

        sounds = [write_wav(tmp_path / f"{n}.wav", one) for n, one in enumerate(tracks(3, 3))]
        joining = (join(name, microphone=wav) for name, wav in zip(names, sounds, strict=True))
        ana, bo, _ = await asyncio.gather(*joining)
        for name, word in zip(names, ("garden", "money", "water"), strict=True):
            line = host.locator("#lines li", has_text=word).first
            await expect(line.locator(".speaker")).to_have_text(name, **SLOW)
        await expect(ana.locator(".mine h2")).to_contain_text("You have made")
        await expect(ana.locator("#listening")).to_have_text("Listening")

        late = await join("ana")
        await expect(late.locator("#outcome")).to_contain_text("has this name")
        await expect(late.locator("#listening")).to_have_text("Listening")
        await ana.get_by_role("switch").click()
        await expect(host.locator(".guests li", has_text="Ana")).to_contain_text("Microphone off")
        for page in (host, ana, late):
            await assert_accessible(page)

        await button(host, "Remove Bo").click()
        await confirm(host, "Remove")
        await expect(bo.locator("#status")).to_have_text("No access")
        await button(host, "Close the invitation").click()
        await expect(late.locator("#notice")).to_contain_text("This invitation is closed")
        await ana.goto(invitation)
        await ana.get_by_role("link", name=re.compile("Continue as .Ana")).click()
        await expect(ana.locator("#status")).to_have_text("Live")
        await tabs.close()


async def test_a_recording_dropped_on_home_becomes_a_meeting(server, tabs, tmp_path):
    first, second, _ = tracks(3, 2)
    files = [
        write_wav(tmp_path / "audioAnaLee11234567890.wav", first),
        write_wav(tmp_path / "audioBo21234567890.wav", second),
    ]
    page = await tabs.open(server.http)
    await expect(page.locator("#content")).to_be_visible()
    await page.locator("#file").set_input_files(files)
    await page.locator("#imports").get_by_role("link", name="Open").click(**SLOW)
    await expect(page.locator("#floor .who bdi")).to_have_text(["Ana Lee", "Bo"])
    await expect(page.locator("#lines li", has_text="money")).to_contain_text("Bo")
