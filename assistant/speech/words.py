"""Words: case-folded runs of word characters, inner apostrophes kept."""

import re

_WORD = re.compile(r"\w+(?:'\w+)*")


def words_of(text: str) -> list[str]:
    """The words of a text, in order.

    >>> words_of("Well, I don’t know.")
    ['well', 'i', "don't", 'know']
    """
    return _WORD.findall(text.replace("’", "'").casefold())
