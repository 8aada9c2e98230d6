"""Hosting without a server in front of it."""

import asyncio
from contextlib import asynccontextmanager
from types import SimpleNamespace

from assistant import Utterance, as_recorded
from assistant.alerts import AlertSettings
from assistant.forecast import load_forecaster
from assistant.messages import Describe
from streams.hosting.service import open_hosting
from streams.hosting.shared_models import SharedModels
from streams.journal import open_journal


@asynccontextmanager
async def hosting(data=None, nats=None, idle=600, end_after=7200, **options):
    models = SharedModels(None, load_forecaster(), AlertSettings())
    async with (
        open_journal(data, nats, serving=True) as journal,
        open_hosting(journal, models, most=100, idle=idle, end_after=end_after, **options) as parts,
    ):

        async def send(meeting, messages):
            answers = await asyncio.gather(*(parts.intake.submit(meeting, m) for m in messages))
            assert not any(answers), answers

        async def found(q="", **query):
            return [each.id for each in (await parts.catalogue.find(q, **query)).meetings]

        yield SimpleNamespace(**vars(parts), journal=journal, send=send, found=found)
        await parts.intake.drain(10)


def short(*lines, **facts):
    """A whole meeting, from lines such as "Ana: Hello."."""
    said = [Utterance(*line.split(": ", 1), split=False) for line in lines]
    return as_recorded([Describe(language="en", **facts), *said])
