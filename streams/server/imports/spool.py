"""Uploads on disk, for as long as their jobs last."""

import asyncio
import errno
import shutil
import tempfile
from collections.abc import AsyncIterator
from contextlib import suppress
from pathlib import Path

from filelock import FileLock, Timeout

from assistant.errors import InputError

_LOCK = "lock"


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

    async def write(self, chunks: AsyncIterator[bytes]) -> Path:
        """The caller removes the file. After an error there is none."""
        path = None
        try:
            with tempfile.NamedTemporaryFile(dir=self._own_folder(), delete=False) as file:
                path = Path(file.name)
                async for chunk in chunks:
                    await asyncio.to_thread(file.write, chunk)
        except BaseException as error:
            if path:
                path.unlink(missing_ok=True)
            if not isinstance(error, OSError):
                raise
            if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
                raise InputError("storage_full", "the server's disk is full") from None
            problem = f"the upload cannot be kept on the server's disk: {error.strerror}"
            raise InputError("storage_unavailable", problem) from None
        return path

    def close(self) -> None:
        if self._folder and self._lock:
            self._lock.release()
            shutil.rmtree(self._folder, ignore_errors=True)

    def _own_folder(self) -> Path:
        if self._folder is None:
            self._parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            folder = Path(tempfile.mkdtemp(dir=self._parent))
            self._lock = FileLock(folder / _LOCK)
            self._lock.acquire()
            self._folder = folder
        return self._folder
