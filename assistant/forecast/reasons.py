"""Why a forecast is what it is, in a few tactful words.

A reason is a fact about one person, tied to the features that carry that fact. It is given only
when it is true, and reasons are ranked by how far their features moved that person's forecast.
"""

from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.context import OVERALL
from assistant.forecast.features import Rows, columns
from assistant.forecast.history import CHANNEL, View
from assistant.forecast.mentions import Mention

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
_USUAL = ("series.usual.*",)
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
    "opened": _Reason("Led the start of the meeting", _MORE, ("order.opening.*",)),
    "had_long_turn": _Reason("Has already had a long turn", _LESS, _LONG_TURNS),
    "no_long_turn": _Reason("Has not had a long turn yet", _MORE, _LONG_TURNS),
    "called": _Reason("Has just been mentioned by name", _MORE, ("called.waiting*",)),
    "usually_more": _Reason("Had more than an even share in earlier meetings", _MORE, _USUAL),
    "usually_less": _Reason("Had less than an even share in earlier meetings", _LESS, _USUAL),
}  # fmt: skip
_TEXTS = [reason.text for reason in _REASONS.values()]
_ALONE = "Is the only person here"
_WAYS = np.array([reason.way for reason in _REASONS.values()])


def reasons_for(view: View, effects: Rows, used: NDArray[np.bool_]) -> list[list[str]]:
    """Two or three reasons for each row, given how far each feature moved its log share.

    Args:
        used: The features that the model reads. A fact that it cannot know is no reason.
    """
    is_true = _truths(view) & (used @ _features_of_reasons() > 0)
    if view.copies.sum() == 1:
        return [[_ALONE, _TEXTS[is_true.argmax()]]]
    moved = effects @ _features_of_reasons()
    scores = np.where(is_true, np.where(_WAYS == _EITHER, abs(moved), _WAYS * moved), -np.inf)
    best = np.argsort(-scores, axis=1, kind="stable")[:, :3]
    counts = 2 + (scores[np.arange(len(best)), best[:, 2]] > _WORTH_A_THIRD)
    return [
        [_TEXTS[index] for index in ranked[:count]]
        for ranked, count in zip(best.tolist(), counts.tolist(), strict=True)
    ]


def true_reasons(view: View) -> list[set[str]]:
    """Every reason that holds for each row."""
    alone = [_ALONE] if view.copies.sum() == 1 else []
    return [{*compress(_TEXTS, row), *alone} for row in _truths(view).tolist()]


def _truths(view: View) -> NDArray[np.bool_]:
    facts = _facts(view)
    return np.column_stack([facts[name] for name in _REASONS])


@cache
def _features_of_reasons() -> Rows:
    return np.array([columns(*reason.features) for reason in _REASONS.values()], np.float32).T


def _facts(view: View) -> dict[str, NDArray[np.bool_]]:
    """Whom each reason is true of. Everyone has one about just now, and one about so far."""
    own, people = view.own, view.copies.sum()
    recent = dict(zip(CHANNEL, view.recent.T > 0, strict=True))
    overall = dict(zip(CHANNEL, view.sums[:, OVERALL].T, strict=True))
    spoke = own[:, :_JUST_NOW].any(axis=1)
    points = (own & recent["substance"])[:, :_JUST_NOW].sum(axis=1)
    holding = (points >= 3) & (points >= 0.75 * points.sum())
    # Shares among those who are still here, where 1 is even.
    lately = own[:, :_LATELY].sum(axis=1) / max(own[:, :_LATELY].sum(), 1) * people
    so_far = overall["acts"] / max(overall["acts"].sum(), 1) * people
    heard = so_far > 0
    latest = own.argmax(axis=1)
    just_spoke = spoke & (latest < 3)
    unended = recent["substance"] & (view.times[:, 1] >= view.times[0, 1])
    long_turn = overall["monologue"] >= 5
    mention = dict(zip(Mention._fields, view.mentions.T, strict=True))
    usual = view.usual / (np.nansum(view.usual) + 1e-12) * np.isfinite(view.usual).sum()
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
        "opened": is_settled & (overall["opening"] > 0.6 * overall["opening"].sum()),
        "had_long_turn": long_turn & ~holding,
        "no_long_turn": heard & (overall["monologue"] == 0) & long_turn.any(),
        "called": (mention["waiting"] > 0) & (view.acts - mention["act"] <= _JUST_NOW),
        "usually_more": usual > 1.25,
        "usually_less": usual < 0.75,
    }
