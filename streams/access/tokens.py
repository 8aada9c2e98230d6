"""Access tokens: JWTs signed with a secret that the journal keeps, so every server honours them."""

import secrets
import time
from typing import Literal

import jwt
import msgspec

from assistant.errors import InputError
from assistant.fields import check_meeting_id, clean_name
from streams.journal import Journal

Role = Literal["admin", "publisher", "host", "participant", "guest"]  # a guest may only join

_SECRET_NOTE = "token-secret"
_ALGORITHM = "HS256"


class Grant(msgspec.Struct, frozen=True, omit_defaults=True):
    """What a token allows.

    `speaker` is the participant's name at the time of issue: `iat`, and where known the meeting's
    `seq`. `incarnation` keeps a token from opening a later meeting that has the same id.
    """

    role: Role
    meeting: str | None = None
    speaker: str | None = None
    iat: float = 0.0
    exp: float = float("inf")
    incarnation: int = 0
    seq: int | None = None
    link: str | None = None  # the id of the link that it came from


def new_grant(role: Role, meeting: str | None, speaker: str | None, seconds: float) -> Grant:
    if (role == "admin") != (meeting is None):
        raise InputError(
            "invalid_grant", "every role but admin is for one meeting, and needs its id"
        )
    if (role == "participant") != (speaker is not None):
        raise InputError("invalid_grant", "a participant's token names a speaker; no other does")
    now = time.time()
    return Grant(
        role,
        None if meeting is None else check_meeting_id(meeting),
        None if speaker is None else clean_name("speaker", speaker),
        iat=now,
        exp=now + seconds,
    )


class Signer:
    def __init__(self, journal: Journal) -> None:
        self._journal = journal
        self.secret = b""

    async def refresh(self) -> None:
        """Read the secret, making one on first use."""
        fresh = secrets.token_bytes(32)
        self.secret = await self._journal.note(_SECRET_NOTE, fresh) or fresh

    async def revoke_all(self) -> None:
        await self._journal.set_note(_SECRET_NOTE, secrets.token_bytes(32))
        await self.refresh()

    def sign(self, grant: Grant) -> str:
        return jwt.encode(msgspec.to_builtins(grant), self.secret, _ALGORITHM)

    def verify(self, token: str) -> Grant:
        try:
            # Servers' clocks differ a little, so a token may seem to come from the future. And
            # the library rounds expiry down to a whole second.
            claims = jwt.decode(
                token,
                self.secret,
                [_ALGORITHM],
                options={"require": ["exp"], "verify_iat": False, "verify_exp": False},
            )
            grant = msgspec.convert(claims, Grant)
        except (jwt.InvalidTokenError, msgspec.ValidationError, UnicodeError):
            raise InputError("invalid_token", "the token is not valid for this server") from None
        if grant.exp <= time.time():
            raise InputError("token_expired", "the token has expired")
        return grant
