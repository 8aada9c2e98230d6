"""One person holds the floor."""

from collections.abc import Iterator

from assistant.alerts.floor import Stretch
from assistant.alerts.kinds.base import Bars, Evidence, Finding, Kind, Scene, Standing
from assistant.alerts.wording import listed, the_last
from assistant.limits import WINDOW_ACTS

_SHORT, _LONG = 3, 8  # windows
_LONG_ALLOWANCE = 0.22  # a smaller lead counts when it has lasted
_CLEAR_BELOW = 0.35


class Dominating(Kind):
    """The bar is a lead: 0 at an equal share of the words, 1 at all of them.

    Words, because a listener's "Mm-hmm." is an act but takes nothing from the speaker.
    """

    name = "dominating"
    bars = Bars(low=0.9, normal=0.8, high=0.7)
    default_warm_up = _SHORT
    default_cool_down = 25

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        [person] = scene.floor.last(_SHORT).wordiest(1)
        if person not in free or not _still_leads(scene, person):
            return
        for windows, bar in ((_SHORT, self.bar), (_LONG, self.bar - _LONG_ALLOWANCE)):
            stretch = scene.floor.last(windows)
            if stretch.acts == windows * WINDOW_ACTS and _lead(stretch, person) >= bar:
                yield Finding(
                    [person],
                    f"{person} has done {stretch.word_share(person):.0%} of the talking in "
                    f"{the_last(stretch.acts, stretch.seconds)}. "
                    "Is this a good moment to hear from someone else?",
                    _evidence(stretch, person),
                )
                return

    def lasts(self, scene: Scene, alert: Standing) -> bool:
        return _lead(scene.floor.last(_SHORT), alert.people[0]) >= _CLEAR_BELOW

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        evidence = _evidence(scene.floor.last(_SHORT), alert.people[0])
        return Finding(alert.people, f"{listed(alert.people)} has made room for others.", evidence)


def _still_leads(scene: Scene, person: str) -> bool:
    return all(_lead(scene.floor.last(windows), person) >= _CLEAR_BELOW for windows in (1, _SHORT))


def _lead(stretch: Stretch, person: str) -> float:
    if stretch.group_size < 2:
        return 0.0
    equal = 1 / stretch.group_size
    return (stretch.word_share(person) - equal) / (1 - equal)


def _evidence(stretch: Stretch, person: str) -> Evidence:
    return {
        "share_of_words": stretch.word_share(person),
        "share_of_acts": stretch.act_share(person),
        "equal_share": 1 / stretch.group_size,
        "over_acts": stretch.acts,
        "over_seconds": stretch.seconds,
    }
