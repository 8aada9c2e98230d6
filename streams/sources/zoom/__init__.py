"""Zoom's Realtime Media Streams: a webhook says that a stream has started, and we dial it."""

from streams.sources.zoom.app import ZoomApp

__all__ = ["ZoomApp"]
