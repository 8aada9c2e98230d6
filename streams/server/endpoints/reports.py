"""The reports on a meeting and on a series, and who is who across a series."""

from collections import defaultdict
from typing import TYPE_CHECKING, Annotated

import msgspec
from starlette.responses import HTMLResponse, Response

from assistant.errors import InputError
from assistant.fields import clean_name
from streams.hosting.catalogue import Listing, Series
from streams.journal import Journal
from streams.report import html_report
from streams.server.context import RequestContext
from streams.server.endpoint import Endpoint

if TYPE_CHECKING:
    from assistant.series.aliases import Pair
    from assistant.series.meetings import SeriesMeeting

# Answers are kept with the meetings that hold the labels, so that deleting those erases the names.
_NOTE = "series-people"
# A page carries its own policy, since it is also opened from disk.
_HEADERS = {"Content-Security-Policy": "frame-ancestors 'none'"}


class SeriesQuery(msgspec.Struct):
    name: str


class AllSeries(msgspec.Struct):
    series: list[Series]


class OnePerson(msgspec.Struct):
    """Labels of one person, and the name to show for them."""

    name: str
    labels: Annotated[list[str], msgspec.Meta(min_length=1, max_length=100)]


class Answer(OnePerson):
    """Whether labels are one person's. False also takes back an earlier yes."""

    same: bool


class SeriesPeople(msgspec.Struct):
    suggestions: list[OnePerson]
    confirmed: list[OnePerson]


class _Answers(msgspec.Struct):
    names: dict[str, str] = {}  # by label
    apart: set[frozenset[str]] = set()


async def report(request: RequestContext) -> Response:
    """Get a meeting's report, as one HTML file."""
    await request.summary()
    page = await request.services.hosting.views.read(request.meeting, html_report)
    return HTMLResponse(page, headers=_HEADERS)


async def all_series(request: RequestContext) -> AllSeries:
    """List the series."""
    return AllSeries(await request.services.hosting.catalogue.series())


async def report_on_series(request: RequestContext) -> Response:
    """Get a series' report, as one HTML file."""
    from streams.report.series import series_report

    name, listings, answers = await _series(request)
    meetings = _meetings(listings, answers)
    page = await request.services.models.run(name, series_report, name, meetings, answers.apart)
    return HTMLResponse(page, headers=_HEADERS)


async def people(request: RequestContext) -> SeriesPeople:
    """List the labels in a series that may be one person's, and those confirmed to be."""
    from assistant.series.aliases import likely_same

    name, listings, answers = await _series(request)
    meetings = _meetings(listings, answers)
    groups = await request.services.models.run(name, likely_same, meetings, answers.apart)
    confirmed = defaultdict(list)
    for label, person in sorted(answers.names.items()):
        confirmed[person].append(label)
    return SeriesPeople(
        [OnePerson(labels[0], labels) for labels in groups],
        [OnePerson(person, labels) for person, labels in confirmed.items()],
    )


async def answer(request: RequestContext) -> SeriesPeople:
    """Confirm that some labels in a series are one person's, or say that they are not."""
    from assistant.series.aliases import pairs_of

    given = await request.json(Answer)
    _, listings, answers = await _series(request)
    name, labels = clean_name("name", given.name), {clean_name("labels", n) for n in given.labels}
    if given.same:
        labels |= {label for label, person in answers.names.items() if person in labels}
        answers.names |= dict.fromkeys(labels, name)
        answers.apart -= pairs_of(labels)
    else:
        answers.names = {k: person for k, person in answers.names.items() if k not in labels}
        answers.apart |= pairs_of(labels)
    for listing in listings:
        if not labels.isdisjoint(listing.speakers):
            await _keep(request.services.journal, listing, answers)
    return await people(request)


async def _series(request: RequestContext) -> tuple[str, list[Listing], _Answers]:
    name = request.query(SeriesQuery).name
    listings = (
        (await request.services.hosting.catalogue.find(series=name)).meetings[::-1] if name else []
    )
    if not listings:
        raise InputError("not_found", "no meeting belongs to a series of this name")
    for place, listing in enumerate(listings):
        if listing.totals is None:
            listings[place] = (
                await request.services.hosting.catalogue.listing(listing.id) or listing
            )
    notes, answers = await request.services.journal.notes_named(_NOTE), _Answers()
    for note in filter(None, (notes.get(listing.id) for listing in listings)):
        kept = msgspec.json.decode(note, type=_Answers)
        answers.names |= kept.names
        answers.apart |= kept.apart
    return name, listings, answers


async def _keep(journal: Journal, listing: Listing, answers: _Answers) -> None:
    here = set(listing.speakers)
    apart: set[Pair] = {pair for pair in answers.apart if pair & here}
    own = _Answers({label: name for label, name in answers.names.items() if label in here}, apart)
    await journal.set_meeting_note(listing.id, _NOTE, msgspec.json.encode(own), listing.incarnation)


def _meetings(listings: list[Listing], answers: _Answers) -> "list[SeriesMeeting]":
    from assistant.series.meetings import SeriesMeeting

    return [
        SeriesMeeting.of(
            listing.title or listing.id,
            listing.date,
            listing.totals.seconds if listing.totals else None,
            listing.totals.people if listing.totals else (),
            answers.names,
            f"/meetings/{listing.id}/report",
        )
        for listing in listings
    ]


ENDPOINTS = [
    Endpoint("GET", "/v1/meetings/{meeting}/report", report, ("host",), returns="text/html"),
    Endpoint("GET", "/v1/series", all_series, (), returns=AllSeries),
    Endpoint(
        "GET", "/v1/series/report", report_on_series, (), query=SeriesQuery, returns="text/html"
    ),
    Endpoint("GET", "/v1/series/people", people, (), query=SeriesQuery, returns=SeriesPeople),
    Endpoint(
        "POST",
        "/v1/series/people",
        answer,
        (),
        query=SeriesQuery,
        body=Answer,
        returns=SeriesPeople,
    ),
]
