"""The published models, fetched at first use and kept in the user's cache folder."""

import hashlib
import io
import shutil
from pathlib import Path
from typing import Any

import huggingface_hub as hub
from filelock import FileLock
from platformdirs import user_cache_path
from tqdm import tqdm

from assistant.errors import InputError
from streams.audio.settings import Progress, Report

WHISPER_REVISIONS = {
    "tiny": "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "base": "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "small": "973afd24965f72e36ca33b3055d56a652f456b4d",
}
_WHISPER_SETTINGS = ("config.json", "generation_config.json", "tokenizer.json")

_VOICE_REPOSITORY = "csukuangfj/speaker-embedding-models"
_VOICE_FILE = "3dspeaker_speech_campplus_sv_zh_en_16k-common_advanced.onnx"
_VOICE_SHA256 = "aa3cfc16963a10586a9393f5035d6d6b57e98d358b347f80c2a30bf4f00ceba2"
_PATIENCE = 10  # seconds


def cache_folder() -> Path:
    return user_cache_path("meeting-assistant", appauthor=False, ensure_exists=True)


def speech_model(name: str, report: Report) -> Path:
    """The folder of a Whisper model in CTranslate2's format."""
    if name not in WHISPER_REVISIONS:
        if not all((Path(name) / part).is_file() for part in ("model.bin", "tokenizer.json")):
            raise InputError(
                "no_model",
                f"the speech model {name!r} is not {', '.join(WHISPER_REVISIONS)}, or a folder "
                "with a CTranslate2 Whisper model (model.bin and tokenizer.json)",
            )
        return Path(name)

    try:
        return _converted(name, report)
    except OSError as error:
        raise InputError("no_model", f"cannot save the speech model: {error}") from None


def _converted(name: str, report: Report) -> Path:
    built = cache_folder() / f"whisper-{name}-int8-1"  # raise the number if conversion.py changes
    with FileLock(f"{built}.lock"):
        if not built.is_dir():
            from streams.audio.models.conversion import convert

            published = published_whisper(name, report)
            report(Progress("Preparing the speech model"))
            draft = built.with_suffix(".draft")
            shutil.rmtree(draft, ignore_errors=True)  # of a run that was interrupted
            convert(published, draft)
            draft.rename(built)
    return built


def published_whisper(name: str, report: Report) -> Path:
    repository, revision = f"openai/whisper-{name}", WHISPER_REVISIONS[name]
    try:
        for file in _WHISPER_SETTINGS:  # too small for their progress to say anything
            _fetch(repository, file, revision, "speech", lambda progress: None)
        return _fetch(repository, "model.safetensors", revision, "speech", report).parent
    except ConnectionError as error:
        raise InputError(
            "no_model",
            f"cannot download the speech model {repository} from huggingface.co ({error}). Try "
            "again, or pass `--speech-model FOLDER` with a CTranslate2 Whisper model.",
        ) from None


def voice_model(report: Report) -> Path:
    try:
        path = _fetch(_VOICE_REPOSITORY, _VOICE_FILE, "main", "voice", report)
    except ConnectionError as error:
        raise InputError(
            "no_model",
            f"The voice model could not be downloaded ({error}). Fetch {_VOICE_FILE} from "
            f"https://huggingface.co/{_VOICE_REPOSITORY} and pass it as `--voice-model FILE`.",
        ) from None
    if hashlib.sha256(path.read_bytes()).hexdigest() != _VOICE_SHA256:
        raise InputError("no_model", f"The voice model {path.resolve()} is damaged: remove it.")
    return path


def _fetch(repository: str, file: str, revision: str, kind: str, report: Report) -> Path:
    if isinstance(cached := hub.try_to_load_from_cache(repository, file, revision=revision), str):
        return Path(cached)

    class Bar(tqdm):  # type: ignore[misc, type-arg, unused-ignore]
        def __init__(self, **options: Any) -> None:
            super().__init__(
                total=options.get("total"), initial=options.get("initial", 0), file=io.StringIO()
            )

        def display(self, *_: object, **__: object) -> None:
            report(Progress(f"Downloading the {kind} model", self.n, self.total or 0))

    try:
        # A download retries for minutes. This asks once, so being offline is noticed at once.
        url = hub.hf_hub_url(repository, file, revision=revision)
        hub.get_hf_file_metadata(url, timeout=_PATIENCE)
        return Path(hub.hf_hub_download(repository, file, revision=revision, tqdm_class=Bar))
    except Exception as error:  # the hub lets through whatever its HTTP client raises
        cause = str(error).strip().partition("\n")[0].partition(". ")[0].removesuffix(": None.")
        raise ConnectionError(cause or type(error).__name__) from error
