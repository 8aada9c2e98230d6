"""Logging that never holds speech, names or tokens."""

import logging
import traceback
from typing import Any


class _DiscreetFormatter(logging.Formatter):
    """Shows where an exception arose and its type, but not its text, which may quote anything."""

    def formatException(self, ei: Any) -> str:  # noqa: N802
        return "".join(_describe(ei[1])).rstrip()


def _describe(error: BaseException | None) -> list[str]:
    if error is None:
        return []
    inner = error.exceptions if isinstance(error, BaseExceptionGroup) else [error.__cause__]
    lines = [line for cause in inner for line in _describe(cause)]
    return [*lines, *traceback.format_tb(error.__traceback__), f"{type(error).__name__}\n"]


def configure_logging() -> None:
    handler = logging.StreamHandler()
    handler.setFormatter(_DiscreetFormatter("%(asctime)s %(levelname)s %(message)s"))
    # Libraries stay at WARNING: below it they log frames and headers.
    logging.basicConfig(handlers=[handler], level=logging.WARNING, force=True)
    logging.getLogger("streams").setLevel(logging.INFO)
