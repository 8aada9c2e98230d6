"""Where one speaker's acts begin, in their words and between their utterances.

Punctuation decides wherever it can be trusted. Elsewhere an act ends at the first likely start of
a clause once it is long enough. Lengths and pauses were chosen on AMI's training groups.
"""

from assistant.speech.lexicon import (
    FILLERS,
    HANGING,
    LINKS,
    OPENERS,
    REPLIES,
    STRONG_LINKS,
    SUBJECTS,
    TRAILING,
)
from assistant.speech.sentences import CONTEXT_CHARS, ends_between, has_stop
from assistant.speech.words import is_unspaced, placed_words

# Words that an act must have before it can end...
_BEFORE_LINK = 3  # at "but" or "okay"
_BEFORE_SUBJECT = 8  # at "we", or at a space in a script that seldom has one
_BEFORE_ANYTHING = 24
_RUN_ON = 35  # at a comma in tidy text

_UNPUNCTUATED = 50  # words without a full stop, after which none is expected

# Each "um" earns credit and each word spends one, so three close together mark a verbatim
# transcript. Those string whole clauses together with commas.
_FILLER_CREDIT = 100
_VERBATIM_CREDIT = 200
_MOST_CREDIT = 800

# Seconds of silence that a sentence outlasts, from the least evidence that it goes on to the most.
_NO_GAP = 0.1
_BREATH = 1.0
_PAUSE = 3.0
_LONG_PAUSE = 20.0
# Words by other people that it outlasts, on weak and strong evidence.
_REPLY = 3
_INTERRUPTION = 30

_ASIDES = FILLERS | REPLIES
_CLAUSE_STARTS = LINKS | REPLIES
_STARTS = _CLAUSE_STARTS | SUBJECTS
_WIDE_COMMAS = tuple("，、；：")
_COMMAS = (*",;:،", *_WIDE_COMMAS)


class Boundaries:
    """Finds one speaker's, from how their speech is written down and where it last left off."""

    def __init__(self, first: str) -> None:
        self._capitals = not first[0].islower()  # whether their sentences begin with one
        self._stops = False  # whether they use full stops; chat has only "?" and "!"
        tidy = has_stop(first) or (first[0].isupper() and first.count(" ") < _RUN_ON)
        self._unstopped = 0 if tidy else _UNPUNCTUATED  # words since a mark ended a sentence
        self._credit = 0
        self._length = 0  # of the act so far, in words
        self._only_asides = True  # whether those are all like "yeah" and "um"
        self._word = ""  # the last one
        self._tail = ""  # the last characters

    def resume(self, text: str, word: str, pause: float | None, interrupted: int) -> None:
        """Begin an utterance, and with it a new act unless it carries the last one on.

        Args:
            word: Its first word.
            pause: Seconds since they last spoke, if known.
            interrupted: Words that others have said since.
        """
        if not self._tail:
            return
        ended = ends_between(self._tail, text)
        if ended:
            self._capitals = not text[0].islower()
            self.stop()
            return
        abandoned = interrupted > _INTERRUPTION or (pause or 0) > _LONG_PAUSE
        if abandoned or (ended is None and not self._goes_on(text, word, pause, interrupted)):
            self._open()

    def stop(self) -> None:
        """Note that a mark ended their sentence."""
        self._stops = self._stops or not self._tail.endswith(("?", "!"))
        self._unstopped = 0
        self._open()

    def say(self, sentence: str, words: list[str]) -> list[tuple[int, int]]:
        """Take part of a sentence. Returns where acts begin: in its words, and in its text."""
        starts = [] if self._length else [(0, 0)]
        unspaced = is_unspaced(words[-1])
        placed = None  # costly, and seldom needed
        for index, word in enumerate(words):
            # Most words are plainly in mid-clause, and this loop sees them all.
            may_cut = word in _STARTS or self._length >= _BEFORE_ANYTHING or unspaced
            if may_cut and self._length and self._is_ripe(word):
                placed = placed or placed_words(sentence)
                at = placed[index][0] if len(placed) == len(words) else 0
                before = sentence[max(0, at - 2) : at] if index else self._tail[-1:] + " "
                if self._is_break(before, word):
                    starts.append((index, at if index else 0))
                    self._open()
            self._length += 1
            self._unstopped += 1
            self._word = word
            if word in FILLERS:
                self._credit = min(self._credit + _FILLER_CREDIT, _MOST_CREDIT)
            elif self._credit:
                self._credit -= 1
            if self._only_asides and word not in _ASIDES:
                self._only_asides = False
        self._tail = sentence[-CONTEXT_CHARS:].rstrip()
        return starts

    def _open(self) -> None:
        self._length = 0
        self._only_asides = True

    def _is_ripe(self, word: str) -> bool:
        """Whether the words alone would let an act end before this one."""
        length, last = self._length, self._word
        bare = self._unstopped >= _UNPUNCTUATED
        if not bare and self._credit <= _VERBATIM_CREDIT and length < _RUN_ON:
            return False
        if length >= 2 * _UNPUNCTUATED:
            return True
        if last in HANGING or last in LINKS or last == word:
            return False
        if word in _CLAUSE_STARTS:
            return length >= _BEFORE_LINK
        if word in SUBJECTS:
            return length >= _BEFORE_SUBJECT or (self._only_asides and last in REPLIES)
        if length >= _BEFORE_ANYTHING:
            return bare and word not in TRAILING
        return bare and length >= _BEFORE_SUBJECT and is_unspaced(word)

    def _is_break(self, before: str, word: str) -> bool:
        """Whether the two characters before a ripe word agree."""
        if self._unstopped < _UNPUNCTUATED:
            verbatim = self._credit > _VERBATIM_CREDIT
            return before.rstrip().endswith(_COMMAS) or (verbatim and word in STRONG_LINKS)
        if before[-1:].isspace() or before.endswith(_WIDE_COMMAS):
            return True
        return self._length >= (_BEFORE_ANYTHING if is_unspaced(word) else 2 * _UNPUNCTUATED)

    def _goes_on(self, text: str, word: str, pause: float | None, interrupted: int) -> bool:
        """Whether an utterance carries on an act that no mark has ended."""
        punctuated = self._unstopped < _UNPUNCTUATED
        capital = text[0].isupper()
        soon = (pause or 0) < _PAUSE
        if text.startswith("i "):
            self._capitals = False
        comma = self._tail.endswith(_COMMAS)
        if not comma and self._only_asides and self._word in REPLIES:
            self._capitals = not text[0].islower()
            return False
        if punctuated and self._capitals and text[0].islower():
            return True
        if word in REPLIES and not comma:
            return False
        if (comma or self._word in HANGING) and soon:
            return True
        if interrupted > _REPLY:
            return False
        # A full stop is still to come, and a name or "I" has a capital anywhere.
        awaits_stop = (punctuated and self._stops and self._capitals) or has_stop(text)
        if awaits_stop and (word not in OPENERS or text.startswith(("I ", "I'", "I’"))):
            return soon
        if capital:
            return False
        if word in TRAILING:
            return True
        if pause is None or pause >= _BREATH:
            return False
        if pause < _NO_GAP:  # the caption was merely full
            return word not in SUBJECTS or self._length < _BEFORE_SUBJECT // 2
        return word not in OPENERS or self._length < _BEFORE_LINK
