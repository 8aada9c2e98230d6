"""A browser and invented meetings, for whatever photographs, times or tests the pages."""

import shutil
from collections.abc import AsyncIterator, Iterable, Sequence
from contextlib import asynccontextmanager
from itertools import cycle, islice
from pathlib import Path
from random import Random
from typing import TYPE_CHECKING

from assistant.messages import Join, Message, Utterance
from streams.client import Client
from streams.demo import MEETING
from streams.transcripts import read_recordings

if TYPE_CHECKING:
    from playwright.async_api import Browser, BrowserType

_OFFLINE = (
    "--disable-gpu",
    "--disable-quic",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
)
_FAKE_DEVICES = ("--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream")

NAMES = (
    "Ana", "Bo", "Chidi", "Dara", "Emil", "Farah", "Goran", "Hui", "Ines", "Jonas",
    "Kavya", "Luis", "Mei", "Noor", "Oskar", "Paulo", "Quinn", "Rosa", "Sami", "Tove",
    "Uma", "Viktor", "Wanjiru", "Xin", "Yusuf", "Zoe", "Aiko", "Bram", "Cleo", "Dev",
)  # fmt: skip


@asynccontextmanager
async def chromium() -> AsyncIterator["Browser"]:
    from playwright.async_api import async_playwright

    async with async_playwright() as playwright, await launch(playwright.chromium) as browser:
        yield browser


async def launch(kind: "BrowserType", microphone: Path | None = None) -> "Browser":
    """The Chromium on PATH, kept from calling home. It can have a WAV file as its microphone."""
    flags = [*_OFFLINE]
    if microphone:
        flags += [*_FAKE_DEVICES, f"--use-file-for-fake-audio-capture={microphone}"]
    return await kind.launch(executable_path=shutil.which("chromium"), args=flags)


async def send(
    url: str, meeting: str, messages: Iterable[Message], token: str | None = None
) -> None:
    async with Client(url, token).publisher(meeting) as publisher:
        for message in messages:
            await publisher.send(message)


def demo() -> list[Message]:
    return read_recordings(MEETING)[0].messages


def takeover() -> list[Message]:
    """The demo, up to when Daniel has taken over and Priya has faded."""
    return demo()[:232]


def recast(names: Sequence[str], acts: int) -> list[Message]:
    """The demo's lines, over and over, spoken by other people. The meeting is left open."""
    random = Random(0)
    talkativeness = [random.paretovariate(1.5) for _ in names]
    lines = cycle(message.text for message in demo() if isinstance(message, Utterance))
    messages: list[Message] = [Join(name) for name in names]
    speaker, time = names[0], 0.0
    for text in islice(lines, acts):
        if random.random() < 0.6:
            speaker = random.choices(names, talkativeness)[0]
        end = time + 0.4 * len(text.split())
        messages.append(Utterance(speaker, text, start=time, end=end, split=False))
        time = end + 0.5
    return messages
