"""Forecasts of who will take part: the interface that `Meeting` calls, and the shipped models."""

from functools import lru_cache
from pathlib import Path
from typing import Protocol

from assistant.analysis.attendance import Attendance
from assistant.errors import InputError
from assistant.events import ForecastEvent, WindowEvent
from assistant.forecast import ensemble, paper
from assistant.forecast.storage import read_model
from assistant.speech.fragment import Fragment

SHIPPED = {name: Path(__file__).parent / "models" / f"{name}.npz" for name in ("default", "paper")}

Model = ensemble.Ensemble | paper.PaperForecaster


class Tracker(Protocol):
    """What a forecaster remembers of one meeting."""

    def update(self, fragment: Fragment) -> None: ...

    def forecast(self, window: WindowEvent) -> ForecastEvent:
        """For those of the window's roster who have not left. It changes no later result."""

    def reasons(self, forecast: ForecastEvent) -> dict[str, list[str]]:
        """Those of an earlier forecast's reasons that still hold, for those who are still here."""


class Forecaster(Protocol):
    """An immutable model, shared by all meetings and threads."""

    def track(self, attendance: Attendance) -> Tracker: ...


def load_forecaster(model: str | Path | None = None) -> Model:
    """The shipped default, `"paper"` for the paper's method, or a file made by `train`.

    Raises:
        InputError: The file is missing, damaged, or no model that this release can use.
    """
    path = SHIPPED.get(model or "default") if not isinstance(model, Path) else None
    path = path or Path(model or "").expanduser()
    try:
        return _load(path.resolve(), path.stat().st_mtime_ns)
    except OSError as error:
        raise InputError("bad_model", f"cannot read the model {path}: {error.strerror}") from None
    except ValueError as error:
        raise InputError("bad_model", f"{path} is no usable model: {error}") from None


def load_ensemble(model: str | Path | None = None) -> ensemble.Ensemble:
    """As `load_forecaster`, for a model that is to learn further."""
    loaded = load_forecaster(model)
    if not isinstance(loaded, ensemble.Ensemble):
        raise InputError(
            "bad_model", "a model of the paper's method cannot be adapted, or scored on the corpora"
        )
    return loaded


@lru_cache(maxsize=8)
def _load(path: Path, _modified: int) -> Model:
    method, arrays = read_model(path)
    if method == ensemble.METHOD:
        return ensemble.Ensemble.from_arrays(arrays)
    if method == paper.METHOD:
        return paper.PaperForecaster.from_arrays(arrays)
    raise ValueError("this release does not know its method")
