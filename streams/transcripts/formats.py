"""Recognising a file's format by its content."""

from streams.transcripts.jsonl import read_jsonl
from streams.transcripts.options import ReadOptions
from streams.transcripts.transcript import Transcript


def read_transcripts(data: bytes, options: ReadOptions) -> list[Transcript]:
    return read_jsonl(data.decode("utf-8-sig", "replace"))
