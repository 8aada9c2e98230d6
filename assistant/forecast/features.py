"""From a meeting's history to a row of numbers for each person."""

import math
from fnmatch import fnmatchcase
from functools import cache

import numpy as np
from numpy.typing import NDArray

from assistant.analysis.attendance import Attendance
from assistant.forecast import context
from assistant.forecast.context import LATELY, NOW, OVERALL, Blocks, context_blocks
from assistant.forecast.cues import FORM, WORDING
from assistant.forecast.history import (
    CHANNEL,
    ORDER,
    RECENT,
    TIMING,
    Floats,
    History,
    View,
)
from assistant.limits import WINDOW_ACTS
from assistant.speech.fragment import Fragment

Rows = NDArray[np.float32]

_CUES = {"form": FORM, "wording": WORDING, "order": ORDER, "timing": TIMING}
FAMILIES = (*_CUES, *context.FAMILIES)  # every feature belongs to one of these, or to "shares"

_SHARED = [CHANNEL[name] for name in ("acts", "words", "substance", "turn")]
_WORDING = slice(len(FORM), len(FORM) + len(WORDING))
_LATEST = 4  # acts that are described one by one
_SECONDS = np.array([2.0, 6.0, 20.0])  # how fast speaking time fades
_AGO = np.log1p(np.arange(RECENT + 1))


def features_of(view: View) -> Rows:
    """What is known of each of the view's people when the latest act has been heard."""
    rows = np.empty((len(view.own), len(feature_names())), np.float32)
    start = 0
    for block in _blocks(view).values():
        rows[:, start : start + block.shape[-1]] = block
        start += block.shape[-1]
    return rows


@cache
def feature_names() -> tuple[str, ...]:
    """Each column's name, as `family.what.which`."""
    history = History(Attendance())
    history.update(Fragment(0, True, "A", "Hi", ["hi"], 0, 0, "", np.ones(1, np.float32), 0))
    cues = [f"{family}.{name}" for family, names in _CUES.items() for name in names]
    names = []
    for name, block in _blocks(history.view(["A"])).items():
        if name.startswith("cues."):
            names += [cue + name.removeprefix("cues") for cue in cues]
        else:
            names += [f"{name}.{index}" for index in range(block.shape[-1])]
    return tuple(names)


@cache
def columns(*patterns: str) -> NDArray[np.bool_]:
    """Which features match any of some patterns, such as `timing.*`."""
    return np.array([any(fnmatchcase(name, p) for p in patterns) for name in feature_names()])


def _blocks(view: View) -> Blocks:
    families = (_shares, _cues, _order, _gaps, _timing, context_blocks)
    return {name: block for family in families for name, block in family(view).items()}


def _shares(view: View) -> Blocks:
    """Each person's part of the acts, words, acts of substance and turns, at every time scale."""
    people, rows = view.copies.sum(), len(view.copies)
    copies = view.copies[:, None, None]
    amounts = view.sums[:, :, _SHARED] + 0.05 / people
    shares = amounts / (copies * amounts).sum(axis=0)
    roots = np.sqrt(shares)
    return {
        "shares.floor": shares[:, [NOW, OVERALL], 0],
        "shares.now": roots[:, :3].reshape(rows, -1),
        "shares.lately": roots[:, 3:6].reshape(rows, -1),
        "shares.overall": roots[:, 6:].reshape(rows, -1),
        # On this scale, quiet people differ as much as talkative ones do.
        "shares.lately_log": np.log(shares[:, [3, 5], :3] + 0.003).reshape(rows, -1),
        "shares.overall_log": np.log(shares[:, OVERALL, :3] + 0.001),
        "shares.spread": (copies * shares[:, ::2, ::2] ** 2).sum(axis=0).ravel(),
        "shares.setting": np.array(
            [math.log(min(people, 30)), 1 / people, math.log(min(view.acts, 1500) + 20)]
        ),
    }


def _cues(view: View) -> Blocks:
    """How much each channel marks a person's acts, their latest act, and the group's acts."""
    sums = view.sums
    totals = sums.sum(axis=0)
    group = totals / (totals[:, :1] + 1e-3)

    def habits(scale: int) -> Floats:
        # A person of few acts is drawn towards the group, so that one act makes no habit.
        rates = (sums[:, scale] + 2 * group[scale]) / (sums[:, scale, :1] + 2)
        return np.asarray(rates - group[scale])

    has_just_spoken = view.own[:, :10].any(axis=1, keepdims=True)
    amounts = sums[:, OVERALL, [CHANNEL[name] for name in ("opening", "monologue", "breaks_in")]]
    parts = np.sqrt((amounts + 0.5 / view.copies.sum()) / (amounts.sum(axis=0) + 0.5))
    return {
        "cues.latest": view.recent[view.own.argmax(axis=1)] * has_just_spoken,
        "cues.now": np.sqrt(sums[:, NOW]),
        "cues.lately": habits(LATELY),
        "cues.overall": habits(OVERALL),
        "cues.group": group[NOW],
        "order.opening.part": parts[:, :1],
        "order.monologue.part": np.column_stack(
            [parts[:, 1], np.log1p(np.minimum(amounts[:, 1], 300))]
        ),
        "order.breaks_in.part": parts[:, 2:],
        # What kind of transcript this is. More of the wording would only help to memorise meetings.
        "form.setting": group[OVERALL, 1 : len(FORM)],
        "wording.setting": group[LATELY, _WORDING].sum(keepdims=True),
        "timing.setting": group[OVERALL, -len(TIMING) :],
    }


def _order(view: View) -> Blocks:
    """Who holds the floor, who held it before, and who tends to follow the holder."""
    own, recent = view.own, view.recent
    kinds = recent[:, [CHANNEL[name] for name in ("acts", "substance", "long", "takes_floor")]].T
    mine = own[:, None, :] & (kinds > 0)  # person, kind, act
    ago = np.where(mine.any(axis=2), mine.argmax(axis=2), RECENT)

    latest = np.zeros((len(own), 2, _LATEST))
    latest[:, 0, : len(recent)] = own[:, :_LATEST]
    latest[:, 1, : len(recent)] = own[:, :_LATEST] * recent[:_LATEST, CHANNEL["length"]]

    takings = np.flatnonzero(kinds[3])
    holders = own[:, takings]  # person, each hold of the floor
    in_turn = np.zeros((len(own), 3))
    in_turn[:, : len(takings)] = holders[:, :3]
    holding = in_turn[:, 0] @ own  # the holder's acts
    held_for = _AGO[takings[0] if len(takings) else RECENT]
    after_holder = own[:, :-1] @ (holding[1:] * (1 - holding[:-1]))
    took_over = holders[:, :-1] @ holding[takings[1:]]
    return {
        "order.ago": _AGO[ago],
        "order.last_acts": latest.reshape(len(own), -1),
        "order.holders": in_turn,
        "order.holding": in_turn[:, :1] * held_for,
        "order.held_for": np.array([held_for]),
        "order.follows": np.column_stack(
            [follows / (follows.sum() + 1) for follows in (after_holder, took_over)]
        ),
    }


def _gaps(view: View) -> Blocks:
    """How often each person sits out a whole window, and whether shares hold in this meeting."""
    sums = view.sums[:, LATELY:]
    acts = sums[:, :, 0].sum(axis=0) + 1e-3
    gaps = sums[:, :, [CHANNEL["gap"], CHANNEL["long_gap"]]]
    spans = np.array([WINDOW_ACTS, 3 * WINDOW_ACTS])
    heard = np.minimum(gaps * spans / (acts[:, None] + spans / 2), 1)[:, ::2].reshape(len(sums), -1)
    shares = sums[:, :, 0] / acts
    unevenness = (shares[:, -1] ** 2).sum()
    foreseen = sums[:, -1, CHANNEL["expected"]].sum() / acts[-1]
    return {
        "order.heard": heard,
        "order.steadiness": np.array(
            [
                *heard[:, -2:].min(axis=0),
                *view.copies @ heard[:, -2:] / view.copies.sum(),
                *abs(shares[:, :3:2] - shares[:, -1:]).sum(axis=0),
                foreseen - unevenness,
                unevenness - 1 / view.copies.sum(),
            ]
        ),
    }


def _timing(view: View) -> Blocks:
    """Who is still speaking, who has paused, and the pace. All zeros without times."""
    people = len(view.own)
    timed = np.isfinite(view.times.sum(axis=1))
    if not timed[0]:
        widths = {"speaking": 6, "pause": 4, "group": 6}
        return {f"timing.{name}": np.zeros(count) for name, count in widths.items()}

    # Seconds before the end of the latest act. Whatever lies beyond it is not yet known.
    began, ended = np.maximum(view.times[0, 1] - view.times[timed], 0).T
    own = view.own[:, timed]
    speech = np.exp(-ended[:, None] / _SECONDS) - np.exp(-began[:, None] / _SECONDS)
    substance = view.recent[timed, CHANNEL["substance"], None]
    speaking = own @ np.maximum(np.hstack([speech, speech * substance]), 0)

    silence = np.where(own, ended, 120).min(axis=1, initial=120)
    latest = own.argmax(axis=1)
    lengths = np.log1p(np.clip(began - ended, 0, 60))
    gaps = np.clip(ended[1:] - began[:-1], -2, 5)  # before each act
    pause = np.empty((people, 4))
    pause[:, 0] = np.log1p(silence)
    pause[:, 1] = np.exp(-2 * silence)
    pause[:, 2] = lengths[latest] * np.exp(-silence / 10)
    pause[:, 3] = np.append(gaps, 0)[latest] * np.exp(-silence / 10)
    pace = lengths[:20].mean()
    return {
        "timing.speaking": np.sqrt(np.minimum(speaking, 2)),
        "timing.pause": pause,
        "timing.group": np.array(
            [1, pace, gaps[:10].sum() / 10, *np.minimum(speaking[:, :3].sum(axis=0), 3)]
        ),
    }
