"""What the shape and wording of one act say about who will speak next."""

import math
from collections.abc import Sequence

from assistant.speech.lexicon import word_set

# The shipped model learnt from these very lists, so they do not follow those of `lexicon`.
_BACKCHANNELS = word_set(
    "yeah yes yep yup mm hmm mhm uh huh um hm oh ah okay ok kay right sure alright true exactly"
)
_FILLERS = word_set("um uh er erm")
_MARKERS = word_set("okay ok kay right alright well now")
_LINKS = word_set("and so but because cause or then which that if the a to of")
_ASKING = word_set(
    "what what's how why who where when do does did is are can could would should any"
)
_YOU = word_set("you your you're you've you'd you'll")
_SELF = word_set("i my me i'm i've i'll i'd")
_CLOSING = word_set("thank thanks questions question comments anything anybody anyone ahead")
_PRESENTING = word_set(
    "present presentation presentations slide slides agenda first second next findings method "
    "talk show explain here this these"
)
_DOUBTING = word_set("maybe think could would might if like probably")
_PLANNING = word_set("i'll we'll let's going gonna our meeting start move")

FORM = ("acts", "words", "substance", "length", "long", "question", "stop", "broken")
WORDING = (
    "backchannel", "asking", "you", "self", "filler", "marker",
    "linked", "trailing", "closing", "presenting", "doubting", "planning",
)  # fmt: skip
CUES = FORM + WORDING
MOST_WORDS = 60  # a longer act says no more about the floor


def cues_of(words: Sequence[str], text: str) -> tuple[float, ...]:
    """One number for each of `CUES`. Those of `WORDING` look for English words.

    >>> cues = dict(zip(CUES, cues_of(["what", "do", "you", "think"], "What do you think?")))
    >>> [name for name, value in cues.items() if value is True]
    ['substance', 'question', 'asking', 'you', 'doubting']
    """
    count = min(len(words), MOST_WORDS)
    said = set(words)
    mark = text.rstrip(" \"'”’)")[-1:]
    backchannel = said <= _BACKCHANNELS
    return (
        1.0,
        count / 8,
        count >= 4 and not backchannel,
        math.log(count) / 2,
        count >= 14,
        mark in ("?", "？", "؟"),
        mark in (".", "!", "。", "！", "।"),
        mark in (",", "-", "—", "…", "，", "、"),
        backchannel,
        not _ASKING.isdisjoint(words[:2]),
        not said.isdisjoint(_YOU),
        not said.isdisjoint(_SELF),
        not backchannel and not said.isdisjoint(_FILLERS),
        words[0] in _MARKERS,
        words[0] in _LINKS or words[0] in _FILLERS,
        words[-1] in _LINKS or words[-1] in _FILLERS,
        not said.isdisjoint(_CLOSING),
        not said.isdisjoint(_PRESENTING),
        not said.isdisjoint(_DOUBTING),
        not said.isdisjoint(_PLANNING),
    )
