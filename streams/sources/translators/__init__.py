"""One translator a service, from its messages to ours. None has a socket or a clock."""

from streams.sources.translators.assemblyai import AssemblyAi
from streams.sources.translators.base import Translator
from streams.sources.translators.deepgram import Deepgram
from streams.sources.translators.jitsi import Jitsi
from streams.sources.translators.recall import Recall
from streams.sources.translators.vexa import Vexa

__all__ = ["TRANSLATORS", "Translator"]

TRANSLATORS: dict[str, type[Translator]] = {
    kind.name: kind for kind in (Recall, Jitsi, Vexa, Deepgram, AssemblyAi)
}
