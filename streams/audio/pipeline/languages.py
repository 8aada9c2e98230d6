"""The language of a meeting, from what Whisper makes of its segments."""

from collections import Counter

_SETTLED, _TELLING = 15, 4  # seconds: of evidence in all, and of one segment
_FAVOUR = 20  # odds for the meeting's language so far
_ENGLISH = 6  # odds at first, for a segment of one second


class Languages:
    """A word or two could be in any language, and Whisper translates into the one that it is told.

    >>> languages = Languages()
    >>> languages.add({"fr": 0.9, "en": 0.1}, seconds=20)
    >>> languages.choice(seconds=1), languages.choice(seconds=8)
    ('fr', None)
    """

    def __init__(self) -> None:
        self._seconds: Counter[str] = Counter()

    @property
    def leading(self) -> str | None:
        return max(self._seconds, key=self._seconds.__getitem__, default=None)

    @property
    def settled(self) -> bool:
        return self._seconds.total() > _SETTLED

    def add(self, certainty: dict[str, float], seconds: float) -> None:
        self._seconds.update({code: p * seconds for code, p in certainty.items() if p > 0.1})

    def choice(self, seconds: float) -> str | None:
        """The language for a segment, or None if it is to be detected."""
        return self.leading if self.settled and seconds < _TELLING else None

    def odds(self, seconds: float) -> dict[str, float]:
        """By how much to favour some languages in detecting a segment's."""
        evidence = self._seconds.total() + 2
        odds = {code: 1 + _FAVOUR * part / evidence for code, part in self._seconds.items()}
        odds["en"] = odds.get("en", 1) + 2 * _ENGLISH / evidence / seconds**2
        return odds
