"""Events as tidy CSV tables: one row an observation, one column a variable."""

import csv
import re
from collections.abc import Callable, Iterator
from typing import TextIO

import msgspec

from assistant.events import AlertEvent, Event, ForecastEvent, UtteranceEvent, WindowEvent
from assistant.measures.features import FEATURES

Row = dict[str, object]

# A spreadsheet set to another separator starts new cells within ours, so guard those places too.
_FORMULA = re.compile(r"""(?:^|[;\t\r\n])(?=[ "]*+[=+\-@＝＋－＠])|^(?=[\t\r\n])""")


def _utterances(event: Event) -> Iterator[Row]:
    if isinstance(event, UtteranceEvent):
        yield msgspec.structs.asdict(event)


def _windows(event: Event) -> Iterator[Row]:
    if isinstance(event, WindowEvent):
        window = msgspec.structs.asdict(event)
        for speaker, acts in event.counts.items():
            yield {**window, "speaker": speaker, "acts": acts, **event.features.get(speaker, {})}


def _forecasts(event: Event) -> Iterator[Row]:
    if isinstance(event, ForecastEvent):
        for speaker, outlooks in event.speakers.items():
            for outlook in outlooks:
                yield {
                    "meeting": event.meeting,
                    "window": event.window,
                    "speaker": speaker,
                    "target_window": event.window + outlook.lag,
                    **msgspec.structs.asdict(outlook),
                }


def _alerts(event: Event) -> Iterator[Row]:
    if isinstance(event, AlertEvent):
        evidence = msgspec.json.encode(event.evidence).decode()
        yield {**msgspec.structs.asdict(event), "evidence": evidence}


TABLES: dict[str, tuple[Callable[[Event], Iterator[Row]], str]] = {
    "utterances": (
        _utterances,
        "id speaker text start end acts words forward_flow forward_flow_pairwise",
    ),
    "windows": (_windows, "window start end group_size speaker acts " + " ".join(FEATURES)),
    "forecasts": (_forecasts, "window speaker lag target_window acts low high p_silent"),
    "alerts": (_alerts, "id window kind speaker state message evidence"),
}


class Table:
    """Writes one of `TABLES`, for any number of meetings, to a file opened with `newline=""`."""

    def __init__(self, name: str, file: TextIO) -> None:
        self._rows, columns = TABLES[name]
        self._columns = ["meeting", *columns.split()]
        self._file = file
        self._writer = csv.writer(file)
        self._writer.writerow(self._columns)

    def write(self, event: Event, *, flush: bool = False) -> None:
        for row in self._rows(event):
            self._writer.writerow(inert(row.get(column)) for column in self._columns)
        if flush:
            self._file.flush()


def inert(cell: object) -> object:
    """The cell, with an apostrophe wherever a spreadsheet could start reading a formula.

    >>> inert("=SUM(A1:A9)"), inert("well;@then"), inert("2 + 2"), inert(-0.5)
    ("'=SUM(A1:A9)", "well;'@then", '2 + 2', -0.5)
    """
    return _FORMULA.sub(r"\g<0>'", cell) if isinstance(cell, str) else cell
