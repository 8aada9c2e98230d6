"""Shorthand for reading a file that a test has just made up."""

import pytest

from streams.transcripts import ReadError, ReadOptions, parse_recordings


def read(content, name="file.txt", **options):
    data = content.encode() if isinstance(content, str) else content
    return parse_recordings(data, name, ReadOptions(**options))


def one(content, **options):
    (recording,) = read(content, **options)
    return recording


def said(content, **options):
    """Each cue as `speaker|text|start`."""
    cues = one(content, **options).cues
    return [f"{c.speaker or ''}|{c.text}|{'' if c.start is None else f'{c.start:g}'}" for c in cues]


def refusal(content, **options):
    return error(content, **options).message


def error(content, **options):
    with pytest.raises(ReadError) as caught:
        read(content, **options)
    return caught.value
