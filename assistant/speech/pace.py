"""How long speech takes, for where timestamps are missing or must not matter."""

from collections.abc import Sequence

from assistant.speech.words import is_unspaced

_SECONDS_A_WORD = 0.4
_SECONDS_A_CHARACTER = 0.25  # the "word" of scripts without spaces


def speaking_time(words: Sequence[str]) -> float:
    """Seconds at a usual pace.

    >>> speaking_time(["shall", "we", "start", "it", "now"])
    2.0
    """
    unspaced = words and is_unspaced(words[len(words) // 2])
    return len(words) * (_SECONDS_A_CHARACTER if unspaced else _SECONDS_A_WORD)
