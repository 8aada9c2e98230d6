"""A meeting rebuilt from nothing but its events."""

from collections.abc import Iterator, Sequence

from assistant import events as told
from assistant import messages as sent
from assistant.meeting import Meeting
from assistant.transcript import Transcript


def meeting_from(events: Sequence[told.Event]) -> Meeting:
    meeting = Meeting(events[0].meeting if events else "meeting", graphs=False)
    for _ in meeting.run(_messages(events)):
        pass
    return meeting


def _messages(events: Sequence[told.Event]) -> Iterator[sent.Message]:
    names = Transcript()
    for event in events:
        if message := _message(event):
            # An event gives the name at the time, which may be someone else's old label.
            if isinstance(message, sent.Utterance | sent.Join | sent.Leave | sent.Chat):
                person = names.roster.named(message.speaker or "")
                if person and person.labels:
                    message.speaker = person.labels[0]
            names.take(message)
            yield message


def _message(event: told.Event) -> sent.Message | None:
    match event:
        case told.UtteranceEvent(speaker=speaker, text=text):
            # One act stays one act, even where its sender had to ask for that with `split`.
            return sent.Utterance(
                speaker, text, event.start, event.end, event.acts != 1, id=event.id
            )
        case told.JoinedEvent():
            return sent.Join(event.speaker, assumed=True)  # the event does not say that it was sure
        case told.LeftEvent():
            return sent.Leave(event.speaker)
        case told.ChatEvent():
            return sent.Chat(event.speaker, "…", event.start)
        case told.RenamedEvent():
            return sent.Rename(event.speaker, event.to)
        case told.UnmergedEvent():
            return sent.Unmerge(event.speaker)
        case told.RoleEvent():
            return sent.Role(event.speaker, event.role)
        case told.CorrectedEvent():
            return sent.Correct(event.utterance, event.speaker, event.text)
        case told.RetractedEvent():
            return sent.Retract(event.utterance)
        case told.EndedEvent():
            return sent.End()
    return None
