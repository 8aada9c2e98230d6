"""Participants' private links: making, listing and withdrawing them."""

import time
from collections.abc import Sequence
from typing import Annotated

import msgspec

from assistant.errors import InputError
from assistant.fields import clean_name
from assistant.messages import Leave
from streams.access.gate import is_loopback
from streams.access.holder import TokenHolder
from streams.access.links import Link
from streams.access.tokens import Role
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint

DAY_SECONDS = 24 * 3600


class NewLink(msgspec.Struct):
    """`speaker` need not have spoken yet. `seconds` is how long the link lasts."""

    speaker: str
    seconds: Annotated[float, msgspec.Meta(ge=1, le=90 * DAY_SECONDS)] = DAY_SECONDS


class SpeakerQuery(msgspec.Struct):
    speaker: str


class LinkInfo(msgspec.Struct):
    """`qr` is the `url` as a QR code, in a data URI. `expires_at` is in Unix ms."""

    id: str
    speaker: str | None
    token: str
    url: str
    qr: str
    expires_at: int


class LinkList(msgspec.Struct):
    links: list[LinkInfo]


class Withdrawn(msgspec.Struct):
    """The ids of the links that have stopped working."""

    withdrawn: list[str]


async def make(request: RequestContext) -> LinkInfo:
    """Make one person's private link."""
    wanted = await request.json(NewLink)
    return await new_link(request, "participant", wanted.speaker, wanted.seconds)


async def make_by_query(request: RequestContext) -> LinkInfo:
    """Make one person's private link, which lasts a day."""
    return await new_link(request, "participant", request.query(SpeakerQuery).speaker)


async def list_all(request: RequestContext) -> LinkList:
    """List the private links that work, under their holders' present names."""
    return LinkList(await described(request, await held_links(request)))


async def withdraw_one(request: RequestContext) -> Withdrawn:
    """Withdraw one link. Pages that are open on it lock."""
    links = await request.services.authority.links.of(request.meeting)
    if not (found := [link for link in links if link.id == request.path["link"]]):
        raise InputError("not_found", "there is no such link")
    return await withdraw(request, found)


async def remove_person(request: RequestContext) -> Withdrawn:
    """Remove someone: withdraw all of their links, stop their microphone, and have them leave."""
    speaker = clean_name("speaker", request.query(SpeakerQuery).speaker)
    links = [link for link, name in await held_links(request) if name == speaker]
    request.services.audio.remove(request.meeting, speaker)
    withdrawn = await withdraw(request, links)
    try:
        await request.summary()
        await request.store([Leave(speaker)])
    except InputError as error:
        if not links or error.code not in ("not_found", "unknown_speaker", "meeting_ended"):
            raise
    return withdrawn


async def new_link(
    request: RequestContext, role: Role, speaker: str | None, seconds: float = DAY_SECONDS
) -> LinkInfo:
    """A link lapses no later than the token that asked for it."""
    assert request.grant is not None
    authority = request.services.authority
    seconds = min(seconds, request.grant.exp - time.time())
    grant = await authority.grant(role, request.meeting, speaker, seconds)
    [info] = await described(request, [(await authority.links.make(grant), grant.speaker)])
    return info


async def held_links(request: RequestContext) -> list[tuple[Link, str]]:
    """The participants' links that work, each with its holder's present name."""
    authority = request.services.authority
    links = await authority.links.of(request.meeting)
    changes = await authority.name_changes.of(
        await request.services.journal.summary(request.meeting)
    )
    private = (link for link in links if link.grant.role == "participant")
    return [(link, name) for link in private if (name := TokenHolder(link.grant, changes).name)]


async def withdraw(request: RequestContext, links: list[Link]) -> Withdrawn:
    for link in links:
        await request.services.authority.links.withdraw(link)
    await request.services.connections.check_links(request.meeting)
    return Withdrawn([link.id for link in links])


async def described(
    request: RequestContext, links: Sequence[tuple[Link, str | None]]
) -> list[LinkInfo]:
    site = _site(request)

    def draw() -> list[LinkInfo]:
        return [_info(site, link, name) for link, name in links]

    return await request.services.models.run(request.meeting, draw, heavy=len(links) > 1)


def _info(site: str, link: Link, speaker: str | None) -> LinkInfo:
    import segno

    # The token follows `#`, which browsers send to no server and so to no proxy's log.
    url = f"{site}/{'join' if link.grant.role == 'guest' else 'p'}#{link.token}"
    qr = segno.make_qr(url, error="m").svg_data_uri(scale=6, light="#fff")
    return LinkInfo(link.id, speaker, link.token, url, qr, int(link.grant.exp * 1000))


def _site(request: RequestContext) -> str:
    """The address at which other people reach this server."""
    url, shared = request.request.url, request.services.site.share_url
    if shared and is_loopback(url.hostname or ""):
        return shared
    # Behind a proxy, only these headers say that the site is https.
    told = request.headers.get("x-forwarded-proto") or request.headers.get("origin", "")
    secure = url.scheme == "https" or told in ("https", f"https://{url.netloc}")
    return f"{'https' if secure else 'http'}://{url.netloc}"


_MEETING = "/v1/meetings/{meeting}"
_LINKS = f"{_MEETING}/links"
ENDPOINTS = [
    Endpoint("POST", _LINKS, make, ("host",), body=NewLink, returns=LinkInfo, status=201),
    Endpoint("GET", _LINKS, list_all, ("host",), returns=LinkList),
    Endpoint("DELETE", _LINKS, remove_person, ("host",), query=SpeakerQuery, returns=Withdrawn),
    Endpoint("DELETE", _LINKS + "/{link}", withdraw_one, ("host",), returns=Withdrawn),
    Endpoint(
        "GET", f"{_MEETING}/token", make_by_query, ("host",), query=SpeakerQuery, returns=LinkInfo
    ),
]
