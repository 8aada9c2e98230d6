"""What a release stored opens in every later one. Never regenerate a file here: add another."""

import shutil
from pathlib import Path

from assistant import End, Utterance
from tests.streams.servers import serving


async def test_a_meeting_in_format_1_opens_whole_and_goes_on(tmp_path):
    shutil.copy(Path(__file__).with_name("format-1.sqlite3"), tmp_path / "journal.sqlite3")
    async with serving(tmp_path) as server:
        await server.publish("kept", [*[Utterance("Bo", "Go on.", split=False)] * 18, End()])
        events = await server.events("kept")
    assert [event.seq for event in events] == list(range(1, len(events) + 1))
    assert [event.type for event in events[:27]] == [
        "joined", *["utterance"] * 20, "window", "forecast", *["utterance"] * 2, "renamed", "left",
    ]  # fmt: skip
    first, second = (event for event in events if event.type == "window")
    assert set(first.counts) == {"Ana", "Bo", "Cy", "Di"}
    assert second.counts["Bob"] >= 18
