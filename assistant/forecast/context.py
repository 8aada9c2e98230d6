"""Features from beyond the acts' own cues: the meeting's steadiness, names, and the series."""

import math

import numpy as np
from numpy.typing import NDArray

from assistant.forecast.history import HALF_LIVES, Floats, View
from assistant.forecast.mentions import Mention

Blocks = dict[str, Floats]  # a row for each person, or one row that holds for everyone

FAMILIES = ("steadiness", "called", "series")
NOW, LATELY, OVERALL = (HALF_LIVES.index(acts) for acts in (3, 25, math.inf))

_CALL_HALF_LIVES = np.array([1.5, 6, 25, 100])  # in acts
_KINDS = slice(Mention._fields.index("question"), Mention._fields.index("times"))
_USUAL_WEIGHTS = np.array([40, 300])  # acts that earlier meetings count for


def context_blocks(view: View) -> Blocks:
    heard = view.sums[:, OVERALL, 0] > 0
    speakers, unheard = heard.sum(), float(view.copies @ ~heard)
    lately = view.sums[:, LATELY, 0]
    usual = _usual(view)
    return {
        "shares.guide": np.column_stack(
            [lately / (lately.sum() + 1e-9), heard / max(speakers, 1), usual]
        ),
        "shares.heard": heard[:, None].astype(float),
        "shares.setting.heard": np.array(
            [math.log1p(speakers), 1 / max(speakers, 1), math.log1p(min(unheard, 400))]
        ),
        "steadiness.fitted": np.sqrt(view.fitted),
        "steadiness.fitted_log": np.log(view.fitted + 0.02),
        "steadiness.group": view.steadiness,
        **_called(view, heard),
        **_series(view, usual),
    }


def _called(view: View, heard: NDArray[np.bool_]) -> Blocks:
    """How lately someone was named, apart for those who have answered and those yet to."""
    mention = dict(zip(Mention._fields, view.mentions.T[:, :, None], strict=True))
    fading = 0.5 ** ((view.acts - 1 - mention["act"]) / _CALL_HALF_LIVES)
    waiting = fading * mention["waiting"]
    answered = fading - waiting
    kinds = view.mentions[:, _KINDS]
    calling = 0.5 ** ((view.acts - 1 - mention["called_another"]) / _CALL_HALF_LIVES[:3])
    return {
        "called.waiting": np.hstack([waiting, waiting[:, 3:] * ~heard[:, None]]),
        "called.waiting_how": np.hstack([kinds * waiting[:, :1], kinds * waiting[:, 1:2]]),
        "called.answered": np.hstack([answered[:, 1:], kinds * answered[:, 2:3]]),
        "called.times": np.log1p(np.minimum(mention["times"], 30)),
        "called.others": np.hstack([calling, np.log1p(np.minimum(mention["times_calling"], 30))]),
        "called.group": waiting[:, :2].max(axis=0),
    }


def _usual(view: View) -> Floats:
    """Shares in the series' earlier meetings, among these people. Even where none are known."""
    amounts: Floats = np.nan_to_num(view.usual) + 0.1 / view.copies.sum()
    return amounts / (view.copies @ amounts)


def _series(view: View, usual: Floats) -> Blocks:
    """Someone's usual share, alone and with this meeting's. All zeros outside a series."""
    is_new = np.isnan(view.usual)
    if is_new.all():
        return {"series.usual": np.zeros(7), "series.setting": np.zeros(2)}
    acts = view.sums[:, OVERALL, :1]
    so_far = (acts + 1) / (acts.sum() + 20)
    both = (acts + _USUAL_WEIGHTS * usual[:, None]) / (acts.sum() + _USUAL_WEIGHTS)
    logs = np.log(np.column_stack([usual, both]) + 0.01)
    # Each is taken against what is known without the series, so that 0 means no news.
    return {
        "series.usual": np.column_stack(
            [
                logs - np.log(so_far + 0.01),
                np.log(usual + 0.01) - math.log(1 / view.copies.sum() + 0.01),
                usual - so_far[:, 0],
                np.sqrt(usual) * (acts[:, 0] == 0),
                is_new,
            ]
        ),
        "series.setting": np.array([1, min(np.nansum(view.usual), 1)]),
    }
