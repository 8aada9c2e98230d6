"""Meetings as tidy tables, for researchers: one row an observation, one column a variable."""

from streams.tables.frames import Tables, analyze

__all__ = ["Tables", "analyze"]
