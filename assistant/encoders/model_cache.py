"""A built-in model in the form that runs, built once and kept in the user's cache folder."""

import atexit
import contextlib
import hashlib
import shutil
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from assistant.encoders.minilm import MiniLM
from assistant.encoders.published import ENGLISH, Files, Published

_FORM = 1  # raise it whenever packed_graph.py writes something else


def open_model(model: Published = ENGLISH, source: Path | None = None) -> MiniLM:
    """A model's first use reads the folder `source`, or else the hub."""
    built = user_cache_path("meeting-assistant", appauthor=False) / f"{model.name}-packed-{_FORM}"
    files = None if source is None else model.find(source)
    if built.is_dir():
        if files is not None:
            _verify_once(model, files, built)
        try:
            return MiniLM(model, built)
        except Exception:  # cut short by a crash or a cleaner; each library has its own errors
            shutil.rmtree(built, ignore_errors=True)

    files = files or model.download()
    model.verify(files)
    try:
        _build(model, files, built)
    except OSError:  # a read-only home, as in many containers
        built = Path(tempfile.mkdtemp()) / built.name
        atexit.register(shutil.rmtree, built.parent, ignore_errors=True)
        _build(model, files, built)
    return MiniLM(model, built)


def _build(model: Published, files: Files, built: Path) -> None:
    """Make the folder appear whole or not at all, however many processes start together."""
    from assistant.encoders.packed_graph import write_model

    built.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
        draft = Path(scratch) / built.name
        draft.mkdir()
        write_model(model, files, draft)
        try:
            draft.rename(built)
        except OSError:
            if not built.is_dir():  # otherwise another process came first
                raise


def _verify_once(model: Published, files: Files, built: Path) -> None:
    """Check a user's files, unless the very same ones have passed before."""
    facts = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in files]
    receipt = built / f"verified-{hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]}"
    if not receipt.exists():
        model.verify(files)
        with contextlib.suppress(OSError):
            receipt.touch()
