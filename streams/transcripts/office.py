"""Word documents as lines of text, and the checks that any Office file must pass first."""

import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from xml.parsers import expat

from assistant.errors import InputError
from streams.transcripts.errors import unreadable
from streams.transcripts.limits import MAX_NESTING, MAX_UNPACKED_BYTES

_BREAKS = {"br": "\n", "cr": "\n", "p": "\n", "tr": "\n", "tab": "\t", "noBreakHyphen": "-"}
# A second copy of a drawing, text that was moved away, and tab stops.
_HIDDEN = frozenset({"Fallback", "moveFrom", "pPr"})


@contextmanager
def unzipped(data: bytes) -> Iterator[zipfile.ZipFile]:
    """An Office file's parts. No part yields more than it declares, so the limit holds."""
    try:
        with zipfile.ZipFile(BytesIO(data)) as archive:
            if sum(part.file_size for part in archive.infolist()) > MAX_UNPACKED_BYTES:
                limit = MAX_UNPACKED_BYTES // 10**6
                raise InputError("file_too_large", f"it unpacks to more than {limit} MB")
            yield archive
    except InputError:
        raise
    # zipfile has no one error for a damaged archive.
    except (
        zipfile.BadZipFile, zlib.error, expat.ExpatError,
        EOFError, LookupError, OSError, RuntimeError, ValueError,
    ) as error:  # fmt: skip
        raise unreadable(f"it is not an intact .docx or .xlsx file ({error})") from None


def word_part(archive: zipfile.ZipFile) -> str | None:
    """The part with a Word document's text. Word for the web sometimes numbers it."""
    names = (f"word/document{number}.xml" for number in ("", "2", "22"))
    return next((name for name in names if name in archive.NameToInfo), None)


def docx_text(data: bytes) -> str:
    """A paragraph or break is a line, and a table's row is a line with tabs between its cells."""
    with unzipped(data) as archive:
        part = word_part(archive)
        if part is None:
            raise unreadable("it is not a Word document")
        text = _Text()
        parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartDoctypeDeclHandler = _refuse_entities
        parser.StartElementHandler = text.start
        parser.EndElementHandler = text.end
        parser.CharacterDataHandler = text.characters
        parser.Parse(archive.read(part), True)
    return "".join(text.pieces)


class _Text:
    def __init__(self) -> None:
        self.pieces: list[str] = []
        self._open: list[str] = []
        self._hidden = 0
        self._cells: list[int] = []  # where each open table cell's pieces begin

    def start(self, tag: str, _attributes: object) -> None:
        name = tag.rpartition(":")[2]
        self._open.append(name)
        if len(self._open) > MAX_NESTING:
            raise unreadable("its XML is nested too deeply")
        if name in _HIDDEN:
            self._hidden += 1
        elif name == "tc":
            self._cells.append(len(self.pieces))

    def end(self, _tag: str) -> None:
        name = self._open.pop()
        if name in _HIDDEN:
            self._hidden -= 1
        elif name == "tc":
            begin = self._cells.pop()
            self.pieces[begin:] = [" ".join("".join(self.pieces[begin:]).split()), "\t"]
        elif name in _BREAKS and not self._hidden:
            self.pieces.append(_BREAKS[name])

    def characters(self, text: str) -> None:
        if self._open[-1] == "t" and not self._hidden:
            self.pieces.append(text)


def _refuse_entities(*_: object) -> None:
    raise unreadable("its XML has a DOCTYPE, which no Word document has")
