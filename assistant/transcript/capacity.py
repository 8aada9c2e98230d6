"""The most that one meeting takes."""

from assistant.errors import InputError
from assistant.limits import MAX_LABELS, MAX_LISTENERS, MAX_SPEAKERS, MAX_UTTERANCE_ACTS
from assistant.messages import Correct, Join, Message, Utterance, text_of
from assistant.transcript.roster import Identity, Roster


class Capacity:
    """Counts speakers and listeners apart, so that no audience can keep a speaker out."""

    def __init__(self, roster: Roster) -> None:
        self._roster = roster
        self._speakers: set[Identity] = set()
        self._listeners: set[Identity] = set()

    def check(self, message: Message) -> None:
        if text := text_of(message):
            _check_length(text)
        if isinstance(message, Utterance | Correct):
            if isinstance(message.speaker, str) and len(self._speakers) >= MAX_SPEAKERS:
                self._check_speaker(message.speaker)
        elif isinstance(message, Join) and len(self._listeners) >= MAX_LISTENERS:
            if self._roster.by_label(message.speaker) is None:
                raise _too_many(f"{MAX_LISTENERS:,} listeners at once")
        elif self._roster.size >= MAX_LABELS:
            name = getattr(message, "to", None) or getattr(message, "speaker", None)
            if name and self._roster.by_label(name) is None:
                raise _too_many(f"{MAX_LABELS:,} names in all")

    def spoke(self, identity: Identity) -> None:
        self._speakers.add(identity)
        self._listeners.discard(identity)

    def joined(self, identity: Identity) -> None:
        if identity not in self._speakers:
            self._listeners.add(identity)

    def left(self, identity: Identity) -> None:
        self._listeners.discard(identity)

    def _check_speaker(self, label: str) -> None:
        people = {identity.person for identity in self._speakers}
        known = self._roster.by_label(label)
        if len(people) >= MAX_SPEAKERS and not (known and known.person in people):
            raise _too_many(f"{MAX_SPEAKERS} speakers")


def _too_many(limit: str) -> InputError:
    return InputError("too_many_speakers", f"a meeting holds {limit}")


def _check_length(text: str) -> None:
    # Each twenty acts cost a window, so a short text of countless tiny acts would cost minutes.
    if len(text) > 2 * MAX_UTTERANCE_ACTS:
        from assistant.speech.acts import holds_more_acts

        if holds_more_acts(text, MAX_UTTERANCE_ACTS):
            raise InputError(
                "text_too_long",
                f"`text` has over {MAX_UTTERANCE_ACTS:,} sentences: send it in parts",
            )
