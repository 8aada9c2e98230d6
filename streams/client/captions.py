"""Following a caption file that its program keeps rewriting, as Zoom does."""

import asyncio
import re
import time
from collections import Counter
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from difflib import SequenceMatcher
from pathlib import Path

import msgspec
from msgspec.structs import replace

from assistant.errors import InputError
from assistant.messages import Utterance
from streams.sources.translators.captions import Caption
from streams.sources.translators.origin import digest
from streams.transcripts import cues_so_far
from streams.transcripts.limits import MAX_FILE_BYTES

_POLL_SECONDS = 0.25
_REST_SECONDS = 3.0  # after which the last line is taken to have stopped growing
_CLOCK = re.compile(rb"[0-9]{1,2}:[0-9]{2}:[0-9]{2}(?:[.,][0-9]+)?")

_Block = tuple[str, int, int, int, int]  # as difflib gives them: a tag, then old and new ranges


class CaptionLines:
    """Compares each saving of a file with the one before, and names its lines."""

    def __init__(self, file: str) -> None:
        self._file = file
        self._clock = b""  # the first time of day in the file, which its cues count from
        self._call = ""
        self._lines: list[Caption] = []
        self._names: Counter[float | None] = Counter()
        self._shift = 0.0  # how far the file's first line is from the call's

    def changes(self, cues: list[Utterance], clock: bytes) -> list[Caption]:
        """The lines that are new, changed or removed."""
        if not cues:
            return []
        changed: list[Caption] = []
        if not any(map(_is_labelled, self._lines)) and any(map(_is_labelled, cues)):
            # A heading was taken for speech while the file held nothing else.
            changed += [Caption(self._call, line.line) for line in self._lines]
            self._lines = []
        old = self._lines
        blocks = _compare(old, cues)
        kept = [(i, j, n) for tag, i, i2, j, _ in blocks if tag == "equal" and (n := i2 - i)]
        if self._is_another_call(cues, clock, kept):
            self._call = digest(self._file, clock or cues[0].text)
            self._names.clear()
            self._shift, old, blocks = 0.0, [], [("insert", 0, 0, 0, len(cues))]
        elif clock != self._clock and kept:
            before, after = old[kept[0][0]].start, cues[kept[0][1]].start
            self._shift = 0.0 if before is None or after is None else before - after
        has_moved_on, self._clock = clock != self._clock, clock
        return changed + self._apply(blocks, old, cues, has_moved_on=has_moved_on)

    def _apply(
        self, blocks: list[_Block], old: list[Caption], cues: list[Utterance], *, has_moved_on: bool
    ) -> list[Caption]:
        changed: list[Caption] = []
        lines: list[Caption] = []
        for tag, i, i2, j, j2 in blocks:
            if tag == "equal":
                lines += old[i:i2]
                continue
            unmatched = old[i:i2]
            for cue in cues[j:j2]:
                lines.append(line := self._line(cue, unmatched))
                changed.append(line)
            for line in unmatched:
                if i2 == len(old) and not (j2 > j and _is_superseded(line, lines[-1])):
                    lines.append(line)  # a file that is half written lacks its end for now
                elif i > 0 or not has_moved_on:  # or the file keeps only its latest lines
                    changed.append(Caption(self._call, line.line))
        self._lines = lines
        return changed

    def _is_another_call(
        self, cues: list[Utterance], clock: bytes, kept: list[tuple[int, int, int]]
    ) -> bool:
        if not self._lines:
            return True
        if clock == self._clock and (clock or len(self._lines) < 3):
            return False
        shared = sum(len(cue.text) for _, j, n in kept for cue in cues[j : j + n])
        sizes = (sum(len(one.text) for one in side) for side in (self._lines, cues))
        return 2 * shared < min(sizes)

    def _line(self, cue: Utterance, unmatched: list[Caption]) -> Caption:
        """The cue as a revision of a line that has no match yet, or else as a new line."""
        start, end = (
            None if time is None else max(0.0, round(time + self._shift, 3))
            for time in (cue.start, cue.end)
        )
        same_time = (line for line in unmatched if line.start == start)
        alike = (line for line in unmatched[:5] if _are_alike(line, cue))
        if earlier := next(same_time, None) or next(alike, None):
            unmatched.remove(earlier)
            return replace(earlier, speaker=cue.speaker, text=cue.text)
        # Named by its time, so that a `follow` that is started again gives it the same name.
        self._names[start] += 1
        return Caption(
            self._call, f"{start}/{self._names[start]}", cue.speaker, cue.text, start, end
        )


def _compare(old: list[Caption], new: list[Utterance]) -> list[_Block]:
    """Most savings only add to the end, so the common beginning is spared the search."""
    before = [(line.speaker, line.text) for line in old]
    after = [(cue.speaker, cue.text) for cue in new]
    pairs = enumerate(zip(before, after, strict=False))
    same = next((at for at, (one, other) in pairs if one != other), min(len(old), len(new)))
    rest = SequenceMatcher(None, before[same:], after[same:]).get_opcodes()
    shifted = [(tag, i + same, i2 + same, j + same, j2 + same) for tag, i, i2, j, j2 in rest]
    return [("equal", 0, same, 0, same), *shifted]


def _is_labelled(line: Utterance | Caption) -> bool:
    return line.speaker is not None or line.start is not None


def _is_superseded(line: Caption, last: Caption) -> bool:
    """Whether the file has gone on past a missing line, or has joined it to another."""
    is_passed = line.start is not None and last.start is not None and last.start > line.start
    return is_passed or (line.speaker == last.speaker and _are_alike(line, last))


def _are_alike(line: Caption, cue: Utterance | Caption) -> bool:
    if line.speaker != cue.speaker:
        return False
    before, after = (re.findall(r"\w+", one.text.casefold()) for one in (line, cue))
    matched = sum(run.size for run in SequenceMatcher(None, before, after).get_matching_blocks())
    return 2 * matched > len(before)


async def caption_frames(
    path: Path, stop: asyncio.Event, fail: Callable[[str], None]
) -> AsyncIterator[object]:
    """Frames for the source `captions`. The file is read one last time when `stop` is set."""
    lines = CaptionLines(await asyncio.to_thread(lambda: str(path.resolve())))
    version, since = _version(path), time.monotonic()
    done: tuple[object, bool] | None = None  # the version last read, and whether it had rested
    problem = None
    while True:
        with suppress(TimeoutError):
            await asyncio.wait_for(stop.wait(), _POLL_SECONDS)
        is_last, seen = stop.is_set(), _version(path)
        if seen != version:
            version, since = seen, time.monotonic()
        rested = is_last or time.monotonic() - since > _REST_SECONDS
        if version and done != (version, rested):
            try:
                changes = await asyncio.to_thread(_changes, path, lines, version, whole=rested)
            except (InputError, OSError) as error:
                if rested and problem != str(error):
                    fail(f"{path}: {(problem := str(error))}")
                changes = []
            if changes is not None:
                done = version, rested
                for caption in changes:
                    yield msgspec.to_builtins(caption)
        if is_last and (version is None or done == (version, True)):
            return


def _changes(
    path: Path, lines: CaptionLines, version: tuple[int, int], *, whole: bool
) -> list[Caption] | None:
    """None if the file changed while it was read."""
    if version[1] > MAX_FILE_BYTES:
        raise InputError("file_too_large", f"the file is over {MAX_FILE_BYTES:,} bytes")
    data = path.read_bytes()
    if _version(path) != version:
        return None
    cues = cues_so_far(data)
    clock = _CLOCK.search(data.replace(b"\0", b""))  # in UTF-16 too
    return lines.changes(cues if whole else cues[:-1], clock[0] if clock else b"")


def _version(path: Path) -> tuple[int, int] | None:
    """When the file was saved, and its size. None while there is none."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size
