"""The discussion has moved to something else."""

from collections.abc import Iterator
from statistics import fmean

from assistant.alerts.kinds.base import Bars, Finding, Kind, Scene, Standing

_MIN_POINTS = 4
_MIN_RISE = 0.04  # over the usual novelty; scattered talk is always new, and never shifts
_CLEAR_MARGIN = 0.05


class TopicShift(Kind):
    """The bar is a window's novelty: near 0 if all was just said, near 1 if nothing like it was."""

    name = "topic_shift"
    bars = Bars(low=0.75, normal=0.73, high=0.7)
    default_warm_up = 3
    default_cool_down = 4

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        *before, echo = scene.ideas.echoes
        earlier = [each.novelty for each in before if each.novelty is not None]
        if echo.points < _MIN_POINTS or echo.novelty is None or not earlier:
            return
        usual = fmean(earlier)
        if echo.novelty >= max(self.bar, usual + _MIN_RISE):
            yield Finding(
                [],
                "The discussion seems to have moved to a new topic. "
                "Is there anything to note from the last one?",
                {"novelty": echo.novelty, "usual_novelty": usual, "points": echo.points},
            )

    def lasts(self, scene: Scene, alert: Standing) -> bool:
        novelty = scene.ideas.echoes[-1].novelty
        return novelty is not None and novelty >= self.bar - _CLEAR_MARGIN

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        return Finding(
            [], "The discussion has settled.", {"novelty": scene.ideas.echoes[-1].novelty}
        )
