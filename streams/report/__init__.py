"""Meetings as something to read: a report on one or on a series, or a terminal's screen."""

from streams.report.meeting import html_report

__all__ = ["html_report"]
