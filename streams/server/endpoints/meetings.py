"""Creating, finding, describing and deleting meetings."""

import secrets
from typing import Annotated, Any

import msgspec
from msgspec import UNSET, UnsetType
from msgspec.structs import asdict, replace

from assistant.errors import InputError
from assistant.fields import MEETING_ID, check_meeting_id
from assistant.limits import MAX_LISTENERS
from assistant.messages import Describe, Join
from streams.hosting.catalogue import Listing
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint
from streams.server.ingest import series_forbidden
from streams.transcripts.naming import meeting_id

_Id = Annotated[str, msgspec.Meta(extra_json_schema={"pattern": f"^{MEETING_ID.pattern}$"})]
_Text = Annotated[str, msgspec.Meta(max_length=500)]


class MeetingInfo(Listing, kw_only=True):
    """A meeting at a glance. Times are Unix ms, and `seq` is that of its latest event."""

    listening: bool = False


class Meetings(msgspec.Struct):
    """`next` is the cursor of the next page. `indexing` counts meetings not yet searchable."""

    meetings: list[MeetingInfo]
    next: str | None
    total: int
    indexing: int


class SearchQuery(msgspec.Struct):
    q: Annotated[_Text, msgspec.Meta(description="Words of titles, people or speech.")] = ""
    series: _Text | None = None
    ended: bool | None = None
    limit: Annotated[int, msgspec.Meta(ge=1, le=10**6)] | None = None
    cursor: _Text | None = None


class NewMeeting(msgspec.Struct):
    """`people` are the names of those who are there."""

    id: _Id | None = None
    title: str | None = None
    series: str | None = None
    language: str | None = None
    date: str | None = None
    people: Annotated[list[str], msgspec.Meta(max_length=MAX_LISTENERS)] = []


class Changes(msgspec.Struct, forbid_unknown_fields=True):
    """A field left out stays as it was, and null clears it. `date` is like 2026-03-12."""

    title: str | UnsetType | None = UNSET
    series: str | UnsetType | None = UNSET
    language: str | UnsetType | None = UNSET
    date: str | UnsetType | None = UNSET


class Deleted(msgspec.Struct):
    deleted: str


async def search(request: RequestContext) -> Meetings:
    """List or search meetings, newest first. Without `limit`, all of them."""
    query = request.query(SearchQuery)
    found = await request.services.hosting.catalogue.find(
        query.q, query.series or None, query.limit, query.cursor or None, ended=query.ended
    )
    meetings = [_info(request, listing) for listing in found.meetings]
    return Meetings(meetings, found.cursor, found.total, found.indexing)


async def create(request: RequestContext) -> MeetingInfo:
    """Create a meeting. Without `id`, one is made from the title."""
    wanted = await request.json(NewMeeting)
    given: dict[str, Any] = {
        name: getattr(wanted, name) or UNSET for name in Changes.__struct_fields__
    }
    # Of two requests for one id that differ, the second then meets a conflict.
    description = Describe(id="#created", **given)
    joins = [Join(name) for name in wanted.people]
    if wanted.id is None:
        meeting = f"{meeting_id(wanted.title or 'meeting')[:40].lower()}-{secrets.token_hex(3)}"
    elif check_meeting_id(meeting := wanted.id) in (".", ".."):
        raise InputError("invalid_meeting_id", "an address cannot hold the id `.` or `..`")

    taken = InputError("meeting_exists", f"there is a meeting {meeting} already")
    if (await request.status(meeting)).summary:
        raise taken
    try:
        await request.store([description], meeting)
    except InputError as error:
        raise taken if error.code == "id_conflict" else error from None
    await request.store(joins, meeting)
    return await _described(request, meeting)


async def describe(request: RequestContext) -> MeetingInfo:
    """Get a meeting's description. A participant finds no other name in it."""
    await request.summary()
    info = await _described(request, request.meeting)
    if request.role in ("participant", "guest"):
        speaker = await request.speaker()
        return replace(info, speakers=[speaker] if speaker else [], totals=None)
    return info


async def change(request: RequestContext) -> MeetingInfo:
    """Change a meeting's title, series, date or language, also after its end."""
    changes = asdict(await request.json(Changes))
    summary = await request.summary()
    if request.role == "host" and changes["series"] not in (UNSET, None, summary.series):
        raise series_forbidden()
    if any(value is not UNSET for value in changes.values()):
        await request.store([Describe(**changes)])
    return await _described(request, request.meeting)


async def delete(request: RequestContext) -> Deleted:
    """Erase a meeting, and close everything that feeds or follows it."""
    if not await request.services.journal.delete(request.meeting):
        raise InputError("not_found", f"there is no meeting {request.meeting}")
    return Deleted(request.meeting)


async def _described(request: RequestContext, meeting: str) -> MeetingInfo:
    listing = await request.services.hosting.catalogue.listing(meeting)
    if listing is None:
        raise InputError("not_found", f"there is no meeting {meeting}")
    return _info(request, listing)


def _info(request: RequestContext, listing: Listing) -> MeetingInfo:
    status = request.services.states.listening.get(listing.id)
    return MeetingInfo(**asdict(listing), listening=bool(status and status.listening))


_MEETING = "/v1/meetings/{meeting}"
ENDPOINTS = [
    Endpoint("GET", "/v1/meetings", search, (), query=SearchQuery, returns=Meetings),
    Endpoint("POST", "/v1/meetings", create, (), body=NewMeeting, returns=MeetingInfo, status=201),
    Endpoint("GET", _MEETING, describe, ("host", "participant", "guest"), returns=MeetingInfo),
    Endpoint("PATCH", _MEETING, change, ("host",), body=Changes, returns=MeetingInfo),
    Endpoint("DELETE", _MEETING, delete, (), returns=Deleted),
]
