"""Transcripts and recordings, uploaded and stored as finished meetings."""

from streams.server.endpoint import Endpoint

ENDPOINTS: list[Endpoint] = []
