"""What a series needs to know of each of its meetings."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Protocol

from assistant.measures.balance import balance
from assistant.speech.naming import only_listens


class Part(Protocol):
    """Someone's totals in one meeting."""

    @property
    def name(self) -> str: ...
    @property
    def role(self) -> str | None: ...
    @property
    def words(self) -> int: ...
    @property
    def chats(self) -> int: ...


@dataclass
class SeriesMeeting:
    title: str
    date: str | None
    seconds: float | None
    words: dict[str, int]  # of everyone who was there, the silent too
    only_chatted: set[str]
    link: str | None = None

    @classmethod
    def of(
        cls,
        title: str,
        date: str | None,
        seconds: float | None,
        parts: Iterable[Part],
        aliases: Mapping[str, str],
        link: str | None = None,
    ) -> "SeriesMeeting":
        """`aliases` gives the name of the person behind a label."""
        words: Counter[str] = Counter()
        chatted = set()
        for part in parts:
            if part.words or not only_listens(part.name, part.role):
                words[name := aliases.get(part.name, part.name)] += part.words
                chatted |= {name} if part.chats else set()
        return cls(title, date, seconds, dict(words), {n for n in chatted if not words[n]}, link)

    @cached_property
    def shares(self) -> dict[str, float]:
        total = sum(self.words.values()) or 1
        return {name: words / total for name, words in self.words.items()}

    @cached_property
    def speakers(self) -> int:
        return sum(words > 0 for words in self.words.values())

    @cached_property
    def largest(self) -> float:
        return max(self.shares.values(), default=0.0)

    @cached_property
    def evenness(self) -> float | None:
        """Without those seen only in the chat, or a lost chat file would look like progress."""
        return balance(
            [words for name, words in self.words.items() if name not in self.only_chatted]
        )
