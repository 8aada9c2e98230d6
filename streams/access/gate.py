"""The checks that every request passes before it is routed."""

import socket
from collections.abc import Iterable, Sequence
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers

from assistant.errors import InputError
from streams.access.tokens import Grant

SUBPROTOCOL = "meeting-assistant"
TOKEN_SUBPROTOCOL = "bearer."  # browsers cannot set headers on a WebSocket

LOCAL_USER = Grant("admin")
_PROXY_HEADERS = ("Forwarded", "X-Forwarded-For", "X-Forwarded-Host", "X-Real-IP")


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


class Gate:
    """Keeps other sites' pages out, and finds a request's token."""

    def __init__(
        self,
        bound_to: str,
        *,
        origins: Iterable[str] = (),
        hosts: Iterable[str] = (),
        require_tokens: bool = False,
    ) -> None:
        self.origins = {_origin(origin) for origin in origins}
        self._hosts = {hostname(host) for host in hosts}
        self._exposed = not is_loopback(bound_to)
        # A public name on loopback means a proxy, and so the outside world.
        self.tokens_required = require_tokens or self._exposed or bool(self._hosts)
        if self._exposed:
            self._hosts |= {bound_to.lower(), socket.gethostname().lower()}

    def check_site(self, headers: Headers, method: str) -> None:
        """Refuse requests that another site makes."""
        host = header(headers, "Host").lower()
        name = hostname(host)
        # Rebinding a DNS name to this machine takes a name, so a bare address is safe.
        known = is_loopback(name) or name in self._hosts or (self._exposed and _is_address(name))
        if not name or not known:
            raise InputError("foreign_host", "this host name is not allowed: see --allow-host")

        origin = header(headers, "Origin").lower()
        if origin in self.origins:
            return
        if "Origin" in headers:
            foreign = origin not in (f"http://{host}", f"https://{host}")
        else:  # images and scripts are fetched without one; following a link is harmless
            foreign = header(headers, "Sec-Fetch-Site") in ("cross-site", "same-site")
            foreign &= method != "GET" or header(headers, "Sec-Fetch-Dest") != "document"
        if foreign:
            raise InputError("foreign_origin", "this origin is not allowed: see --allow-origin")

    def needs_token(self, headers: Headers) -> bool:
        return self.tokens_required or any(name in headers for name in _PROXY_HEADERS)

    def token_in(self, headers: Headers) -> str | None:
        """A token always counts, even where none is needed, so a private link stays private."""
        if "Authorization" in headers:
            scheme, _, token = header(headers, "Authorization").partition(" ")
            return token.strip() if scheme.lower() == "bearer" else ""
        for offer in map(str.strip, header(headers, "Sec-WebSocket-Protocol").split(",")):
            if offer.startswith(TOKEN_SUBPROTOCOL):
                return offer.removeprefix(TOKEN_SUBPROTOCOL)
        if self.needs_token(headers):
            raise InputError("token_required", "a token is needed: see `meeting-assistant token`")
        return None


def chosen_subprotocol(offers: Sequence[str]) -> str | None:
    """A browser hangs up unless one of its offers is chosen. The token is echoed only if alone."""
    if SUBPROTOCOL in offers:
        return SUBPROTOCOL
    return next((offer for offer in offers if offer.startswith(TOKEN_SUBPROTOCOL)), None)


def header(headers: Headers, name: str) -> str:
    """A header's value, with repeats joined as HTTP prescribes."""
    return ",".join(headers.getlist(name))


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


def hostname(host: str) -> str:
    try:
        parts = urlsplit(host if "://" in host else f"//{host}")
        _ = parts.port  # raises on anything but a port after the name
    except ValueError:
        return ""
    return "" if parts.username is not None else parts.hostname or ""


def _origin(address: str) -> str:
    """An address as a browser would give it in the Origin header."""
    if "://" not in address or not hostname(address) or "*" in address:
        raise InputError(
            "invalid_setting", f"--allow-origin takes one like https://example.org, not {address}"
        )
    parts = urlsplit(address.lower())
    default_port = {"http": ":80", "https": ":443"}.get(parts.scheme, "")
    return f"{parts.scheme}://{parts.netloc.removesuffix(default_port)}"
