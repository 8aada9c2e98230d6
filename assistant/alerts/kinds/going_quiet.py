"""Someone who has been part of a discussion is dropping out of it."""

from collections import Counter
from itertools import groupby, islice

from assistant.alerts.floor import SUBSTANTIAL, Said
from assistant.alerts.kinds.base import (
    Candidate,
    Evidence,
    IsFree,
    Kind,
    Scene,
    Standing,
    Thresholds,
)
from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.kinds.side_exchange import SideExchange
from assistant.alerts.kinds.unheard import Unheard
from assistant.limits import WINDOW_ACTS
from assistant.speech.chairing import announces

_QUIET_WINDOWS = 2
_MIN_GROUP = 3
_MIN_TURNS = 3  # of theirs before that; one long turn is an item, and not a discussion
_MIN_EXCHANGES = 4  # turns by the others since; with fewer, everyone is listening
_STALE = 5 * WINDOW_ACTS


class GoingQuiet(Kind):
    """The threshold is the forecast's `p_quiet`."""

    name = "going_quiet"
    thresholds = Thresholds(low=0.65, normal=0.5, high=0.4)
    default_warm_up = 3
    default_cool_down = 40
    spacing = 10
    needs_window = True

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        since = scene.floor.windows_ago(_QUIET_WINDOWS)
        if since is None or scene.forecast is None or not _is_discussion(scene):
            return None
        chance = scene.forecast.p_quiet
        acts = list(scene.floor.recent)
        split = len(acts) - _QUIET_WINDOWS * WINDOW_ACTS
        lately = _turns(acts[split:])
        likely = [
            person
            for person, turns in _turns(acts[:split]).items()
            if turns >= _MIN_TURNS
            and person not in lately
            and chance.get(person, 0.0) >= self.threshold
        ]
        if not likely or lately.total() < _MIN_EXCHANGES:
            return None
        fading = [person for person in likely if is_free(person) and _is_same_item(scene, person)]
        return Candidate([max(fading, key=chance.__getitem__)], since) if fading else None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        [person] = alert.people
        floor = scene.floor
        if self.has_passed(scene, alert) or floor.acts - alert.raised.acts > _STALE:
            return None
        if any(other.kind == Unheard.name and person in other.people for other in scene.standing):
            return None  # that says more
        chance = scene.forecast.p_quiet.get(person, 0.0) if scene.forecast else 0.0
        if chance < self.threshold / 2:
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


def _is_discussion(scene: Scene) -> bool:
    """Whether one could expect a say: the group is small, and has no other reason to listen."""
    floor = scene.floor
    if floor.hold and floor.is_held and scene.handovers.is_entitled(floor.hold.person):
        return False
    is_explained = scene.is_raised(Dominating.name) or scene.is_raised(SideExchange.name)
    return len(scene.group) >= _MIN_GROUP and not scene.group.is_large and not is_explained


def _turns(acts: list[Said]) -> Counter[str]:
    speakers = (act.speaker for act in acts if act.words >= SUBSTANTIAL)
    return Counter(speaker for speaker, _ in groupby(speakers))


def _is_same_item(scene: Scene, person: str) -> bool:
    """Whether the meeting is still at what this person last spoke about, and it was not theirs."""
    for act in reversed(scene.floor.recent):
        if act.speaker == person and act.words >= SUBSTANTIAL:
            break
        if announces(act.text):
            return False
    return not scene.handovers.has_finished(person)
