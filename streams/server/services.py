"""The parts of a running server that endpoints use."""

from dataclasses import dataclass

from streams.access.gate import Gate
from streams.access.signature import RecallSignature
from streams.access.tokens import Signer
from streams.hosting.intake import Intake
from streams.journal import Journal
from streams.server.connections.registry import OpenConnections
from streams.server.feeds.switchboard import Switchboard
from streams.server.settings import Settings
from streams.server.subscriptions.subscribers import Subscribers


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: Settings
    journal: Journal
    intake: Intake
    gate: Gate
    signer: Signer
    connections: OpenConnections
    subscribers: Subscribers
    feeds: Switchboard
    recall_signature: RecallSignature | None
