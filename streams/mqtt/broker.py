"""Where the broker is, and how to connect to it."""

import secrets
import socket
import ssl
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import unquote, urlsplit

import aiomqtt

from assistant.errors import InputError

_PORTS = {"mqtt": 1883, "tcp": 1883, "mqtts": 8883, "ssl": 8883}


@dataclass(frozen=True)
class Broker:
    host: str
    port: int
    username: str | None
    password: str | None = field(repr=False)
    tls: ssl.SSLContext | None

    @classmethod
    def parse(cls, url: str, ca_file: Path | None = None) -> "Broker":
        """Read `mqtt[s]://[user:password@]host[:port]`. No error repeats it: it may be secret."""
        try:
            parts = urlsplit(url if "://" in url else f"mqtt://{url}")
            usual_port, port, host = _PORTS[parts.scheme], parts.port, parts.hostname
            if not host or parts.path.strip("/") or parts.query or parts.fragment:
                raise ValueError
        except (KeyError, ValueError):
            raise InputError(
                "invalid_setting",
                "--mqtt takes mqtt://[user:password@]host[:port], or mqtts:// for TLS; "
                "percent-encode any of / ? # in the password",
            ) from None
        secure = usual_port == _PORTS["mqtts"]
        if ca_file and not secure:
            raise InputError("invalid_setting", "--mqtt-ca needs an mqtts:// address")
        return cls(
            host,
            port or usual_port,
            parts.username and unquote(parts.username),
            parts.password and unquote(parts.password),
            ssl.create_default_context(cafile=ca_file) if secure else None,
        )

    def client(self, will: aiomqtt.Will) -> aiomqtt.Client:
        return aiomqtt.Client(
            self.host,
            self.port,
            username=self.username,
            password=self.password,
            identifier=f"meeting-{secrets.token_hex(6)}",
            tls_context=self.tls,
            will=will,
            keepalive=15,
            timeout=5,
            socket_options=[(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)],
        )
