"""Frames in each service's documented form, and stand-ins that send them over real sockets."""

import base64
import hmac
import json
import time
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from http import HTTPStatus

from websockets.asyncio.server import serve

from assistant import Utterance
from assistant.speech.words import words_of
from assistant.transcript.transcript import Transcript
from streams.sources.translators import TRANSLATORS
from streams.sources.translators.origin import Origin
from tests.streams.one_meeting import SPEAKERS, Cue

EPOCH = 1_790_000_000
END = {"type": "end"}
RECALL_SECRET = "whsec_" + base64.b64encode(b"an invented secret of some length").decode()


def recall_event(kind, number, name, at=None, recording="r-1", **details):
    details |= {"participant": {"id": number, "name": name}, "timestamp": {"relative": at}}
    origin = {"recording": {"id": recording}, "bot": {"id": f"bot-{recording}"}}
    event = kind if "." in kind else f"participant_events.{kind}"
    return {"event": event, "data": {"data": details, **origin}}


def recall_speech(number, cue, kind="transcript.data", recording="r-1"):
    words = [
        {"text": text, "start_timestamp": {"relative": start}, "end_timestamp": {"relative": end}}
        for text, start, end in cue.words
    ]
    return recall_event(kind, number, cue.speaker, recording=recording, words=words)


def recall_headers(secret=RECALL_SECRET, age=0):
    timestamp = str(int(time.time() - age))
    key = base64.b64decode(secret.removeprefix("whsec_"))
    signature = base64.b64encode(hmac.digest(key, f"msg_1.{timestamp}.".encode(), "sha256"))
    return {
        "Webhook-Id": "msg_1",
        "Webhook-Timestamp": timestamp,
        "Webhook-Signature": f"v1,b2xk v1,{signature.decode()}",
    }


def jitsi_final(cue):
    """Timed so that the speech, at an ordinary pace, began at the cue's start."""
    ms = round((EPOCH + cue.start + len(words_of(cue.text)) / 2.5) * 1000)
    return {"sessionId": "s", "endpointId": cue.speaker, "text": cue.text, "timestamp": ms}


def zoom_sentence(user, cue, **more):
    start, end = (round((EPOCH + at) * 1000) for at in cue[2:])
    times = {"start_time": start, "end_time": end, "timestamp": end + 600}
    content = {"user_id": user, "user_name": cue.speaker, "data": cue.text, "language": 9}
    return {"msg_type": 17, "content": content | times | more}


def zoom_event(kind, at, *users):
    """`kind` is 3 for a join and 4 for a leave. Each user is (id,) or (id, name)."""
    participants = [dict(zip(("user_id", "user_name"), user, strict=False)) for user in users]
    event = {"event_type": kind, "timestamp": (EPOCH + at) * 1000, "participants": participants}
    return {"msg_type": 6, "event": event}


def vexa_segment(cue, **more):
    start, end = (datetime.fromtimestamp(EPOCH + at, UTC).isoformat() for at in cue[2:])
    return {
        "segment_id": f"k:{cue.start}",
        "speaker": cue.speaker,
        "text": cue.text,
        "start": EPOCH + cue.start,
        "end": EPOCH + cue.end,
        "absolute_start_time": start,
        "absolute_end_time": end,
        "completed": True,
    } | more


def vexa_frame(*confirmed, pending=()):
    return {"type": "transcript", "confirmed": list(confirmed), "pending": list(pending)}


def vexa_status(status):
    return {"type": "meeting.status", "payload": {"status": status}}


def words_in(*cues):
    """Each word as (speaker, text, start, end)."""
    return [(cue.speaker, *word) for cue in cues for word in cue.words]


def deepgram_results(words, request="q-1", **more):
    spelled = [
        {"word": text.lower(), "punctuated_word": text, "start": start, "end": end, "speaker": who}
        for who, text, start, end in words
    ]
    best = {"transcript": " ".join(word[1] for word in words), "words": spelled}
    return {
        "type": "Results",
        "channel_index": [0, 1],
        "is_final": True,
        "speech_final": False,
        "channel": {"alternatives": [best]},
        "metadata": {"request_id": request},
    } | more


def assemblyai_turn(order, words, *, formatted=True, **more):
    spelled = [
        {
            "text": text if formatted else text.lower().strip(".,?!"),
            "start": round(start * 1000),
            "end": round(end * 1000),
            "speaker": who,
        }
        for who, text, start, end in words
    ]
    return {
        "type": "Turn",
        "turn_order": order,
        "end_of_turn": True,
        "turn_is_formatted": formatted,
        "transcript": " ".join(word["text"] for word in spelled),
        "speaker_label": words[0][0],
        "words": spelled,
    } | more


def _recall(cues):
    yield from (recall_event("join", number, name, 0) for number, name in enumerate(SPEAKERS))
    for cue in cues:
        number = SPEAKERS.index(cue.speaker)
        yield recall_event("speech_on", number, cue.speaker, cue.start)
        yield recall_speech(number, cue._replace(text="A draft."), "transcript.partial_data")
        yield recall_speech(number, cue)


def _zoom(cues):
    yield zoom_event(3, 0, *enumerate(SPEAKERS, 1))
    for cue in cues:
        user = SPEAKERS.index(cue.speaker) + 1
        yield {"msg_type": 6, "event": {"event_type": 2, "user_id": user, "user_name": cue.speaker}}
        yield zoom_sentence(user, cue, sentence_id=int(cue.start), attribute=1)


def _captions(cues):
    for cue in cues:
        yield {"type": "caption", "call": "c", "line": str(cue.start), **cue._asdict()}


def _vexa(cues):
    for cue in cues:
        yield vexa_frame(pending=[vexa_segment(cue, text="A draft.", completed=False)])
        yield {"type": "transcript", "segment": vexa_segment(cue)}
        yield vexa_frame(vexa_segment(cue))


def _deepgram(cues):
    """Finals of five words each, wherever that falls."""
    words = words_in(*(cue._replace(speaker=SPEAKERS.index(cue.speaker)) for cue in cues))
    for at in range(0, len(words), 5):
        yield deepgram_results([(0, "Draft", *words[at][2:])], is_final=False)
        yield deepgram_results(words[at : at + 5])
    yield {"type": "UtteranceEnd", "channel": [0, 1], "last_word_end": cues[-1].end}


def _assemblyai(cues):
    """Two people to a turn, which closes twice."""
    lettered = [cue._replace(speaker="ABC"[SPEAKERS.index(cue.speaker)]) for cue in cues]
    yield {"type": "Begin", "id": "s-1"}
    for order, at in enumerate(range(0, len(cues), 2)):
        words = words_in(*lettered[at : at + 2])
        yield assemblyai_turn(order, words[:1], formatted=False, end_of_turn=False)
        yield assemblyai_turn(order, words, formatted=False)
        yield assemblyai_turn(order, words)
    yield {"type": "Termination"}


def frames_of(source, cues):
    """Everything that a service would send for these cues, drafts included."""
    writers = {
        "zoom": _zoom,
        "captions": _captions,
        "recall": _recall,
        "jitsi": lambda cues: map(jitsi_final, cues),
        "vexa": _vexa,
        "deepgram": _deepgram,
        "assemblyai": _assemblyai,
    }
    return list(writers[source](cues))


def cue(speaker, text, start):
    return Cue(speaker, text, start, start + 1)


def translated(source, frames, earlier=(), now=0):
    """Each message with its origin, from a server that finds the `earlier` ones in the journal."""
    translator = TRANSLATORS[source]()
    for message, origin in earlier:
        translator.restore(message, Origin.of(origin and origin.pack(), message.id), 0)
    messages = [message for frame in frames for message in translator.read(frame, now)]
    return [*messages, *translator.flush()]


def said(translations):
    """The speech as it was first sent."""
    return _speech(message for message, _ in translations)


def corrected(translations):
    """The speech as a meeting has it after every correction and rename."""
    return _speech(Transcript.of(message for message, _ in translations).messages())


def _speech(messages):
    return [(one.speaker, one.text, one.start) for one in messages if isinstance(one, Utterance)]


async def dial(server, path, frames, close=(1000, ""), headers=None):
    """Send as a service does: without reading a reply."""
    async with server.socket(path, additional_headers=headers) as socket:
        for frame in frames:
            await socket.send(frame if isinstance(frame, str | bytes) else json.dumps(frame))
        await socket.close(*close)


class VexaGateway:
    """Each connection is sent the next of `visits`: (what was said unheard before it, frames)."""

    KEY = "an-invented-key"

    def __init__(self, *visits, status="active", known=True, refusal=None):
        self._visits = iter(visits)
        self._record = {"id": 9, "status": status, "segments": []}
        self._known = known
        self._refusal = refusal
        self.subscriptions = []

    @asynccontextmanager
    async def running(self):
        async with serve(self._talk, "127.0.0.1", 0, process_request=self._transcript) as server:
            yield f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}"

    def _transcript(self, connection, request):
        if request.path == "/ws":
            return None
        if request.path != "/transcripts/teams/555" or request.headers["X-API-Key"] != self.KEY:
            return connection.respond(HTTPStatus.NOT_FOUND, "")
        return connection.respond(HTTPStatus.OK, json.dumps(self._record))

    async def _talk(self, socket):
        if socket.request.headers["X-API-Key"] != self.KEY:
            await socket.close(4401)
            return
        self.subscriptions.append(json.loads(await socket.recv()))
        if self._refusal:
            await socket.send(json.dumps({"type": "error", **self._refusal}))
            await socket.wait_closed()
            return
        unheard, frames = next(self._visits)
        self._record["segments"] += unheard
        meetings = self.subscriptions[-1]["meetings"] if self._known else []
        for frame in [{"type": "subscribed", "meetings": meetings}, *frames]:
            await socket.send(frame if isinstance(frame, str) else json.dumps(frame))
        await socket.close(1011)
