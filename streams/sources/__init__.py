"""Speech from transcription services.

`translators` turn each service's frames into messages, and have no socket or clock. `feeds` store
what a connection brings, in order. `zoom` dials Zoom's streams, each of which is then a feed too.
"""
