"""Recall.ai cannot send one of our tokens, so it signs its handshake instead."""

import base64
import hmac
import re

from starlette.datastructures import Headers

from assistant.errors import InputError
from streams.access.gate import header

_TOLERANCE_SECONDS = 300


class RecallSignature:
    def __init__(self, secret: str) -> None:
        try:
            self._key = base64.b64decode(secret.strip().removeprefix("whsec_"), validate=True)
        except ValueError:
            self._key = b""
        if len(self._key) < 16:
            raise InputError(
                "invalid_setting", "--recall-secret takes the workspace secret, as in whsec_..."
            )

    def check(self, headers: Headers, now: float) -> None:
        """Refuse a handshake unless it was signed with the secret, and lately."""
        message_id, timestamp, offered = (
            header(headers, f"webhook-{name}") for name in ("id", "timestamp", "signature")
        )
        if not (message_id and offered and re.fullmatch(r"[0-9]{1,12}", timestamp)):
            raise InputError("invalid_signature", "Recall.ai's signature is needed")
        signed = _to_bytes(f"{message_id}.{timestamp}.")  # a handshake has no body
        expected = b"v1," + base64.b64encode(hmac.digest(self._key, signed, "sha256"))
        # There are several while a secret is being replaced.
        if not any(hmac.compare_digest(expected, one) for one in _to_bytes(offered).split()):
            raise InputError("invalid_signature", "the signature does not match --recall-secret")
        if abs(now - int(timestamp)) > _TOLERANCE_SECONDS:
            raise InputError(
                "invalid_signature", "the signature's time is over five minutes from this server's"
            )


def _to_bytes(value: str) -> bytes:
    return value.encode(errors="surrogateescape")
