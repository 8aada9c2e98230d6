"""Photograph every page with meetings of many shapes, on a desktop and, dark, on a phone.

python -m scripts.screenshots FOLDER [NAME...]

The README's picture is `python -m scripts.screenshots docs/images dashboard`. It listens, so
where the voice model cannot be downloaded, set VOICE_MODEL to its file.
"""

import asyncio
import os
import sys
import wave
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

import numpy as np
from playwright.async_api import Browser, Page, expect

from assistant.messages import Describe, End, Join, Message, Utterance
from scripts.stage import NAMES, chromium, demo, launch, recast, send, takeover
from streams.server.app import running_server
from streams.server.settings import Settings

_LOOKS: dict[int, Literal["light", "dark"]] = {1440: "light", 390: "dark"}
_GROUPS = (2, 9, 30)
_LONG_NAMES = (
    "Dr Maximiliana Featherstonehaugh-Cholmondeley (she/her), Regional Operations",
    "Conference Room 4B – Østerbro Campus – Front Microphone Array",
    "عبد الرحمن بن محمد الهاشمي",
    "佐藤 美咲",
    "SPEAKER_03",
)


def _meetings() -> dict[str, list[Message]]:
    launch_day = Describe(title="Bike launch", series="Product weekly")
    return {
        "bike-launch": [*takeover(), launch_day],
        "bike-launch-ended": [*demo(), launch_day, Describe(date="2026-03-12")],
        **{f"{size}-people": recast(NAMES[:size], 310) for size in _GROUPS},
        "long-names": recast(_LONG_NAMES, 130),
        "empty": [Join(name) for name in NAMES[:3]],
        "no-names": [Utterance(None, m.text) for m in demo()[:60] if isinstance(m, Utterance)],
    }


class _Photographer:
    def __init__(self, browser: Browser, url: str, folder: Path, wanted: list[str]) -> None:
        self.browser, self.url, self.folder, self.wanted = browser, url, folder, wanted

    def wants(self, name: str) -> bool:
        return not self.wanted or name in self.wanted

    async def shoot(self, name: str, path: str, click: str | None = None) -> None:
        if not self.wants(name):
            return
        async with await self.browser.new_page() as page:
            await page.goto(self.url + path)
            await page.wait_for_selector("#content:visible, #notice p:visible", strict=False)
            if click:
                await page.click(click)
            for width, scheme in _LOOKS.items():
                await page.set_viewport_size({"width": width, "height": 900})
                await page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
                await page.screenshot(path=self.folder / f"{name}-{width}.png", full_page=not click)

    async def token(self, path: str, **body: str) -> str:
        async with await self.browser.new_context() as context:
            reply = await context.request.post(self.url + path, data=body)
            return str((await reply.json())["token"])

    async def listening(self, meeting: str, hum: Path) -> None:
        """The microphone is really on, and hears a hum. The speech is the invented meeting's."""
        with wave.open(str(hum), "wb") as file:
            file.setparams((1, 2, 16_000, 0, "NONE", ""))
            file.writeframes((2500 * np.sin(np.arange(16_000) * np.pi / 80)).astype("<i2").data)
        async with await launch(self.browser.browser_type, hum) as browser:
            page = await browser.new_page(viewport={"width": 1440, "height": 1100})
            await page.goto(f"{self.url}/meetings/{meeting}")
            await _listen(page)
            await page.screenshot(path=self.folder / "dashboard.png")


async def _listen(page: Page) -> None:
    await page.get_by_role("button", name="Listen").click()
    await page.get_by_role("dialog").get_by_role("button", name="Listen").click()
    await expect(page.get_by_role("button", name="Give a head count")).to_be_visible(timeout=6e5)
    await expect(page.locator("#notes")).to_be_empty(timeout=6e5)
    await page.evaluate("document.activeElement.blur()")
    await page.mouse.move(0, 0)


async def _photograph(camera: _Photographer, scratch: Path) -> None:
    await camera.shoot("home-empty", "/")
    await camera.shoot("start", "/", click="text=Start a meeting")
    await camera.shoot("not-begun", "/meetings/standup")
    for name, messages in _meetings().items():
        await send(camera.url, name, messages)
        await camera.shoot(name, f"/meetings/{name}")
    await camera.shoot("home", "/")
    await camera.shoot("series", "/series/Product weekly")
    if camera.wants("dashboard"):
        await camera.listening("bike-launch", scratch / "hum.wav")
    for size in _GROUPS:
        meeting = f"{size}-people"
        invitation = await camera.token(f"/v1/meetings/{meeting}/invitation")
        await camera.shoot(f"invitation-{size}", f"/meetings/{meeting}")
        await camera.shoot(f"join-{size}", f"/join#{invitation}")
        link = await camera.token(f"/v1/meetings/{meeting}/links", speaker="Bo")
        await camera.shoot(f"participant-{size}", f"/p?microphone#{link}")
        await send(camera.url, meeting, [End()])
        await camera.shoot(f"review-{size}", f"/p#{link}")
        await camera.shoot(f"report-{size}", f"/meetings/{meeting}/report")


async def main(folder: Path, wanted: list[str]) -> None:
    with TemporaryDirectory() as scratch:
        voices = Path(file) if (file := os.environ.get("VOICE_MODEL")) else None
        settings = Settings(port=0, data=Path(scratch), speech_model="tiny", voice_model=voices)
        async with running_server(settings) as url, chromium() as browser:
            await _photograph(_Photographer(browser, url, folder, wanted), Path(scratch))


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
