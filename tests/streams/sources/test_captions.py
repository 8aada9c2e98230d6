"""A caption file that is saved again and again."""

import asyncio
import signal
import subprocess
from pathlib import Path

import msgspec
from hypothesis import given
from hypothesis import strategies as st

from assistant import Utterance
from streams.client.captions import CaptionLines, caption_frames
from streams.transcripts import cues_so_far
from tests.streams.one_meeting import CUES
from tests.streams.sources.services import corrected, cue, translated
from tests.streams.sources.test_feeds import described
from tests.support import COMMAND


def clock(at):
    return f"10:{int(at) // 60:02}:{int(at) % 60:02}"


def zoom_file(cues):
    return "".join(f"[{one.speaker}] {clock(one.start)}\n{one.text}\n\n" for one in cues).encode()


def followed(*savings, earlier=()):
    """What one `follow` makes of these savings of a file."""
    lines = CaptionLines("file")
    frames = [
        msgspec.to_builtins(caption)
        for cues in savings
        for caption in lines.changes(
            cues_so_far(zoom_file(cues)), clock(cues[0].start).encode() if cues else b""
        )
    ]
    return [*earlier, *translated("captions", frames, earlier)]


def expected(cues):
    return [one[:3] for one in cues]


def kinds(translations):
    return [type(message).__name__ for message, _ in translations]


def test_a_revised_line_is_a_correction_and_a_removed_one_a_retraction():
    revised = [CUES[0], CUES[1]._replace(text="The glass comes."), CUES[3]._replace(speaker="Bo")]
    heard = followed(CUES[:4], CUES[:4], [*revised, CUES[4]])
    assert sorted(kinds(heard)[4:]) == ["Correct", "Correct", "Retract", "Utterance"]
    assert corrected(heard) == expected([*revised, CUES[4]])


def test_a_half_written_file_takes_nothing_back():
    assert kinds(followed(CUES[:9], [], CUES[:2], CUES[:10])) == ["Utterance"] * 10


def test_a_heading_that_stood_alone_is_taken_back():
    lines = CaptionLines("file")
    captions = lines.changes([Utterance(None, "Garden Sync")], b"")
    captions += lines.changes([Utterance(*one[:3]) for one in CUES[:2]], b"10:00:00")
    heard = translated("captions", msgspec.to_builtins(captions))
    assert corrected(heard) == expected(CUES[:2])


def test_the_last_two_lines_may_be_joined():
    parts = [cue("Ana", "The glass", 0), cue("Ana", "is late.", 2)]
    whole = [cue("Ana", "The glass is late.", 0)]
    assert corrected(followed(parts, whole)) == expected(whole)


def test_a_file_that_keeps_only_its_latest_lines_loses_none():
    assert corrected(followed(CUES[:8], CUES[3:12], CUES[6:20])) == expected(CUES[:20])


def test_another_call_in_the_same_file_does_not_overwrite_the_first():
    heard = corrected(followed(CUES[:8], CUES[20:26]))
    assert [one[:2] for one in heard] == [one[:2] for one in CUES[:8] + CUES[20:26]]


@given(st.lists(st.tuples(st.integers(0, 3), st.integers(0, 99), st.booleans()), max_size=12))
def test_the_meeting_is_the_file_as_last_saved_however_often_follow_is_started(steps):
    cues, heard, savings = CUES[:2], [], []
    for more, which, restart in steps:
        cues = cues + CUES[len(cues) : len(cues) + more]
        which %= len(cues)
        cues[which] = cues[which]._replace(text=f"{cues[which].text} And so on.")
        savings.append(cues)
        if restart:
            heard, savings = followed(*savings, earlier=heard), []
    assert corrected(followed(*savings, cues, earlier=heard)) == expected(cues)


async def test_a_saving_during_the_last_read_is_read_again(tmp_path, monkeypatch):
    file, stop, read = tmp_path / "captions.txt", asyncio.Event(), Path.read_bytes
    file.write_bytes(zoom_file(CUES[:2]))

    def saved_meanwhile(path):
        monkeypatch.undo()
        data = read(path)
        file.write_bytes(zoom_file(CUES[:3]))
        return data

    stop.set()
    monkeypatch.setattr(Path, "read_bytes", saved_meanwhile)
    frames = [frame async for frame in caption_frames(file, stop, print)]
    assert corrected(translated("captions", frames)) == expected(CUES[:3])


async def test_the_command_follows_a_file_until_it_is_interrupted(server, tmp_path):
    file = tmp_path / "meeting_saved_closed_caption.txt"
    command = [*COMMAND, "follow", "captions", file, "--meeting", "m", "--url", server.url]
    follow = await asyncio.create_subprocess_exec(*command, stderr=subprocess.PIPE)
    events = server.client().events("m")
    try:
        assert b"Waiting for" in await follow.stderr.readline()
        file.write_bytes(zoom_file([CUES[0]._replace(text="Morning, Al."), CUES[1]]))
        assert (await anext(events)).text == "Morning, Al."
        (tmp_path / "new").write_bytes(zoom_file(CUES[:9]))
        (tmp_path / "new").replace(file)
        while (event := await anext(events)).type != "corrected":
            pass
        assert event.text == CUES[0].text
        file.write_bytes(zoom_file(CUES))
        follow.send_signal(signal.SIGINT)
        assert await follow.wait() == 0
    finally:
        if follow.returncode is None:
            follow.kill()
        await events.aclose()
    state = await described(server, "m")
    assert (state["ended"], state["utterances"]) == (True, len(CUES))
