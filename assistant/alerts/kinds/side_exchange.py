"""Two people hold the floor while at least two others listen."""

from collections import Counter
from itertools import islice, pairwise

from assistant.alerts.floor import Said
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
from assistant.limits import WINDOW_ACTS

_WINDOWS = 4
_MIN_GROUP = 4  # in a group of three, the news is that one person is unheard
_MIN_WORD_SHARE = 0.2  # each; less is one person talking and one agreeing
_MIN_TURNS = 8  # fewer is two presentations in a row
_OTHERS_ACTS, _OTHERS_WORDS = 5, 30  # either, among the latest 20 acts, ends it


class SideExchange(Kind):
    """The threshold is the pair's share of the acts."""

    name = "side_exchange"
    thresholds = Thresholds(low=0.97, normal=0.93, high=0.85)
    default_warm_up = _WINDOWS
    default_cool_down = 30
    spacing = 20
    needs_window = True

    def find(self, scene: Scene, is_free: IsFree) -> Candidate | None:
        since = scene.floor.windows_ago(_WINDOWS)
        if since is None or len(scene.group) < _MIN_GROUP or scene.is_raised(Dominating.name):
            return None
        acts = _latest(scene, _WINDOWS * WINDOW_ACTS)
        words: Counter[str] = Counter()
        for act in reversed(acts):
            words[act.speaker] += act.words
        pair = [person for person, _ in words.most_common(2)]
        if (
            _share(acts, pair) >= self.threshold
            and all(words[person] >= _MIN_WORD_SHARE * words.total() for person in pair)
            and _turns(acts, pair) >= _MIN_TURNS
            and _goes_on(scene, pair)
            and all(map(is_free, pair))
            # Questions to a presenter, or a chair going through the agenda, are for everyone.
            and not any(map(scene.handovers.is_entitled, pair))
        ):
            return Candidate(pair, since)
        return None

    def check(self, scene: Scene, alert: Standing) -> Evidence | None:
        if not _goes_on(scene, alert.people):
            return None
        acts = _latest(scene, _WINDOWS * WINDOW_ACTS)
        return {
            "share_of_acts": _share(acts, alert.people),
            "turns_between_them": _turns(acts, alert.people),
            "group_size": len(scene.group),
            **scene.span(alert.since),
        }


def _latest(scene: Scene, count: int) -> list[Said]:
    return list(islice(reversed(scene.floor.recent), count))


def _goes_on(scene: Scene, pair: list[str]) -> bool:
    acts = _latest(scene, 2 * WINDOW_ACTS)
    others = [act.words for act in acts[:WINDOW_ACTS] if act.speaker not in pair]
    return len(others) < _OTHERS_ACTS and sum(others) < _OTHERS_WORDS and _turns(acts, pair) > 0


def _share(acts: list[Said], pair: list[str]) -> float:
    return sum(act.speaker in pair for act in acts) / len(acts)


def _turns(acts: list[Said], pair: list[str]) -> int:
    speakers = (act.speaker for act in acts)
    return sum(a != b and a in pair and b in pair for a, b in pairwise(speakers))
