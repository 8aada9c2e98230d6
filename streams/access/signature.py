"""Services that prove who they are by signing their requests: Recall.ai and Zoom."""

import base64
import hmac
import re

from starlette.datastructures import Headers

from assistant.errors import InputError
from streams.access.gate import header

_TOLERANCE_SECONDS = 300


def webhook_key(secret: str, flag: str) -> bytes:
    """The key in a Standard Webhooks secret."""
    encoded = secret.strip().removeprefix("whsec_").rstrip("=")
    try:
        key = base64.b64decode(encoded + "=" * (-len(encoded) % 4), validate=True)
    except ValueError:
        key = b""
    if len(key) < 16:
        raise InputError("invalid_setting", f"{flag} takes whsec_ and 16 or more bytes in base64")
    return key


class RecallSignature:
    def __init__(self, secret: str) -> None:
        self._key = webhook_key(secret, "--recall-secret")

    def check(self, headers: Headers, now: float) -> None:
        """Refuse a handshake unless it was signed with the secret, and lately."""
        message_id, timestamp, offered = (
            header(headers, f"webhook-{name}") for name in ("id", "timestamp", "signature")
        )
        if not (message_id and offered):
            raise InputError("invalid_signature", "Recall.ai's signature, or ?token=, is needed")
        signed = _to_bytes(f"{message_id}.{timestamp}.")  # a handshake has no body
        expected = b"v1," + base64.b64encode(hmac.digest(self._key, signed, "sha256"))
        # There are several while a secret is being replaced.
        if not any(hmac.compare_digest(expected, one) for one in _to_bytes(offered).split()):
            raise InputError("invalid_signature", "the signature does not match --recall-secret")
        _check_time(timestamp, now)


def check_zoom_signature(secret_token: str, headers: Headers, body: bytes, now: float) -> None:
    """Refuse a webhook unless it was signed with the secret token, and lately."""
    timestamp = header(headers, "x-zm-request-timestamp")
    signed = _to_bytes(f"v0:{timestamp}:") + body
    expected = "v0=" + hmac.new(secret_token.encode(), signed, "sha256").hexdigest()
    if not hmac.compare_digest(expected.encode(), _to_bytes(header(headers, "x-zm-signature"))):
        raise InputError("invalid_signature", "the signature does not match --zoom-secret-token")
    _check_time(timestamp, now)


def _check_time(timestamp: str, now: float) -> None:
    if (
        not re.fullmatch(r"[0-9]{1,12}", timestamp)
        or abs(now - int(timestamp)) > _TOLERANCE_SECONDS
    ):
        raise InputError(
            "invalid_signature", "the signature's time is over five minutes from this server's"
        )


def _to_bytes(value: str) -> bytes:
    return value.encode(errors="surrogateescape")
