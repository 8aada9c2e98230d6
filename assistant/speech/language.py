"""Whether the default encoder, which knows only English, suits a text."""

from assistant.speech.lexicon import word_set
from assistant.speech.words import words_of

MULTILINGUAL_ENCODER = "paraphrase-multilingual-MiniLM-L12-v2"

# Common in English and rare in its neighbours: about a third of all words in a meeting.
_ENGLISH = word_set(
    "the and you that it it's that's to of this have be but with what not they think yeah yes "
    "can there if just like one would should shall at are about don't our your from then i'm "
    "when how which has were could right well know"
)


def is_english(text: str) -> bool:
    """False only on good evidence: another script, or a fair stretch without English's small words.

    >>> is_english("Budget approved."), is_english("予算は承認されました。")
    (True, False)
    """
    words = words_of(text)
    if sum(word[0] > "\u024f" for word in words) > 0.3 * len(words):
        return False
    return len(words) < 25 or sum(word in _ENGLISH for word in words) >= 0.05 * len(words)
