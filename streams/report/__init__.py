"""A meeting's events as something to read: an HTML report, CSV tables, or a terminal's screen."""

from streams.report.html import html_report

__all__ = ["html_report"]
