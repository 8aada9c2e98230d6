"""A meeting's figures, worked out once for every view."""

from assistant.state.private import private_state
from assistant.state.types import (
    Accuracy,
    Episode,
    History,
    Line,
    Muted,
    PastWindow,
    Person,
    State,
)

__all__ = [
    "Accuracy", "Episode", "History", "Line", "Muted", "PastWindow",
    "Person", "State", "private_state",
]  # fmt: skip
