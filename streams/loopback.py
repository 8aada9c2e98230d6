"""Addresses on this machine, whose traffic must not go through a proxy."""

from urllib.parse import urlsplit


def is_local(url: str) -> bool:
    return urlsplit(url).hostname in ("localhost", "127.0.0.1", "::1")
