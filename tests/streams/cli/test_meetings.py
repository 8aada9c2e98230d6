"""`meetings` and `replay`, as commands."""

import asyncio
import json
import os
import shutil

import msgspec
from click.testing import CliRunner

from assistant import Correct, End, Retract, Utterance
from assistant.messages import Describe
from streams.cli import main
from streams.journal import open_journal
from tests.streams.journal.pages import store
from tests.streams.servers import assert_same_events, undisturbed
from tests.support import invented_utterances, run_command


async def meetings(*arguments):
    return await asyncio.to_thread(CliRunner().invoke, main, ["meetings", *map(str, arguments)])


async def test_an_export_gives_back_the_same_meeting_though_someone_came_late(server, tmp_path):
    said = [*invented_utterances(45, ["Ana", "Bo"]), *invented_utterances(25, ["Late"], seed=1)]
    said = [Utterance(each.speaker, each.text, split=False) for each in said]
    wrong = Utterance("Bo", "Never said.", id="x")
    await server.publish("m", [wrong, Retract("x"), *said, End()])
    exported = (await meetings("export", "m", "--data", tmp_path / "data")).stdout
    assert "Never said" not in exported
    [again] = (await server.imported("again.jsonl", exported.encode()))["meetings"]

    def forecasts(events):
        return [
            {"seq": 0, "of": msgspec.to_builtins(e.speakers)}
            for e in events
            if e.type == "forecast"
        ]

    assert_same_events(forecasts(await server.events(again)), forecasts(undisturbed("m", said)))
    raw = await meetings("export", "m", "--messages", "--data", tmp_path / "data")
    assert json.loads(raw.stdout.splitlines()[1])["type"] == "retract"


async def test_a_mistyped_folder_is_an_error_and_is_not_made(tmp_path):
    for arguments in (["list"], ["export", "m"], ["delete", "m"], ["backup", tmp_path / "file"]):
        result = await meetings(*arguments, "--data", tmp_path / "dtaa")
        assert (result.exit_code, "no journal" in result.stderr) == (1, True)
    assert os.listdir(tmp_path) == []  # noqa: PTH208


async def test_a_read_only_copy_is_listed_and_exported(server, tmp_path, monkeypatch):
    said = Utterance("Ana", "Hello.", id="a")
    await server.publish("m", [Describe(title="a\x1b[2Jb"), said, Correct("a", text="Hi.")])
    await meetings("backup", tmp_path / "backup", "--data", tmp_path / "data")
    (tmp_path / "copy").mkdir()
    shutil.copy(tmp_path / "backup", tmp_path / "copy" / "journal.sqlite3")
    (tmp_path / "copy" / "journal.sqlite3").chmod(0o400)
    monkeypatch.setattr(os, "access", lambda path, mode: mode != os.W_OK)  # as if we were not root
    for place in (tmp_path / "copy", tmp_path / "backup"):
        assert r"m  a\x1b[2Jb" in (await meetings("list", "--data", place)).stdout
        assert '"text":"Hi."' in (await meetings("export", "m", "--data", place)).stdout
    assert [(each.name, each.stat().st_mode & 0o777) for each in (tmp_path / "copy").iterdir()] == [
        ("journal.sqlite3", 0o400)
    ]


async def test_a_damaged_meeting_exports_the_rest_and_says_so(tmp_path):
    said = [Utterance("Ana", f"Line {number}.") for number in range(3)]
    async with open_journal(tmp_path) as journal:
        await store(journal, "m", map(msgspec.json.encode, said))
    file = tmp_path / "journal.sqlite3"
    file.write_bytes(file.read_bytes().replace(b"Line 1.", b"Lime 1."))
    result = await meetings("export", "m", "--data", tmp_path)
    lines = [json.loads(line) for line in result.stdout.splitlines()]
    assert [line["text"] for line in lines[1:]] == ["Line 0.", "Line 2."]
    assert (result.exit_code, "damaged" in result.stderr) == (1, True)


async def test_standard_input_is_kept_open_resumed_and_added_to(server):
    lines = [json.dumps({"speaker": "Ana", "text": f"Line {number}."}) for number in range(6)]

    async def replay(fed, *flags):
        arguments = "replay", "-", "--url", server.url, "--language", "en", *flags
        result = await asyncio.to_thread(run_command, *arguments, input="\n".join(fed))
        assert "Streaming into meeting stdin." in result.stderr
        state = await server.client().state("stdin")
        return state.utterances, state.ended

    assert await replay(lines[:3], "--keep-open") == (3, False)
    assert await replay(lines, "--keep-open") == (6, False)
    assert await replay(lines[:2], "--append") == (8, True)
