"""The discussion keeps restating what has just been said."""

from assistant.alerts.kinds.base import Bars, Evidence, Finding, IsFree, Kind, Scene, Standing

_WINDOWS = 3
_MIN_POINTS = 10


class Circling(Kind):
    """The bar is the share of recent points that repeat an earlier one."""

    name = "circling"
    bars = Bars(low=0.65, normal=0.5, high=0.4)
    default_warm_up = 5
    default_cool_down = 15
    needs_window = True

    def find(self, scene: Scene, is_free: IsFree) -> Finding | None:
        points, repeats = _count(scene, _WINDOWS)
        _, still_repeating = _count(scene, 1)
        since = scene.floor.windows_ago(_WINDOWS)
        if since and points >= _MIN_POINTS and repeats >= self.bar * points and still_repeating:
            return Finding([], since)
        return None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        points, repeats = _count(scene, _WINDOWS)
        if repeats <= self.bar / 2 * points or not _count(scene, 1)[1]:
            return None
        return {"points": points, "repeated_points": repeats, **scene.span(alert.since)}


def _count(scene: Scene, windows: int) -> tuple[int, int]:
    echoes = list(scene.ideas.echoes)[-windows:]
    return sum(echo.points for echo in echoes), sum(echo.repeats for echo in echoes)
