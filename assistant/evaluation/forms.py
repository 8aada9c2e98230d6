"""The forms in which each corpus meeting is learnt from and scored."""

from collections.abc import Callable, Sequence
from random import Random
from typing import NamedTuple

from assistant.evaluation import reshape
from assistant.evaluation.reshape import Speech
from assistant.messages import Message
from assistant.recording import as_recorded


class Form(NamedTuple):
    title: str
    make: Callable[[Speech, Random], Sequence[Message]]
    every: int  # acts between examples
    emphasis: float = 1  # how often training draws each of them
    from_segments: bool = False  # starts from speech cut at pauses, which only AMI has
    announced: bool = True  # the roster is known from the start

    def messages(self, speech: Speech, seed: str) -> Sequence[Message]:
        made = self.make(speech, Random(f"{seed} {self.title}"))
        return as_recorded(made) if self.announced else made


def _as_given(speech: Speech, _: Random) -> Speech:
    return speech


def _mixed(speech: Speech, rng: Random) -> Speech:
    """Several departures at once, as in most real transcripts."""
    if rng.random() < 0.3:
        speech = reshape.reduced(speech, rng.randint(2, 4), rng)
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


FORMS = {
    "acts": Form("dialogue acts", _as_given, every=4, emphasis=3),
    "segments": Form("cut at pauses", _as_given, every=5, from_segments=True),
    "two": Form("reduced to two", lambda s, rng: reshape.reduced(s, 2, rng), every=5),
    "three": Form("reduced to three", lambda s, rng: reshape.reduced(s, 3, rng), every=10),
    "growing": Form("growing roster", _as_given, every=20, announced=False),
    "crowd": Form("10 to 30 people", reshape.crowded, every=20, emphasis=0.6),
    "captions": Form("captions", reshape.as_captions, every=10),
    "turns": Form("whole turns", lambda s, _: reshape.as_turns(reshape.tidied(s)), every=10),
    "unpunctuated": Form(
        "unpunctuated captions",
        lambda s, rng: reshape.unpunctuated(reshape.as_captions(s, rng)),
        10,
    ),
    "foreign": Form("no English", lambda s, _: reshape.foreign(s), every=10),
    "untimed": Form("no times", lambda s, _: reshape.untimed(s), every=10),
    "mixed": Form("mixed", _mixed, every=10),
}
