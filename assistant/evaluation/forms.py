"""The forms in which each corpus meeting is learnt from and scored."""

from collections.abc import Callable, Iterator, Sequence
from random import Random
from typing import NamedTuple

from assistant.evaluation import reshape
from assistant.evaluation.reshape import Speech
from assistant.limits import WINDOW_ACTS
from assistant.messages import Message
from assistant.recording import as_recorded

Change = Callable[[Speech, Random], Sequence[Message]]


class Form(NamedTuple):
    title: str
    change: Change = lambda speech, _: speech
    every: int = WINDOW_ACTS  # acts between examples
    emphasis: float = 2  # how often training draws each of them
    from_segments: bool = False  # starts from speech cut at pauses, which only AMI has
    announced: bool = True  # the roster is known from the start
    keeps: int | None = None  # this many of the people

    def versions(self, speech: Speech, seed: str) -> Iterator[Sequence[Message]]:
        """One version or, where people are left out, more for a larger group."""
        rng = Random(f"{seed} {self.title}")
        for version in reshape.subgroups(speech, self.keeps, rng) if self.keeps else [speech]:
            messages = self.change(version, rng)
            yield as_recorded(messages) if self.announced else messages


def _mixed(speech: Speech, rng: Random) -> Speech:
    """Several departures at once, as in most real transcripts."""
    if rng.random() < 0.4:
        speech = next(reshape.subgroups(speech, rng.randint(2, 5), rng), speech)
    if rng.random() < 0.7:
        speech = reshape.tidied(speech)
    speech = reshape.as_turns(speech) if rng.random() < 0.6 else reshape.as_captions(speech, rng)
    for change, chance in (
        (reshape.unpunctuated, 0.2),
        (reshape.foreign, 0.4),
        (reshape.untimed, 0.4),
    ):
        if rng.random() < chance:
            speech = change(speech)
    return speech


def _turns(speech: Speech, _: Random) -> Speech:
    return reshape.as_turns(reshape.tidied(speech))


def _unpunctuated(speech: Speech, rng: Random) -> Speech:
    return reshape.unpunctuated(reshape.as_captions(speech, rng))


FORMS = {
    "acts": Form("dialogue acts", every=4, emphasis=3),
    "segments": Form("cut at pauses", every=5, from_segments=True),
    "two": Form("reduced to two", every=10, emphasis=3, keeps=2),
    "three": Form("reduced to three", every=10, keeps=3),
    # Or else four people would always mean an AMI team, whose members take turns to present.
    "four": Form("reduced to four", every=10, emphasis=1.5, keeps=4),
    "growing": Form("growing roster", announced=False, emphasis=1),
    "crowd": Form("10 to 30 people", reshape.crowded, every=40, emphasis=1),
    "captions": Form("captions", reshape.as_captions),
    "turns": Form("whole turns", _turns, emphasis=4),
    "unpunctuated": Form("unpunctuated captions", _unpunctuated),
    "foreign": Form("no English", lambda speech, _: reshape.foreign(speech)),
    "untimed": Form("no times", lambda speech, _: reshape.untimed(speech)),
    "mixed": Form("mixed", _mixed, every=10, emphasis=1.5),
}
