"""Transcripts and recordings, uploaded and stored as finished meetings."""

from dataclasses import replace

import msgspec

from assistant.errors import InputError
from assistant.messages import clean_language, clean_name
from streams.audio.recording import MAX_RECORDING_BYTES, is_recording
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint
from streams.server.imports.jobs import Job, Upload
from streams.transcripts import MAX_FILE_BYTES, ReadOptions
from streams.transcripts.options import QUERY_OPTIONS

_LONGEST_NAME = 1000

ImportQuery = msgspec.defstruct(
    "ImportQuery", [(name, str, "") for name in ("name", "series", *QUERY_OPTIONS)]
)


class Jobs(msgspec.Struct):
    imports: list[Job]


async def start(request: RequestContext) -> Job:
    """Import a transcript or a recording. The body is the file, and `name` is what it is called.

    The other parameters overrule what is found from the file itself.
    """
    params, settings = request.params, request.services.settings
    name = params.get("name") or "upload"
    if len(name) > _LONGEST_NAME:
        raise InputError("invalid_query", f"`name` is over {_LONGEST_NAME:,} characters")
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError("invalid_body", "send the file itself, as with curl --data-binary @FILE")
    options = ReadOptions.from_query(params)
    options = replace(
        options,
        language=clean_language(options.language) if options.language else settings.language,
        speech_model=settings.speech_model,
        voice_model=settings.voice_model,
    )
    series = clean_name("series", params["series"]) if params.get("series") else None
    is_sound = is_recording(name)
    kind, most = ("recording", MAX_RECORDING_BYTES) if is_sound else ("transcript", MAX_FILE_BYTES)
    too_large = InputError("file_too_large", f"a {kind} may have up to {most // 10**6:,} MB")
    upload = Upload(name, options, series)
    return await request.services.imports.start(upload, request.chunks(most, too_large))


async def list_all(request: RequestContext) -> Jobs:
    """List this server's imports, oldest first."""
    return Jobs(request.services.imports.all())


async def get(request: RequestContext) -> Job:
    """Get an import's progress or outcome."""
    return request.services.imports.get(request.path["job"])


async def cancel(request: RequestContext) -> Job:
    """Cancel an import that is running. One that has finished is forgotten: its meetings stay."""
    return await request.services.imports.cancel(request.path["job"])


_FILE = "application/octet-stream"
ENDPOINTS = [
    Endpoint(
        "POST", "/v1/imports", start, (), query=ImportQuery, body=_FILE, returns=Job, status=202
    ),
    Endpoint("GET", "/v1/imports", list_all, (), returns=Jobs),
    Endpoint("GET", "/v1/imports/{job}", get, (), returns=Job),
    Endpoint("DELETE", "/v1/imports/{job}", cancel, (), returns=Job),
]
