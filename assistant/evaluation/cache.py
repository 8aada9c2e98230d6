"""Examples kept on disk between runs: numbers only, and never stale.

An entry is named for a digest of its meeting and of the code that makes examples.
"""

import hashlib
import shutil
from contextlib import suppress
from pathlib import Path

import msgspec

import assistant
from assistant.forecast.examples import Examples
from assistant.forecast.storage import read_arrays, write_arrays

# Everything that a message passes through on its way to becoming an example.
_SOURCES = (
    "*.py",
    "speech/**/*",
    "measures/**/*",
    *(f"forecast/{name}.py" for name in ("cues", "examples", "features", "history", "paper")),
    *(f"evaluation/{name}.py" for name in ("baselines", "dataset", "forms", "recorder", "reshape")),
)


class Cache:
    """Keeps its entries under `folder`, and clears out those that other code made."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder / f"examples-{_code_digest()}"
        for other in folder.glob(f"examples-{'[0-9a-f]' * 16}"):
            if other != self._folder:
                shutil.rmtree(other, ignore_errors=True)

    def read(self, *key: object) -> Examples | None:
        try:
            return Examples(**read_arrays(self._path(key)))
        except (OSError, ValueError, TypeError):
            return None

    def write(self, examples: Examples, *key: object) -> None:
        with suppress(OSError):  # a full or read-only disk costs only time
            self._folder.mkdir(parents=True, exist_ok=True)
            write_arrays(self._path(key), examples._asdict())

    def _path(self, key: object) -> Path:
        return self._folder / f"{hashlib.sha256(msgspec.json.encode(key)).hexdigest()[:32]}.npz"


def _code_digest() -> str:
    package = Path(assistant.__file__).parent
    digest = hashlib.sha256()
    for file in sorted(file for pattern in _SOURCES for file in package.glob(pattern)):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
