import asyncio
from urllib.parse import quote

import msgspec

from tests.streams.audio.speech import audio_settings, own_wav
from tests.streams.servers import ServerProcess, eventually, serving
from tests.support import invented_utterances

TALK = b"Ana: Shall we start?\nBo: Yes, let us.\nAna: Good.\n"
LONG = b"\n".join(map(msgspec.json.encode, invented_utterances(6000)))


def uploads(data):
    return [path for path in data.glob("uploads/*/*") if path.name != "lock"]


async def listed(server):
    return [meeting["id"] for meeting in (await server.ask("GET", "/v1/meetings"))["meetings"]]


async def under_way(server):
    job = await server.ask("POST", "/v1/imports?name=long.jsonl", LONG)
    while not job["done"]:
        await asyncio.sleep(0.02)
        job = await server.ask("GET", f"/v1/imports/{job['id']}")
    assert job["done"] < job["total"]
    return job


async def test_the_same_file_is_recognised_and_another_takes_a_free_id(tmp_path):
    async with serving(tmp_path) as server:
        first = await server.imported("Weekly Sync.txt", TALK, "series=Weekly")
        again = await server.imported("Weekly Sync.txt", TALK)
        other = await server.imported("Weekly Sync.txt", TALK + b"Bo: Bye.\n")
        assert [job["duplicate"] for job in (first, again, other)] == [False, True, False]
        assert first["meetings"] == again["meetings"] != other["meetings"]
        stored = await server.ask("GET", f"/v1/meetings/{first['meetings'][0]}")
        assert (stored["title"], stored["series"], stored["ended"]) == (
            "Weekly Sync",
            "Weekly",
            True,
        )
        assert not uploads(tmp_path)

        await server.ask("DELETE", f"/v1/imports/{other['id']}")
        await server.ask("DELETE", f"/v1/meetings/{first['meetings'][0]}")
        assert await server.ask("GET", "/v1/imports") == {"imports": []}
        assert await listed(server) == other["meetings"]


async def calls_among(server, sizes):
    files = [{"name": name, "size": size} for name, size in sizes]
    found = await server.ask("POST", "/v1/imports/calls", {"files": files})
    calls = [[files[place]["name"] for place in call] for call in found["calls"]]
    return calls, [files[place]["name"] for place in found["passed_over"]]


async def test_files_are_grouped_into_calls_before_any_is_sent(tmp_path):
    tracks = [f"board/3/Audio Record/audio{name}11234567890.m4a" for name in ("Ana", "Bo")]
    wanted = [
        ["board/1/transcript.vtt", "board/1/chat.txt"],
        ["board/2/audio1234567890.m4a", "board/2/chat.txt"],
        [*tracks, "board/3/chat.txt"],
        ["notes.odd"],
    ]
    unwanted = ["board/1/video1234567890.mp4", "board/2/video1234567890.mp4", "board/logo.png"]
    sizes = [(name, 1001) for name in unwanted] + [(n, 1000) for call in wanted for n in call]
    async with serving(tmp_path) as server:
        assert await calls_among(server, sizes) == (wanted, unwanted)
        assert await calls_among(server, [("chat.txt", 9)]) == ([["chat.txt"]], [])
        assert await calls_among(server, [("a.vtt", 9)] * 2) == ([["a.vtt"]] * 2, [])
        assert not uploads(tmp_path)


async def test_in_a_folder_a_chat_is_told_from_a_transcript_that_is_called_one(server):
    name = "board/Coffee chat.txt"
    assert await calls_among(server, [(name, 50)]) == ([[name]], [])
    assert (await server.imported(name, TALK, "folder=true"))["state"] == "done"
    chat = b"00:00:02\tBo:\tHello\n00:00:09\tAna:\tHi\n"
    assert (await server.imported(name, chat, "folder=true"))["error"]["code"] == "no_speech"


async def test_only_one_calls_files_are_one_import(tmp_path):
    async with serving(tmp_path) as server:
        for second in ("b.txt", "a.txt", "a.txt/chat.txt", "other call chat.txt"):
            query = f"name=a.txt&size={len(TALK)}&name={quote(second)}&size={len(TALK)}"
            status, problem = await server.call("POST", f"/v1/imports?{query}", TALK * 2)
            assert (status, problem["code"], uploads(tmp_path)) == (400, "invalid_query", [])


async def test_a_files_name_neither_leaves_the_upload_nor_shows_the_servers_folders(tmp_path):
    async with serving(tmp_path / "data") as server:
        for name, title in (
            ("../../../../out.txt", "out"),
            (f"{tmp_path}/whole.txt", "whole"),
            ("議" * 150 + ".txt", "議" * 83),
            ("2031-03-04/transcript.txt", "2031-03-04"),
        ):
            [meeting] = (await server.imported(name, TALK + f"Bo: {title}".encode()))["meetings"]
            stored = await server.ask("GET", f"/v1/meetings/{meeting}")
            assert (stored["title"], stored["series"]) == (title, None)
        failed = await server.imported("board/empty.txt", b" ")
        assert failed["error"]["message"].startswith("board/empty.txt: ")
    assert list(tmp_path.iterdir()) == [tmp_path / "data"]


async def test_a_failure_offers_the_choices_that_settle_it(server):
    table = b"who,alpha,beta\nAna,Shall we start?,We could begin today.\nBo,Yes we can.,No.\n"
    failed = await server.imported("t.csv", table, "text_column=gamma")
    assert (failed["state"], failed["error"]["option"]) == ("failed", "text_column")
    assert "beta" in failed["error"]["choices"]
    assert "--" not in failed["error"]["message"]
    job = await server.imported("t.csv", table, "text_column=beta&speaker_column=who")
    history = await server.ask("GET", f"/v1/meetings/{job['meetings'][0]}/history")
    assert history["lines"][0]["text"] == "We could begin today."


async def test_each_kind_of_file_has_its_own_limit(server):
    for name, limit in (("a.vtt", "100 MB"), ("a.mp3", "recording")):
        headers = {"Content-Length": str(10**11)}
        status, _, body = await server.fetch(f"/v1/imports?name={name}", headers, "POST", b"")
        assert (status, limit in body.decode()) == (413, True)


async def test_an_import_is_unlisted_until_done_and_cancelling_leaves_nothing(tmp_path):
    async with serving(tmp_path) as server:
        job = await under_way(server)
        assert await listed(server) == []
        cancelled = await server.ask("DELETE", f"/v1/imports/{job['id']}")
        assert (cancelled["state"], cancelled["error"]["code"]) == ("failed", "cancelled")
        assert (await listed(server), uploads(tmp_path)) == ([], [])


async def test_an_upload_that_is_cut_short_leaves_nothing(tmp_path):
    async with serving(tmp_path) as server:
        _, writer = await asyncio.open_connection("127.0.0.1", int(server.http.rpartition(":")[2]))
        writer.write(b"POST /v1/imports HTTP/1.1\r\nHost: localhost\r\nContent-Length: 999\r\n\r\n")
        writer.write(TALK)
        await eventually(lambda: uploads(tmp_path))
        writer.close()
        await eventually(lambda: not uploads(tmp_path))
        assert await server.ask("GET", "/v1/imports") == {"imports": []}


async def test_after_a_kill_neither_the_upload_nor_half_a_meeting_is_left(tmp_path):
    with ServerProcess(tmp_path) as server:
        await under_way(server)
        server.kill()
        assert uploads(server.data)
        await asyncio.to_thread(server.start)
        assert (await listed(server), uploads(server.data)) == ([], [])


async def test_a_recording_with_a_file_per_person_is_one_meeting(tmp_path):
    files = {name: own_wav(index).read_bytes() for index, name in enumerate(["Ana", "Bo", "Cy"])}
    query = "&".join(f"name={name}.wav&size={len(data)}" for name, data in files.items())
    body, models = b"".join(files.values()), audio_settings()
    async with serving(
        tmp_path, speech_model=models.speech_model, voice_model=models.voice_model
    ) as server:
        for wrong in (b"", body[:100_000], body + b"more"):
            status, problem = await server.call("POST", f"/v1/imports?{query}", wrong)
            assert (status, "`size`" in problem["message"], uploads(tmp_path)) == (400, True, [])
        job = await server.finished(await server.ask("POST", f"/v1/imports?{query}", body))
        [meeting] = job["meetings"]
        assert sorted((await server.ask("GET", f"/v1/meetings/{meeting}"))["speakers"]) == [*files]
        assert not uploads(tmp_path)
