"""The corpora's folder, and which meetings are held out together."""

from pathlib import Path
from typing import NamedTuple

from assistant.errors import InputError
from assistant.evaluation.ami import AmiArchive
from assistant.messages import Utterance, parse_json, to_message

AMI, ICSI = "AMI", "ICSI"
FOLDS = 5

# The paper does not list its test groups. These give exactly its numbers of examples.
PAPER_SIZED_TEST = frozenset({
    "ES2006", "ES2008", "ES2009", "ES2010", "ES2011", "ES2013",
    "IS1001", "IS1003", "IS1004", "IS1006", "TS3003", "TS3005", "TS3007",
})  # fmt: skip


class CorpusMeeting(NamedTuple):
    id: str
    corpus: str
    group: str  # AMI's team of four; an ICSI meeting stands for itself
    fold: int
    acts: list[Utterance]
    segments: list[Utterance]  # empty for ICSI, as is the next
    topic_starts: list[float]


def archive_at(path: Path) -> Path | None:
    """The AMI archive, if the path names it or the folder that holds it."""
    if path.is_dir():
        return max(path.glob("ami_public_manual*.zip"), default=None)
    return path if path.suffix.lower() == ".zip" else None


def read_corpora(path: Path) -> list[CorpusMeeting]:
    """AMI from its archive. From a folder, ICSI too, if there are `icsi/*.jsonl`."""
    archive = archive_at(path)
    if archive is None:
        raise InputError("bad_corpus", f"{path} holds no ami_public_manual*.zip")
    ami = list(AmiArchive(archive))
    groups = sorted({meeting.id[:6] for meeting in ami})
    meetings = [
        CorpusMeeting(name, AMI, name[:6], groups.index(name[:6]) % FOLDS, acts, segments, topics)
        for name, acts, segments, topics in ami
    ]
    for number, file in enumerate(sorted(path.glob("icsi/*.jsonl"))):
        acts = _read_acts(file)
        meetings.append(CorpusMeeting(file.stem, ICSI, file.stem, number % FOLDS, acts, [], []))
    return meetings


def _read_acts(file: Path) -> list[Utterance]:
    acts = []
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        try:
            if line.strip() and isinstance(said := to_message(parse_json(line)), Utterance):
                acts.append(said)
        except InputError as error:
            raise InputError("bad_corpus", f"{file}, line {number}: {error}") from None
    return acts
