"""The forms in which each corpus meeting is learnt from and scored."""

from collections.abc import Callable, Collection, Sequence
from random import Random
from typing import NamedTuple

from assistant.evaluation import reshape
from assistant.evaluation.corpora import AMI, CABNC, CALLS, CORPORA, ICSI
from assistant.evaluation.reshape import Speech
from assistant.limits import WINDOW_ACTS
from assistant.messages import Message

Change = Callable[[Speech, Random], Sequence[Message]]

PLAIN, SERIES = "plain", "series"


class Form(NamedTuple):
    title: str
    change: Change = lambda speech, _: speech
    every: int = WINDOW_ACTS  # acts between examples
    emphasis: float = 0  # its part of what training draws from a corpus; 0 is for scoring alone
    corpora: Collection[str] = CORPORA
    from_segments: bool = False  # starts from speech cut at pauses, which only AMI has
    announced: bool = True  # the roster is known from the start
    in_series: bool = False  # people's shares in the series' earlier meetings are known


def _mixed(speech: Speech, rng: Random) -> Sequence[Message]:
    """Several departures at once, as in most real transcripts."""
    if rng.random() < 0.3:
        speech = reshape.subgroup(speech, rng.randint(2, 5), rng)
    if rng.random() < 0.7:
        speech = reshape.tidied(speech)
    speech = reshape.as_turns(speech) if rng.random() < 0.4 else reshape.as_captions(speech, rng)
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


def _rounds(speech: Speech, rng: Random) -> Speech:
    speech = reshape.in_rounds(reshape.tidied(speech), rng)
    for change in (reshape.foreign, reshape.untimed):
        speech = change(speech) if rng.random() < 0.5 else speech
    return speech


def _unpunctuated(speech: Speech, rng: Random) -> Speech:
    return reshape.unpunctuated(reshape.as_captions(speech, rng))


FORMS = {
    PLAIN: Form("as transcribed", every=4, emphasis=6),
    SERIES: Form("in its series", every=10, emphasis=2, corpora=(AMI, ICSI, CALLS), in_series=True),
    "segments": Form("cut at pauses", every=10, emphasis=1.5, corpora=(AMI,), from_segments=True),
    "turns": Form("whole turns", _turns, every=10, emphasis=1.5, corpora=(AMI, ICSI, CALLS, CABNC)),
    "growing": Form("growing roster", announced=False, emphasis=1),
    "audience": Form("with listeners", reshape.with_listeners, every=40, emphasis=0.7),
    "crowd": Form("10 to 30 people", reshape.crowded, 40, emphasis=0.5, corpora=(AMI, ICSI)),
    # Without these three, the style of a transcript would tell how steady its meeting is.
    "shuffled": Form("turns shuffled", reshape.shuffled, emphasis=1),
    "recast": Form("parts swapped", reshape.recast, emphasis=1),
    "rounds": Form("in rounds", _rounds, emphasis=1.5),
    "mixed": Form("mixed", _mixed, every=10, emphasis=2),
    "unpunctuated": Form("unpunctuated captions", _unpunctuated, corpora=(AMI, CALLS)),
}
