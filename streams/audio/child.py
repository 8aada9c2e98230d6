"""A child process for the models, so that their crashes, memory and threads are not ours.

Both sides exchange pickled objects over the child's standard input and output.
"""

import contextlib
import os
import pickle
import queue
import subprocess
import sys
import threading
from collections.abc import Callable
from importlib import import_module
from pathlib import Path
from typing import IO, Any, Self

from assistant.errors import InputError

Send = Callable[[object], None]
Inbox = queue.SimpleQueue[Any]

STOPPED = ("recogniser_stopped", "speech recognition stopped unexpectedly")


class Child:
    """Runs `main(inbox, send)` of a module. Sending never blocks, so callers bound what they send.

    `deliver` is called on a thread with each reply, and with an InputError once the child is gone.
    """

    def __init__(self, module: str, deliver: Send | None = None) -> None:
        root = str(Path(__file__).parents[2])
        paths = os.pathsep.join(filter(None, [root, os.environ.get("PYTHONPATH")]))
        self._process = subprocess.Popen(
            [sys.executable, "-P", "-m", __name__, module],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env={**os.environ, "PYTHONPATH": paths, "OPENBLAS_NUM_THREADS": "1"},
            start_new_session=True,  # Ctrl-C is for the parent, which wants the last words
        )
        self.pid = self._process.pid
        self._unsent: Inbox = queue.SimpleQueue()
        self._replies: Inbox = queue.SimpleQueue()
        self._deliver = deliver or self._replies.put
        self.send: Send = self._unsent.put
        for work in (self._write, self._read):
            threading.Thread(target=work, daemon=True).start()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()

    def receive(self, timeout: float) -> Any:
        """The next reply, or None if there is none in time."""
        with contextlib.suppress(queue.Empty):
            return self._replies.get(timeout=timeout)

    def stop(self) -> None:
        self._deliver = lambda reply: None
        self._process.kill()
        self._unsent.put(None)

    def _write(self) -> None:
        assert self._process.stdin
        with contextlib.suppress(OSError), self._process.stdin as pipe:
            while (message := self._unsent.get()) is not None:
                _write(pipe, message)

    def _read(self) -> None:
        assert self._process.stdout
        with self._process.stdout as pipe:
            _read(pipe, lambda reply: self._deliver(reply))
        self._process.wait()
        self._deliver(InputError(*STOPPED))


def _write(pipe: IO[bytes], message: object) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


def _read(pipe: IO[bytes], deliver: Send) -> None:
    with contextlib.suppress(EOFError, OSError, pickle.UnpicklingError):
        while True:
            deliver(pickle.load(pipe))


def _import_without_pytorch() -> None:
    """CTranslate2's converters import these wherever they are installed, which takes seconds."""
    hidden: dict[str, Any] = {"torch": None, "transformers": None}
    sys.modules.update(hidden)
    import_module("ctranslate2")
    for name in hidden:
        del sys.modules[name]


def _run(module: str) -> None:
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)  # so that nothing a library prints gets among the replies
    with contextlib.suppress(ImportError):
        import resource

        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))  # a core dump would put speech on disk
    inbox: Inbox = queue.SimpleQueue()
    sending = threading.Lock()

    def send(reply: object) -> None:
        with sending:
            _write(replies, reply)

    def read() -> None:
        _read(os.fdopen(os.dup(0), "rb"), inbox.put)
        os._exit(0)  # the parent is gone

    threading.Thread(target=read, daemon=True).start()
    _import_without_pytorch()
    try:
        import_module(module).main(inbox, send)
    except InputError as error:
        send(InputError(error.code, error.message))


if __name__ == "__main__":
    _run(sys.argv[1])
