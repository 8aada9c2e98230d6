"""Making tokens of both kinds, and finding out whether one still holds."""

import time

from msgspec.structs import replace

from assistant.errors import InputError
from assistant.fields import MEETING_ID
from streams.access.holder import NameChanges, TokenHolder, link_ended
from streams.access.links import SEPARATOR, Links
from streams.access.tokens import Grant, Role, Signer, new_grant
from streams.journal import Journal
from streams.journal.records import Summary


class OtherMeetingError(InputError):
    def __init__(self, grant: Grant) -> None:
        super().__init__("other_meeting", f"this token opens only the meeting {grant.meeting}")
        self.meeting = grant.meeting


def link_withdrawn() -> InputError:
    return InputError(
        "invalid_token", "this link was withdrawn or is incomplete: ask for a new one"
    )


def meeting_deleted() -> InputError:
    return InputError("meeting_deleted", "the meeting was deleted")


class Authority:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.signer = Signer(journal)
        self.links = Links(journal, self.signer)
        self.name_changes = NameChanges(journal)

    async def grant(
        self, role: Role, meeting: str | None, speaker: str | None, seconds: float
    ) -> Grant:
        """A grant for the meeting that has this id now, and the person who has this name now."""
        grant = new_grant(role, meeting, speaker, seconds)
        if meeting is None:
            return grant
        status = await self._journal.status(meeting)
        seq = status.summary.seq if status.summary else 0
        return replace(grant, incarnation=status.incarnation, seq=None if speaker is None else seq)

    async def token(self, grant: Grant) -> str:
        """A participant's token is a link, so that a host can withdraw it."""
        if grant.role == "participant":
            return (await self.links.make(grant)).token
        return self.signer.sign(grant)

    async def verify(self, token: str) -> Grant:
        if SEPARATOR not in token:
            return self.signer.verify(token)
        link = await self.links.find(token)
        if link is None:
            raise await self._why_missing(token.partition(SEPARATOR)[0])
        if link.grant.exp <= time.time():
            raise InputError("token_expired", "this link has expired: ask for a new one")
        return link.grant

    async def holder(self, grant: Grant, summary: Summary | None) -> TokenHolder:
        """Whom a participant's grant is for. Refuses one that can no longer be sure."""
        holder = TokenHolder(grant, await self.name_changes.of(summary))
        if holder.name is None:
            raise link_ended()
        return holder

    async def _why_missing(self, meeting: str) -> InputError:
        if MEETING_ID.fullmatch(meeting):
            status = await self._journal.status(meeting)
            if status.deleted and status.summary is None:
                return meeting_deleted()
        return link_withdrawn()
