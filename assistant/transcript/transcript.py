"""What was said and by whom, with every correction applied."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING, assert_never

import msgspec
from msgspec import UNSET
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.events import (
    CorrectedEvent,
    Event,
    RenamedEvent,
    RetractedEvent,
    RoleEvent,
    UnmergedEvent,
)
from assistant.messages import (
    Amendment,
    Chat,
    Correct,
    Describe,
    Dismiss,
    End,
    Join,
    Leave,
    Message,
    Mute,
    Rename,
    Retract,
    Role,
    RoleName,
    Step,
    Unmerge,
    Utterance,
)
from assistant.recording import utterance_id
from assistant.transcript.capacity import Capacity
from assistant.transcript.description import Description
from assistant.transcript.roster import Identity, Roster

if TYPE_CHECKING:
    from assistant.speech.fragment import Vector

Embedding = tuple["Vector", str | None]  # with its model's name, where that is known


class Entry(msgspec.Struct, eq=False, gc=False):
    """One step of the meeting, and whose it is. A server keeps too many to search for garbage."""

    sent: Step
    identity: Identity | None = None
    embedding: Embedding | None = None
    retracted: bool = False
    position: int = 0
    alert: str | None = None  # of a dismissal: the id under which the latest analysis raised it

    @property
    def counts(self) -> bool:
        """Someone who joined on two devices has not left until both have."""
        if isinstance(self.sent, Leave) and self.identity:
            return not self.identity.person.is_here(self.position)
        return not self.retracted

    @property
    def speaker(self) -> str | None:
        return self.identity.person.name if self.identity else None

    @property
    def step(self) -> Step:
        """The message as it would have been sent, had everything been known."""
        step, name = self.sent, self.speaker
        if isinstance(step, End):
            return step
        if isinstance(step, Dismiss):
            return replace(step, alert=self.alert or step.alert)
        if isinstance(step, Join) and self.identity:
            return replace(step, speaker=name, role=self.identity.person.role)
        return step if step.speaker == name else replace(step, speaker=name)


class Transcript:
    """Takes a meeting's messages, and decides which of them can be taken. It measures nothing.

    Attributes:
        entries: Every step so far, in order.
        revision: Rises with each message that changes how earlier entries read.
    """

    def __init__(self) -> None:
        self.roster = Roster()
        self.description = Description()
        self.entries: list[Entry] = []
        self.revision = 0
        self.utterances = 0  # that count
        self.ended = False
        self._capacity = Capacity(self.roster)
        self._said: dict[str, Entry] = {}
        self._digests: dict[str, int] = {}  # of each message with an id, to recognise repeats

    @classmethod
    def of(cls, messages: Iterable[Message]) -> "Transcript":
        transcript = cls()
        for message in messages:
            transcript.take(message)
        return transcript

    def is_repeat(self, message: Message) -> bool:
        """Whether this very message was taken before. Its `id` on other content is an error."""
        if message.id in self._digests:
            if self._digests[message.id] != _digest(message):
                raise InputError("id_conflict", "this `id` was already used for another message")
            return True
        if message.id in self._said:
            raise InputError("id_conflict", "this `id` was given to an utterance that had none")
        return False

    def take(self, message: Message, embedding: Embedding | None = None) -> Entry | Event | None:
        """Returns a step's new entry, an amendment's event, or None where there is no news.

        Raises:
            InputError: The message cannot be taken. The transcript is as it was.
        """
        if not isinstance(message, Message):
            raise TypeError(f"expected a message such as Utterance, not {type(message).__name__}")
        if self.is_repeat(message):
            return None
        if self.ended and not isinstance(message, Amendment):
            raise InputError("meeting_ended", "the meeting has ended, and takes only corrections")
        self._capacity.check(message)
        return self.restore(message, embedding)

    def restore(self, message: Message, embedding: Embedding | None) -> Entry | Event | None:
        """Take a message that was accepted before, whatever today's limits are."""
        outcome: Entry | Event | None
        if isinstance(message, Amendment):
            outcome = self._amend(message, embedding)
            self.revision += outcome is not None
        else:
            self.entries.append(outcome := self._entry(message, embedding))
        if message.id is not None:
            self._digests[message.id] = _digest(message)
        return outcome

    def roles(self) -> dict[str, RoleName]:
        return {each.name: each.role for each in self.roster if each.role and not each.merged_into}

    def messages(self) -> Iterator[Message]:
        """The meeting as it would have been sent right the first time."""
        facts = {k: v for k, v in msgspec.structs.asdict(self.description).items() if v is not None}
        yield Describe(**facts, verbatim=True)
        roles, seen = self.roles(), set()
        for entry in self.entries:
            step, name = entry.step, entry.speaker
            appears = isinstance(step, Utterance | Join | Chat)
            if not entry.counts or not (appears or name is None or name in seen):
                continue
            yield step
            if name in roles and name not in seen and not isinstance(step, Join):
                yield Role(name, roles[name])
            seen.add(name)

    def _entry(self, step: Step, embedding: Embedding | None) -> Entry:
        match step:
            case Utterance():
                return self._utter(step, embedding)
            case Join():
                return Entry(step, self._join(step))
            case Leave():
                self._capacity.left(identity := self.roster.known(step.speaker, by_label=True))
                identity.mark(len(self.entries), here=False)
                return Entry(step, identity, position=len(self.entries))
            case Chat():
                return Entry(step, self.roster.admit(step.speaker))
            case Mute():
                return Entry(step, self.roster.known(step.speaker) if step.speaker else None)
            case Dismiss() | End():
                self.ended = isinstance(step, End)
                return Entry(step)
            case _:
                assert_never(step)

    def _utter(self, said: Utterance, embedding: Embedding | None) -> Entry:
        name = said.id
        if name is None or name in self._said:
            name = utterance_id(len(self._said) + 1, self._digests)
            said = replace(said, id=name)
        entry = self._said[name] = Entry(said, None, embedding)
        if said.speaker is not None:
            entry.identity = self.roster.admit(said.speaker)
            self._capacity.spoke(entry.identity)
        self.utterances += 1
        return entry

    def _join(self, join: Join) -> Identity:
        was_known = self.roster.by_label(join.speaker) is not None
        identity = self.roster.admit(join.speaker, arriving=True)
        self._capacity.joined(identity)
        if not join.assumed:
            identity.mark(len(self.entries), here=True)
        if join.role and join.role != identity.person.role:
            identity.person.role = join.role
            self.revision += was_known
        return identity

    def _amend(self, amendment: Amendment, embedding: Embedding | None) -> Event | None:
        match amendment:
            case Correct():
                return self._correct(amendment, embedding)
            case Retract():
                return self._retract(amendment)
            case Rename(to=to):
                person = self.roster.known(amendment.speaker, by_label=amendment.by_label).person
                if (old := person.name) == to:
                    return None
                return RenamedEvent(speaker=old, to=to, merged=self.roster.rename(person, to))
            case Unmerge():
                parted, person = self.roster.unmerge(amendment.speaker)
                return UnmergedEvent(speaker=parted.name, parted_from=person.name)
            case Role(role=role):
                person = self.roster.known(amendment.speaker).person
                before, person.role = person.role, role
                return None if before == role else RoleEvent(speaker=person.name, role=role)
            case Describe():
                self._describe(amendment)
                return None
            case _:
                assert_never(amendment)

    def _correct(self, correct: Correct, embedding: Embedding | None) -> Event | None:
        entry = self._utterance(correct.utterance)
        if entry.retracted:
            raise InputError("unknown_utterance", "this `utterance` was retracted")
        assert isinstance(entry.sent, Utterance)
        before = was, text = entry.speaker, entry.sent.text
        if correct.speaker is None:
            entry.identity = None
        elif correct.speaker is not UNSET:
            find = self.roster.admit if correct.by_label else self.roster.choose
            entry.identity = find(correct.speaker)
            self._capacity.spoke(entry.identity)
        if correct.text is not UNSET and correct.text != text:
            text = correct.text
            entry.sent, entry.embedding = replace(entry.sent, text=text), embedding
        if (entry.speaker, text) == before:
            return None
        return CorrectedEvent(
            utterance=correct.utterance, speaker=entry.speaker, text=text, was=was
        )

    def _retract(self, retract: Retract) -> Event | None:
        entry = self._utterance(retract.utterance)
        if entry.retracted:
            return None
        entry.retracted = True
        self.utterances -= 1
        return RetractedEvent(utterance=retract.utterance, speaker=entry.speaker)

    def _utterance(self, name: str) -> Entry:
        if name not in self._said:
            raise InputError("unknown_utterance", "no `utterance` of this meeting has that id")
        return self._said[name]

    def _describe(self, describe: Describe) -> None:
        before = self.description
        given = ((field, getattr(describe, field)) for field in before.__struct_fields__)
        after = self.description = replace(before, **{k: v for k, v in given if v is not UNSET})
        if (before.language, before.usual_shares) != (after.language, after.usual_shares):
            self.revision += bool(self.entries)


def _digest(message: Message) -> int:
    return hash(msgspec.json.encode(message))
