"""One link for everyone: whoever opens it gives a name, and gets a private link of their own."""

import asyncio
import unicodedata
from weakref import WeakValueDictionary

import msgspec

from assistant.errors import InputError
from assistant.fields import clean_name
from assistant.limits import MAX_LISTENERS
from assistant.messages import Join
from streams.access.links import Link
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint
from streams.server.endpoints.links import (
    LinkInfo,
    Withdrawn,
    described,
    held_links,
    new_link,
    withdraw,
)

_joining: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()  # by meeting


class Guest(msgspec.Struct):
    name: str


async def open_invitation(request: RequestContext) -> LinkInfo:
    """Open the meeting's invitation, or get the one that is open."""
    await _check_live(request)
    if await _invitations(request):
        return await get_invitation(request)
    return await new_link(request, "guest", None)


async def get_invitation(request: RequestContext) -> LinkInfo:
    """Get the invitation, if it is open."""
    if not (invitations := await _invitations(request)):
        raise InputError("not_found", "the invitation is not open")
    return (await described(request, [(invitations[0], None)]))[0]


async def close_invitation(request: RequestContext) -> Withdrawn:
    """Close the invitation. Those who have joined keep their links."""
    return await withdraw(request, await _invitations(request))


async def join(request: RequestContext) -> LinkInfo:
    """Join under a name that nobody is using, and get that person's private link."""
    typed = clean_name("name", (await request.json(Guest)).name)
    async with _joining.setdefault(request.meeting, asyncio.Lock()):
        await _check_live(request)
        held = await held_links(request)
        if len(held) >= MAX_LISTENERS:
            raise InputError("too_many_links", "the meeting is full")
        if any(_same(typed, name) for _, name in held):
            raise _in_use()
        name = await _free_name(request, typed)
        info = await new_link(request, "participant", name)
        # Another server may have given the name away at the same moment.
        holders = [link for link, other in await held_links(request) if _same(name, other)]
        try:
            if len(holders) > 1:
                raise _in_use()
            await request.store([Join(name)])
        except InputError:
            await withdraw(request, [link for link in holders if link.id == info.id])
            raise
    return info


async def _free_name(request: RequestContext, typed: str) -> str:
    """Someone whom the host only listed can be claimed, and keeps the host's spelling."""
    state = await request.services.hosting.views.state(request.meeting)
    summary = await request.services.journal.summary(request.meeting)
    changes = await request.services.authority.name_changes.of(summary)
    if any(_same(typed, change.speaker) for change in changes):
        raise _in_use()  # a former name still leads to its person
    for person in state.people:
        if any(_same(typed, name) for name in (person.name, *person.labels)):
            if person.words or person.acts or person.chats or not person.present:
                raise _in_use()
            return person.name
    return typed


async def _invitations(request: RequestContext) -> list[Link]:
    links = await request.services.authority.links.of(request.meeting)
    return [link for link in links if link.grant.role == "guest"]


async def _check_live(request: RequestContext) -> None:
    if (await request.summary()).ended:
        raise InputError("meeting_ended", "the meeting has ended")


def _same(first: str, second: str) -> bool:
    return _folded(first) == _folded(second)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold()


def _in_use() -> InputError:
    return InputError("name_in_use", "someone in the meeting has this name: add your surname")


_MEETING = "/v1/meetings/{meeting}"
_INVITATION = f"{_MEETING}/invitation"
ENDPOINTS = [
    Endpoint("POST", _INVITATION, open_invitation, ("host",), returns=LinkInfo),
    Endpoint("GET", _INVITATION, get_invitation, ("host",), returns=LinkInfo),
    Endpoint("DELETE", _INVITATION, close_invitation, ("host",), returns=Withdrawn),
    Endpoint(
        "POST", f"{_MEETING}/join", join, ("guest",), body=Guest, returns=LinkInfo, status=201
    ),
]
