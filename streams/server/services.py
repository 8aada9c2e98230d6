"""The parts of a running server that endpoints use."""

from dataclasses import dataclass

from streams.access.authority import Authority
from streams.access.gate import Gate
from streams.access.signature import RecallSignature
from streams.audio.service import AudioService
from streams.hosting.intake import Intake
from streams.hosting.service import Hosting
from streams.hosting.shared_models import SharedModels
from streams.journal import Journal
from streams.server.connections.registry import OpenConnections
from streams.server.imports.jobs import ImportJobs
from streams.server.settings import Settings
from streams.server.site import Site
from streams.server.subscriptions.states import States
from streams.server.subscriptions.subscribers import Subscribers
from streams.sources.feeds import Feeds
from streams.sources.zoom import ZoomApp


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: Settings
    journal: Journal
    site: Site
    models: SharedModels
    hosting: Hosting
    intake: Intake
    imports: ImportJobs
    gate: Gate
    authority: Authority
    connections: OpenConnections
    subscribers: Subscribers
    states: States
    audio: AudioService
    feeds: Feeds
    zoom: ZoomApp | None
    recall_signature: RecallSignature | None
