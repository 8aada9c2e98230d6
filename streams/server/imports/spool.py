"""Uploads on disk, for as long as their jobs last."""

import asyncio
import errno
import re
import shutil
import sys
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path
from typing import IO, NamedTuple

from filelock import FileLock, Timeout

from assistant.errors import InputError

_LOCK = "lock"


class Part(NamedTuple):
    """One file of an upload. Without a `size` it is the whole body."""

    name: str
    size: int | None = None


class Spool:
    """Several servers may share `parent`, so each has a folder in it, and holds that one's lock."""

    def __init__(self, parent: Path) -> None:
        self._parent = parent
        self._folder: Path | None = None  # made with the first upload
        self._lock: FileLock | None = None
        for folder in parent.glob("*/"):  # what a crash left behind
            with suppress(Timeout, OSError):
                with FileLock(folder / _LOCK, timeout=0):
                    pass
                shutil.rmtree(folder)

    async def write(self, parts: list[Part], chunks: AsyncIterator[bytes]) -> list[Path]:
        """Keep each part of a body as a file, for the caller to remove. An error leaves none."""
        paths: list[Path] = []
        try:
            rest = b""
            for part in parts:
                with self._new_file(part.name) as file:
                    paths.append(Path(file.name))
                    rest = await _copy(rest, chunks, file, part.size)
            if rest or await anext(chunks, b""):
                raise _wrong_sizes()
        except BaseException as error:
            for path in paths:
                path.unlink(missing_ok=True)
            if not isinstance(error, OSError):
                raise
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise InputError("storage_full", "the server's disk is full") from None
            problem = f"the upload cannot be kept on the server's disk: {error.strerror}"
            raise InputError("storage_unavailable", problem) from None
        return paths

    def close(self) -> None:
        if self._folder and self._lock:
            self._lock.release()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _new_file(self, name: str) -> IO[bytes]:
        """Of the user's name for it, only a plain suffix is used: it tells sound from text."""
        suffix = re.search(r"\.[A-Za-z0-9]{1,8}\Z|\Z", name)
        assert suffix
        return tempfile.NamedTemporaryFile(dir=self._own_folder(), suffix=suffix[0], delete=False)

    def _own_folder(self) -> Path:
        if self._folder is None:
            self._parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(dir=self._parent))
            self._lock = FileLock(folder / _LOCK)
            self._lock.acquire()
            self._folder = folder
        return self._folder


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
