"""The window being filled."""

from collections import Counter
from itertools import pairwise

from assistant.events import WindowEvent
from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment


class Window:
    """Up to twenty acts, in order of arrival."""

    def __init__(self, index: int) -> None:
        self.index = index
        self.speakers: list[str] = []  # one an act
        self._fragments: list[Fragment] = []

    @property
    def full(self) -> bool:
        return len(self.speakers) == WINDOW_ACTS

    def update(self, fragment: Fragment) -> None:
        if fragment.opens:
            self.speakers.append(fragment.speaker)
        if fragment.act // WINDOW_ACTS == self.index:
            self._fragments.append(fragment)

    def summary(self, roster: list[str]) -> WindowEvent:
        """The window's event, before the graphs have added their features and topics."""
        acts = Counter(self.speakers)
        turns = Counter(pair for pair in pairwise(self.speakers) if pair[0] != pair[1])
        return WindowEvent(
            window=self.index,
            start=min((f.start for f in self._fragments if f.start is not None), default=None),
            end=max((f.end for f in self._fragments if f.end is not None), default=None),
            utterances=list(dict.fromkeys(f.utterance for f in self._fragments)),
            group_size=len(roster),
            counts={speaker: acts[speaker] for speaker in roster},
            turns=[(before, after, times) for (before, after), times in turns.items()],
            features={},
            topics=[],
        )
