"""The child process that turns one meeting's recording into utterances."""

from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from itertools import zip_longest
from pathlib import Path

from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import Correct, Message, Retract, Utterance
from streams.audio.child import Inbox, Send
from streams.audio.decoding import Decoder
from streams.audio.models.loading import load
from streams.audio.pipeline import Models, Pipeline
from streams.audio.pipeline.labels import voice_label
from streams.audio.pipeline.speakers import Speakers
from streams.audio.settings import BYTES_PER_SECOND, Progress

_CHUNK_SECONDS = 20
_BATCH = 32


def main(inbox: Inbox, send: Send) -> None:
    paths, names, settings, people = inbox.get()
    with ExitStack() as stack:
        decoders = []
        for path in paths:
            with _naming(path, several=len(paths) > 1):
                decoders.append(stack.enter_context(closing(Decoder(path))))
        models = load(settings, send, voices=names is None)
        step = "Recognising speech"
        if models.no_voices:
            send(f"{models.no_voices} The speakers are left unknown.")
            step += " without a voice model, so with no speakers"  # notes are shown only at the end
        speakers = Speakers(voices=bool(models.voice), live=False)
        speakers.count_people(people)
        pipeline = Pipeline(
            Models(models.words, models.voice), speakers, "heard-", settings.language
        )
        sounds = [decoder.chunks(_CHUNK_SECONDS * BYTES_PER_SECOND) for decoder in decoders]
        total = max(decoder.seconds for decoder in decoders)
        messages: list[Message] = []
        for more in hear(pipeline, names or [None], sounds):
            messages += more
            done = max(decoder.decoded for decoder in decoders) / BYTES_PER_SECOND
            send(Progress(step, min(done, total or done), total))

    if any(decoder.bad_packets for decoder in decoders):
        send("Part of the recording is damaged, and was passed over.")
    if not (utterances := corrected(messages)):
        raise InputError("no_speech", "no speech was heard in the recording")
    send(utterances if names else _numbered(utterances))


def hear(
    pipeline: Pipeline,
    speakers: Sequence[str | None],
    sounds: Sequence[Iterable[bytes]],
    batch: int = _BATCH,
) -> Iterator[list[Message]]:
    """Run recordings that begin together through the pipeline, yielding after each chunk."""
    tracks = [pipeline.open(speaker, "microphone", 0) for speaker in speakers]
    for chunks in zip_longest(*sounds):
        for track, chunk in zip(tracks, chunks, strict=True):
            track.add(chunk or b"")
            track.flowing = chunk is not None
        pipeline.advance()
        yield pipeline.recognise(len(pipeline.waiting) if len(pipeline.waiting) >= batch else 0)
    for track in tracks:
        track.flowing = False
    pipeline.advance()
    yield pipeline.recognise(len(pipeline.waiting)) + pipeline.review(final=True)


def corrected(messages: Iterable[Message]) -> list[Utterance]:
    """The utterances as they stand after the pipeline's own corrections, in order of time."""
    by_id: dict[str | None, Utterance] = {}
    for message in messages:
        match message:
            case Utterance():
                by_id[message.id] = replace(message)
            case Correct(speaker=str() | None as speaker):
                by_id[message.utterance].speaker = speaker
            case Retract():
                del by_id[message.utterance]
    return sorted(by_id.values(), key=lambda utterance: utterance.start or 0)


def _numbered(utterances: list[Utterance]) -> list[Utterance]:
    """Number the voices in the order in which they first speak."""
    labels: dict[str, str] = {}
    for utterance in utterances:
        if utterance.speaker:
            utterance.speaker = labels.setdefault(utterance.speaker, voice_label(len(labels) + 1))
    return utterances


@contextmanager
def _naming(path: Path, several: bool) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError("unreadable", f"cannot read {path.name}: {error.strerror}") from None
    except InputError as error:
        raise InputError(error.code, f"{path.name}: {error}" if several else str(error)) from None
