"""Chapters: the stretches of a meeting that are each about one thing.

`lines` keeps what was said, `features` and `model` give each line its chance of beginning a
chapter, `cuts` chooses among the lines, and `phrases` and `titles` name what lies between.
"""

from assistant.chapters.chapter import Chapter
from assistant.chapters.chapters import Chapters

__all__ = ["Chapter", "Chapters"]
