"""Invented talk that raises alerts."""

from msgspec.structs import replace

from tests.support import invented_utterances


def stretch(number, speakers):
    """Eight minutes of talk, after that many such stretches. One speaker alone raises an alert."""
    return [
        replace(said, start=said.start + 480 * number, end=said.end + 480 * number)
        for said in invented_utterances(160, speakers, seed=number)
    ]
