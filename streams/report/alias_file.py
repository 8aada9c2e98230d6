"""The file that says which labels are one person's."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from msgspec.structs import replace

from assistant.errors import InputError
from assistant.fields import clean_name
from assistant.messages import Message
from streams.terminal import tell
from streams.transcripts import Recording
from streams.transcripts.encoding import decoded
from streams.transcripts.errors import quoted
from streams.transcripts.formats import rows_in

_MOST_BYTES = 2**20


def read_aliases(path: Path) -> dict[str, str]:
    """Each label in lower case, with its person's name. A line reads `Jane Roe = jroe`."""
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES + 1)
    if len(data) > _MOST_BYTES:
        raise InputError("bad_aliases", f"{path} is over 1 MB, and so no list of aliases")
    aliases: dict[str, str] = {}
    for number, cells in _rows(data):
        labels = [clean_name("name", cell) for cell in cells if cell.strip()]
        if not labels or labels[0].startswith("#"):
            continue
        if len(labels) < 2:
            example = "write a name and its labels as Jane Roe = janeroe = jroe"
            raise InputError("bad_aliases", f"{path}: line {number}: {example}")
        for label in labels:
            if (other := aliases.setdefault(label.casefold(), labels[0])) != labels[0]:
                raise InputError(
                    "bad_aliases", f"{path}: line {number}: {label} is {other} already"
                )
    if not aliases:
        raise InputError("bad_aliases", f"{path} names nobody")
    return aliases


def _rows(data: bytes) -> list[tuple[int, list[str]]]:
    """Lines with equals signs, or else the rows of a spreadsheet."""
    if b"=" not in data or data.startswith(b"PK\x03\x04"):
        return [(number, [str(cell or "") for cell in cells]) for number, cells in rows_in(data)]
    return list(enumerate((line.split("=") for line in decoded(data, None)[0].split("\n")), 1))


def with_aliases(recordings: Iterable[Recording], aliases: dict[str, str]) -> Iterator[Recording]:
    """The recordings with everyone under their own name, and then a note on any unused label."""
    unused = {label: None for label, name in aliases.items() if label != name.casefold()}

    def renamed(message: Message) -> Message:
        names = {}
        for field in ("speaker", "to"):
            if (label := (getattr(message, field, None) or "").casefold()) in aliases:
                names[field] = aliases[label]
                unused.pop(label, None)
        return replace(message, **names) if names else message

    for recording in recordings:
        recording.messages = list(map(renamed, recording.messages))
        recording.corrected = list(map(renamed, recording.corrected))
        yield recording
    if unused:
        labels = ", ".join(map(quoted, unused))
        tell(f"Note: these aliases match nobody in the meetings, so check their spelling: {labels}")
