"""Services that know who is in the call: participants with ids, who join, leave and are renamed."""

from typing import Literal, NamedTuple

from assistant.messages import Join, Leave, Rename, Utterance
from streams.sources.translators.base import Messages, Translator
from streams.sources.translators.origin import digest

Change = Literal["join", "leave", "update"]


class Participant(NamedTuple):
    id: int | str | None
    given_name: str | None

    @property
    def name(self) -> str | None:
        return self.given_name if self.given_name and self.given_name.strip() else None

    @property
    def called(self) -> str | None:
        return self.name or (None if self.id is None else f"Participant {self.id}")


class CallTranslator(Translator):
    redials = True

    def _who(self, participant: Participant) -> str:
        return digest(self._session, participant.name if participant.id is None else participant.id)

    def _speak(
        self, participant: Participant, speech: Utterance, ref: str = "", *, typed: bool = False
    ) -> Messages:
        who = self._who(participant)
        speech.speaker = participant.called  # cut to length when it becomes a label
        key = self._key(speech.start, who, speech.text)
        if key in self._keys:
            return
        # A transcript that lags may still bear a former name.
        person = self._people.by_id.get(who)
        if person and participant.name and not person.went_by(participant.name):
            yield from self._change("update", participant, max(person.changed_at, 0))
        yield from self._chat(speech, key, who) if typed else self._say(speech, key, who, ref)
        if person and person.here_as is None:  # these words put them back on the roster
            yield self._ours(Leave(person.label), who, max(person.changed_at, 0), digest(key))

    def _change(self, change: Change, participant: Participant, at: float | None) -> Messages:
        if participant.called is None:
            return
        who = self._who(participant)
        key = self._key(at, who, f"participant_events.{change}", participant.name)
        yield from self._open_session()
        person = self._people.by_id.get(who)
        if key in self._keys or (person and at is not None and at < person.changed_at):
            return
        if change == "leave":
            if person and person.here_as == who:
                yield self._ours(Leave(person.label), who, at, key)
            return
        if person is None or (change == "join" and person.here_as != who):
            wanted = person.name if person else participant.called
            yield self._ours(Join(self._people.label_for(who, wanted)), who, at, key)
            person, key = self._people.by_id[who], digest(key)
        if participant.name and person.here_as == who and not person.is_called(participant.name):
            to = self._people.name_for(who, participant.name)
            yield self._ours(Rename(person.label, to, by_label=True), who, at, key)
