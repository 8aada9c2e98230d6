"""The AMI corpus, read from its official archive (NXT XML)."""

import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from assistant.errors import InputError
from assistant.messages import Utterance

_NITE = "{http://nite.sourceforge.net/}"
_ACTS_FILE = re.compile(r"(.*?)dialogueActs/((?:ES|IS|TS)\d{4}[a-d])\.([A-Z])\.dialog-act\.xml")
_WORD_ID = re.compile(r"id\(([^)]+)\)")


class AmiMeeting(NamedTuple):
    id: str
    acts: list[Utterance]  # the annotators' dialogue acts, by start time
    segments: list[Utterance]  # the same speech cut at pauses, as a live transcriber cuts it
    topic_starts: list[float]  # seconds at which a top-level topic begins; empty if unlabelled


class AmiArchive:
    """The scenario meetings that have dialogue acts. Other meetings and layers are passed over."""

    def __init__(self, path: Path) -> None:
        try:
            self._zip = zipfile.ZipFile(path)
        except (OSError, zipfile.BadZipFile) as error:
            raise InputError("bad_corpus", f"{path} is not the AMI archive: {error}") from None
        self._files = set(self._zip.namelist())
        self._root = ""
        self._speakers: dict[str, list[str]] = defaultdict(list)
        for match in filter(None, map(_ACTS_FILE.fullmatch, sorted(self._files))):
            self._root, meeting, speaker = match.groups()
            self._speakers[meeting].append(speaker)
        if not self._speakers:
            raise InputError("bad_corpus", f"{path} holds no AMI dialogue acts")

    @property
    def ids(self) -> list[str]:
        return list(self._speakers)

    def __iter__(self) -> Iterator[AmiMeeting]:
        return map(self.read, self.ids)

    def read(self, meeting: str) -> AmiMeeting:
        words: list[ElementTree.Element] = []
        for speaker in self._speakers[meeting]:
            words += self._layer(f"words/{meeting}.{speaker}.words.xml")
        position = {word.attrib[f"{_NITE}id"]: index for index, word in enumerate(words)}

        def spoken(unit: ElementTree.Element) -> list[ElementTree.Element]:
            spans = (_WORD_ID.findall(child.attrib["href"]) for child in unit.iter(f"{_NITE}child"))
            return [
                word
                for ids in spans
                if ids[0] in position
                for word in words[position[ids[0]] : position[ids[-1]] + 1]
            ]

        def utterances(folder: str, layer: str, *, split: bool) -> list[Utterance]:
            found = (
                _utterance(speaker, spoken(unit), split=split)
                for speaker in self._speakers[meeting]
                for unit in self._layer(f"{folder}/{meeting}.{speaker}.{layer}.xml")
            )
            return sorted(filter(None, found), key=lambda utterance: utterance.start or 0.0)

        topics = (
            _times(spoken(t), "starttime") for t in self._layer(f"topics/{meeting}.topic.xml")
        )
        return AmiMeeting(
            meeting,
            acts=utterances("dialogueActs", "dialog-act", split=False),
            segments=utterances("segments", "segments", split=True),
            topic_starts=sorted(min(times) for times in topics if times),
        )

    def _layer(self, name: str) -> list[ElementTree.Element]:
        if self._root + name not in self._files:
            return []
        return list(ElementTree.fromstring(self._zip.read(self._root + name)))


def _utterance(speaker: str, sounds: list[ElementTree.Element], *, split: bool) -> Utterance | None:
    # A laugh or a breath is timed as part of the utterance, but is none of its words.
    starts, ends = _times(sounds, "starttime"), _times(sounds, "endtime")
    words = [sound for sound in sounds if sound.tag == "w" and sound.text]
    if not starts or all(word.get("punc") for word in words):
        return None
    text = "".join(("" if word.get("punc") else " ") + (word.text or "") for word in words)
    return Utterance(speaker, text.strip(), min(starts), max(starts + ends), split)


def _times(words: list[ElementTree.Element], edge: str) -> list[float]:
    return [float(word.attrib[edge]) for word in words if edge in word.attrib]
