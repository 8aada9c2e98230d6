"""A random meeting twice over: as sent with mistakes and corrections, and as it should have been.

The second is worked out here, from a model of its own, and not by the product.
"""

import random
from dataclasses import dataclass

import msgspec

from assistant import Correct, End, Join, Leave, Rename, Retract, Role, Unmerge, Utterance
from tests.support import invented_utterances


@dataclass(eq=False)
class _Voice:
    label: str
    name: str
    into: "_Voice | None" = None
    role: str | None = None
    gave_role: bool = False

    @property
    def person(self):
        return self.into.person if self.into else self


class _Story:
    def __init__(self, seed):
        self.rng = random.Random(seed)
        self.voices = [_Voice(f"Speaker {n}", f"Speaker {n}") for n in range(3 + seed % 4)]
        self.heard = []
        self.steps = []  # [voice, message]
        self.sent = []
        self.names = iter(f"{name}{n or ''}" for n in range(99) for name in ("Ana", "Bo", "Cyril"))

    def step(self, voice, message):
        if voice and voice not in self.heard:
            self.heard.append(voice)
        self.steps.append([voice, message])
        self.sent.append(message)

    def speak(self, number, said):
        rng = self.rng
        weights = [12 if number > 70 else 2] + [1] * len(self.voices)
        [voice] = rng.choices([*self.voices, None], weights)
        text = rng.choice([said.text, said.text.lower().rstrip("."), f"{said.text} " * 3])
        self.step(
            voice, Utterance(voice and voice.label, text, said.start, said.end, id=f"u{number}")
        )

    def come_or_go(self):
        voice = self.rng.choice(self.voices)
        leaves = voice in self.heard and self.rng.random() < 0.5
        self.step(voice, (Leave if leaves else Join)(voice.label))

    def amend(self):
        rng = self.rng
        people = [voice for voice in self.heard if not voice.into]
        merged = [voice for voice in self.heard if voice.into]
        lines = [step for step in self.steps if isinstance(step[1], Utterance)]
        if not people or not lines:
            return
        one, other, line = rng.choice(people), rng.choice(people), rng.choice(lines)
        match rng.choice(["rename", "merge", "unmerge", "speaker", "text", "retract", "role"]):
            case "rename":
                self.sent.append(Rename(one.name, to := next(self.names)))
                one.name = to
            case "merge" if one is not other:
                self.sent.append(Rename(one.name, other.name))
                one.into, one.gave_role = other, bool(one.role and not other.role)
                other.role = other.role or one.role
            case "unmerge" if merged:
                self.sent.append(Unmerge(merged[0].name))
                if merged[0].gave_role and merged[0].person.role == merged[0].role:
                    merged[0].person.role = None
                merged[0].into = None
            case "speaker":
                line[0] = rng.choice([one, one, None])
                self.sent.append(Correct(line[1].id, speaker=line[0] and one.name))
            case "text":
                text = "That is another matter. " * rng.choice([1, 2, 25])
                line[1] = msgspec.structs.replace(line[1], text=text)
                self.sent.append(Correct(line[1].id, text=text))
            case "retract":
                self.steps = [step for step in self.steps if step is not line]
                self.sent.append(Retract(line[1].id))
            case "role":
                one.role = rng.choice(["chair", "observer", None])
                self.sent.append(Role(one.name, one.role))

    def right(self):
        seen, joined = set(), set()
        for voice, message in self.steps:
            person = voice and voice.person
            if isinstance(message, Join | Leave):
                (joined.add if isinstance(message, Join) else joined.discard)(voice)
            if isinstance(message, End):
                yield message
            elif isinstance(message, Leave) and any(other.person is person for other in joined):
                continue
            elif person in seen or not isinstance(message, Leave):
                yield msgspec.structs.replace(message, speaker=person and person.name)
                if person and person not in seen and person.role:
                    yield Role(person.name, person.role)
                seen.add(person)


def with_mistakes(seed, utterances=140, *, ends=True):
    """The messages as sent, and those of the same meeting sent right the first time."""
    story = _Story(seed)
    for number, said in enumerate(invented_utterances(utterances, seed=seed)):
        story.speak(number, said)
        if story.rng.random() < 0.05:
            story.come_or_go()
        while story.rng.random() < 0.1:
            story.amend()
    if ends:
        story.step(None, End())
    for _ in range(3):
        story.amend()
    return story.sent, list(story.right())


def figures(state):
    """A state without what tells how it came about: its ids, labels and numbering."""
    plain = msgspec.to_builtins(state)
    del plain["seq"], plain["revision"]
    for person in plain["people"]:
        del person["id"], person["labels"], person["merged"]
    for alert in plain["alerts"]:
        del alert["id"]
    return plain
