"""What a meeting means: messages in, events out, with no sockets or clocks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from assistant.errors import InputError
from assistant.messages import End, Join, Leave, Rename, Utterance
from assistant.recording import as_recorded

if TYPE_CHECKING:
    from assistant.meeting import Meeting

__all__ = ["End", "InputError", "Join", "Leave", "Meeting", "Rename", "Utterance", "as_recorded"]


def __getattr__(name: str) -> Any:
    # Meeting brings numpy and a compiler, which a program that only handles messages never needs.
    if name == "Meeting":
        return import_module("assistant.meeting").Meeting
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
