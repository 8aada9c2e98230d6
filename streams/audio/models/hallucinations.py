"""Telling what was said from what Whisper invents."""

import re
import zlib

_NO_SPEECH = 0.6  # Whisper's own probability of that
_IMPROBABLE, _HOPELESS = -1.0, -1.8  # mean log probability of the tokens
_FASTEST = 22  # characters a second that people keep up
_LOOP = re.compile(r"(.{2,80}?)(?:\s*\1){3,}", re.IGNORECASE | re.DOTALL)
_SOUND_EFFECT = re.compile(r"\[[^]]*]|\([^)]*\)|\*[^*]*\*|[♪♫]")


def believable(
    text: str, seconds: float, score: float, no_speech: float, cut_off: bool = False
) -> str | None:
    """The part of a text that the sound can have held. None calls for another try.

    >>> believable("We could try it. Try it. Try it. Try it. Try it. Try", 2, -0.2, 0, cut_off=True)
    'We could try it.'
    >>> [believable("Who wants tea? Who wants tea?", seconds, -0.2, 0) for seconds in (1, 3)]
    ['Who wants tea?', 'Who wants tea? Who wants tea?']
    >>> believable("Thank you.", 1, -1.2, 0.9)
    ''
    """
    if score < (_IMPROBABLE if no_speech > _NO_SPEECH else _HOPELESS):
        return ""
    text = text.strip()
    once = _once(text) if len(text) > _FASTEST * seconds or cut_off else text
    if once != text:
        return once
    if cut_off or len(text.encode()) > 2.4 * len(zlib.compress(text.encode())):
        return _before_loop(text)
    return text


def spoken(text: str) -> str:
    """
    >>> spoken("[Music] Hello. (door slams)"), spoken("...")
    ('Hello.', '')
    """
    text = " ".join(_SOUND_EFFECT.sub(" ", text).split())
    return text if any(map(str.isalnum, text)) else ""


def _once(text: str) -> str:
    """On short input, Whisper may reach the end and begin again."""
    for space in re.finditer(r"\s+|(?<=[。？！])", text):
        first, rest = text[: space.start()], text[space.end() :]
        again = f"{first}{space[0]}" * (len(rest) // max(1, len(first)) + 1)
        if len(rest) >= max(4, len(first) // 2) and again.lower().startswith(rest.lower()[:-1]):
            return first
    return text


def _before_loop(text: str) -> str | None:
    loops = [loop for loop in _LOOP.finditer(text) if len(text) - loop.end() <= len(loop[1]) + 2]
    return text[: loops[0].end(1)].rstrip() if loops else None
