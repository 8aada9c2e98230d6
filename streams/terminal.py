"""Printing users' text without letting it drive the terminal."""

import io
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

# Control characters, and the marks that reorder the rest of a line.
_UNSAFE = re.compile("[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
_UNSAFE_IN_DATA = re.compile(f"(?![\t\n]|\r\n){_UNSAFE.pattern}")


def printable(text: str) -> str:
    r"""The text on one line, with anything that a terminal would obey written out.

    >>> print(printable("red\x1b[31m\nalert"))
    red\x1b[31m alert
    """
    return _UNSAFE.sub(lambda found: " " if found[0].isspace() else ascii(found[0])[1:-1], text)


@contextmanager
def data_output() -> Iterator[TextIO]:
    """Standard output for CSV or JSON: UTF-8 with its own line ends, whatever the console's are.

    A pipe or a file gets the exact data. A terminal gets what it would obey as JSON's escapes.
    """
    kind = _Escaping if sys.stdout.isatty() else io.TextIOWrapper
    output = kind(sys.stdout.buffer, "utf-8", newline="")
    try:
        yield output
    finally:
        output.detach()


class _Escaping(io.TextIOWrapper):
    def write(self, text: str) -> int:
        return super().write(_UNSAFE_IN_DATA.sub(lambda found: f"\\u{ord(found[0]):04x}", text))


def tell(line: str) -> None:
    """Say something on standard error, where it does not mix with results."""
    print(printable(line), file=sys.stderr, flush=True)
