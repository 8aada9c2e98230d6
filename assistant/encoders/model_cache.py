"""The default model in the form that runs, built once and kept in the user's cache folder."""

import atexit
import contextlib
import hashlib
import shutil
import tempfile
from pathlib import Path

from platformdirs import user_cache_path

from assistant.encoders import published
from assistant.encoders.minilm import MiniLM

_FOLDER = f"{published.NAME}-packed-1"  # raise the number whenever packed_graph.py changes


def open_model(source: Path | None = None) -> MiniLM:
    """The default model. Its first use reads the folder `source`, or else the hub."""
    built = user_cache_path("meeting-assistant", appauthor=False) / _FOLDER
    files = None if source is None else published.find(source)
    if built.is_dir():
        if files is not None:
            _verify_once(files, built)
        try:
            return MiniLM(built)
        except Exception:  # cut short by a crash or a cleaner; each library has its own errors
            shutil.rmtree(built, ignore_errors=True)

    files = files or published.download()
    published.verify(files)
    try:
        _build(files, built)
    except OSError:  # a read-only home, as in many containers
        built = Path(tempfile.mkdtemp()) / _FOLDER
        atexit.register(shutil.rmtree, built.parent, ignore_errors=True)
        _build(files, built)
    return MiniLM(built)


def _build(files: published.Files, built: Path) -> None:
    """Make the folder appear whole or not at all, however many processes start together."""
    from assistant.encoders.packed_graph import write_model

    built.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=built.parent) as scratch:
        draft = Path(scratch) / built.name
        draft.mkdir()
        write_model(files, draft)
        try:
            draft.rename(built)
        except OSError:
            if not built.is_dir():  # otherwise another process came first
                raise


def _verify_once(files: published.Files, built: Path) -> None:
    """Check a user's files, unless the very same ones have passed before."""
    facts = [(str(p.resolve()), p.stat().st_size, p.stat().st_mtime_ns) for p in files]
    receipt = built / f"verified-{hashlib.sha256(ascii(facts).encode()).hexdigest()[:32]}"
    if not receipt.exists():
        published.verify(files)
        with contextlib.suppress(OSError):
            receipt.touch()
