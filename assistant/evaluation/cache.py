"""Examples and the experiments' models, kept on disk between runs: numbers only, and never stale.

An entry is named for a digest of its meeting and of the code that makes examples.
"""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress
from pathlib import Path

import msgspec

import assistant
from assistant.errors import InputError
from assistant.forecast import load_ensemble
from assistant.forecast.ensemble import Ensemble
from assistant.forecast.examples import Examples
from assistant.forecast.storage import read_arrays, write_arrays

# Everything that a message passes through on its way to becoming an example.
_SOURCES = (
    "*.py",
    *(f"{folder}/**/*" for folder in ("speech", "measures", "transcript", "analysis")),
    *(f"forecast/{name}.py" for name in ("cues", "context", "examples", "features", "history")),
    *(f"forecast/{name}.py" for name in ("mentions", "paper", "steadiness")),
    *(f"evaluation/{name}.py" for name in ("baselines", "dataset", "forms", "recorder", "reshape")),
)
_TRAINING = (
    *(f"forecast/{name}.py" for name in ("learning", "network", "outputs")),
    "evaluation/training.py",
)


class Cache:
    """Keeps its entries under `folder`, and clears out those that other code made."""

    def __init__(self, folder: Path) -> None:
        self.root = folder
        self._folder = folder / f"examples-{_code_digest(_SOURCES)}"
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

    def models(
        self, name: str, count: int, examples: Examples, train: Callable[[], list[Ensemble]]
    ) -> list[Ensemble]:
        """What `train` makes of these examples."""
        data = hashlib.sha256(examples.future.tobytes() + examples.features[::64].tobytes())
        key = name, data.hexdigest(), _code_digest(_TRAINING)
        paths = [self._path((*key, number)) for number in range(count)]
        with suppress(InputError):
            return list(map(load_ensemble, paths))
        models = train()
        with suppress(OSError):
            for model, path in zip(models, paths, strict=True):
                model.save(path)
        return models

    def _path(self, key: object) -> Path:
        return self._folder / f"{hashlib.sha256(msgspec.json.encode(key)).hexdigest()[:32]}.npz"


def _code_digest(patterns: Iterable[str]) -> str:
    package = Path(assistant.__file__).parent
    digest = hashlib.sha256()
    for file in sorted(file for pattern in patterns for file in package.glob(pattern)):
        if file.is_file() and "__pycache__" not in file.parts:
            digest.update(file.read_bytes())
    return digest.hexdigest()[:16]
