"""Why a forecast is what it is, in a few tactful words.

A reason is a fact about one person, tied to the features that carry that fact. It is given only
when it is true, and reasons are ranked by how far their features moved that person's forecast.
"""

from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.features import NOW, OVERALL, Rows, columns
from assistant.forecast.history import CHANNEL, View

_MORE, _LESS, _EITHER = 1, -1, 0  # the way that a fact can be said to move a forecast
_JUST_NOW, _LATELY = 10, 60  # acts
_WORTH_A_THIRD = 0.02  # in log share


class _Reason(NamedTuple):
    text: str
    way: int
    features: tuple[str, ...]


_FLOOR = ("shares.now.*", "shares.floor.0", "order.ago.*", "order.last_acts.*", "order.hold*",
          "*.acts.*", "*.words.now", "*.substance.now", "timing.speaking.*")  # fmt: skip
_RECENTLY = ("shares.lately*",)
_SO_FAR = ("shares.overall*", "shares.floor.1")
_QUESTION = ("*.question.latest", "*.question.now", "*.asking.latest")
_ENDING = ("*.stop.latest", "*.broken.latest", "*.trailing.latest")
_LONG_TURNS = ("order.monologue.part*", "order.monologue.overall")

_REASONS = {
    "holding": _Reason("Has been holding the floor", _MORE, _FLOOR),
    "taking_part": _Reason("Has just been taking part", _MORE, _FLOOR),
    "replying": _Reason("Has just spoken only briefly", _EITHER, _FLOOR),
    "listening": _Reason("Has been listening just now", _LESS, _FLOOR),
    "more_lately": _Reason("Has had more than an even share lately", _MORE, _RECENTLY),
    "less_lately": _Reason("Has had less than an even share lately", _LESS, _RECENTLY),
    "more_so_far": _Reason("Has had more than an even share so far", _MORE, _SO_FAR),
    "even_so_far": _Reason("Has had about an even share so far", _EITHER, _SO_FAR),
    "less_so_far": _Reason("Has had less than an even share so far", _LESS, _SO_FAR),
    "unheard": _Reason("Has not spoken yet", _LESS, _SO_FAR + _RECENTLY),
    "asked": _Reason("Has just asked a question", _EITHER, _QUESTION),
    "unfinished": _Reason("Seems to be in mid-sentence", _MORE, _ENDING),
    "speaking": _Reason("Was still speaking a moment ago", _MORE, ("timing.pause.*",)),
    "presenting": _Reason(
        "Seems to be presenting something", _MORE, ("*.presenting.now", "*.presenting.lately")
    ),
    "steering": _Reason(
        "Often says what comes next", _MORE, ("*.planning.overall", "*.marker.overall")
    ),
    "opened": _Reason("Led the start of the meeting", _MORE, ("order.opening.*",)),
    "had_long_turn": _Reason("Has already had a long turn", _LESS, _LONG_TURNS),
    "no_long_turn": _Reason("Has not had a long turn yet", _MORE, _LONG_TURNS),
}  # fmt: skip
_TEXTS = [reason.text for reason in _REASONS.values()]
_WAYS = np.array([reason.way for reason in _REASONS.values()])


def reasons_for(view: View, effects: Rows) -> list[list[str]]:
    """Two or three reasons a person, given how far each feature moved their log share."""
    if len(effects) == 1:
        return [["Is the only person here", "Has had the floor lately"]]
    moved = effects @ _features_of_reasons()
    facts = _facts(view)
    is_true = np.column_stack([facts[name] for name in _REASONS])
    scores = np.where(is_true, np.where(_WAYS == _EITHER, abs(moved), _WAYS * moved), -np.inf)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :3]
    counts = 2 + (scores[np.arange(len(best)), best[:, 2]] > _WORTH_A_THIRD)
    return [
        [_TEXTS[index] for index in ranked[:count]]
        for ranked, count in zip(best.tolist(), counts.tolist(), strict=True)
    ]


@cache
def _features_of_reasons() -> Rows:
    return np.array([columns(*reason.features) for reason in _REASONS.values()], np.float32).T


def _facts(view: View) -> dict[str, NDArray[np.bool_]]:
    """Whom each reason is true of. Everyone has one about just now, and one about so far."""
    own, people = view.own, len(view.own)
    recent = dict(zip(CHANNEL, view.recent.T > 0, strict=True))
    overall = dict(zip(CHANNEL, view.sums[:, OVERALL].T, strict=True))
    spoke = own[:, :_JUST_NOW].any(axis=1)
    points = (own & recent["substance"])[:, :_JUST_NOW].sum(axis=1)
    holding = (points >= 3) & (points >= 0.75 * points.sum())
    # Shares among those who are still here, where 1 is even.
    lately = own[:, :_LATELY].sum(axis=1) / own[:, :_LATELY].sum() * people
    so_far = overall["acts"] / overall["acts"].sum() * people
    heard = so_far > 0
    latest = own.argmax(axis=1)
    just_spoke = spoke & (latest < 3)
    unended = recent["substance"] & (view.times[:, 1] >= view.times[0, 1])
    long_turn = overall["monologue"] >= 5
    is_settled = view.acts > _LATELY  # until then, lately and so far are the same
    return {
        "holding": holding,
        "taking_part": (points > 0) & ~holding,
        "replying": spoke & (points == 0),
        "listening": ~spoke,
        "more_lately": is_settled & (lately > 1.25),
        "less_lately": is_settled & heard & (lately < 0.75),
        "more_so_far": so_far > 1.2,
        "even_so_far": (so_far >= 0.8) & (so_far <= 1.2),
        "less_so_far": heard & (so_far < 0.8),
        "unheard": ~heard,
        "asked": just_spoke & recent["question"][latest],
        "unfinished": just_spoke & (recent["broken"] & recent["substance"])[latest],
        "speaking": (own & unended)[:, 1:_JUST_NOW].any(axis=1),
        "presenting": holding & (view.sums[:, NOW, CHANNEL["presenting"]] > 1.5),
        "steering": overall["planning"] >= np.maximum(5, 0.12 * overall["acts"]),
        "opened": is_settled & (overall["opening"] > 0.6 * overall["opening"].sum()),
        "had_long_turn": long_turn & ~holding,
        "no_long_turn": heard & (overall["monologue"] == 0) & long_turn.any(),
    }
