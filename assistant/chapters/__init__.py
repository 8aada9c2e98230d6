"""Chapters: the stretches of a meeting that are each about one thing."""

from assistant.chapters.chapter import Chapter

__all__ = ["Chapter"]
