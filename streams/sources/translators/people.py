"""From a service's participant ids to the labels that their speech is sent under."""

import itertools
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from assistant.errors import InputError
from assistant.fields import clean_name
from assistant.limits import MAX_NAME_CHARS, MAX_SPEAKERS
from assistant.messages import Chat, Join, Leave, Rename, Utterance

_NUMBER = re.compile(r" \([0-9]+\)$")
_MOST_KEPT = 20 * MAX_SPEAKERS  # ids and names together, enough for rejoining and renaming


@dataclass(eq=False)
class Person:
    label: str  # what they first came under, which stays theirs whatever anyone is renamed to
    name: str  # what the service calls them now. The host may have chosen another
    former: set[str] = field(default_factory=set)
    here_as: str | None = None  # the id that they are present under
    changed_at: float = -1.0  # when they last joined, left or were renamed

    def is_called(self, name: str) -> bool:
        return _stands_for(self.name, name)

    def went_by(self, name: str) -> bool:
        return any(_stands_for(one, name) for one in (self.name, *self.former))


class People:
    """Two people who are present at once never share a name. A newcomer with the name of
    someone who has left is taken to be that person, back under a new id.
    """

    def __init__(self) -> None:
        self.by_id: dict[str, Person] = {}
        self._by_name: dict[str, Person] = {}
        self._by_label: dict[str, Person] = {}  # every spelling that the meeting has had

    def label_of(self, name: str) -> str:
        """The label of whoever has this name, or else the name itself."""
        holder = self._by_name.get(name := _tidy(name))
        return holder.label if holder else name

    def label_for(self, who: str, name: str) -> str:
        """A newcomer's label: `name`, or the first of `name (2)`, `name (3)`... to be had."""
        for free in self._free_names(who, name):
            if free in self._by_name or free not in self._by_label:
                break
        return self.label_of(free) if free in self._by_name else free

    def name_for(self, who: str, name: str) -> str:
        return next(self._free_names(who, name))

    def are_one(self, label: str, other: str | None) -> bool:
        person = self._by_label.get(label)
        return label == other or (person is not None and person is self._by_label.get(other or ""))

    def note(
        self, message: Utterance | Chat | Join | Leave | Rename, who: str, at: float | None
    ) -> None:
        if (label := message.speaker) is None:
            return
        if label not in self._by_label:
            self._by_label[label] = self._by_name[label] = Person(label, label)
        person = self._by_label[label]
        is_new = self.by_id.get(who) is not person
        self.by_id[who] = person
        if isinstance(message, Utterance | Chat):
            # Transcripts lag, so words may come in after their speaker has gone.
            if is_new or (person.here_as is None and (at is None or at > person.changed_at)):
                person.here_as = who
            return
        person.changed_at = -1.0 if at is None else at
        if isinstance(message, Rename):
            self._rename(person, message.to)
        else:
            person.here_as = who if isinstance(message, Join) else None

    def _free_names(self, who: str, name: str) -> Iterator[str]:
        """The name and its numbered forms, but for those of someone else who is present."""
        if len(self.by_id) + len(self._by_label) >= _MOST_KEPT:
            raise InputError("too_many_speakers", "the service has named too many participants")
        name = _tidy(name)
        for candidate in itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2))):
            holder = self._by_name.get(candidate)
            if holder is None or holder.here_as in (None, who):
                yield candidate

    def _rename(self, person: Person, to: str) -> None:
        self._by_name.pop(person.name, None)
        if other := self._by_name.get(to):  # the meeting merges the two
            person.label = other.label
            person.former |= other.former
            for index in (self.by_id, self._by_label):
                index.update({key: person for key, holder in index.items() if holder is other})
        person.former.add(person.name)
        person.name = to
        self._by_name[to] = person
        self._by_label.setdefault(to, person)


def _stands_for(ours: str, name: str) -> bool:
    return _tidy(name) in (ours, _NUMBER.sub("", ours))


def _tidy(name: str) -> str:
    return clean_name("name", name.strip()[: MAX_NAME_CHARS - 10])
