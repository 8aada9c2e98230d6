"""Someone who was taking part is forecast to drop out."""

from collections.abc import Iterator

from assistant.alerts.kinds.base import Bars, Evidence, Finding, Kind, Scene, Standing
from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.kinds.side_exchange import SideExchange
from assistant.alerts.wording import listed

_PAST = 8  # windows in which they must have taken part
_TOOK_PART = 0.3  # of an equal share
_MONOLOGUE = 0.95  # of a window's acts
# The larger the group, the more ordinary a few quiet minutes are, and the surer an alert must be.
_SMALL_GROUP, _RISE_PER_PERSON, _MOST_RISE = 4, 0.1, 0.4


class GoingQuiet(Kind):
    """The bar is the forecast's `p_quiet`, in a small group."""

    name = "going_quiet"
    bars = Bars(low=0.57, normal=0.49, high=0.4)
    default_warm_up = 3
    default_cool_down = 40
    spacing = 20

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        if _floor_is_held(scene):
            return
        chance, bar = scene.forecast.p_quiet, self._bar_for(scene)
        past = scene.floor.last(_PAST)
        fading = [
            person
            for person in free
            if chance[person] >= bar and past.act_share(person) * len(scene.present) >= _TOOK_PART
        ]
        if fading:
            person = max(fading, key=chance.__getitem__)
            yield Finding(
                [person],
                f"{person} may not get much of a say in the next few minutes. "
                "Is there a question that would bring them in?",
                _evidence(scene, person),
            )

    def lasts(self, scene: Scene, alert: Standing) -> bool:
        return scene.forecast.p_quiet[alert.people[0]] >= self._bar_for(scene) / 2

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        message = f"{listed(alert.people)} looks likely to take part again."
        return Finding(alert.people, message, _evidence(scene, alert.people[0]))

    def _bar_for(self, scene: Scene) -> float:
        beyond_small = max(0, len(scene.present) - _SMALL_GROUP)
        return self.bar + min(_RISE_PER_PERSON * beyond_small, _MOST_RISE)


def _floor_is_held(scene: Scene) -> bool:
    """Whether everyone else's quiet has one cause, which has its own alert or soon will."""
    latest = scene.floor.last(1)
    return (
        scene.is_raised(Dominating.name)
        or scene.is_raised(SideExchange.name)
        or latest.act_share(*latest.wordiest(1)) >= _MONOLOGUE
    )


def _evidence(scene: Scene, person: str) -> Evidence:
    return {
        "chance_of_staying_quiet": scene.forecast.p_quiet[person],
        "share_of_acts_in_last_window": scene.floor.last(1).act_share(person),
        "equal_share": 1 / len(scene.present),
        "reasons": "; ".join(scene.forecast.reasons.get(person, [])),
    }
