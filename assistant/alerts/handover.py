"""Who is running the meeting, and who has been given the floor."""

import re
from collections import Counter
from dataclasses import dataclass

from assistant.alerts.floor import SUBSTANTIAL, Floor, Hold, Moment, Said
from assistant.alerts.group import Group
from assistant.speech.chairing import announces, invites, presents
from assistant.speech.fragment import Fragment
from assistant.speech.naming import Names, mentions

_JUDGED_AFTER = 75.0  # seconds of a hold; shorter ones concern no alert
_LAPSES_AFTER = 150.0  # seconds without a word from the person; until then, questions are to them
_NAME_REACH, _PHRASE_REACH = 70, 45  # words before a hold in which its handover may lie
_BYSTANDERS = 15  # words that third parties may say between an unnamed handover and the hold
_CHAIRING = 4  # points that make a chair: two for opening an item, one for a handover
# A name after these is not being called on.
_LOOKING_BACK = re.compile(
    r"\b(?:thanks?(?: you)?(?: (?:a lot|so much|very much|again))?|agree with|as|what|gracias|"
    r"merci|danke)[, ]+\w+",
    re.IGNORECASE,
)


@dataclass(slots=True)
class Turn:
    """The floor as someone was given it. It outlasts the questions that interrupt them."""

    start: Moment
    words_before: int  # theirs
    last_heard: float


class Handovers:
    """Follows fragments, after `floor` and `group` have.

    Attributes:
        presenters: Everyone who has had a turn at some time.
    """

    def __init__(self, floor: Floor, group: Group) -> None:
        self.presenters: set[str] = set()
        self._floor = floor
        self._group = group
        self._turns: dict[str, Turn] = {}
        self._judged: dict[str, Moment] = {}  # the start of each person's latest long hold
        self._chairing: Counter[str] = Counter()
        self._most_chairing = 0
        self._names = Names()

    def update(self, fragment: Fragment) -> None:
        speaker, floor = fragment.speaker, self._floor
        if announces(fragment.text):
            self._count(speaker, 2)
        elif invites(fragment.text):
            self._count(speaker, 1)
        if len(fragment.words) >= SUBSTANTIAL and (turn := self.turn_of(speaker)):
            turn.last_heard = floor.clock
        hold = floor.hold
        if hold is None or floor.clock - hold.start.clock < _JUDGED_AFTER:
            return
        person = hold.person
        if self._judged.get(person) is not hold.start:
            self._judged[person] = hold.start
            if not self.turn_of(person) and self._was_given(hold):
                before = floor.words_by[person] - hold.words
                self._turns[person] = Turn(hold.start, before, floor.clock)
                self.presenters.add(person)

    def turn_of(self, person: str) -> Turn | None:
        turn = self._turns.get(person)
        return turn if turn and self._floor.clock - turn.last_heard < _LAPSES_AFTER else None

    def is_chair(self, person: str) -> bool:
        """By role or, while nobody has that role, by opening items and calling on people."""
        if self._group.chairs:
            return person in self._group.chairs
        own = self._chairing[person]
        return own >= _CHAIRING and 2 * own >= self._most_chairing

    def is_entitled(self, person: str) -> bool:
        """Whether it is this person's place to speak at length now."""
        return (
            self.turn_of(person) is not None
            or self._group.role(person) == "presenter"
            or self.is_chair(person)
        )

    def _count(self, speaker: str, points: int) -> None:
        self._chairing[speaker] += points
        self._most_chairing = max(self._most_chairing, self._chairing[speaker])

    def _was_given(self, hold: Hold) -> bool:
        person = hold.person
        for said in hold.opening:
            if said.speaker == person:
                if presents(said.text):
                    return True
            elif invites(said.text) and not self._names_another(said, person):
                return True
        words = 0
        words_by: Counter[str] = Counter()
        is_for_another = False
        for said in reversed(hold.lead_in):
            if said.speaker != person:
                if self._calls(said, person):
                    return True
                is_for_another = is_for_another or self._names_another(said, person)
                between = words - words_by[said.speaker] - words_by[person]
                is_near = words < _PHRASE_REACH and between < _BYSTANDERS
                if is_near and not is_for_another and self._opens_floor(said):
                    return True
            words += said.words
            words_by[said.speaker] += said.words
            if words >= _NAME_REACH:
                break
        return False

    def _calls(self, said: Said, person: str) -> bool:
        text = _LOOKING_BACK.sub("", said.text)
        return mentions(text, person) and (
            said.words <= SUBSTANTIAL
            or text.rstrip().endswith(("?", "？"))
            or self.is_chair(said.speaker)
            or invites(text)
            or announces(text)
            or "next" in text.lower()
            or "present" in text.lower()
        )

    def _opens_floor(self, said: Said) -> bool:
        # A chair who thanks one speaker as the next begins is working through the raised hands.
        is_chairing = announces(said.text) or said.text.lower().startswith("thank")
        return invites(said.text) or (is_chairing and self.is_chair(said.speaker))

    def _names_another(self, said: Said, person: str) -> bool:
        for name in self._group.silences:
            self._names.add(name)
        text = _LOOKING_BACK.sub("", said.text)
        others = set(self._names.named(text)) - {said.speaker}
        return bool(others) and not mentions(text, person)
