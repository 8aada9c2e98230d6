"""From a service's participant ids to speakers' names."""

import itertools
import re
from dataclasses import dataclass

from assistant.errors import InputError
from assistant.limits import MAX_NAME_CHARS, MAX_SPEAKERS
from assistant.messages import Join, Leave, Rename, Utterance, clean_name

_NUMBER = re.compile(r" \([0-9]+\)$")
_MOST_KEPT = 20 * MAX_SPEAKERS  # ids and names together, with room for rejoining and renaming


@dataclass(eq=False)
class Person:
    label: str  # their name in the meeting
    here_as: str | None = None  # the id that they are present under
    changed_at: float = -1.0  # when they last joined, left or were renamed

    def is_called(self, name: str) -> bool:
        return _stands_for(self.label, name)


class People:
    """Two people who are present at once never share a label. A newcomer with the name of
    someone who has left is taken to be that person, back under a new id.
    """

    def __init__(self) -> None:
        self.by_id: dict[str, Person] = {}
        self._by_label: dict[str, Person] = {}  # former labels too, which stay aliases

    def label_for(self, who: str, name: str) -> str:
        """The name itself, or else the first of `name (2)`, `name (3)`... that is to be had."""
        if len(self.by_id) + len(self._by_label) >= _MOST_KEPT:
            raise InputError("too_many_speakers", "the service has named too many participants")
        name = _tidy(name)
        for label in itertools.chain([name], (f"{name} ({n})" for n in itertools.count(2))):
            holder = self._by_label.get(label)
            if holder is None or holder.here_as in (None, who):
                break
        return label

    def went_by(self, person: Person, name: str) -> bool:
        labels = (label for label, holder in self._by_label.items() if holder is person)
        return person.is_called(name) or any(_stands_for(label, name) for label in labels)

    def note(self, message: Utterance | Join | Leave | Rename, who: str, at: float | None) -> None:
        if message.speaker is None:
            return
        person = self._by_label.setdefault(message.speaker, Person(message.speaker))
        is_new = self.by_id.get(who) is not person
        self.by_id[who] = person
        if isinstance(message, Utterance):
            # Transcripts lag, so words may come in after their speaker has gone.
            if is_new or (person.here_as is None and (at is None or at > person.changed_at)):
                person.here_as = who
            return
        person.changed_at = -1.0 if at is None else at
        if isinstance(message, Rename):
            self._rename(person, message.to)
        else:
            person.here_as = who if isinstance(message, Join) else None

    def _rename(self, person: Person, to: str) -> None:
        other = self._by_label.get(to)
        if other and other.label == to:  # the meeting merges the two
            for index in (self.by_id, self._by_label):
                index.update({key: person for key, holder in index.items() if holder is other})
        person.label = to
        self._by_label[to] = person


def _stands_for(label: str, name: str) -> bool:
    return _tidy(name) in (label, _NUMBER.sub("", label))


def _tidy(name: str) -> str:
    return clean_name("name", name.strip()[: MAX_NAME_CHARS - 10])
