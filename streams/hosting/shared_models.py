"""What all of a server's meetings share: models and threads."""

import asyncio
import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

from assistant.alerts import AlertSettings, load_alert_settings
from assistant.encoders import Encoder, load_encoder
from assistant.forecast import Forecaster, load_forecaster
from assistant.limits import WINDOW_ACTS
from assistant.measures.graphs import warm_up
from assistant.meeting import Meeting
from assistant.messages import Utterance
from streams.hosting.embedder import Embedder

_T = TypeVar("_T")


class SharedModels:
    def __init__(self, encoder: Encoder, forecaster: Forecaster, alerts: AlertSettings) -> None:
        self._encoder = encoder
        self._forecaster = forecaster
        self._alerts = alerts
        self.embedder = Embedder(encoder)
        # At least two, so that one long boundary holds up no short one.
        self._threads = ThreadPoolExecutor(max(2, min(os.cpu_count() or 1, 8)), "windows")

    @classmethod
    def load(cls, encoder: str | None, model: str | None, alerts: Path | None) -> "SharedModels":
        """Load the models and run a window through them, so that no real meeting waits."""
        settings, forecaster = load_alert_settings(alerts), load_forecaster(model)
        with ThreadPoolExecutor(1) as aside:
            compiled = aside.submit(warm_up)
            models = cls(load_encoder(encoder), forecaster, settings)
            compiled.result()
        rehearsal = (Utterance("AB"[n % 2], "Are we ready?") for n in range(WINDOW_ACTS))
        list(models.meeting("rehearsal").run(rehearsal))
        return models

    def meeting(self, meeting: str) -> Meeting:
        return Meeting(
            meeting, encoder=self._encoder, forecaster=self._forecaster, alerts=self._alerts
        )

    async def run(self, work: Callable[..., _T], *arguments: object) -> _T:
        return await asyncio.get_running_loop().run_in_executor(self._threads, work, *arguments)
