"""The 25 features of Murray (2019), under the paper's names."""

from collections.abc import Mapping
from functools import cache


@cache
def _views(*measures: str) -> tuple[str, ...]:
    views = ("targspeaker", "oth_min", "oth_max", "oth_mean")
    return tuple(f"{measure}_{view}" for measure in measures for view in views)


TURN_FEATURES = _views("bet", "deg", "close")
LANGUAGE_FEATURES = (
    *_views("lingcent"),
    "num_comms",
    "num_win_comms",
    "num_speak_comms",
    "density_change",
)
FEATURES = (*TURN_FEATURES, *LANGUAGE_FEATURES, *_views("freq"), "loc")


def feature_table(
    personal: Mapping[str, Mapping[str, float]], shared: Mapping[str, float]
) -> dict[str, dict[str, float]]:
    """Everyone's features, in the order of `FEATURES`.

    Args:
        personal: For `bet`, `deg`, `close`, `lingcent` and `freq`, each person's value.
        shared: The features that are the same for everyone.
    """
    template = {feature: float(shared.get(feature, 0)) for feature in FEATURES}
    ranked = {measure: sorted(map(float, values.values())) for measure, values in personal.items()}
    totals = {measure: sum(values) for measure, values in ranked.items()}

    @cache  # a large audience is mostly people with the same zeros
    def features(*own_values: float) -> dict[str, float]:
        row = template.copy()
        for measure, value in zip(personal, own_values, strict=True):
            own, least, most, mean = _views(measure)
            values = ranked[measure]
            row[own] = float(value)
            if others := len(values) - 1:
                row[least] = values[1] if value == values[0] else values[0]
                row[most] = values[-2] if value == values[-1] else values[-1]
                row[mean] = (totals[measure] - value) / others
        return row

    names = personal["freq"]
    rows = map(features, *(map(values.__getitem__, names) for values in personal.values()))
    return dict(zip(names, map(dict.copy, rows), strict=True))
