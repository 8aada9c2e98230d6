"""The default model's published files: fetched from the hub or found in a folder, and checked."""

import hashlib
import sys
from pathlib import Path
from typing import NamedTuple

from assistant.errors import InputError

NAME = "all-MiniLM-L6-v2"
REPOSITORY = f"Xenova/{NAME}"
REVISION = "751bff37182d3f1213fa05d7196b954e230abad9"

_SHA256 = {
    "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
    "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
}
_PATIENCE = 10  # seconds
_BY_HAND = f"{' and '.join(_SHA256)} from https://huggingface.co/{REPOSITORY}/tree/{REVISION}"


class Files(NamedTuple):
    tokenizer: Path
    model: Path


def download() -> Files:
    """The files in the hub's cache, downloading those that are not there yet."""
    import huggingface_hub as hub

    try:
        if not all(hub.try_to_load_from_cache(REPOSITORY, n, revision=REVISION) for n in _SHA256):
            # A download retries for minutes. This asks once, so being offline is noticed at once.
            url = hub.hf_hub_url(REPOSITORY, "tokenizer.json", revision=REVISION)
            hub.get_hf_file_metadata(url, timeout=_PATIENCE)
            print(f"Downloading the language model {NAME} (90 MB, once).", file=sys.stderr)
        paths = [hub.hf_hub_download(REPOSITORY, name, revision=REVISION) for name in _SHA256]
    except Exception as error:  # the hub lets through whatever its HTTP client raises
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise InputError(
            "no_model",
            f"cannot download the language model {NAME} ({cause}). Run this once with a network, "
            f"or copy {_BY_HAND} into a folder and pass `--encoder FOLDER`.",
        ) from error
    return Files(*map(Path, paths))


def find(folder: Path) -> Files:
    """The files in a folder, laid out as on the hub or side by side."""
    paths = []
    for name in _SHA256:
        path = folder / name if (folder / name).is_file() else folder / Path(name).name
        if not path.is_file():
            raise InputError("bad_encoder", f"{folder} has no {path.name}: it needs {_BY_HAND}")
        paths.append(path)
    return Files(*paths)


def verify(files: Files) -> None:
    for path, expected in zip(files, _SHA256.values(), strict=True):
        with path.open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                raise InputError(
                    "bad_encoder",
                    f"{path.resolve()} is damaged or is not from {NAME} (its SHA-256 differs). "
                    f"Remove it and fetch it again: the model is {_BY_HAND}",
                )
