"""Transcript files, as meeting tools and people save them, read into messages."""

from streams.transcripts.files import parse_recordings, read_recordings
from streams.transcripts.jsonl import stream_messages
from streams.transcripts.limits import MAX_FILE_BYTES
from streams.transcripts.options import ReadOptions
from streams.transcripts.pacing import pace
from streams.transcripts.recording import Recording

__all__ = [
    "MAX_FILE_BYTES",
    "ReadOptions",
    "Recording",
    "pace",
    "parse_recordings",
    "read_recordings",
    "stream_messages",
]
