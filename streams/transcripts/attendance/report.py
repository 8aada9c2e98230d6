"""Zoom's and Teams' attendance reports, and plain lists of names."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile
from math import inf
from typing import Any

from streams.transcripts.dates import date_in
from streams.transcripts.errors import unreadable
from streams.transcripts.layouts.names import Likeness, likeness
from streams.transcripts.tables.cells import Row, column_of, text_of
from streams.transcripts.tables.columns import heading_key
from streams.transcripts.tables.instants import day_first_choices, instants, is_one_sitting

Stay = tuple[float, float]  # when someone joined and left

_HEADINGS = {
    "name": "name fullname username displayname participant attendee nom nomcomplet nombre "
    "nombrecompleto nome nomecompleto naam volledigenaam vollstandigername имя полноеимя "
    "名前 氏名 姓名 名称 全名 이름",
    "first": "firstname vorname prenom",
    "last": "lastname surname nachname nomdefamille apellido apellidos sobrenome cognome",
    # In other languages, these two are known by holding times.
    "join": "jointime firstjoin joined joinedat timejoined",
    "leave": "leavetime lastleave left leftat timeleft timeexited",
    "attended": "attended",
    "waiting": "inwaitingroom",
}
_ROLES = {name: role for role, names in _HEADINGS.items() for name in names.split()}
_MOMENT = re.compile(r"(?:\d.*\d[ ,T].*\d:\d\d|\d:\d\d.*[AaPp]\.? ?[Mm]\b)")
_SECTION = re.compile(r"\d\. \S.*")
_MOST_COLUMNS = 30


@dataclass(slots=True)
class AttendanceReport:
    """Times are seconds on the report's own clock. Someone listed without times has no stays."""

    stays: dict[str, list[Stay]] = field(default_factory=dict)
    date: str | None = None


def read_report(rows: list[Row], date_order: str | None) -> AttendanceReport:
    """Raises ReadError if the rows name nobody."""
    headers = [i for i, (_, cells) in enumerate(rows) if _roles(cells).keys() & {"name", "first"}]
    if not headers:
        return _list_of_names(rows)
    tables = [_columns(rows[begin:end]) for begin, end in pairwise([*headers, len(rows)])]
    report = AttendanceReport()
    # A webinar's hosts and guests have a table each. Teams gives each person's first join and
    # last leave, then a table that overrules it with every stay, and then one of raised hands.
    for table in [table for table in tables if any(table["leave"])] or tables[-1:]:
        report.stays |= _stays(table, date_order)
        report.date = report.date or date_in(next(filter(None, table["join"]), ""), date_order)
    if not report.stays:
        raise unreadable("it lists nobody")
    return report


def _columns(rows: list[Row]) -> dict[str, list[str]]:
    """Each role's cells in the rows below the first, which has the headings."""
    headings, roles = rows[0][1], _roles(rows[0][1])
    body = list(takewhile(lambda row: not _SECTION.fullmatch(text_of(row[1][0])), rows[1:]))
    cells = [list(map(text_of, column_of(body, i))) for i in range(len(headings[:_MOST_COLUMNS]))]
    timed = [i for i, each in enumerate(cells) if any(_MOMENT.search(c[:60]) for c in each[:20])]
    if "join" not in roles:
        roles |= dict(zip(("join", "leave"), timed, strict=False))
    # Older Teams reports have a row for each join and each leave, and a column that says which.
    kinds = {i: len({*each}) for i, each in enumerate(cells) if i not in roles.values()}
    if len(timed) == 1 and "leave" not in roles and (varied := [i for i in kinds if kinds[i] > 1]):
        roles["action"] = min(varied, key=kinds.__getitem__)
    column = {
        role: list(map(text_of, column_of(body, roles.get(role))))
        for role in (*_HEADINGS, "action")
    }
    if "name" not in roles or ("last" in roles and "first" not in roles):
        parts = zip(column["name" if "name" in roles else "first"], column["last"], strict=True)
        column["name"] = [" ".join(filter(None, each)) for each in parts]
    return column


def _stays(column: dict[str, list[str]], date_order: str | None) -> dict[str, list[Stay]]:
    names = [" ".join(name.split()) for name in column["name"]]
    times = _times(column["join"] + column["leave"], date_order)
    # In any language, what someone does first is to join.
    joins = set(dict(zip(names[::-1], column["action"][::-1], strict=True)).values())
    is_timed = any(column["join"])  # then a row without a time is a total or a title
    found: dict[str, list[Stay]] = {}
    for index, (name, action) in enumerate(zip(names, column["action"], strict=True)):
        absent = (
            column["waiting"][index].lower() == "yes" or column["attended"][index].lower() == "no"
        )
        if not name or absent or (is_timed and not column["join"][index]):
            continue
        stays = found.setdefault(name, [])
        if (time := times[index]) is None:
            continue
        is_away = bool(stays) and stays[-1][1] < inf
        if (action in joins or is_away) and not action.lower().startswith("left"):
            stays.append((time, max(time, times[index + len(names)] or inf)))
        elif stays:
            stays[-1] = stays[-1][0], time
    return found


def _roles(cells: Sequence[Any]) -> dict[str, int]:
    keys = enumerate(heading_key(text_of(cell)[:61]) for cell in cells)
    return {_ROLES[key]: index for index, key in reversed(list(keys)) if key in _ROLES}


def _times(cells: list[str], date_order: str | None) -> list[float | None]:
    readings = [instants(cells, day_first=each) for each in day_first_choices(cells, date_order)]
    return readings[0] if is_one_sitting(list(filter(None, readings[0]))) else readings[-1]


def _list_of_names(rows: list[Row]) -> AttendanceReport:
    names = [", ".join(filter(None, map(text_of, cells))) for _, cells in rows]
    if not names or any(n.count(",") > 1 or likeness(n) is Likeness.NEVER for n in names):
        raise unreadable(
            "it is neither an attendance report with a column of names, "
            "nor a list with one name on each line"
        )
    return AttendanceReport({name: [] for name in names})
