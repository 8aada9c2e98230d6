"""Hosting, put together."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass

from streams.hosting.abandoned import end_abandoned
from streams.hosting.batch import BatchRouter
from streams.hosting.catalogue import Catalogue
from streams.hosting.importer import Importer
from streams.hosting.intake import Intake
from streams.hosting.meeting import Defaults
from streams.hosting.meetings import HostedMeetings
from streams.hosting.shared_models import SharedModels
from streams.hosting.views import Views
from streams.journal import Journal
from streams.tasks import Tasks


@dataclass(frozen=True)
class Hosting:
    intake: Intake
    views: Views
    catalogue: Catalogue
    importer: Importer
    hosted: HostedMeetings
    router: BatchRouter


@asynccontextmanager
async def open_hosting(
    journal: Journal,
    models: SharedModels,
    *,
    most: int,
    idle: float,
    end_after: float,
    language: str | None = None,
) -> AsyncIterator[Hosting]:
    """Host a journal's meetings for the length of the block. Drain the intake before leaving it.

    Args:
        most: Live meetings in memory.
        idle: Seconds of silence after which a meeting leaves memory.
        end_after: Seconds of silence after which it is ended.
        language: That of new meetings, until they are told another. None detects it.
    """
    async with AsyncExitStack() as stack:
        hosted = HostedMeetings(journal, models, most=most, idle=idle)
        router: BatchRouter = hosted
        if journal.shared:
            from streams.hosting.cluster import joined_cluster

            router = await stack.enter_async_context(joined_cluster(journal, hosted))
        intake = Intake(router)
        views = Views(journal, models, hosted)
        catalogue = Catalogue(journal, views)
        hosted.defaults = Defaults(language, catalogue.usual_shares)
        importer = Importer(journal, models, catalogue, hosted.defaults)
        journal.on_deleted.append(intake.forget)
        hosted.on_stored.append(catalogue.hear)

        chores = Tasks()
        stack.push_async_callback(asyncio.sleep, 0)  # for the chores to end before the journal does
        stack.push_async_callback(chores.finish)
        chores.start(hosted.vacate_idle())
        chores.start(views.forget_idle())
        chores.start(catalogue.run())
        chores.start(importer.undo_abandoned())
        chores.start(end_abandoned(journal, router, intake, end_after))
        yield Hosting(intake, views, catalogue, importer, hosted, router)
