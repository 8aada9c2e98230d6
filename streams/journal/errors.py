"""What can go wrong with a journal."""

from assistant.errors import InputError


class StorageError(InputError):
    """The journal cannot be used just now."""


class DamagedError(StorageError):
    """Something stored cannot be read, and trying again will not help."""

    @classmethod
    def of(cls, meeting: str) -> "DamagedError":
        return cls(
            "meeting_damaged",
            f"part of meeting {meeting} is damaged on disk: `meetings export` gives the rest, "
            "and it can be deleted, or restored from a backup",
        )


class FencedError(Exception):
    """The meeting was claimed by another writer or deleted, so this claim no longer writes."""
