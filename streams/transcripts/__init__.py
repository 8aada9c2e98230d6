"""Transcript files, as meeting tools and people save them, read into messages."""

from streams.transcripts.errors import ReadError
from streams.transcripts.files import (
    cues_so_far,
    parse_recordings,
    read_recordings,
    read_table,
    read_tracks,
)
from streams.transcripts.folders import transcript_files
from streams.transcripts.jsonl import stream_messages
from streams.transcripts.limits import MAX_FILE_BYTES
from streams.transcripts.options import ReadOptions
from streams.transcripts.pacing import pace
from streams.transcripts.recording import Recording

__all__ = [
    "MAX_FILE_BYTES",
    "ReadError",
    "ReadOptions",
    "Recording",
    "cues_so_far",
    "pace",
    "parse_recordings",
    "read_recordings",
    "read_table",
    "read_tracks",
    "stream_messages",
    "transcript_files",
]
