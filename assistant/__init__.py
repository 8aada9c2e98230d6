"""What a meeting means: messages in, events and state out, with no sockets or clocks."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from assistant.errors import InputError
from assistant.messages import (
    Chat,
    Correct,
    Describe,
    Dismiss,
    End,
    Join,
    Leave,
    Mute,
    Rename,
    Retract,
    Role,
    Unmerge,
    Utterance,
)
from assistant.recording import as_recorded

if TYPE_CHECKING:
    from assistant.meeting import Meeting

__all__ = [
    "Chat", "Correct", "Describe", "Dismiss", "End", "InputError", "Join", "Leave", "Meeting",
    "Mute", "Rename", "Retract", "Role", "Unmerge", "Utterance", "as_recorded",
]  # fmt: skip


def __getattr__(name: str) -> Any:
    # Meeting brings numpy and a compiler, which a program that only handles messages never needs.
    if name == "Meeting":
        return import_module("assistant.meeting").Meeting
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
