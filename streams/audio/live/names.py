"""Between the names that the host sees and the labels that speech is sent under."""

from contextlib import suppress

from assistant.errors import InputError
from assistant.messages import Chat, Join, Message, Rename, Unmerge, Utterance
from assistant.state.types import Person
from assistant.transcript.roster import Identity, Roster


class Names:
    """A copy of the meeting's roster, kept in step by the messages on their way to it."""

    def __init__(self, people: list[Person]) -> None:
        self._roster = Roster()
        self.taken: set[str] = set()  # every label and name there has been
        for person in people:
            for label in person.labels or [person.name]:
                self.observe(Join(label))
        for person in people:
            for label in person.labels:
                self.observe(Rename(label, person.id, by_label=True))
        for person in people:  # in two steps, as a name may be someone else's label
            self.observe(Rename(person.id, person.name))

    @property
    def merged(self) -> dict[str, str]:
        """For each label of someone merged into another, that other's."""
        return {
            label: _label(identity.person)
            for identity in self._roster
            for label in identity.labels
            if identity.merged_into
        }

    def label(self, name: str, by_label: bool = False) -> str:
        self.taken.add(name)
        found = self._roster.by_label(name) if by_label else self._roster.by_name(name)
        return _label((found or self._roster.admit(name)).person)

    def name(self, label: str) -> str:
        found = self._roster.by_label(label)
        return found.person.name if found else label

    def observe(self, message: Message) -> str | None:
        """Returns the label of whoever it renames or parts from another."""
        with suppress(InputError):  # the meeting will refuse it too
            match message:
                case Utterance(speaker=str(label)) | Join(speaker=label) | Chat(speaker=label):
                    self.taken.add(label)
                    self._roster.admit(label)
                case Rename(speaker=name, to=to):
                    person = self._roster.known(name, by_label=message.by_label).person
                    self.taken.add(to)
                    if person.name != to:
                        self._roster.rename(person, to)
                    return _label(person)
                case Unmerge(speaker=name):
                    return _label(self._roster.unmerge(name)[0])
        return None


def _label(identity: Identity) -> str:
    return identity.labels[0] if identity.labels else identity.name
