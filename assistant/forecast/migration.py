"""Networks stored in format 1, as today's networks that give the very same forecasts.

Today's features and outputs include those of format 1, which must therefore keep their meaning.
"""

import numpy as np

from assistant.forecast.features import columns, feature_names
from assistant.forecast.network import GUIDES
from assistant.forecast.outputs import MOST_LOGIT, OUTPUTS, SHARES
from assistant.forecast.storage import Arrays, check_features, numbers
from assistant.limits import LAGS

_ADDED_FEATURES = ("shares.guide.*", "shares.heard.*", "shares.setting.heard.*", "steadiness.*",
                   "called.*", "series.*")  # fmt: skip
_GUIDES = 3  # the first ones, which format 1 weighed with one output per lag
_FINISH = 0.1, 0.0


def from_format_1(arrays: Arrays) -> Arrays:
    """Raises ValueError where the arrays are damaged."""
    is_old = ~columns(*_ADDED_FEATURES)
    check_features(arrays, np.array(feature_names())[is_old].tolist())
    inputs, outputs = int(is_old.sum()), OUTPUTS - SHARES.stop + len(LAGS)
    old_inputs = np.eye(len(is_old), dtype=np.float32)[:, is_old]
    source = np.r_[np.tile(range(len(LAGS)), len(GUIDES)), len(LAGS) : outputs]
    added = slice(_GUIDES * len(LAGS), SHARES.stop)

    new = {**arrays, "features": np.array(feature_names()), "finish": np.array(_FINISH)}
    for name in ("mean", "scale"):
        new[name] = old_inputs @ numbers(arrays, name, inputs)
    for name in ("first", "direct"):
        new[name] = old_inputs @ numbers(arrays, name, None, inputs, None)
    for name in ("last", "direct", "last_bias"):
        new[name] = numbers(new, name, None, None, outputs)[:, :, source]
        new[name][:, :, added] = -MOST_LOGIT if name == "last_bias" else 0
    return new
