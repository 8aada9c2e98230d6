"""The built-in models' published files: fetched from the hub or found in a folder, and checked."""

import errno
import hashlib
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from assistant.errors import InputError

_PATIENCE = 10  # seconds
_DISK_FAULTS = (errno.EACCES, errno.EPERM, errno.EROFS, errno.ENOSPC, errno.EDQUOT)


class Files(NamedTuple):
    tokenizer: Path
    model: Path


class Published(NamedTuple):
    """One pinned revision of a MiniLM model."""

    name: str
    repository: str
    revision: str
    sha256: dict[str, str]  # of the tokenizer and the weights, by their paths in the repository
    megabytes: int
    layers: int
    max_tokens: int  # where sentence-transformers cuts a text for this model

    def download(self) -> Files:
        """The files in the hub's cache, downloading those that are not there yet."""
        import huggingface_hub as hub
        from huggingface_hub.constants import HF_HUB_CACHE

        cache = Path(HF_HUB_CACHE)
        where = [(self.repository, name) for name in self.sha256]
        try:
            if not all(hub.try_to_load_from_cache(*f, revision=self.revision) for f in where):
                self._check_writable(cache)
                # A download retries for minutes. This asks once, so being offline shows at once.
                url = hub.hf_hub_url(*where[0], revision=self.revision)
                hub.get_hf_file_metadata(url, timeout=_PATIENCE)
                notice = f"Downloading the language model {self.name} ({self.megabytes} MB, once)."
                print(notice, file=sys.stderr)
            return Files(*(Path(hub.hf_hub_download(*f, revision=self.revision)) for f in where))
        except InputError:
            raise
        except Exception as error:  # the hub lets through whatever its HTTP client raises
            if isinstance(error, OSError) and error.errno in _DISK_FAULTS:
                raise self._cannot_save(cache, error) from error
            cause = str(error).partition("\n")[0] or type(error).__name__
            raise InputError(
                "no_model",
                f"cannot download the language model {self.name} ({cause}). Run this once with a "
                f"network, or copy {self._by_hand} into a folder and pass `--encoder FOLDER`.",
            ) from error

    def find(self, folder: Path) -> Files:
        """The files in a folder, laid out as on the hub or side by side."""
        paths = []
        for name in self.sha256:
            path = folder / name if (folder / name).is_file() else folder / Path(name).name
            if not path.is_file():
                message = f"{folder} has no {path.name}: it needs {self._by_hand}"
                raise InputError("bad_encoder", message)
            paths.append(path)
        return Files(*paths)

    def verify(self, files: Files) -> None:
        for path, expected in zip(files, self.sha256.values(), strict=True):
            with path.open("rb") as file:
                if hashlib.file_digest(file, "sha256").hexdigest() != expected:
                    raise InputError(
                        "bad_encoder",
                        f"{path.resolve()} is damaged or is not from {self.name} (its SHA-256 "
                        f"differs). Remove it and fetch it again: the model is {self._by_hand}",
                    )

    @property
    def _by_hand(self) -> str:
        page = f"https://huggingface.co/{self.repository}/tree/{self.revision}"
        return f"{' and '.join(self.sha256)} from {page}"

    def _check_writable(self, cache: Path) -> None:
        try:
            cache.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=cache).close()
        except OSError as error:
            raise self._cannot_save(cache, error) from error

    def _cannot_save(self, cache: Path, error: OSError) -> InputError:
        return InputError(
            "no_model",
            f"cannot save the language model {self.name} in {cache} ({error.strerror}). Set "
            f"HF_HOME to a folder that can be written to and has {self.megabytes} MB free.",
        )


ENGLISH = Published(
    "all-MiniLM-L6-v2",
    "Xenova/all-MiniLM-L6-v2",
    "751bff37182d3f1213fa05d7196b954e230abad9",
    {
        "tokenizer.json": "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
        "onnx/model.onnx": "759c3cd2b7fe7e93933ad23c4c9181b7396442a2ed746ec7c1d46192c469c46e",
    },
    megabytes=90,
    layers=6,
    max_tokens=256,
)
MULTILINGUAL = Published(
    "paraphrase-multilingual-MiniLM-L12-v2",
    "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2",
    "e8f8c211226b894fcb81acc59f3b34ba3efd5f42",
    {
        "tokenizer.json": "2c3387be76557bd40970cec13153b3bbf80407865484b209e655e5e4729076b8",
        "model.safetensors": "eaa086f0ffee582aeb45b36e34cdd1fe2d6de2bef61f8a559a1bbc9bd955917b",
    },
    megabytes=480,
    layers=12,
    max_tokens=128,
)
