"""One translator a service, from its messages to ours. None has a socket or a clock."""

from streams.sources.assemblyai import AssemblyAi
from streams.sources.base import Translator
from streams.sources.deepgram import Deepgram
from streams.sources.jitsi import Jitsi
from streams.sources.recall import Recall
from streams.sources.vexa import Vexa

__all__ = ["TRANSLATORS", "Translator"]

TRANSLATORS: dict[str, type[Translator]] = {
    kind.name: kind for kind in (Recall, Jitsi, Vexa, Deepgram, AssemblyAi)
}
