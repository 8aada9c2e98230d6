"""A finished transcript as the messages that a meeting would have been sent."""

from collections import Counter
from collections.abc import Container, Iterable, Sequence
from copy import copy
from itertools import takewhile

from assistant.messages import Describe, End, Join, Leave, Message, Rename, Utterance


def utterance_id(number: int, taken: Container[str] = ()) -> str:
    """The id of a meeting's nth utterance, where its sender gave none."""
    return free_id(f"#{number}", taken)


def as_recorded(messages: Iterable[Message]) -> list[Message]:
    """Announce the speakers unless the transcript does, close the meeting, and give out ids.

    The ids depend on position alone, so sending a recording twice counts it once.

    >>> [message.id for message in as_recorded([Utterance("Ana", "Hi."), Utterance("Bo", "Hey.")])]
    ['#join-1', '#join-2', '#1', '#2', '#end-1']
    """
    recording = list(messages)
    if not any(map(_tells_who_was_there, recording)):
        head = len(list(takewhile(lambda message: isinstance(message, Describe), recording)))
        recording[head:head] = [Join(speaker, assumed=True) for speaker in _speakers(recording)]
    if not any(isinstance(message, End) for message in recording):
        recording.append(End())

    taken = {message.id for message in recording if message.id is not None}
    seen: Counter[type] = Counter()
    for position, message in enumerate(recording):
        kind = type(message)
        seen[kind] += 1
        if message.id is None:
            prefix = "" if kind is Utterance else f"{kind.__name__.lower()}-"
            recording[position] = named = copy(message)  # `replace` would validate it again
            named.id = free_id(f"#{prefix}{seen[kind]}", taken)
    return recording


def free_id(wanted: str, taken: Container[str]) -> str:
    free, tries = wanted, 1
    while free in taken:
        tries += 1
        free = f"{wanted}.{tries}"
    return free


def _tells_who_was_there(message: Message) -> bool:
    return isinstance(message, Join) or (isinstance(message, Describe) and message.verbatim)


def _speakers(messages: Sequence[Message]) -> list[str]:
    """Everyone, under the label that they first appear with."""
    is_person: dict[str, bool] = {}
    for message in messages:
        if isinstance(message, Utterance | Leave | Rename) and message.speaker is not None:
            is_person.setdefault(message.speaker, True)
        if isinstance(message, Rename):
            is_person.setdefault(message.to, False)
    return [label for label, first in is_person.items() if first]
