"""Someone whose place it is to speak has been speaking for long. It is about time, not fault."""

from assistant.alerts.floor import Hold, Moment
from assistant.alerts.handover import STILL_THEIRS
from assistant.alerts.kinds.base import (
    Candidate,
    Evidence,
    IsFree,
    Kind,
    Scene,
    Standing,
    Thresholds,
)
from assistant.alerts.kinds.dominating import SPEAKING, Dominating


class LongTurn(Kind):
    """The threshold is minutes. After questions, a turn is raised again at twice that."""

    name = "long_turn"
    thresholds = Thresholds(low=15, normal=10, high=7)
    default_warm_up = 0
    default_cool_down = 0

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        floor, hold = scene.floor, scene.floor.hold
        if hold is None or hold.challenge >= SPEAKING or not floor.is_held:
            return None
        since = _start(scene, hold)
        if since is None or scene.group.is_alone:
            return None
        # The clock leaves out long pauses, so it alone would make the notice late.
        talk = floor.clock - since.clock
        periods = min(floor.seconds_since(since) or talk, 2 * talk) // (60 * self.threshold)
        if periods and scene.handovers.is_entitled(hold.person) and is_free(hold.person):
            return Candidate([hold.person], since, (since.acts, int(periods).bit_length()))
        return None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        hold = scene.floor.hold
        if hold is None or hold.person != alert.people[0] or hold.start.acts > alert.raised.acts:
            return None
        if _is_replaced(scene, alert):
            return None
        return {"limit_seconds": 60 * self.threshold, **scene.span(alert.since)}

    def excuses(self, scene: Scene, person: str) -> bool:
        return person not in scene.group or person in scene.group.chairs

    def has_passed(self, scene: Scene, alert: Standing) -> bool:
        return not _is_replaced(scene, alert)


def _is_replaced(scene: Scene, alert: Standing) -> bool:
    """Whether the speaker has gone on past their turn, and is now called dominating."""
    later = (other for other in scene.standing if other.raised.words > alert.raised.words)
    return any(other.kind == Dominating.name and other.people == alert.people for other in later)


def _start(scene: Scene, hold: Hold) -> Moment | None:
    """When the floor was given, or else when it was last taken, if it has been theirs since."""
    floor, turn = scene.floor, scene.handovers.turn_of(hold.person)
    if turn is not None and scene.handovers.is_still_theirs(hold.person, turn):
        return turn.start
    return hold.start if hold.words >= STILL_THEIRS * (floor.words - hold.start.words) else None
