"""Transcripts and recordings, uploaded and stored as finished meetings."""

import re
from dataclasses import replace
from typing import Annotated, Any

import msgspec

from assistant.errors import InputError
from assistant.fields import clean_language, clean_name
from streams.audio.recording import MAX_PARTICIPANT_FILES, MAX_RECORDING_BYTES, is_recording
from streams.server.context import RequestContext
from streams.server.endpoint import Count, Endpoint
from streams.server.imports.calls import MAX_FILES, Calls, NamedFile, not_one_call
from streams.server.imports.jobs import Job, Upload
from streams.transcripts import MAX_FILE_BYTES, ReadOptions
from streams.transcripts.options import QUERY_OPTIONS

_LONGEST_NAME = 1000

ImportQuery = msgspec.defstruct(
    "ImportQuery",
    [
        *((name, str, "") for name in ("name", "size", "series", *QUERY_OPTIONS)),
        ("folder", bool, False),
    ],
)


class Offered(msgspec.Struct):
    name: Annotated[str, msgspec.Meta(max_length=_LONGEST_NAME)]
    size: Count


class Offer(msgspec.Struct):
    """Files that a user has chosen. A `name` has `/` after each of its folders."""

    files: Annotated[list[Offered], msgspec.Meta(max_length=MAX_FILES)]


class Jobs(msgspec.Struct):
    imports: list[Job]


async def start(request: RequestContext) -> Job:
    """Import a transcript or a recording. The body is the file, and `name` is what it is called.

    For a file per person, or a chat file last, send the files one after another, and repeat
    `name` and `size` for each. With `folder`, the names begin with a folder, which is read as
    `analyze` reads one. The other parameters overrule what is found from the file itself.
    """
    settings = request.services.settings
    files = _files(request)
    query: Any = request.query(ImportQuery)
    if request.headers.get("content-type", "").startswith("multipart/"):
        raise InputError("invalid_body", "send the file itself, as with curl --data-binary @FILE")
    options = ReadOptions.from_query(request.params)
    options = replace(
        options,
        language=clean_language(options.language) if options.language else settings.language,
        speech_model=settings.speech_model,
        voice_model=settings.voice_model,
    )
    series = clean_name("series", query.series) if query.series else None
    is_sound = is_recording(files[0].name)
    kind, most = ("recording", MAX_RECORDING_BYTES) if is_sound else ("transcript", MAX_FILE_BYTES)
    too_large = InputError("file_too_large", f"a {kind} may have up to {most // 10**6:,} MB")
    upload = Upload(files, options, series, query.folder)
    return await request.services.imports.start(upload, request.chunks(most, too_large))


async def find_calls(request: RequestContext) -> Calls:
    """Find out, from names and sizes alone, which files to send and which of them go together."""
    files = [NamedFile(file.name, file.size) for file in (await request.json(Offer)).files]
    return await request.services.imports.calls_among(files)


async def list_all(request: RequestContext) -> Jobs:
    """List this server's imports, oldest first."""
    return Jobs(request.services.imports.all())


async def get(request: RequestContext) -> Job:
    """Get an import's progress or outcome."""
    return request.services.imports.get(request.path["job"])


async def cancel(request: RequestContext) -> Job:
    """Cancel an import that is running. One that has finished is forgotten: its meetings stay."""
    return await request.services.imports.cancel(request.path["job"])


def _files(request: RequestContext) -> list[NamedFile]:
    query = request.request.query_params
    names, sizes = query.getlist("name"), query.getlist("size")
    if any(len(name) > _LONGEST_NAME for name in names):
        raise InputError("invalid_query", f"`name` is over {_LONGEST_NAME:,} characters")
    if len(names) < 2:
        return [NamedFile(query.get("name") or "upload")]
    if len(names) > MAX_PARTICIPANT_FILES + 1:
        raise not_one_call()
    if len(sizes) != len(names) or not all(re.fullmatch("[0-9]{1,15}", size) for size in sizes):
        raise InputError("invalid_query", "each `name` needs its `size` in bytes")
    return [NamedFile(name, int(size)) for name, size in zip(names, sizes, strict=True)]


_FILE = "application/octet-stream"
ENDPOINTS = [
    Endpoint(
        "POST", "/v1/imports", start, (), query=ImportQuery, body=_FILE, returns=Job, status=202
    ),
    Endpoint("POST", "/v1/imports/calls", find_calls, (), body=Offer, returns=Calls),
    Endpoint("GET", "/v1/imports", list_all, (), returns=Jobs),
    Endpoint("GET", "/v1/imports/{job}", get, (), returns=Job),
    Endpoint("DELETE", "/v1/imports/{job}", cancel, (), returns=Job),
]
