"""Connections from transcription services: their frames translated, and stored in order."""
