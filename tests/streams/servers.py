"""Real servers for tests, on free loopback ports: in this process, or in one of their own."""

import asyncio
import json
import socket
import subprocess
import time
import urllib.error
import urllib.request
from contextlib import asynccontextmanager, suppress
from urllib.parse import quote

import msgspec
import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from assistant.alerts import AlertSettings
from assistant.events import encode_event
from assistant.forecast import load_forecaster
from assistant.meeting import Meeting
from streams.access.authority import Authority
from streams.client import Client
from streams.hosting.shared_models import SharedModels
from streams.journal import open_journal
from streams.server.app import running_server
from streams.server.settings import Settings
from tests.support import COMMAND

_DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def free_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def wait_until(condition, seconds=30):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.02)
    return result


async def eventually(condition, seconds=30):
    return await asyncio.to_thread(wait_until, condition, seconds)


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


def bearer(token):
    return {"Authorization": f"Bearer {token}"} if token else {}


async def make_token(data, role, meeting=None, speaker=None, seconds=600):
    async with open_journal(data) as journal:
        authority = Authority(journal)
        await authority.signer.refresh()
        return await authority.token(await authority.grant(role, meeting, speaker, seconds))


async def knock(server, method, path, is_socket, headers):
    """The status of a request, where an open WebSocket counts as 200."""
    if not is_socket:
        return (await server.fetch(path, headers, method))[0]
    try:
        async with server.socket(path, additional_headers=headers):
            return 200
    except InvalidStatus as refused:
        return refused.response.status_code


class Address:
    """What a user can do with a server's address."""

    def __init__(self, http):
        self.http = http
        self.url = http.replace("http", "ws", 1)

    def client(self, token=None, **options):
        return Client(self.url, token, **options)

    def socket(self, path, token=None, **options):
        options.setdefault("additional_headers", bearer(token))
        return connect(self.url + path, max_size=None, close_timeout=0.2, proxy=None, **options)

    def get(self, path, headers=None, method="GET", body=None):
        """Status, headers and body. It blocks, so use `fetch` beside a server in this process."""
        request = urllib.request.Request(self.http + path, body, headers or {}, method=method)
        try:
            response = _DIRECT.open(request, timeout=60)
        except urllib.error.HTTPError as error:
            response = error
        with response:
            return response.status, response.headers, response.read()

    async def fetch(self, *arguments, **options):
        return await asyncio.to_thread(self.get, *arguments, **options)

    async def call(self, method, path, body=None, token=None):
        """The status and the decoded answer. A body other than bytes is sent as JSON."""
        if body is not None and not isinstance(body, bytes):
            body = msgspec.json.encode(body)
        status, _, answer = await self.fetch(path, bearer(token), method, body)
        return status, json.loads(answer)

    async def ask(self, *arguments, **options):
        """The answer to a `call` that must succeed."""
        status, answer = await self.call(*arguments, **options)
        assert status < 300, answer
        return answer

    async def imported(self, name, data, query="", token=None):
        """The job of an import, once it has finished."""
        path = f"/v1/imports?name={quote(name)}&{query}"
        return await self.finished(await self.ask("POST", path, data, token), token)

    async def finished(self, job, token=None):
        async with asyncio.timeout(240):
            while job["state"] == "running":
                await asyncio.sleep(0.02)
                job = await self.ask("GET", f"/v1/imports/{job['id']}", token=token)
        return job

    async def metric(self, name):
        lines = (await self.fetch("/metrics"))[2].decode().splitlines()
        values = dict(line.rsplit(" ", 1) for line in lines if not line.startswith("#"))
        return float(values.get(f"meeting_assistant_{name}", 0))

    async def until(self, metric, condition=bool):
        async with asyncio.timeout(60):
            while not condition(await self.metric(metric)):  # noqa: ASYNC110
                await asyncio.sleep(0.02)

    async def publish(self, meeting, messages, token=None, **options):
        async with self.client(token, **options).publisher(meeting) as publisher:
            for message in messages:
                await publisher.send(message)

    async def events(self, meeting, token=None, seconds=180, **options):
        """Every event until the meeting ends."""
        async with asyncio.timeout(seconds):
            return [event async for event in self.client(token).events(meeting, **options)]


@asynccontextmanager
async def serving(data, forecaster=None, **settings):
    """A server on this event loop."""
    models = SharedModels(None, forecaster or load_forecaster(), AlertSettings())
    async with running_server(Settings(**{"port": 0, "data": data} | settings), models) as http:
        yield Address(http)


class ServerProcess(Address):
    """`meeting-assistant serve`, which can be killed and started again on the same port."""

    def __init__(self, folder, *arguments, program=COMMAND):
        self.port = free_port()
        super().__init__(f"http://127.0.0.1:{self.port}")
        self.data = folder / "data"
        self.log = folder / "server.log"
        folder.mkdir(exist_ok=True)
        command = [*program, "serve", "--port", self.port, "--data", self.data, *arguments]
        self._command = list(map(str, command))

    def start(self, *, wait=True):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self._command, stdout=log, stderr=log)
        return self.ready() if wait else self

    def ready(self):
        wait_until(lambda: self.process.poll() is not None or is_listening(self.port), 180)
        assert self.process.poll() is None, self.log.read_text()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def stop(self):
        self.process.terminate()
        return self.process.wait(60)

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


async def exchange(socket, frame):
    """Send one frame, and return the reply."""
    await socket.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))
    return await receive(socket)


async def receive(socket):
    return json.loads(await asyncio.wait_for(socket.recv(), 60))


async def close_code(socket):
    """Read on until the server closes, and give its code."""
    with suppress(ConnectionClosed):
        while True:
            await receive(socket)
    return socket.close_code


async def pushed(socket, condition):
    """The first pushed state that meets a condition."""
    while True:
        state = (await receive(socket)).get("state")
        if state and condition(state):
            return state


def undisturbed(meeting, messages):
    """The events of a meeting that no server was involved in."""
    return list(Meeting(meeting).run(messages))


def assert_same_events(actual, expected):
    """Equal but for arrival times, with floats to 1e-4."""
    actual, expected = list(map(_leaves, actual)), list(map(_leaves, expected))
    assert [event[".seq"] for event in actual] == [event[".seq"] for event in expected]
    for got, wanted in zip(actual, expected, strict=True):
        assert got == wanted or got == pytest.approx(wanted, abs=1e-4)


def _leaves(event):
    def walk(path, value):
        if isinstance(value, dict | list) and value:
            for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
                yield from walk(f"{path}.{key}", inner)
        elif path != ".at":
            yield path, repr(value) if isinstance(value, dict | list) else value

    return dict(walk("", event if isinstance(event, dict) else json.loads(encode_event(event))))
