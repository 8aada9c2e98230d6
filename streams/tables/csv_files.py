"""Tables as CSV, in which no cell is a formula."""

import csv
import pickle
import re
from tempfile import TemporaryFile
from typing import TextIO

from streams.tables.columns import COLUMNS
from streams.tables.rows import Row

# A spreadsheet set to another separator starts new cells within ours, so guard those places too.
_FORMULA = re.compile(r"""(?:^|[;\t\r\n])(?=[ "]*+[=+\-@＝＋－＠])|^(?=[\t\r\n])""")
_NUMBER = re.compile(r"-[0-9]+(?:\.[0-9]+)?")


class CsvTable:
    """Writes one table, for any number of meetings, to a file opened with `newline=""`.

    A later file may bring columns of its own, so rows wait on disk until `close` unless `live`.
    """

    def __init__(self, name: str, file: TextIO, *, live: bool = False) -> None:
        self._columns = dict.fromkeys(COLUMNS[name])
        self._file = file
        self._writer = csv.writer(file)
        self._waiting = None if live else TemporaryFile()  # noqa: SIM115
        self._rows = 0
        if live:
            self._writer.writerow(self._columns)

    def write(self, row: Row) -> None:
        if self._waiting is None:
            self._writer.writerow(map(inert, row.values()))
            self._file.flush()
        else:
            self._columns |= dict.fromkeys(row)
            self._rows += 1
            pickle.dump(row, self._waiting)

    def close(self) -> None:
        if self._waiting is None:
            return
        with self._waiting as waiting:
            waiting.seek(0)
            self._writer.writerow(map(inert, self._columns))
            for _ in range(self._rows):
                self._writer.writerow(map(inert, map(pickle.load(waiting).get, self._columns)))


def inert(cell: object) -> object:
    """The cell, with an apostrophe wherever a spreadsheet could start reading a formula.

    >>> inert("=SUM(A1:A9)"), inert("well;@then"), inert("2 + 2"), inert(-0.5), inert("-3")
    ("'=SUM(A1:A9)", "well;'@then", '2 + 2', -0.5, '-3')
    """
    if cell is None or isinstance(cell, int | float) or _NUMBER.fullmatch(text := str(cell)):
        return cell
    return _FORMULA.sub(r"\g<0>'", text)
