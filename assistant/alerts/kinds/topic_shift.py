"""A new chapter has begun."""

from assistant.alerts.floor import SUBSTANTIAL
from assistant.alerts.kinds.base import (
    Candidate,
    Evidence,
    IsFree,
    Kind,
    Scene,
    Standing,
    Thresholds,
)

_NEWS = 150.0  # seconds of speech after a chapter's start in which it may be raised
_STANDS = 60.0  # seconds
_BEFORE, _AFTER = 5, 2  # lines around a chapter's first in which it may have been opened


class TopicShift(Kind):
    """The threshold is the chance that a chapter really began there.

    A chair who has just opened an item needs no telling, and gets none but at `high`.
    """

    name = "topic_shift"
    thresholds = Thresholds(low=0.8, normal=0.5, high=0.0)
    default_warm_up = 3
    default_cool_down = 1

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        chapters = scene.chapters
        if not chapters.cuts:
            return None
        cut = chapters.cuts[-1]
        if cut.chance < self.threshold or chapters.position - cut.position > _NEWS:
            return None
        if self.threshold > self.thresholds.high and _is_chairs_doing(scene, cut.line):
            return None
        return Candidate([], scene.floor.now, cut.line)

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        if scene.floor.clock - alert.raised.clock > _STANDS:
            return None
        cuts = scene.chapters.cuts
        return alert.evidence or {
            "chapter": len(cuts) + 1,
            "first_line": cuts[-1].line,
            "start": scene.chapters.lines[cuts[-1].line].start,
            "confidence": cuts[-1].chance,
        }


def _is_chairs_doing(scene: Scene, first: int) -> bool:
    """Whether the chair spoke as the chapter began, or gave the floor to whoever now holds it."""
    lines = scene.chapters.lines[max(0, first - _BEFORE) : first + _AFTER + 1]
    speakers = {line.speaker for line in lines if line.speaker and line.words >= SUBSTANTIAL}
    hold, handovers = scene.floor.hold, scene.handovers
    return any(map(handovers.is_chair, speakers)) or bool(hold and handovers.turn_of(hold.person))
