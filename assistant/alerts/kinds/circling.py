"""The discussion keeps restating what has just been said."""

from assistant.alerts.kinds.base import (
    Candidate,
    Evidence,
    IsFree,
    Kind,
    Scene,
    Standing,
    Thresholds,
)

_WINDOWS = 3
_MIN_POINTS = 10


class Circling(Kind):
    """The threshold is the share of recent points that repeat an earlier one."""

    name = "circling"
    thresholds = Thresholds(low=0.65, normal=0.5, high=0.4)
    default_warm_up = 5
    default_cool_down = 15
    needs_window = True

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        points, repeats = _count(scene, _WINDOWS)
        _, still_repeating = _count(scene, 1)
        since = scene.floor.windows_ago(_WINDOWS)
        if (
            since
            and points >= _MIN_POINTS
            and repeats >= self.threshold * points
            and still_repeating
        ):
            return Candidate([], since)
        return None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        points, repeats = _count(scene, _WINDOWS)
        if repeats <= self.threshold / 2 * points or not _count(scene, 1)[1]:
            return None
        return {"points": points, "repeated_points": repeats, **scene.span(alert.since)}


def _count(scene: Scene, windows: int) -> tuple[int, int]:
    latest = list(scene.repetition.windows)[-windows:]
    return sum(each.points for each in latest), sum(each.repeats for each in latest)
