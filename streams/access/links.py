"""Short tokens, for private links and invitations.

A link is `MEETING~CODE`. What it allows is in a note of that meeting, so it can be listed and
withdrawn, and is erased with the meeting.
"""

import hashlib
import hmac
import secrets
import string
import time

import msgspec
from msgspec.structs import replace

from assistant.fields import MEETING_ID
from streams.access.tokens import Grant, Signer
from streams.journal import Journal

SEPARATOR = "~"

_NOTE = "link/"
_ALPHABET = string.ascii_letters + string.digits  # nothing that a chat tool would cut a link at
_ID_CHARS = 6
_SECRET_CHARS = 14  # 83 bits


class Link(msgspec.Struct, frozen=True):
    """Stored as JSON. `signer` identifies the server's secret, so that revoking all voids it."""

    code: str
    grant: Grant
    signer: str

    @property
    def id(self) -> str:
        return self.code[:_ID_CHARS]

    @property
    def token(self) -> str:
        return f"{self.grant.meeting}{SEPARATOR}{self.code}"


_decode = msgspec.json.Decoder(Link).decode


class Links:
    def __init__(self, journal: Journal, signer: Signer) -> None:
        self._journal = journal
        self._signer = signer

    async def make(self, grant: Grant) -> Link:
        assert grant.meeting is not None
        code = "".join(secrets.choice(_ALPHABET) for _ in range(_ID_CHARS + _SECRET_CHARS))
        link = Link(code, replace(grant, link=code[:_ID_CHARS]), self._signer_id())
        stored = msgspec.json.encode(link)
        await self._journal.set_meeting_note(
            grant.meeting, _NOTE + link.id, stored, grant.incarnation
        )
        return link

    async def find(self, token: str) -> Link | None:
        """The link behind a token, unless it was withdrawn or revoked. It may have expired."""
        meeting, _, code = token.partition(SEPARATOR)
        if not (MEETING_ID.fullmatch(meeting) and code.isascii() and code.isalnum()):
            return None
        stored = await self._journal.meeting_note(meeting, _NOTE + code[:_ID_CHARS])
        link = _decode(stored) if stored else None
        if link and hmac.compare_digest(link.code, code) and link.signer == self._signer_id():
            return link
        return None

    async def of(self, meeting: str) -> list[Link]:
        """Those that have neither expired nor been withdrawn, oldest first."""
        links = map(_decode, (await self._journal.meeting_notes(meeting, _NOTE)).values())
        signer, now = self._signer_id(), time.time()
        valid = (link for link in links if link.signer == signer and link.grant.exp > now)
        return sorted(valid, key=lambda link: link.grant.iat)

    async def withdraw(self, link: Link) -> None:
        await self._journal.set_meeting_note(link.grant.meeting or "", _NOTE + link.id, None)

    def _signer_id(self) -> str:
        return hashlib.sha256(self._signer.secret).hexdigest()[:16]
