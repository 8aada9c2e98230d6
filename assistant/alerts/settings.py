"""Which kinds of alert to raise, and how readily."""

import difflib
import math
import tomllib
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from assistant.alerts.kinds import KINDS
from assistant.alerts.kinds.base import Kind, Thresholds
from assistant.alerts.kinds.long_turn import LongTurn
from assistant.errors import InputError


@dataclass(frozen=True)
class KindSettings:
    """Where one kind differs from its defaults.

    `warm_up` and `cool_down` count windows. `minutes` is for `long_turn` alone.
    """

    sensitivity: str | None = None
    warm_up: int | None = None
    cool_down: int | None = None
    minutes: float | None = None

    def __post_init__(self) -> None:
        if self.sensitivity is not None:
            _check_choice("sensitivity", self.sensitivity, Thresholds._fields)
        for name, windows in (("warm_up", self.warm_up), ("cool_down", self.cool_down)):
            if windows is not None and (type(windows) is not int or windows < 0):
                raise _error(f"`{name}` must be a whole number of windows, not {windows!r}")
        minutes = self.minutes
        if minutes is not None and not (type(minutes) in (int, float) and 1 <= minutes < math.inf):
            raise _error(f"`minutes` must be a number, 1 or more, not {minutes!r}")


@dataclass(frozen=True)
class AlertSettings:
    """The settings of a TOML file, for use from Python.

    >>> AlertSettings(kinds=["unherd"])
    Traceback (most recent call last):
    assistant.errors.InputError: unknown kind 'unherd': did you mean 'unheard'?
    """

    kinds: Sequence[str] = tuple(KINDS)
    sensitivity: str = "normal"
    by_kind: Mapping[str, KindSettings] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if not isinstance(self.kinds, list | tuple):
            raise _error('`kinds` must be a list, such as ["unheard", "dominating"]')
        for kind in (*self.kinds, *self.by_kind):
            _check_choice("kind", kind, KINDS)
        for kind, own in self.by_kind.items():
            if own.minutes is not None and kind != LongTurn.name:
                raise _error(f"`minutes` belongs in [{LongTurn.name}], not in [{kind}]")
        _check_choice("sensitivity", self.sensitivity, Thresholds._fields)

    def build(self) -> dict[str, Kind]:
        """The chosen kinds, in the order of their review."""
        return {name: self._tuned(kind) for name, kind in KINDS.items() if name in self.kinds}

    def _tuned(self, kind: type[Kind]) -> Kind:
        own = self.by_kind.get(kind.name, KindSettings())
        return kind(
            threshold=own.minutes or getattr(kind.thresholds, own.sensitivity or self.sensitivity),
            warm_up=kind.default_warm_up if own.warm_up is None else own.warm_up,
            cool_down=kind.default_cool_down if own.cool_down is None else own.cool_down,
        )


def load_alert_settings(path: Path | None) -> AlertSettings:
    """Read a TOML file. None gives the defaults.

    Raises:
        InputError: The file cannot be read, or holds something that is not a setting.
    """
    if path is None:
        return AlertSettings()
    try:
        document = _tidy(tomllib.loads(path.read_text("utf-8-sig")))
        for key in document:
            _check_choice("setting", key, ["kinds", "sensitivity", *KINDS])
        by_kind = {kind: _table(kind, document.pop(kind)) for kind in KINDS if kind in document}
        return AlertSettings(**document, by_kind=by_kind)
    except UnicodeError:
        raise _error(f"{path}: a TOML file must be saved as UTF-8") from None
    except (OSError, tomllib.TOMLDecodeError, InputError) as error:
        raise _error(f"{path}: {error}") from None


def _table(kind: str, table: object) -> KindSettings:
    if not isinstance(table, dict):
        raise _error(f"`{kind}` must be a table, [{kind}]; to choose kinds, list them in `kinds`")
    try:
        for key in table:
            if key in ("kinds", "enabled"):
                raise _error("to choose kinds, list them in `kinds`, above the first table")
            _check_choice("setting", key, [setting.name for setting in fields(KindSettings)])
        return KindSettings(**table)
    except InputError as error:
        raise _error(f"in [{kind}]: {error}") from None


def _tidy(value: Any) -> Any:
    """Take "Going-Quiet" for "going_quiet", in keys and values alike."""
    match value:
        case str():
            return "_".join(value.lower().replace("-", " ").split())
        case list():
            return [_tidy(item) for item in value]
        case dict():
            tidied = {_tidy(key): _tidy(item) for key, item in value.items()}
            if len(tidied) < len(value):
                raise _error(f"a setting is given twice among {', '.join(value)}")
            return tidied
    return value


def _check_choice(what: str, value: object, choices: Collection[str]) -> None:
    if isinstance(value, str) and value in choices:
        return
    close = difflib.get_close_matches(str(value), choices, n=1)
    advice = f"did you mean {close[0]!r}?" if close else f"choose from {', '.join(choices)}"
    raise _error(f"unknown {what} {value!r}: {advice}")


def _error(message: str) -> InputError:
    return InputError("bad_alert_settings", message)
