"""How things stand with a meeting id, which may have been deleted and used again."""

from dataclasses import dataclass
from urllib.parse import quote

from streams.journal.records import Deletion, Summary
from streams.protocol import Header


@dataclass(frozen=True)
class Status:
    summary: Summary | None  # None until the meeting begins
    deleted: Deletion | None

    @property
    def incarnation(self) -> int:
        """How many meetings of this id were deleted before the present or coming one."""
        if self.summary:
            return self.summary.incarnation
        return self.deleted.count if self.deleted else 0

    def accepts_cursor(self, after: int, incarnation: int | None = None) -> bool:
        """Whether seq `after` is surely a place in this meeting, and not in a deleted one."""
        if after > (self.summary.seq if self.summary else 0):
            return False
        if incarnation is not None:
            return incarnation == self.incarnation
        return not (self.incarnation and self.deleted and 0 < after <= self.deleted.seq)

    def headers(self) -> dict[str, str]:
        """What a publisher is told in its handshake."""
        summary = self.summary
        headers: dict[str, str] = {
            Header.STATE: "new" if summary is None else "ended" if summary.ended else "live",
            Header.INCARNATION: str(self.incarnation),
            Header.UTTERANCES: str(summary.utterances if summary else 0),
        }
        if summary and summary.recording:
            headers[Header.RECORDING] = quote(summary.recording)
        return headers
