"""Live transcription services: pure translators, and the connections that feed them."""
