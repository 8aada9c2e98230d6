"""The corpora's folder, and which meetings are held out together."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from assistant.errors import InputError
from assistant.evaluation.ami import AmiArchive
from assistant.fields import parse_json
from assistant.messages import Message, Utterance, to_message

AMI, ICSI, CALLS = "AMI", "ICSI", "calls"
CABNC, PRIMOCK, FREDSUM, ARCHIVE_TW = "cabnc", "primock57", "fredsum", "archive-tw"
CORPORA = (AMI, ICSI, CALLS, CABNC, PRIMOCK, FREDSUM, ARCHIVE_TW)
LANGUAGES = {FREDSUM: "fr", ARCHIVE_TW: "zh"}  # the others are English
FOLDS = 5

# The paper does not list its test groups. These give exactly its numbers of examples.
PAPER_SIZED_TEST = frozenset({
    "ES2006", "ES2008", "ES2009", "ES2010", "ES2011", "ES2013",
    "IS1001", "IS1003", "IS1004", "IS1006", "TS3003", "TS3005", "TS3007",
})  # fmt: skip

Reader = Callable[[Path], Iterable[Message]]  # from a transcript file to its messages


class CorpusMeeting(NamedTuple):
    id: str  # a call's is SERIES/DATE_NUMBER
    corpus: str
    group: str  # held out together: an AMI team, a series of calls, a CABNC household
    fold: int
    speech: list[Utterance]  # AMI's and ICSI's is cut into dialogue acts
    segments: Sequence[Utterance] = ()  # the same speech cut at pauses; AMI only, as is the next
    topic_starts: Sequence[float] = ()
    series: str | None = None  # of meetings whose people recur under the same names

    @property
    def language(self) -> str:
        return LANGUAGES.get(self.corpus, "en")


def archive_at(path: Path) -> Path | None:
    """The AMI archive, if the path names it or the folder that holds it."""
    if path.is_dir():
        return max(path.glob("ami_public_manual*.zip"), default=None)
    return path if path.suffix.lower() == ".zip" else None


def read_corpora(
    path: Path, read_call: Reader, only: Collection[str] = CORPORA
) -> list[CorpusMeeting]:
    """AMI from its archive and, from a folder, whichever other corpora it holds.

    The meetings of a series come in the order in which they were held.
    """
    archive = archive_at(path)
    if archive is None:
        raise InputError("bad_corpus", f"{path} holds no ami_public_manual*.zip")
    meetings = []
    for corpus in CORPORA:
        if corpus not in only:
            continue
        if corpus == AMI:
            meetings += _in_folds(list(_ami(archive)))
        elif corpus == CALLS:
            meetings += _in_folds(list(_calls(path / CALLS, read_call)), by_size=True)
        else:
            meetings += _in_folds(list(_jsonl_corpus(path / corpus.lower(), corpus)))
    return meetings


def _ami(archive: Path) -> Iterator[CorpusMeeting]:
    for name, acts, segments, topics in AmiArchive(archive):
        yield CorpusMeeting(name, AMI, name[:6], 0, acts, segments, topics, series=name[:6])


def _calls(folder: Path, read_call: Reader) -> Iterator[CorpusMeeting]:
    for file in sorted(folder.glob("*/*/transcript.vtt")):
        series, call = file.parts[-3:-1]
        speech = [message for message in read_call(file) if isinstance(message, Utterance)]
        yield CorpusMeeting(f"{series}/{call}", CALLS, series, 0, speech, series=series)


def _jsonl_corpus(folder: Path, corpus: str) -> Iterator[CorpusMeeting]:
    for file in sorted(folder.glob("*.jsonl")):
        group = file.stem[:3] if corpus == CABNC else file.stem
        series = file.stem[:3] if corpus == ICSI else None
        yield CorpusMeeting(file.stem, corpus, group, 0, _read_jsonl(file), series=series)


def _in_folds(meetings: list[CorpusMeeting], *, by_size: bool = False) -> list[CorpusMeeting]:
    """Deal the groups out in turn: by name or, where their sizes differ widely, largest first."""
    sizes = Counter(meeting.group for meeting in meetings)
    groups = sorted(sizes, key=lambda group: (-sizes[group] * by_size, group))
    return [meeting._replace(fold=groups.index(meeting.group) % FOLDS) for meeting in meetings]


def _read_jsonl(file: Path) -> list[Utterance]:
    speech = []
    for number, line in enumerate(file.read_bytes().splitlines(), 1):
        try:
            if line.strip() and isinstance(said := to_message(parse_json(line)), Utterance):
                speech.append(said)
        except InputError as error:
            raise InputError("bad_corpus", f"{file}, line {number}: {error}") from None
    return speech
