"""Facts about a meeting as a whole."""

import msgspec


class Description(msgspec.Struct, kw_only=True):
    """What `describe` messages have said. `date` is like 2026-03-12."""

    title: str | None = None
    date: str | None = None
    series: str | None = None
    language: str | None = None
    usual_shares: dict[str, float] | None = None
    recording: str | None = None
