"""What all of a server's meetings share: models and threads."""

import sys
import threading
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from assistant.alerts import AlertSettings, load_alert_settings
from assistant.encoders import Encoder, load_encoder
from assistant.forecast import Forecaster, load_forecaster
from assistant.limits import WINDOW_ACTS
from assistant.measures.graphs import warm_up
from assistant.meeting import Meeting
from assistant.messages import Utterance
from assistant.speech.fragment import Vector
from streams.hosting.embedder import Embedder
from streams.hosting.workers import Workers

_T = TypeVar("_T")

# A message passes between threads about ten times, and while another meeting is replayed each
# pass waits for the interpreter's lock. Python's own 5 ms would add up.
_SWITCH_SECONDS = 0.0005


class SharedModels:
    """Without an `encoder`, each meeting uses the one that suits its language."""

    def __init__(
        self, encoder: Encoder | None, forecaster: Forecaster, alerts: AlertSettings
    ) -> None:
        self._encoder = encoder
        self._forecaster = forecaster
        self._alerts = alerts
        self._embedders: dict[str, Embedder] = {}
        self._workers = Workers()
        self._preparing: threading.Thread | None = None

    @classmethod
    def load(cls, encoder: str | None, model: str | None, alerts: Path | None) -> "SharedModels":
        """Load the models and run a window through them, so that no real meeting waits."""
        settings, forecaster = load_alert_settings(alerts), load_forecaster(model)
        loaded = load_encoder(encoder)
        said = "I think that this is the plan."  # plainly English, so no detector is loaded
        rehearsal = (Utterance("AB"[n % 2], said) for n in range(WINDOW_ACTS))
        meeting = Meeting(encoder=loaded, forecaster=forecaster, alerts=settings, graphs=False)
        list(meeting.run(rehearsal))
        sys.setswitchinterval(_SWITCH_SECONDS)
        return cls(loaded if encoder else None, forecaster, settings)

    def prepare_graphs(self) -> None:
        """Load the compiled measures in the background, once. A server needs them, and their
        memory, only at a meeting's first window.
        """
        if self._preparing is None:
            self._preparing = threading.Thread(target=warm_up, name="prepare-graphs")
            self._preparing.start()

    def meeting(self, meeting: str) -> Meeting:
        return Meeting(
            meeting, encoder=self._encoder, forecaster=self._forecaster, alerts=self._alerts
        )

    async def embed(self, encoder: Encoder, texts: list[str]) -> list[Vector]:
        if encoder.name not in self._embedders:
            self._embedders[encoder.name] = Embedder(encoder)
        return await self._embedders[encoder.name].embed(texts)

    async def run(
        self, meeting: str, work: Callable[..., _T], *arguments: object, heavy: bool = False
    ) -> _T:
        """Do a meeting's work off the event loop. `heavy` says that it is known to take long."""
        return await self._workers.run(meeting, partial(work, *arguments), heavy=heavy)
