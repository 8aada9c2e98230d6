"""One translator for each service, from its frames to our messages."""

from streams.sources.translators.assemblyai import AssemblyAi
from streams.sources.translators.base import Translator
from streams.sources.translators.captions import Captions
from streams.sources.translators.deepgram import Deepgram
from streams.sources.translators.jitsi import Jitsi
from streams.sources.translators.recall import Recall
from streams.sources.translators.vexa import Vexa
from streams.sources.translators.zoom import Zoom

__all__ = ["TRANSLATORS", "Translator"]

TRANSLATORS: dict[str, type[Translator]] = {
    kind.name: kind for kind in (Zoom, Recall, Jitsi, Vexa, Deepgram, AssemblyAi, Captions)
}
