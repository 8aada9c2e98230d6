"""A stand-in for Zoom: its signed webhooks, and the two sockets of a Realtime Media Stream.

The messages and their order follow the samples in github.com/zoom/rtms-samples.
"""

import asyncio
import hmac
import json
import time
from contextlib import asynccontextmanager, suppress

import httpx2
from websockets.asyncio.server import serve
from websockets.exceptions import ConnectionClosed

APP = {"zoom_client_id": "id", "zoom_client_secret": "secret", "zoom_secret_token": "token"}
CALL = "4444AAAiAAAAAiAiAiiAii/+=="


def hexed(key, text):
    return hmac.new(key.encode(), text.encode(), "sha256").hexdigest()


async def post_webhook(server, event, payload, *, key="token", age=0, path="/v1/sources/zoom"):
    body = json.dumps({"event": event, "event_ts": 1, "payload": payload})
    at = str(int(time.time() - age))
    headers = {
        "x-zm-request-timestamp": at,
        "x-zm-signature": f"v0={hexed(key, f'v0:{at}:{body}')}",
    }
    async with httpx2.AsyncClient(trust_env=False, verify=False, timeout=60) as client:
        return await client.post(server.http + path, content=body, headers=headers)


class ZoomServers:
    """`refusals` are the status codes that the first signalling handshakes get."""

    def __init__(self, *refusals):
        self.stream = "stream-1"
        self.sockets = {}  # the latest of each kind
        self.subscribed = []
        self.handshakes = []
        self._refusals = list(refusals)
        self._ready = asyncio.Queue()
        self._answers = asyncio.Queue()

    @asynccontextmanager
    async def running(self):
        async with serve(self._talk, "127.0.0.1", 0) as server:
            self.url = f"ws://127.0.0.1:{server.sockets[0].getsockname()[1]}"
            yield self

    async def tell(self, server, happened, **more):
        payload = {"meeting_uuid": CALL, "rtms_stream_id": self.stream} | more
        if happened != "stopped":
            payload["server_urls"] = f"srt://127.0.0.1:1,{self.url}/signalling"
        reply = await post_webhook(server, f"meeting.rtms_{happened}", payload)
        assert reply.status_code == 200

    async def flowing(self):
        """Wait until the app has made both handshakes and says that it is ready."""
        assert await asyncio.wait_for(self._ready.get(), 60) == self.stream

    async def send(self, frames):
        for frame in frames:
            kind = "media" if frame["msg_type"] == 17 else "signalling"
            await self.sockets[kind].send(json.dumps(frame))
            if kind == "signalling":  # the two sockets keep no order between them
                await self.keep_alive(kind)

    async def keep_alive(self, kind):
        await self.sockets[kind].send(json.dumps({"msg_type": 12, "timestamp": 1234}))
        assert await asyncio.wait_for(self._answers.get(), 60) == (kind, 1234)

    async def _talk(self, socket):
        kind = socket.request.path.strip("/")
        hello = json.loads(await socket.recv())
        self.handshakes.append(kind)
        wanted = {"protocol_version": 1, "meeting_uuid": CALL, "rtms_stream_id": self.stream}
        wanted |= {"msg_type": 1} if kind == "signalling" else {"msg_type": 3, "media_type": 8}
        status = 0 if wanted.items() <= hello.items() else 4
        if hello["signature"] != hexed("secret", f"id,{CALL},{self.stream}"):
            status = 3
        reply = {"msg_type": hello["msg_type"] + 1, "status_code": status}
        if kind == "signalling":
            reply["status_code"] = self._refusals.pop(0) if self._refusals else status
            urls = {"audio": f"{self.url}/audio", "transcript": f"{self.url}/media"}
            reply["media_server"] = {"server_urls": urls}
        self.sockets[kind] = socket
        await socket.send(json.dumps(reply))
        with suppress(ConnectionClosed):
            async for frame in map_json(socket):
                if frame["msg_type"] == 13:
                    self._answers.put_nowait((kind, frame["timestamp"]))
                elif (kind, frame["msg_type"]) == ("signalling", 5):
                    self.subscribed = [one["event_type"] for one in frame["events"]]
                elif (kind, frame["msg_type"]) == ("signalling", 7):
                    self._ready.put_nowait(frame["rtms_stream_id"])


async def map_json(socket):
    async for frame in socket:
        yield json.loads(frame)
