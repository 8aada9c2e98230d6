import asyncio

from click.testing import CliRunner

from assistant.messages import End, Rename, Utterance
from streams.cli import main
from streams.client import Client, ClientError
from tests.streams.servers import eventually, free_port, serving
from tests.support import invented_utterances


async def watch(url, **environment):
    arguments = ["watch", "m", "--url", url]
    return await asyncio.to_thread(CliRunner().invoke, main, arguments, env=environment)


async def test_a_pipe_gets_a_line_an_event_and_a_terminal_ends_on_a_summary(tmp_path):
    hostile = Utterance("Bo", "[red]Now\x1b[2J\nthen.")
    async with serving(tmp_path) as server:
        await server.publish("m", [*invented_utterances(20), hostile, Rename("Bo", "Bea"), End()])
        lines = (await watch(server.url)).stdout.splitlines()
        screen = (await watch(server.url, TTY_COMPATIBLE="1", TERM="xterm")).stdout
    assert lines[20].startswith("[last 20 remarks] ")
    assert lines[21].startswith("[next 20 remarks] ")
    assert lines[22:] == [r"Bo: [red]Now\x1b[2J then.", "[renamed] Bo is now Bea", "[ended]"]
    during, _, after = screen.partition("\x1b[?1049l")  # leaving the alternate screen
    assert "Waiting for the meeting to begin" in during
    assert "Share of the floor" in after


async def test_the_screen_outlasts_a_request_that_fails(tmp_path, monkeypatch):
    state, failed = Client.state, []

    async def failing_once(client, meeting):
        if not failed:
            failed.append(meeting)
            raise ClientError("unreachable", "the server is restarting")
        return await state(client, meeting)

    monkeypatch.setattr(Client, "state", failing_once)
    async with serving(tmp_path) as server:
        await server.publish("m", invented_utterances(3))
        watching = asyncio.create_task(watch(server.url, TTY_COMPATIBLE="1", TERM="xterm"))
        await eventually(lambda: failed)
        await server.publish("m", [End()])
        assert "Share of the floor" in (await watching).stdout


async def test_a_missing_server_is_said_plainly():
    result = await watch(f"ws://127.0.0.1:{free_port()}")
    assert result.exit_code == 1
    assert result.stderr.startswith("Error: ")
