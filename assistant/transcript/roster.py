"""Who is who. A person is an identity, and a name is a label on it."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import dataclass, field

from assistant.errors import InputError
from assistant.messages import RoleName


@dataclass(eq=False, slots=True)
class Identity:
    """Someone as first heard of. A merge points one identity at another, so it can be undone."""

    id: str
    name: str
    role: RoleName | None = None
    merged_into: "Identity | None" = None
    labels: list[str] = field(default_factory=list)  # that their own speech or joins came under
    parts: list["Identity"] = field(default_factory=list)  # merged straight into this one
    gave_role: bool = False  # to the one that it is merged into
    stays: list[int] = field(default_factory=list)  # the entries where it came and went, in turn

    @property
    def person(self) -> "Identity":
        """The identity that stands for them now."""
        found = self
        while found.merged_into:
            found = found.merged_into
        return found

    def mark(self, position: int, *, here: bool) -> None:
        if len(self.stays) % 2 != here:
            self.stays.append(position)

    def is_here(self, position: int) -> bool:
        """Whether this or any identity merged into it had joined by that entry, and not left."""
        own = bisect(self.stays, position) % 2 == 1
        return own or any(part.is_here(position) for part in self.parts)


class Roster:
    """Everyone whom a meeting has heard of.

    A source goes on using its own labels whatever the host calls people, so a label that speech
    came under stays with its identity for good. The host sees names, and addresses people by them.

    >>> roster = Roster()
    >>> first, second = roster.admit("Speaker 1"), roster.admit("Speaker 2")
    >>> roster.rename(first, "Ana"), roster.rename(second, "Speaker 1")
    (False, False)
    >>> roster.by_label("Speaker 1").name, roster.by_name("Speaker 1").id
    ('Ana', 'p2')
    """

    def __init__(self) -> None:
        self._identities: dict[str, Identity] = {}
        self._labels: dict[str, Identity] = {}
        self._names: dict[str, Identity] = {}  # present ones
        self._former_names: dict[str, Identity] = {}

    def __iter__(self) -> Iterator[Identity]:
        """All identities, merged ones too, in the order in which they were first heard of."""
        return iter(self._identities.values())

    @property
    def size(self) -> int:
        """How many spellings it has to remember."""
        return len(self._identities) + len(self._former_names)

    @property
    def everyone(self) -> list[str]:
        """Each person's present name."""
        return [identity.name for identity in self if not identity.merged_into]

    def by_id(self, person_id: str) -> Identity | None:
        return self._identities.get(person_id)

    def named(self, name: str) -> Identity | None:
        """The person who has exactly this name now."""
        return self._names.get(name)

    def by_label(self, label: str) -> Identity | None:
        """Whom a source means."""
        return self._labels.get(label) or self._names.get(label) or self._former_names.get(label)

    def by_name(self, name: str) -> Identity | None:
        """Whom a host means."""
        return self._names.get(name) or self.by_label(name)

    def choose(self, name: str) -> Identity:
        """Whom a host gives speech to. A name that was put on a voice and taken off is free."""
        return self._names.get(name) or self._labels.get(name) or self.add(name)

    def known(self, name: str, *, by_label: bool = False) -> Identity:
        if found := self.by_label(name) if by_label else self.by_name(name):
            return found
        raise InputError("unknown_speaker", "`speaker` has neither joined nor spoken")

    def admit(self, label: str, *, arriving: bool = False) -> Identity:
        """The identity behind a source's label, which is made if it is new.

        Someone `arriving` is not taken for a voice that the host once called by their name.
        """
        if label not in self._labels:
            known = self._names.get(label) if arriving else self.by_label(label)
            identity = self._labels[label] = known or self.add(label)
            identity.labels.append(label)
        return self._labels[label]

    def add(self, name: str) -> Identity:
        identity = Identity(f"p{len(self._identities) + 1}", name)
        self._identities[identity.id] = self._names[name] = identity
        return identity

    def rename(self, person: Identity, to: str) -> bool:
        """Give a person another name. If someone has it, the two merge, and this returns True."""
        self._former_names[person.name] = self._names.pop(person.name)
        if other := self._names.get(to):
            person.merged_into = other
            other.parts.append(person)
            person.gave_role = bool(person.role and not other.role)
            other.role = other.role or person.role
            return True
        person.name = to
        self._names[to] = person
        return False

    def unmerge(self, name: str) -> tuple[Identity, Identity]:
        """Part the identity that had this name when merged. Returns it and the person it left."""
        merged = [identity for identity in self if identity.merged_into]
        found = [identity for identity in merged if identity.name == name]
        found = found or [identity for identity in merged if name in identity.labels]
        if not found:
            raise InputError("not_merged", "nobody of this name has been merged into another")
        identity, person = found[-1], found[-1].person
        if identity.name in self._names:
            raise InputError("name_in_use", "someone else has this name now: rename them first")
        assert identity.merged_into
        identity.merged_into.parts.remove(identity)
        identity.merged_into = None
        if identity.gave_role and person.role == identity.role:
            person.role = None
        self._names[identity.name] = identity
        return identity, person
