"""People's identities and the corrected transcript: the truth that everything is derived from."""

from assistant.transcript.description import Description
from assistant.transcript.roster import Identity, Roster
from assistant.transcript.transcript import Embedding, Entry, Transcript

__all__ = ["Description", "Embedding", "Entry", "Identity", "Roster", "Transcript"]
