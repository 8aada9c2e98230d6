"""When to send each message, so that a replay sounds like the meeting."""

from collections.abc import Sequence
from itertools import accumulate, pairwise

from assistant.messages import Message, Utterance
from assistant.speech.words import words_of

_SECONDS_A_WORD = 0.4  # 150 words a minute
_SECONDS_A_BREATH = 0.3


def pace(messages: Sequence[Message]) -> list[float]:
    """Each message's offset in seconds from the first utterance. Offsets never decrease.

    An utterance goes at its start time. One without a time goes when those before it would have
    been spoken, hurried if need be to keep the next known time.

    >>> pace([Utterance("Ana", "Shall we start?", 240.0), Utterance("Bo", "Yes."),
    ...       Utterance("Ana", "Good.", 250.0)])
    [0.0, 1.5, 10.0]
    """
    spoken = list(accumulate(map(_speaking_time, messages), initial=0.0))
    anchors = _anchors(messages, spoken)
    offsets = []
    for (first, begins), (last, ends) in pairwise([*anchors, (len(messages), float("inf"))]):
        natural = spoken[last] - spoken[first]
        hurry = min(1.0, (ends - begins) / natural) if natural else 1.0
        offsets += [begins + hurry * (spoken[i] - spoken[first]) for i in range(first, last)]
    return [round(offset, 6) for offset in offsets]


def _speaking_time(message: Message) -> float:
    if not isinstance(message, Utterance):
        return 0.0
    return _SECONDS_A_BREATH + _SECONDS_A_WORD * len(words_of(message.text))


def _anchors(messages: Sequence[Message], spoken: list[float]) -> list[tuple[int, float]]:
    """The position and offset of the first message, and of each that has a start time."""
    anchors = [(0, 0.0)]
    origin = None
    for position, message in enumerate(messages):
        if not isinstance(message, Utterance) or message.start is None:
            continue
        last, reached = anchors[-1]
        if origin is None or message.start - origin < reached - 120:  # or the clock restarted
            origin = message.start - reached - (spoken[position] - spoken[last])
        anchors.append((position, max(reached, message.start - origin)))
    return anchors
