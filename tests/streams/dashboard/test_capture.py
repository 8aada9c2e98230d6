"""The page's side of listening: resampling, resending, and what it says when something is wrong."""

import json
from itertools import chain

import numpy as np
import pytest
import pytest_asyncio

from assistant.messages import Join
from tests.streams.audio.speech import audio_settings, write_wav
from tests.streams.browser import ONE_LOOP, expect
from tests.streams.dashboard.steps import Links, button, confirm, host_page
from tests.streams.servers import eventually, serving

pytestmark = ONE_LOOP

RESAMPLE = """async rate => {
    const context = new OfflineAudioContext(1, 1.05 * rate, rate);
    await context.audioWorklet.addModule("/static/audio/worklet.js");
    const framer = new AudioWorkletNode(context, "framer");
    const half = new GainNode(context, { gain: 0.4 });
    for (const frequency of [1000, 11000]) {
        const tone = new OscillatorNode(context, { frequency });
        tone.connect(half);
        tone.start();
    }
    half.connect(framer).connect(context.destination);
    const samples = [];
    context.startRendering();
    return new Promise(done => framer.port.onmessage = ({ data }) => {
        if (samples.push(...data) === 16000) done(samples);
    });
}"""
UPLINK = """async meeting => {
    const [{ Uplink }, { Server }] = await Promise.all(
        ["audio/uplink", "lib/server"].map(name => import(`/static/${name}.js`)));
    window.uplink = new Uplink(new Server(""), meeting, { speaker: "Ana" }, () => {});
    let number = 0;
    window.speak = frames => {
        while (frames--) uplink.send(new Int16Array(1600).fill(number++));
    };
}"""


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def server(tmp_path_factory):
    audio = audio_settings()
    models = {"speech_model": audio.speech_model, "voice_model": audio.voice_model}
    async with serving(tmp_path_factory.mktemp("data"), **models) as address:
        yield address


async def listen(page):
    await button(page, "Listen").click()
    await confirm(page, "Listen")


@pytest.mark.parametrize("rate", [44_100, 48_000])
async def test_a_tone_keeps_its_pitch_and_level_and_one_too_high_is_taken_out(server, tabs, rate):
    page = await tabs.open(server.http)
    samples = np.array(await page.evaluate(RESAMPLE, rate)) / 32767
    spectrum = np.abs(np.fft.rfft(samples)) / 8000
    assert spectrum[1000] == pytest.approx(0.4, abs=0.005)
    assert np.delete(spectrum, 1000).max() < 0.002


async def test_after_a_lost_connection_the_server_gets_every_byte_once(server, tabs, m):
    await server.publish(m, [Join("Ana")])
    links = Links()
    page = await tabs.open("about:blank")
    await page.clock.install()
    await page.route_web_socket("**/audio*", links.relay)
    await page.goto(server.http)
    await page.evaluate(UPLINK, m)
    await page.evaluate("speak(12)")
    await eventually(lambda: '{"type":"ack","received":38400}' in chain(*links.received), 120)
    links.cut()
    await page.evaluate("speak(30)")
    await page.clock.fast_forward(15_000)
    await page.evaluate("speak(3); uplink.ask('stop'); uplink.finished")

    received = b"".join(frame for sent in links.sent for frame in sent if isinstance(frame, bytes))
    assert received == np.repeat(np.arange(45, dtype="<i2"), 1600).tobytes()
    assert json.loads(links.received[-1][-1]) == {"type": "done"}


@pytest.mark.parametrize(
    ("fault", "message"),
    [
        ("NotAllowedError", "The microphone is blocked"),
        ("NotFoundError", "No microphone was found"),
    ],
)
async def test_a_blocked_or_missing_microphone_is_explained(server, tabs, m, fault, message):
    page = await host_page(server, tabs, m, [Join("Ana")])
    await page.evaluate(
        "name => { navigator.mediaDevices.getUserMedia = async () => { throw { name } } }", fault
    )
    await listen(page)
    await expect(page.locator("#notes")).to_contain_text(message)
    await expect(button(page, "Try again")).to_be_visible()
    await expect(page.locator("#listening")).to_be_empty()


async def test_a_silent_microphone_is_pointed_out_and_a_second_tab_is_kept_off_it(
    server, tabs, m, tmp_path
):
    silence = write_wav(tmp_path / "silence.wav", np.zeros(16_000))
    page = await host_page(server, tabs, m, [Join("Ana")], microphone=silence)
    await listen(page)
    async with page.context.expect_page() as opening:
        await page.get_by_role("link", name="Report").click()
    second = await opening.value
    await second.get_by_role("link", name="Meeting", exact=True).click()
    await expect(second.locator("#notes")).to_contain_text("Another tab of this browser")
    await page.bring_to_front()
    await expect(page.locator("#notes")).to_contain_text("The microphone is silent")


async def test_the_chosen_language_and_microphone_are_used(server, tabs, tmp_path):
    silence = write_wav(tmp_path / "silence.wav", np.zeros(16_000))
    page = await tabs.open(server.http, microphone=silence, permissions=["microphone"])
    await page.add_init_script("""
        const ask = navigator.mediaDevices.getUserMedia.bind(navigator.mediaDevices);
        navigator.mediaDevices.getUserMedia = async wish => (window.given = await ask(wish));""")
    await button(page, "Start a meeting").click()
    await page.get_by_label("Language").select_option(label="German")
    await page.get_by_role("combobox", name="Microphone").select_option(label="Fake Audio Input 2")
    await button(page, "Start").click()
    await expect(page.locator("#listening")).to_have_text("Listening")
    assert await page.evaluate("given.getTracks()[0].label") == "Fake Audio Input 2"
    path = f"/v1/meetings/{page.url.rpartition('/')[2]}"
    assert (await server.ask("GET", path))["language"] == "de"

    await button(page, "Title, date and series").click()
    await expect(page.get_by_label("Language")).to_have_value("de")
    await page.get_by_label("Language").select_option(label="Detect it")
    await confirm(page, "Save")
    assert (await server.ask("GET", path))["language"] is None


async def test_a_download_and_a_backlog_are_shown(server, tabs, m):
    """The server's frames are real, but for the figures that a fast machine never reaches."""
    await server.publish(m, [Join("Ana")])
    _, status = await server.call("GET", f"/v1/meetings/{m}/audio")
    status |= {"listening": True, "state": "listening"}

    def relay(to_page):
        to_page.connect_to_server().on_message(
            lambda frame: to_page.send(json.dumps(json.loads(frame) | {"listening": status}))
        )

    page = await tabs.open("about:blank")
    await page.route_web_socket("**/state", relay)
    status["loading"] = {"what": "Downloading the speech model", "done": 250, "total": 1000}
    await page.goto(f"{server.http}/meetings/{m}")
    await expect(page.locator("#notes")).to_contain_text("Downloading the speech model: 25%")
    status |= {"loading": None, "lag": 12}
    await server.publish(m, [Join("Bo")])
    await expect(page.locator("#notes")).to_contain_text("The transcript is 12 s behind")
