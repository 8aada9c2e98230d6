"""Someone has said nothing for long, while the floor was open."""

from itertools import takewhile

from assistant.alerts.kinds.base import (
    Candidate,
    Evidence,
    IsFree,
    Kind,
    Scene,
    Standing,
    Thresholds,
)
from assistant.alerts.kinds.side_exchange import SideExchange

_SMALL_GROUP = 4  # smaller groups get the patience of this one
_AUDIENCE = 50  # nobody expects to hear from each of more people than this
_SECONDS_PER_OPENING = 20.0  # five minutes at `normal`, however fast the turns go by


class Unheard(Kind):
    """The threshold is the openings that went by, for each person in the group."""

    name = "unheard"
    thresholds = Thresholds(low=25, normal=15, high=10)
    default_warm_up = 5
    default_cool_down = 60
    spacing = 30

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        floor, silences = scene.floor, scene.group.silences
        if floor.is_held or len(silences) > _AUDIENCE:
            return None
        patience = self.threshold * max(len(silences), _SMALL_GROUP)
        if not silences or floor.openings - next(iter(silences.values())).openings < patience:
            return None  # as is usual

        def waited(person: str, part: float = 1.0) -> bool:
            since, openings = silences[person]
            is_long = floor.clock - since.clock >= part * self.threshold * _SECONDS_PER_OPENING
            return is_long and floor.openings - openings >= part * patience

        def is_missed(person: str) -> bool:
            if scene.group.is_large and person in floor.words_by:
                return False
            return person not in scene.handovers.presenters and is_free(person)

        is_explained = scene.is_raised(SideExchange.name)
        if is_explained or not any(map(is_missed, takewhile(waited, silences))):
            return None
        # Those who would follow within minutes are counted in now.
        people = list(filter(is_missed, takewhile(lambda person: waited(person, 0.5), silences)))
        return Candidate(people, silences[people[-1]].since)

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        if any(person in alert.people for person in scene.spoken):
            return None
        floor, shortest = scene.floor, scene.group.silences[alert.people[-1]]
        return {
            "silent_for_acts": floor.acts - alert.since.acts,
            "silent_for_seconds": floor.seconds_since(alert.since),
            "openings_passed": floor.openings - shortest.openings,
            "group_size": len(scene.group),
        }

    def excuses(self, scene: Scene, person: str) -> bool:
        return person not in scene.group or scene.handovers.is_chair(person)
