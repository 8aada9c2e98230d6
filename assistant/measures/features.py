"""The 25 features of Murray (2019), under the paper's names."""

from collections.abc import Mapping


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
    table = {name: template.copy() for name in personal["freq"]}
    for measure, values in personal.items():
        own, least, most, mean = _views(measure)
        ranked = sorted(map(float, values.values()))
        total, others = sum(ranked), len(ranked) - 1
        for name, value in values.items():
            row = table[name]
            row[own] = float(value)
            if others:
                row[least] = ranked[1] if value == ranked[0] else ranked[0]
                row[most] = ranked[-2] if value == ranked[-1] else ranked[-1]
                row[mean] = (total - value) / others
    return table
