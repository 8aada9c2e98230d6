"""Someone has said nothing for long, while the floor was open."""

from collections.abc import Iterator

from assistant.alerts.kinds.base import Bars, Finding, Kind, Scene, Standing
from assistant.alerts.kinds.side_exchange import SideExchange
from assistant.alerts.wording import listed, the_last
from assistant.limits import WINDOW_ACTS

_SMALL_GROUP = 4  # smaller groups get the patience of this one
_CROWD = 3  # this many silent people share one alert


class Unheard(Kind):
    """The bar is the openings that went by, for each person in the group."""

    name = "unheard"
    bars = Bars(low=25, normal=15, high=10)
    default_warm_up = 5
    default_cool_down = 60
    spacing = 30

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        if scene.is_raised(SideExchange.name):
            return
        patience = self.bar * max(len(scene.present), _SMALL_GROUP)
        openings = {person: scene.floor.silences[person].openings for person in free}
        overdue = [person for person in free if openings[person] >= patience]
        if not overdue:
            return
        # Those who would follow within minutes are counted in now.
        silent = [person for person in free if openings[person] >= patience / 2]
        if len(silent) >= _CROWD:
            yield _finding(scene, silent, "Would it help to go round the group?")
        else:
            for person in overdue:
                yield _finding(scene, [person], "Might they have something to add?")

    def lasts(self, scene: Scene, alert: Standing) -> bool:
        return 2 * _still_silent(scene, alert) > len(alert.people)

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        heard = len(alert.people) - _still_silent(scene, alert)
        if len(alert.people) == 1:
            message = f"{listed(alert.people)} has spoken."
        else:
            message = "More of the group has been heard."
        return Finding(alert.people, message, {"people_heard": heard})


def _still_silent(scene: Scene, alert: Standing) -> int:
    age = scene.window - alert.window
    return sum(scene.floor.silences[person].windows >= age for person in alert.people)


def _finding(scene: Scene, people: list[str], question: str) -> Finding:
    shortest = min((scene.floor.silences[person] for person in people), key=lambda s: s.windows)
    acts, seconds = shortest.windows * WINDOW_ACTS, scene.floor.seconds_of(shortest)
    verb = "has" if len(people) == 1 else "have"
    return Finding(
        people,
        f"{listed(people)} {verb} not spoken in {the_last(acts, seconds)}. {question}",
        {
            "silent_for_acts": acts,
            "silent_for_seconds": seconds,
            "openings_passed": shortest.openings,
            "group_size": len(scene.present),
        },
    )
