"""A webhook's receiver on loopback, which answers as it is told."""

import json
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple

STALL = "stall"


class Request(NamedTuple):
    path: str
    headers: dict
    body: bytes
    status: object
    at: float

    @property
    def json(self):
        return json.loads(self.body)


class Receiver(ThreadingHTTPServer):
    """Gives each of `answers` once, and then `usual`. One is STALL, or a status and its headers."""

    def __init__(self, *answers, usual=200):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.url = f"http://127.0.0.1:{self.server_port}/hunter2"
        self.answers = list(answers)
        self.usual = usual
        self.requests = []
        self.closing = threading.Event()

    @property
    def taken(self):
        return [request for request in self.requests if request.status == 200]

    def __enter__(self):
        threading.Thread(target=self.serve_forever, args=[0.02], daemon=True).start()
        return self

    def __exit__(self, *_):
        self.closing.set()
        self.shutdown()
        self.server_close()

    def handle_error(self, *_):
        """The server under test may be killed in the middle of a request."""


class _Handler(BaseHTTPRequestHandler):
    def do_POST(self):
        receiver = self.server
        body = self.rfile.read(int(self.headers["Content-Length"]))
        answer = receiver.answers.pop(0) if receiver.answers else receiver.usual
        status, headers = answer if isinstance(answer, tuple) else (answer, {})
        receiver.requests.append(Request(self.path, dict(self.headers), body, status, time.time()))
        if status == STALL:
            receiver.closing.wait()
            return
        self.send_response(status)
        for name, value in {"Content-Length": "0", **headers}.items():
            self.send_header(name, value)
        self.end_headers()

    def log_message(self, *_):
        pass
