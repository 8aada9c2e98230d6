"""Telling one recording from another, so that two never end up in one meeting."""

import hashlib
import itertools
from collections.abc import Iterator, Sequence

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from assistant.messages import Describe, Message

_STEM_CHARS = 120  # leaves room in an id for a count


def fingerprint_of(messages: Sequence[Message]) -> str:
    """Differs for another file and for another reading of it, but not for another title."""
    content = [each.recording or None if isinstance(each, Describe) else each for each in messages]
    return _digest(content)


def fingerprint_message(fingerprint: str) -> Describe:
    """The message that says which recording a meeting is. Of two recordings that race for one
    meeting, the second is refused for using its id.
    """
    return Describe(recording=fingerprint, id="#recording")


def without_fingerprint(message: Message) -> Message:
    """A recording's message as it is sent after `fingerprint_message`.

    A file's description may have changed since an earlier try, so its id follows its content.
    """
    if not isinstance(message, Describe):
        return message
    describe = replace(message, recording=UNSET, id=None)
    return replace(describe, id=f"#describe-{_digest([message.id, describe])[:16]}")


def fingerprinted(messages: Sequence[Message]) -> tuple[str, list[Message]]:
    """A recording's fingerprint, and its messages with one in front that says it."""
    fingerprint = fingerprint_of(messages)
    return fingerprint, [fingerprint_message(fingerprint), *map(without_fingerprint, messages)]


def numbered_ids(wanted: str) -> Iterator[str]:
    """The ids to try for a recording, in order.

    >>> list(itertools.islice(numbered_ids("sync"), 3))
    ['sync', 'sync-2', 'sync-3']
    """
    yield wanted
    yield from (f"{wanted[:_STEM_CHARS]}-{number}" for number in itertools.count(2))


def _digest(content: object) -> str:
    return hashlib.sha256(msgspec.json.encode(content)).hexdigest()
