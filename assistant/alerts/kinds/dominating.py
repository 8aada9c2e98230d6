"""One person holds a floor that nobody gave them."""

from assistant.alerts.floor import Hold
from assistant.alerts.kinds.base import (
    Candidate,
    Evidence,
    IsFree,
    Kind,
    Scene,
    Standing,
    Thresholds,
)

SPEAKING, INTERRUPTED = 10, 30  # a hold's challenge: to raise an alert, and to clear it

_SHORT, _LONG = 180.0, 480.0  # seconds
_LONG_ALLOWANCE = 0.22  # a smaller lead counts when it has lasted
_CLEAR_BELOW = 0.35


class Dominating(Kind):
    """The threshold is a lead: 0 at an equal share of the words, 1 at all of them.

    Words, because a listener's "Mm-hmm." is an act but takes nothing from the speaker.
    """

    name = "dominating"
    thresholds = Thresholds(low=0.9, normal=0.8, high=0.7)
    default_warm_up = 3
    default_cool_down = 25

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        hold = scene.floor.hold
        if hold is None or hold.challenge >= SPEAKING:
            return None
        seconds = scene.floor.clock - max(hold.start.clock, scene.group.company_since)
        if seconds < _SHORT or scene.handovers.is_entitled(hold.person) or not is_free(hold.person):
            return None
        threshold = self.threshold - _LONG_ALLOWANCE * (seconds >= _LONG)
        return Candidate([hold.person], hold.start) if _lead(scene, hold) >= threshold else None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        floor, hold = scene.floor, scene.floor.hold
        if hold is None or hold.start is not alert.since or hold.challenge >= INTERRUPTED:
            return None
        if _lead(scene, hold) < _CLEAR_BELOW:
            return None
        return {
            "share_of_words": hold.words / (floor.words - hold.start.words),
            "share_of_acts": hold.acts / max(floor.acts - hold.start.acts, 1),
            "equal_share": 1 / len(scene.group),
            **scene.span(hold.start),
        }

    def excuses(self, scene: Scene, person: str) -> bool:
        return person not in scene.group or scene.group.role(person) in ("chair", "presenter")


def _lead(scene: Scene, hold: Hold) -> float:
    if len(scene.group) < 2:
        return 0.0
    equal = 1 / len(scene.group)
    return (hold.words / (scene.floor.words - hold.start.words) - equal) / (1 - equal)
