"""Printing users' text without letting it drive the terminal."""

import re
import sys

# Control characters, and the marks that reorder the rest of a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")


def printable(text: str) -> str:
    r"""The text on one line, with anything that a terminal would obey written out.

    >>> print(printable("red\x1b[31m\nalert"))
    red\x1b[31m alert
    """
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


def tell(line: str) -> None:
    """Say something on standard error, where it does not mix with results."""
    print(printable(line), file=sys.stderr, flush=True)
