"""Uploads on disk, for as long as their jobs last."""

import asyncio
import errno
import shutil
import sys
import tempfile
import threading
from collections.abc import AsyncIterator, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import IO

from filelock import FileLock, Timeout

from assistant.errors import InputError
from streams.server.imports.calls import Calls, NamedFile, calls_among, place_in

_LOCK = "lock"


class Spool:
    """Several servers may share `parent`, so each has a folder in it, and holds that one's lock."""

    def __init__(self, parent: Path) -> None:
        self._parent = parent
        self._folder: Path | None = None  # made with the first upload
        self._lock: FileLock | None = None
        self._making = threading.Lock()
        for folder in parent.glob("*/"):  # what a crash left behind
            with suppress(Timeout, OSError):
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                shutil.rmtree(folder)

    async def write(self, files: list[NamedFile], chunks: AsyncIterator[bytes]) -> Path:
        """Cut a body into files, in a folder for the caller to `remove`. An error leaves none."""
        with self._new_folder() as folder:
            rest = b""
            for name, size in files:
                path = place_in(folder, name)
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("xb") as file:
                    rest = await _copy(rest, chunks, file, size)
            if rest or await anext(chunks, b""):
                raise _wrong_sizes()
        return folder

    def calls_among(self, files: list[NamedFile]) -> Calls:
        """It blocks."""
        with self._new_folder() as folder:
            calls = calls_among(files, folder)
        self.remove(folder)
        return calls

    def remove(self, folder: Path) -> None:
        shutil.rmtree(folder.parent, ignore_errors=True)

    def close(self) -> None:
        if self._folder and self._lock:
            self._lock.release()
            shutil.rmtree(self._folder, ignore_errors=True)

    @contextmanager
    def _new_folder(self) -> Iterator[Path]:
        with _disk_errors():
            # Titles and series are read from folders' names, and this one adds nothing to them.
            folder = Path(tempfile.mkdtemp(dir=self._own_folder())) / "_"
            try:
                folder.mkdir()
                yield folder
            except BaseException:
                self.remove(folder)
                raise

    def _own_folder(self) -> Path:
        with self._making:
            if self._folder is None:
                self._parent.mkdir(mode=0o700, parents=True, exist_ok=True)
                folder = Path(tempfile.mkdtemp(dir=self._parent)).absolute()
                self._lock = FileLock(folder / _LOCK, thread_local=False)
                self._lock.acquire()
                self._folder = folder
            return self._folder


@contextmanager
def _disk_errors() -> Iterator[None]:
    try:
        yield
    except (FileExistsError, NotADirectoryError, IsADirectoryError):
        raise InputError("invalid_query", "two of the files have the same name") from None
    except OSError as error:
        if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            raise InputError("storage_full", "the server's disk is full") from None
        problem = f"the upload cannot be kept on the server's disk: {error.strerror}"
        raise InputError("storage_unavailable", problem) from None


async def _copy(
    start: bytes, chunks: AsyncIterator[bytes], file: IO[bytes], size: int | None
) -> bytes:
    """Write `size` bytes, or with None all. Returns what was received beyond them."""
    chunk, left = start, sys.maxsize if size is None else size
    while len(chunk) < left:
        left -= await asyncio.to_thread(file.write, chunk)
        if not (chunk := await anext(chunks, b"")):
            if size is None:
                return b""
            raise _wrong_sizes()
    await asyncio.to_thread(file.write, chunk[:left])
    return chunk[left:]


def _wrong_sizes() -> InputError:
    return InputError("invalid_body", "the body's length is not the sum of the `size`s")
