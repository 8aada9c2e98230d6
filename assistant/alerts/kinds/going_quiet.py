"""Someone who has been part of a discussion is dropping out of it."""

from collections import Counter
from itertools import groupby, islice

from assistant.alerts.floor import SUBSTANTIAL
from assistant.alerts.kinds.base import Bars, Evidence, Finding, IsFree, Kind, Scene, Standing
from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.kinds.side_exchange import SideExchange
from assistant.limits import WINDOW_ACTS

_QUIET_WINDOWS = 2
_MIN_GROUP = 3
_MIN_TURNS = 3  # of theirs before that; one long turn is an item, and not a discussion
_MIN_EXCHANGES = 4  # turns by the others since; with fewer, everyone is listening
_STALE = 5 * WINDOW_ACTS


class GoingQuiet(Kind):
    """The bar is the forecast's `p_quiet`."""

    name = "going_quiet"
    bars = Bars(low=0.6, normal=0.5, high=0.4)
    default_warm_up = 3
    default_cool_down = 40
    spacing = 10
    needs_window = True

    def find(self, scene: Scene, is_free: IsFree) -> Finding | None:
        since = scene.floor.windows_ago(_QUIET_WINDOWS)
        if since is None or scene.forecast is None or len(scene.group) < _MIN_GROUP:
            return None
        if scene.is_raised(Dominating.name) or scene.is_raised(SideExchange.name):
            return None  # everyone else's quiet has one cause, which has its own alert
        acts = list(scene.floor.recent)
        split = len(acts) - _QUIET_WINDOWS * WINDOW_ACTS
        before, lately = (
            Counter(who for who, _ in groupby(a.speaker for a in part if a.words >= SUBSTANTIAL))
            for part in (acts[:split], acts[split:])
        )
        if lately.total() < _MIN_EXCHANGES:
            return None
        chance = scene.forecast.p_quiet
        fading = [
            person
            for person, turns in before.items()
            if turns >= _MIN_TURNS
            and person not in lately
            and chance.get(person, 0.0) >= self.bar
            and person not in scene.handovers.presenters
            and is_free(person)
        ]
        return Finding([max(fading, key=chance.__getitem__)], since) if fading else None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        [person] = alert.people
        floor = scene.floor
        if self.has_passed(scene, alert) or floor.acts - alert.raised.acts > _STALE:
            return None
        chance = scene.forecast.p_quiet.get(person, 0.0) if scene.forecast else 0.0
        if chance < self.bar / 2:
            return None
        own = sum(act.speaker == person for act in islice(reversed(floor.recent), WINDOW_ACTS))
        return {
            "chance_of_staying_quiet": chance,
            "share_of_acts_in_last_window": own / WINDOW_ACTS,
            "equal_share": 1 / len(scene.group),
            "reasons": "Took several turns in this discussion; has said little since",
            **scene.span(alert.since),
        }

    def excuses(self, scene: Scene, person: str) -> bool:
        return person not in scene.group or scene.handovers.is_chair(person)

    def has_passed(self, scene: Scene, alert: Standing) -> bool:
        is_new = scene.floor.acts > alert.raised.acts
        return is_new and scene.spoken.get(alert.people[0], 0) >= SUBSTANTIAL
