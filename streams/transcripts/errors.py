"""How a reader reports a fault or a guess, with the option that would settle it."""

from collections.abc import Iterable
from typing import Self

from assistant.errors import InputError


class ReadError(InputError):
    """A file cannot be read.

    `option` is the field of `ReadOptions` that would settle it, and `choices` are values to offer
    for it. `message` ends with that option's flag, for the command line, and `cause` does not.
    """

    def __init__(
        self, code: str, cause: str, option: str | None = None, choices: Iterable[str] = ()
    ) -> None:
        super().__init__(code, f"{cause} ({flag(option)})" if option else cause)
        self.cause = cause
        self.option = option
        self.choices = list(choices)
        self.args = (code, cause, option, self.choices)  # so that it can cross between processes


class Guess(str):
    """A note about something that was guessed. `option` overrules the guess."""

    option: str

    def __new__(cls, note: str, option: str) -> Self:
        guess = super().__new__(cls, note)
        guess.option = option
        return guess


def flag(option: str) -> str:
    return "--" + option.replace("_", "-")


def unreadable(cause: str, option: str | None = None, choices: Iterable[str] = ()) -> ReadError:
    return ReadError("unreadable_file", cause, option, choices)


def inside(where: str, error: InputError) -> ReadError:
    """The same error, saying which file, sheet or line it is in."""
    if isinstance(error, ReadError):
        return ReadError(error.code, f"{where}: {error.cause}", error.option, error.choices)
    return ReadError(error.code, f"{where}: {error.message}")


def at(place: int, cause: str | InputError, unit: str = "line") -> ReadError:
    return inside(f"{unit} {place}", unreadable(cause) if isinstance(cause, str) else cause)


def listed(places: list[int], unit: str = "line") -> str:
    """Name the first few places.

    >>> listed([4]), listed([1, 2, 3, 5, 8], "row")
    ('line 4', 'rows 1, 2, 3 and 2 more')
    """
    more = f" and {len(places) - 3:,} more" if len(places) > 3 else ""
    return f"{unit}{'s' if len(places) > 1 else ''} {', '.join(map(str, places[:3]))}{more}"


def noted(what: str, places: Iterable[int], unit: str = "line") -> list[str]:
    """A note that says where something was met, unless it was met nowhere."""
    found = sorted(set(places))
    return [f"{what}: {listed(found, unit)}"] if found else []


def quoted(value: object) -> str:
    """A value from the file, short enough for a message."""
    text = str(value)
    return f"`{text[:40]}…`" if len(text) > 40 else f"`{text}`"
