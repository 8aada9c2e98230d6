"""A webhook's address, and which kind of receiver is behind it. The address is a secret."""

import hashlib
import re
from dataclasses import dataclass, field

import httpx2

from assistant.errors import InputError
from streams.loopback import is_local

_KINDS = ("standard", "slack", "discord", "teams")
_HOSTS = {
    "slack": re.compile(r"hooks\.slack(-gov)?\.com"),
    "discord": re.compile(r"(.+\.)?discord(app)?\.com"),
    "teams": re.compile(r".+\.(logic\.azure|api\.powerplatform|webhook\.office)\.com"),
}


@dataclass(frozen=True)
class Address:
    kind: str
    url: httpx2.URL = field(repr=False)

    @classmethod
    def parse(cls, text: str, number: int) -> "Address":
        """The host tells the kind, unless the address begins with it, as in `slack+https://`.

        >>> Address.parse("https://hooks.slack.com/services/T0/B0/x", 1)
        Address(kind='slack')
        >>> Address.parse("teams+https://relay.example.org/x", 1)
        Address(kind='teams')
        """
        kind, plus, rest = text.strip().partition("+")
        if not (plus and kind.lower() in _KINDS):
            kind, rest = "", text.strip()
        try:
            url = httpx2.URL(rest)
            if url.scheme not in ("http", "https") or not url.host or (url.port or 0) > 65535:
                raise ValueError
        except (httpx2.InvalidURL, ValueError):
            raise InputError(
                "invalid_setting",
                f"--webhook number {number} is no address: give https://..., with slack+, "
                "discord+, teams+ or standard+ in front to choose what is posted",
            ) from None
        known = (known for known, host in _HOSTS.items() if host.fullmatch(url.host))
        kind = kind.lower() or next(known, "standard")
        if kind == "discord":  # which otherwise reports success for a message that it drops
            url = url.copy_set_param("wait", "true")
        return cls(kind, url)

    @property
    def is_local(self) -> bool:
        return is_local(str(self.url))

    @property
    def digest(self) -> str:
        """Stands for the address in the journal."""
        return hashlib.sha256(f"{self.kind} {self.url}".encode()).hexdigest()[:24]
