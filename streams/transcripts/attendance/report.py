"""Zoom's and Teams' attendance reports, and plain lists of names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from math import inf
from typing import Any

from streams.transcripts.dates import date_in
from streams.transcripts.errors import unreadable
from streams.transcripts.layouts.names import Likeness, likeness
from streams.transcripts.tables.cells import Row, column_of, text_of
from streams.transcripts.tables.columns import heading_key
from streams.transcripts.tables.instants import day_comes_first, instants, is_one_sitting

Stay = tuple[float, float]  # when someone joined and left

_HEADINGS = {
    "name": "name fullname username displayname participant attendee nom nomcomplet nombre "
    "nombrecompleto nome naam vollstandigername 名前 氏名 姓名 名称",
    "join": "jointime firstjoin joined joinedat timejoined beitrittszeit ersterbeitritt "
    "heuredarrivee horaparaunirse horadeentrada 参加時刻 加入时间",
    "leave": "leavetime lastleave left leftat timeleft timeexited austrittszeit heurededepart "
    "horaparasalir horadesalida 退出時刻 离开时间",
    "action": "useraction",  # older Teams reports have a row for each join and each leave
    "time": "timestamp",
    "waiting": "inwaitingroom",
}
_ROLES = {name: role for role, names in _HEADINGS.items() for name in names.split()}
_SECTION = re.compile(r"\d\. \S.*")


@dataclass(slots=True)
class Report:
    """Times are seconds on the report's own clock. Someone listed without times has no stays."""

    stays: dict[str, list[Stay]] = field(default_factory=dict)
    date: str | None = None


def read_report(rows: list[Row], date_order: str | None) -> Report:
    """Raises ReadError if the rows name nobody."""
    headers = [
        (i, roles) for i, (_, cells) in enumerate(rows) if "name" in (roles := _roles(cells))
    ]
    if not headers:
        return _list_of_names(rows)
    # Teams gives each person's first join and last leave, and then every join and leave.
    timed = [header for header in headers if header[1].keys() & {"join", "action"}]
    begin, roles = (timed or headers)[-1]
    ends = (i for i, row in enumerate(rows) if i > begin and _SECTION.fullmatch(text_of(row[1][0])))
    body = rows[begin + 1 : next(ends, None)]
    column = {role: list(map(text_of, column_of(body, roles.get(role)))) for role in _HEADINGS}
    written = column["time" if "action" in roles else "join"]
    times = _times(written + column["leave"], date_order)
    report = Report(date=date_in(next(filter(None, written), ""), date_order))
    for index, name in enumerate(column["name"]):
        if not name or column["waiting"][index].lower() == "yes":
            continue
        stays = report.stays.setdefault(name, [])
        if (time := times[index]) is None:
            continue
        if not column["action"][index].lower().startswith("left"):
            stays.append((time, max(time, times[index + len(body)] or inf)))
        elif stays:
            stays[-1] = stays[-1][0], time
    if not report.stays:
        raise unreadable("it lists nobody")
    return report


def _roles(cells: Sequence[Any]) -> dict[str, int]:
    keys = enumerate(heading_key(text_of(cell)[:61]) for cell in cells)
    return {_ROLES[key]: index for index, key in reversed(list(keys)) if key in _ROLES}


def _times(cells: list[str], date_order: str | None) -> list[float | None]:
    day_first = date_order == "day-first" if date_order else day_comes_first(cells)
    times = instants(cells, day_first=bool(day_first))
    if day_first is None and not is_one_sitting([time for time in times if time]):
        return instants(cells, day_first=True)
    return times


def _list_of_names(rows: list[Row]) -> Report:
    names = [", ".join(filter(None, map(text_of, cells))) for _, cells in rows]
    if not names or any(n.count(",") > 1 or likeness(n) is Likeness.NEVER for n in names):
        raise unreadable(
            "it is neither an attendance report with a column of names, "
            "nor a list with one name on each line"
        )
    return Report({name: [] for name in names})
