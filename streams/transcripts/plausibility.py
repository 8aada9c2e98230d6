"""Checks that what was read is a conversation, and that little of the file is unexplained."""

import re
from collections import Counter
from dataclasses import dataclass, field

from assistant.speech.lexicon import word_set
from assistant.speech.words import is_unspaced, words_of
from streams.transcripts.errors import ReadError, listed, quoted
from streams.transcripts.parsed import Cue
from streams.transcripts.words import SENTENCE_ENDS

# What programs and their manuals are full of, and people neither say nor often type.
_SYMBOL = re.compile(r"[=_{}<>`|\\#~^]|\w[(\[/]\w|::|\w\.\w{2,}\.\w")
# A link, a label such as SPEAKER_00, and a new voice.
_ADDRESS = re.compile(r"https?://\S+|\w++_\d+|>>")
_GREEK_QUESTION = re.compile(r"[ά-ώ];")
_NUMBER = re.compile(r"\d")
_SPOKEN = word_set(
    "i you we me my our your i'm it's that's don't hi hey hello yes yeah yep no ok okay so well "
    "thanks oh um uh lol what why how please sure right good"
)
_LOG_LEVELS = word_set("trace debug info notice warn warning error critical fatal")
_SAMPLE = 500


@dataclass(slots=True)
class Leftovers:
    """What a document has besides speech, labels, times and the notes that were recognised."""

    structure: int = 0  # lines of Markdown headings, lists, tables and code
    unexplained: dict[int, int] = field(default_factory=dict)  # words left out, by line
    absorbed: list[int] = field(default_factory=list)  # lines in a turn that look like a new one


def check_document(cues: list[Cue], leftovers: Leftovers) -> None:
    """Refuse text that is no transcript, or whose layout was only partly understood."""
    if not cues:
        return
    if reason := _why_no_conversation(cues, leftovers):
        raise _refusal("not_a_transcript", f"it does not look like a transcript: {reason}")
    spoken = sum(cue.text.count(" ") + 1 for cue in cues)
    lost = sum(leftovers.unexplained.values())
    if lost > max(200, 2 * spoken):
        where = listed(sorted(leftovers.unexplained))
        cause = f"{lost:,} of its {lost + spoken:,} words are in nobody's turn ({where})"
        raise _refusal("unreadable_file", cause)
    if len(leftovers.absorbed) > max(2, len(cues) / 3):
        cause = (
            f"it has {len(cues):,} turns in one layout, and what look like "
            f"{len(leftovers.absorbed):,} in another ({listed(leftovers.absorbed)})"
        )
        raise _refusal("unreadable_file", cause)


def _why_no_conversation(cues: list[Cue], leftovers: Leftovers) -> str | None:
    sample = cues[:: 1 + len(cues) // _SAMPLE]
    people = Counter(cue.speaker for cue in cues if cue.speaker)
    if people and all(words_of(name)[-1:] and words_of(name)[-1] in _LOG_LEVELS for name in people):
        return "it is a program's log"
    timed = sum(cue.start is not None for cue in cues)
    if timed > len(cues) / 2 or (timed and people.total() > 0.9 * len(cues)):  # Meet has few times
        return None
    text = _ADDRESS.sub("", " ".join(cue.text[:1000] for cue in sample))
    words = words_of(text)
    if len(_SYMBOL.findall(text)) > max(1, len(words) / 20):
        return "it is full of code or markup"
    if sum(bool(_NUMBER.match(word)) for word in words) > max(5, len(words) / 3):
        return "it is mostly numbers"
    speech = sum(_is_speech(cue.text) for cue in sample) / len(sample)
    if not people:
        if leftovers.structure or speech < 0.7 or not _is_spoken(words, 1 / 25):
            return "it has neither speakers nor times"
        return None
    if len(words) > 100 and not _is_spoken(words, 1 / 100):
        return 'nobody in it says "I", "we" or "yes"'
    # In a conversation people answer each other, and so come back.
    returns = people.total() - len(people)
    if speech < (0.2 if returns >= 2 * len(people) else 0.5):
        return f"its labels, such as {quoted(next(iter(people)))}, are not followed by speech"
    if returns < len(people) / 3 and leftovers.structure > people.total():
        return f"it is a document, and labels such as {quoted(next(iter(people)))} do not recur"
    return None


def _is_speech(text: str) -> bool:
    words = words_of(text[:300])
    if text.rstrip("\"'”’»)").endswith(SENTENCE_ENDS) or len(words) > 5:
        return True
    is_question = _GREEK_QUESTION.search(text[-2:]) is not None
    return is_question or any(word in _SPOKEN or is_unspaced(word) for word in words)


def _is_spoken(words: list[str], share: float) -> bool:
    """Whether people speak for themselves in a text. Only English can be told here."""
    english = sum(word in ("the", "and", "of", "this", "with") for word in words) > len(words) / 40
    spoken = sum(word in _SPOKEN and word not in ("you", "your", "no") for word in words)
    return not english or spoken > len(words) * share


def _refusal(code: str, cause: str) -> ReadError:
    return ReadError(
        code, f"{cause}. To read it anyway, give its format as text", "input_format", ["text"]
    )
