"""Connections from transcription services: their frames translated, and stored in order."""

from streams.sources.feeds.calls import Target
from streams.sources.feeds.feed import Sender
from streams.sources.feeds.registry import Feeds

__all__ = ["Feeds", "Sender", "Target"]
