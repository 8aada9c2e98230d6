"""Two people hold the floor while at least two others listen."""

from collections.abc import Iterator

from assistant.alerts.floor import Stretch
from assistant.alerts.kinds.base import Bars, Evidence, Finding, Kind, Scene, Standing
from assistant.alerts.kinds.dominating import Dominating
from assistant.alerts.wording import listed, the_last

_WINDOWS = 4
_MIN_GROUP = 4  # in a group of three, the news is that one person is unheard
_MIN_WORD_SHARE = 0.2  # each; less is one person talking and one agreeing
_MIN_TURNS = 8  # fewer is two presentations in a row
_CLEAR_WINDOWS = 2
_CLEAR_BELOW = 0.75


class SideExchange(Kind):
    """The bar is the pair's share of the acts."""

    name = "side_exchange"
    bars = Bars(low=0.97, normal=0.93, high=0.85)
    default_warm_up = _WINDOWS
    default_cool_down = 30
    spacing = 20

    def find(self, scene: Scene, free: list[str]) -> Iterator[Finding]:
        stretch = scene.floor.last(_WINDOWS)
        pair = stretch.wordiest(2)
        if (
            stretch.group_size >= _MIN_GROUP
            and stretch.act_share(*pair) >= self.bar
            and all(stretch.word_share(person) >= _MIN_WORD_SHARE for person in pair)
            and stretch.turns_among(pair) >= _MIN_TURNS
            and _goes_on(scene, pair)
            and any(person in free for person in pair)
            and not scene.is_raised(Dominating.name)
        ):
            yield Finding(
                pair,
                f"{listed(pair)} have had most of {the_last(stretch.acts, stretch.seconds)} "
                "between them. Is this one for the whole group, or for the two of them later?",
                _evidence(stretch, pair),
            )

    def lasts(self, scene: Scene, alert: Standing) -> bool:
        return _goes_on(scene, alert.people)

    def passing(self, scene: Scene, alert: Standing) -> Finding:
        evidence = _evidence(scene.floor.last(_CLEAR_WINDOWS), alert.people)
        return Finding(alert.people, "The conversation is no longer between two people.", evidence)


def _goes_on(scene: Scene, pair: list[str]) -> bool:
    stretch = scene.floor.last(_CLEAR_WINDOWS)
    return stretch.act_share(*pair) >= _CLEAR_BELOW and stretch.turns_among(pair) > 0


def _evidence(stretch: Stretch, pair: list[str]) -> Evidence:
    return {
        "share_of_acts": stretch.act_share(*pair),
        "turns_between_them": stretch.turns_among(pair),
        "group_size": stretch.group_size,
        "over_acts": stretch.acts,
        "over_seconds": stretch.seconds,
    }
