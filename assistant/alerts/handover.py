"""Who is running the meeting, and who has been given the floor."""

import re
from collections import Counter
from dataclasses import dataclass

from assistant.alerts.floor import SUBSTANTIAL, Floor, Hold, Moment, Said
from assistant.alerts.group import Group
from assistant.speech.chairing import announces, invites, presents
from assistant.speech.fragment import Fragment
from assistant.speech.lexicon import word_set
from assistant.speech.naming import Names, mentions
from assistant.speech.words import words_of

STILL_THEIRS = 0.8  # of the words

_WITH_QUESTIONS, _LONGEST = 720.0, 1800.0  # seconds after which a turn covers no new hold
_JUDGED_AFTER = 75.0  # seconds of a hold; shorter ones concern no alert
_LAPSES_AFTER = 150.0  # seconds without a word from the person; until then, questions are to them
_NAME_REACH, _PHRASE_REACH = 70, 45  # words before a hold in which its handover may lie
_BYSTANDERS = 15  # words that third parties may say between an unnamed handover and the hold
_CHAIRING = 4  # points that make a chair: two for opening an item, one for a handover or thanks
_CO_CHAIR = 0.7  # of the most that anyone has
_THANKS = word_set("thank thanks gracias merci danke grazie obrigado obrigada")
# A name after these is not being called on.
_LOOKING_BACK = re.compile(
    r"\b(?:thanks?(?: you)?(?: (?:a lot|so much|very much|again))?|agree with|as|what|gracias|"
    r"merci|danke)[, ]+\w+",
    re.IGNORECASE,
)


@dataclass(slots=True)
class GivenTurn:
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
        self._turns: dict[str, GivenTurn] = {}
        self._judged: dict[str, Moment] = {}  # the start of each person's latest long hold
        self._chairing: Counter[str] = Counter()
        self._most_chairing = 0
        self._thanked: Hold | None = None
        self._names = Names()

    def update(self, fragment: Fragment) -> None:
        speaker, floor = fragment.speaker, self._floor
        self._notice_chairing(fragment)
        if len(fragment.words) >= SUBSTANTIAL:
            if turn := self.turn_of(speaker):
                turn.last_heard = floor.clock
            else:
                self._turns.pop(speaker, None)
        hold = floor.hold
        if hold is None or floor.clock - hold.start.clock < _JUDGED_AFTER:
            return
        person = hold.person
        if self._judged.get(person) is not hold.start:
            self._judged[person] = hold.start
            if (turn := self.turn_of(person)) and self._is_over(person, turn):
                del self._turns[person]
            if not self.turn_of(person) and self._was_given(hold):
                before = floor.words_by[person] - hold.words
                self._turns[person] = GivenTurn(hold.start, before, floor.clock)
                self.presenters.add(person)

    def turn_of(self, person: str) -> GivenTurn | None:
        turn = self._turns.get(person)
        return turn if turn and self._floor.clock - turn.last_heard < _LAPSES_AFTER else None

    def has_finished(self, person: str) -> bool:
        """Whether the last that this person said of substance was part of a turn given to them."""
        return person in self._turns

    def is_chair(self, person: str) -> bool:
        """By role or, while nobody has that role, by opening items and calling on people."""
        if self._group.chairs:
            return person in self._group.chairs
        own = self._chairing[person]
        return own >= _CHAIRING and own >= _CO_CHAIR * self._most_chairing

    def is_entitled(self, person: str) -> bool:
        """Whether it is this person's place to speak at length now."""
        return (
            self.turn_of(person) is not None
            or self._group.role(person) == "presenter"
            or self.is_chair(person)
        )

    def is_still_theirs(self, person: str, turn: GivenTurn) -> bool:
        """Whether a turn is still mostly this person speaking, and has not become a discussion."""
        floor = self._floor
        own = floor.words_by[person] - turn.words_before
        return own >= STILL_THEIRS * (floor.words - turn.start.words)

    def _is_over(self, person: str, turn: GivenTurn) -> bool:
        """Or else one handover would excuse a talkative person for the rest of the meeting."""
        age = self._floor.clock - turn.start.clock
        return age > _LONGEST or (age > _WITH_QUESTIONS and not self.is_still_theirs(person, turn))

    def _notice_chairing(self, fragment: Fragment) -> None:
        floor, speaker = self._floor, fragment.speaker
        is_sentence = len(fragment.words) > 1
        if is_sentence and announces(fragment.text):
            self._count(speaker, 2)
        elif is_sentence and invites(fragment.text):
            self._count(speaker, 1)
        elif not _THANKS.isdisjoint(fragment.words) and floor.is_held:
            hold = floor.hold  # thanking its speaker counts once
            if hold and hold.person != speaker and hold is not self._thanked:
                self._thanked = hold
                self._count(speaker, 1)

    def _count(self, speaker: str, points: int) -> None:
        self._chairing[speaker] += points
        self._most_chairing = max(self._most_chairing, self._chairing[speaker])

    def _was_given(self, hold: Hold) -> bool:
        person = hold.person
        for name in self._group.silences:
            self._names.add(name)
        if self._thanks_chair(hold):
            return True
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

    def _thanks_chair(self, hold: Hold) -> bool:
        """People are also called on by their team's name, or a nickname, and answer "Thanks"."""
        own: list[Said] = hold.opening[:1]
        for said in reversed(hold.lead_in):
            if said.speaker != hold.person:
                is_thanks = any(not _THANKS.isdisjoint(words_of(each.text)[:3]) for each in own)
                return is_thanks and self.is_chair(said.speaker)
            own.append(said)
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
        is_chairing = announces(said.text) or not _THANKS.isdisjoint(words_of(said.text)[:2])
        return invites(said.text) or (is_chairing and self.is_chair(said.speaker))

    def _names_another(self, said: Said, person: str) -> bool:
        text = _LOOKING_BACK.sub("", said.text)
        others = set(self._names.named(text)) - {said.speaker}
        return bool(others) and not mentions(text, person)
