"""Someone who was taking part is forecast to drop out."""

from collections.abc import Iterator

from assistant.alerts.kinds.base import Bars, Evidence, Finding, Kind, Scene, Standing
from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.kinds.side_exchange import SideExchange
from assistant.alerts.wording import listed

QUIET_SHARE = 0.25  # of an equal share, over...
HORIZON = 3  # ...this many windows: what `p_quiet` is the chance of

_PAST = 8  # windows in which they must have taken part
_TOOK_PART = 0.4  # of an equal share
_CLEAR_BELOW = 0.25


class GoingQuiet(Kind):
    """The bar is the forecast's `p_quiet`."""

    name = "going_quiet"
    bars = Bars(low=0.6, normal=0.5, high=0.4)
    default_warm_up = 3
    default_cool_down = 20
    spacing = 10

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        if scene.is_raised(Dominating.name) or scene.is_raised(SideExchange.name):
            return
        chance = scene.forecast.p_quiet
        past = scene.floor.last(_PAST)
        fading = [
            person
            for person in free
            if chance[person] >= self.bar
            and past.act_share(person) * len(scene.present) >= _TOOK_PART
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
        return any(scene.forecast.p_quiet[person] >= _CLEAR_BELOW for person in alert.people)

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        message = f"{listed(alert.people)} looks likely to take part again."
        return Finding(alert.people, message, _evidence(scene, alert.people[0]))


def _evidence(scene: Scene, person: str) -> Evidence:
    return {
        "chance_of_staying_quiet": scene.forecast.p_quiet[person],
        "share_of_acts_in_last_window": scene.floor.last(1).act_share(person),
        "equal_share": 1 / len(scene.present),
        "reasons": "; ".join(scene.forecast.reasons.get(person, [])),
    }
