"""Photograph every page with meetings of many shapes, on a phone and on a desktop.

python -m scripts.screenshots FOLDER [NAME...]

The README's picture is `python -m scripts.screenshots docs/images dashboard`.
"""

import asyncio
import sys
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Literal

from playwright.async_api import Browser

from assistant.messages import End, Join, Message, Utterance
from scripts.stage import NAMES, chromium, demo, recast, send, takeover
from streams.server.app import running_server
from streams.server.settings import Settings

_WIDTHS = (1440, 390)
_SCHEMES: tuple[Literal["light", "dark"], ...] = ("light", "dark")
_LONG_NAMES = (
    "Dr Maximiliana Featherstonehaugh-Cholmondeley (she/her), Regional Operations",
    "Conference Room 4B – Østerbro Campus – Front Microphone Array",
    "عبد الرحمن بن محمد الهاشمي",
    "佐藤 美咲",
    "SPEAKER_03",
)


def _meetings() -> dict[str, list[Message]]:
    return {
        "bike-launch": takeover(),
        "bike-launch-ended": demo(),
        **{f"{size}-people": recast(NAMES[:size], 310) for size in (2, 4, 9, 30)},
        "long-names": recast(_LONG_NAMES, 130),
        "empty": [Join(name) for name in NAMES[:3]],
        "no-names": [Utterance(None, m.text) for m in demo()[:60] if isinstance(m, Utterance)],
        "2000-acts": [*recast(NAMES[:6], 2000), End()],
    }


async def _photograph(browser: Browser, address: str, stem: Path) -> None:
    page = await browser.new_page()
    await page.goto(address)
    await page.wait_for_selector("#content:visible, #notice:visible, #report > *", strict=False)
    for width, scheme in product(_WIDTHS, _SCHEMES):
        await page.set_viewport_size({"width": width, "height": 900})
        await page.emulate_media(color_scheme=scheme, reduced_motion="reduce")
        await page.screenshot(path=f"{stem}-{width}-{scheme}.png", full_page=True)
    await page.close()


async def main(folder: Path, wanted: list[str]) -> None:
    with TemporaryDirectory() as data:
        async with running_server(Settings(port=0, data=Path(data))) as url, chromium() as browser:

            async def shoot(name: str, path: str) -> None:
                if not wanted or name in wanted:
                    await _photograph(browser, url + path, folder / name)

            await shoot("home-empty", "/")
            await shoot("not-begun", "/meetings/standup")
            for name, messages in _meetings().items():
                await send(url, name, messages)
                await shoot(name, f"/meetings/{name}")
            await shoot("home", "/")
            if not wanted or "dashboard" in wanted:
                page = await browser.new_page(viewport={"width": 1440, "height": 934})
                await page.goto(f"{url}/meetings/bike-launch")
                await page.wait_for_selector("#content")
                await page.screenshot(path=folder / "dashboard.png")
            for name in ("bike-launch-ended", "30-people", "long-names", "2000-acts", "empty"):
                await shoot(f"report-{name}", f"/v1/meetings/{name}/report")
            requests = (await browser.new_context()).request
            grant = await requests.get(f"{url}/v1/meetings/bike-launch/token?speaker=Priya")
            token = (await grant.json())["token"]
            await shoot("participant", f"/meetings/bike-launch/me#token={token}")


if __name__ == "__main__":
    asyncio.run(main(Path(sys.argv[1]), sys.argv[2:]))
