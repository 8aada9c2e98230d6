"""A finished transcript as the messages that a meeting would have been sent."""

from collections.abc import Iterable, Sequence

from msgspec.structs import replace

from assistant.messages import End, Join, Message, Rename, Utterance


def utterance_id(number: int) -> str:
    """The id of a meeting's nth utterance, where its sender gave none."""
    return f"#{number}"


def as_recorded(messages: Iterable[Message]) -> list[Message]:
    """Announce the speakers unless the transcript does, close the meeting, and give out ids.

    The ids depend on position alone, so sending a recording twice counts it once.

    >>> [message.id for message in as_recorded([Utterance("Ana", "Hi."), Utterance("Bo", "Hey.")])]
    ['#join-1', '#join-2', '#1', '#2', '#end-1']
    """
    recording = list(messages)
    if not any(isinstance(message, Join) for message in recording):
        recording[:0] = [Join(speaker) for speaker in _speakers(recording)]
    if not any(isinstance(message, End) for message in recording):
        recording.append(End())

    seen: dict[type, int] = {}
    for position, message in enumerate(recording):
        kind = type(message)
        number = seen[kind] = seen.get(kind, 0) + 1
        if message.id is None:
            name = utterance_id(number) if kind is Utterance else f"#{kind.__name__}-{number}"
            recording[position] = replace(message, id=name.lower())
    return recording


def _speakers(messages: Sequence[Message]) -> list[str]:
    """Everyone, under the label that they first appear with."""
    is_person: dict[str, bool] = {}
    for message in messages:
        if not isinstance(message, End) and message.speaker is not None:
            is_person.setdefault(message.speaker, True)
        if isinstance(message, Rename):
            is_person.setdefault(message.to, False)
    return [label for label, first in is_person.items() if first]
