"""Who has been called by name, how, and whether they have answered."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.speech.fragment import Fragment
from assistant.speech.lexicon import word_set
from assistant.speech.naming import Names

_THANKS = word_set("thank thanks merci gracias danke")
_INVITING = word_set(
    "want wanna like next ahead present share update updates give take over go walk overview"
)
_YOU = word_set("you your you're you'd vous tu")
_NEVER = -10_000  # an act long ago


class Mention(NamedTuple):
    """The latest time that someone was named by another, and their own naming of others."""

    act: float = _NEVER
    waiting: float = 0  # 1 until they speak
    question: float = 0
    thanked: float = 0
    inviting: float = 0
    addressed: float = 0
    alone: float = 0  # 1 over the number of people named together
    times: float = 0
    called_another: float = _NEVER  # the latest act in which they named someone
    times_calling: float = 0


_UNMENTIONED = Mention()


class Mentions:
    def __init__(self) -> None:
        self.names = Names()
        self.of: dict[str, Mention] = {}

    def update(self, fragment: Fragment) -> None:
        speaker = fragment.speaker
        own = self.of.get(speaker, _UNMENTIONED)
        named = [name for name in self.names.named(fragment.text) if name != speaker]
        if named:
            own = own._replace(called_another=fragment.act, times_calling=own.times_calling + 1)
        if named or own.waiting:
            self.of[speaker] = own._replace(waiting=0)
        for name in named:
            before = self.of.get(name, _UNMENTIONED)
            self.of[name] = before._replace(
                act=fragment.act,
                waiting=1,
                question="?" in fragment.text or "？" in fragment.text,
                thanked=not _THANKS.isdisjoint(fragment.words),
                inviting=not _INVITING.isdisjoint(fragment.words),
                addressed=not _YOU.isdisjoint(fragment.words),
                alone=1 / len(named),
                times=before.times + 1,
            )

    def view(self, people: list[str]) -> NDArray[np.float64]:
        """A row for each person, with `Mention`'s fields."""
        return np.array([self.of.get(name, _UNMENTIONED) for name in people], float)
