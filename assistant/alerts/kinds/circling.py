"""The discussion keeps restating what has just been said."""

from collections.abc import Iterator

from assistant.alerts.kinds.base import Bars, Evidence, Finding, Kind, Scene, Standing
from assistant.alerts.wording import the_last

_WINDOWS = 3
_MIN_POINTS = 10


class Circling(Kind):
    """The bar is the share of recent points that repeat an earlier one."""

    name = "circling"
    bars = Bars(low=0.65, normal=0.5, high=0.4)
    default_warm_up = 5
    default_cool_down = 15

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        points, repeats = _count(scene, _WINDOWS)
        _, still_repeating = _count(scene, 1)
        if points >= _MIN_POINTS and repeats >= self.bar * points and still_repeating:
            stretch = scene.floor.last(_WINDOWS)
            yield Finding(
                [],
                f"Much of {the_last(stretch.acts, stretch.seconds)} has gone back over earlier "
                "points. Would it help to sum up, or to name what is still open?",
                _evidence(scene),
            )

    def lasts(self, scene: Scene, alert: Standing) -> bool:
        points, repeats = _count(scene, _WINDOWS)
        return repeats > self.bar / 2 * points

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        return Finding([], "The discussion is no longer repeating itself.", _evidence(scene))


def _count(scene: Scene, windows: int) -> tuple[int, int]:
    echoes = list(scene.ideas.echoes)[-windows:]
    return sum(echo.points for echo in echoes), sum(echo.repeats for echo in echoes)


def _evidence(scene: Scene) -> Evidence:
    points, repeats = _count(scene, _WINDOWS)
    stretch = scene.floor.last(_WINDOWS)
    return {
        "points": points,
        "repeated_points": repeats,
        "over_acts": stretch.acts,
        "over_seconds": stretch.seconds,
    }
