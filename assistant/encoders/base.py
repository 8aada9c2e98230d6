"""What every encoder offers."""

from collections.abc import Sequence
from typing import Protocol

from assistant.speech.fragment import Vector


class Encoder(Protocol):
    """Embeds texts. Safe to call from several threads at once."""

    name: str  # equal names mean interchangeable vectors

    def encode(self, texts: Sequence[str]) -> Vector:
        """One unit-length row a text."""
