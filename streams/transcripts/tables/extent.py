"""How large a workbook would be once read.

The library lays each sheet out in full, with its own copy of each shared text. A small file with
one stray far cell would take all memory, so this is worked out from the XML first.
"""

import re

from assistant.errors import InputError
from streams.transcripts.errors import unreadable
from streams.transcripts.limits import MAX_CELLS, MAX_UNPACKED_BYTES
from streams.transcripts.office import unzipped

# The column and row of a cell that is not empty, or the number of such a row.
_ADDRESS = re.compile(rb"""r=["']([A-Za-z]{0,9})(\d{1,20})["'][^<>]{0,200}+(?<!/)>""")
_UNADDRESSED = re.compile(rb"<(?:\w{1,9}:)?c(?:>| (?!r=))")
_SHARED = re.compile(rb"""t=["']s["'][^<>]{0,200}+><(?:\w{1,9}:)?v>(\d{1,9})<""")
_SHARED_END = re.compile(rb"</(?:\w{1,9}:)?si>")


def check_extent(data: bytes) -> None:
    with unzipped(data) as archive:
        names = [name for name in archive.NameToInfo if name.startswith("xl/")]
        if not names:
            raise unreadable("it is a zip file, but neither .docx nor .xlsx")
        sizes = []
        if shared := next((n for n in names if n.lower() == "xl/sharedstrings.xml"), None):
            sizes = list(map(len, _SHARED_END.split(archive.read(shared))))
        cells = text = 0
        for name in names:
            xml = archive.read(name)
            if b"sheetData" in xml:
                cells += _span(xml)
                text += sum(sizes[n] for n in map(int, _SHARED.findall(xml)) if n < len(sizes))
    if cells > MAX_CELLS:
        cause = f"its sheets span more than {MAX_CELLS:,} cells: delete any stray far ones"
        raise InputError("file_too_large", cause)
    if text > MAX_UNPACKED_BYTES:
        cause = f"its cells hold more than {MAX_UNPACKED_BYTES // 10**6} MB of text"
        raise InputError("file_too_large", cause)


def _span(xml: bytes) -> int:
    addresses = _ADDRESS.findall(xml)
    height = max(map(int, {row for _, row in addresses}), default=0)
    width = max(map(_column_number, {column for column, _ in addresses}), default=0)
    if _UNADDRESSED.search(xml):  # each cell and row may simply follow the one before
        rows = xml.split(b"row>")
        height = max(height, len(rows) // 2)
        width = max(width, *(len(_UNADDRESSED.findall(row)) for row in rows))
    return height * width


def _column_number(letters: bytes) -> int:
    return sum(26**power * (code - 64) for power, code in enumerate(reversed(letters.upper())))
