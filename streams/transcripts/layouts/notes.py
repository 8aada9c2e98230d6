"""Parting a document's turns from what its tool or its note-taker added."""

import re
from bisect import bisect
from collections import Counter
from collections.abc import Iterator
from itertools import groupby

from streams.transcripts.attendance.chat import is_saved_message
from streams.transcripts.clock import CLOCK, STAMP
from streams.transcripts.layouts.footer import RULE, footer_of
from streams.transcripts.layouts.headed import is_header
from streams.transcripts.layouts.labels import split_label
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import Likeness, likeness
from streams.transcripts.layouts.turns import without_insertions

_TRANSCRIPT = (
    r"Transcript|transcript|TRANSCRIPT|Trans[ck]ript(?:ion|ie)?|Transcripción|Transcrição|Trascrizione"
    r"|Расшифровка|文字起こし|文字记录|逐字稿|转写|스크립트"
)
_TITLE = re.compile(
    rf"(?:\W{{0,3}}|.{{0,200}} [-–—] )(?:(?:Full|Meeting|Call|Raw) )?(?:{_TRANSCRIPT}):?"
)
_SAYS_TRANSCRIPT = re.compile(_TRANSCRIPT)
_ENDS_IN_TIME = re.compile(r"[^\d,] \d+:\d\d$")
_TIMED = re.compile(rf"\W?{STAMP}")
_EARLY_MARKER = re.compile(r"00:00:\d\d")
_NOTES_LINES = 200
_BOILERPLATE = re.compile(
    r"This editable transcript was computer[ -]generated.*"
    r"|(?:Meeting|Transcription) ended after [\d:]+.{0,5}"
    r"|(?:Transcri(?:bed|pt(?:ion)?)|Generated|Powered|Recorded)(?: \w+)? (?:by|using|with) "
    r".{0,80}(?:https?://\S+|\w\.(?:ai|com|io|video)\W?)"
    r"|\W{0,5}(?i:end of (?:transcript|recording|audio|interview|meeting|file))\W{0,5}"
    r"|Is this transcript useful\?|00:00:00\.000 No text"
    r"|(?i:page \d+(?: of \d+)?)|[-=_*—~]{2,}|```\w*"
)
# What a tool says of someone, perhaps after the time. Speech may say the same of a meeting.
_EVENT = re.compile(
    rf"(?P<time>\W?{CLOCK}\W? )?[-<>*!= ]{{0,5}}(?P<name>[^:]{{1,80}}?) "
    r"(?:(?:started|stopped) transcription"
    r"|(?:has )?(?:joined|left) (?:#\S+|the conference|(?P<doubtful>the meeting)))"
)
_EVENT_ENDS = ("transcription", "conference", "meeting")
_SECTION = re.compile(
    r"\W{0,4}(?:\d\. )?(?:AI |meeting |quick )?(?:"
    r"(?P<tasks>action items?|actions|(?:suggested )?next steps|to-?dos?|tasks|follow-?ups?"
    r"|chat(?: messages| log)?|zoom chat|attendees|participants|links|references|resources"
    r"|aufgaben|nächste schritte|tareas|próximos pas+os|prochaines étapes|actiepunten"
    r"|アクションアイテム|待办事项)"
    r"|summary|overview|recap|notes|outline|highlights|keywords|decisions(?: made)?|conclusions?"
    r"|key (?:points|takeaways|decisions)|takeaways|speaker's summary.{0,30}|zusammenfassung"
    r"|resumen|résumé|resumo|riepilogo|samenvatting|要約|まとめ|摘要|总结)\W{0,3}",
    re.IGNORECASE,
)


def turns_and_notes(lines: list[Line]) -> tuple[list[Line], list[Line]]:
    """The lines that may hold turns, and those that are recognised as notes. A tool's own lines
    are in neither."""
    teams = any(line.text.endswith(" started transcription") for line in lines[:_NOTES_LINES])
    begin = max(_after_front_matter(lines), _after_title(lines))
    body = lines[begin:]
    starts = _turn_starts(body)
    skipped = {
        *_table_rows(body),
        *_sections(body, starts),
        *footer_of(body, starts),
        *_pasted_chat(body),
    }
    kept = [
        line if (text := without_insertions(line.text)) is line.text else line._replace(text=text)
        for index, line in enumerate(body)
        if index not in skipped and not _is_boilerplate(line.text, teams)
    ]
    notes = lines[:begin] + [body[index] for index in sorted(skipped)]
    return (
        [line for line in kept if line.text],
        [line for line in notes if not _is_boilerplate(line.text, teams)],
    )


def is_notes_title(line: Line) -> bool:
    return len(line.text) < 60 and _SECTION.fullmatch(line.text) is not None


def _after_front_matter(lines: list[Line]) -> int:
    if len(lines) < 3 or lines[0].text not in ("---", "+++"):
        return 0
    ends = (i for i, line in enumerate(lines[1:_NOTES_LINES], 2) if line.text == lines[0].text)
    return next(ends, 0) if re.match(r"[a-z_][\w-]* ?[:=]", lines[1].text) else 0


def _after_title(lines: list[Line]) -> int:
    """Meet titles its transcript. Notes, with labels of their own, may come first."""
    begin = 0
    for index, line in enumerate(lines):
        if (
            _SAYS_TRANSCRIPT.search(line.text[-25:])
            and _TITLE.fullmatch(line.text[:300])
            and _is_title(lines, index)
        ):
            begin = index + 1 if not begin or index < begin + 4 else begin
    return begin


def _is_title(lines: list[Line], index: int) -> bool:
    """A line that says "Transcript" is a title if Meet's clock follows, or no turn has come yet."""
    if index + 1 == len(lines):
        return False
    if any(_EARLY_MARKER.fullmatch(line.text) for line in lines[index + 1 : index + 4]):
        return True
    if index > _NOTES_LINES:
        return False
    above = lines[:index]
    if any(map(is_notes_title, above)) and _turn_starts(lines[index : index + 6]):
        return sum(not above[i].is_item for i in _turn_starts(above)) < len(lines) - index
    if index > max(10, len(lines) / 2):
        return False
    # Turns show in a time after a name, or in a label that comes again.
    labels = [line.text.partition(": ") for line in lines[: 2 * _NOTES_LINES]]
    counts = Counter(label for label, colon, _ in labels if colon)
    if any(colon and counts[label] > 1 for label, colon, _ in labels[: index + 1]):
        return False
    return not any(_ENDS_IN_TIME.search(line.text) for line in lines[1:index])


def _turn_starts(lines: list[Line]) -> set[int]:
    """Roughly where turns begin: enough to tell where a section of notes ends."""
    names = [label.name if (label := split_label(line.text)) else line.bold for line in lines]
    likely = {name for name in set(names) if name and likeness(name) > Likeness.PROSE}
    return {
        index
        for index, line in enumerate(lines)
        if (names[index] in likely or _TIMED.match(line.text) or is_header(line.text))
        and not is_notes_title(line)
    }


def _table_rows(lines: list[Line]) -> Iterator[int]:
    """Rows begin with a bar, or lie together around a rule such as `-|-`."""
    for barred, run in groupby(range(len(lines)), lambda index: "|" in lines[index].text):
        rows = list(run) if barred else []
        rule = next((i for i in rows if not lines[i].text.strip("|-: ")), len(lines) + 1)
        # A turn such as `Ana | Plotworks: Hello` may follow, but after a blank line.
        for i in rows:
            joined = i >= rule - 1 and lines[i].place - lines[rule].place == i - rule
            if joined or lines[i].text[0] == "|":
                yield i


def _sections(lines: list[Line], starts: set[int]) -> Iterator[int]:
    """Summaries, lists of tasks and the like. A title's section ends where the talk goes on."""
    first, last = min(starts, default=len(lines)), max(starts, default=0)
    headings = [*(i for i, line in enumerate(lines) if line.is_heading), len(lines)]
    plain_starts = sorted(i for i in starts if not lines[i].is_item)
    item_starts = sorted(i for i in starts if lines[i].is_item)
    index = 0
    while index < len(lines):
        line = lines[index]
        before = lines[index - 1]
        apart = line.is_heading or line.bold or not index or before.place < line.place - 1
        short = len(line.text) < 60 and (apart or RULE.fullmatch(before.text))
        title = _SECTION.fullmatch(line.text) if short else None
        # In any language, a heading is the title of notes if a list or the file's end follows.
        listed = line.is_heading and index not in starts and first < index + 1 < len(lines)
        # Under a name, such a word is someone's whole turn.
        is_said = title and not line.is_heading and index and is_header(before.text)
        end = index + 1
        if (title and not is_said) or (listed and (lines[end].is_item or index > last)):
            end = headings[bisect(headings, index)]
            talk, items = (_among(each, index, end) for each in (plain_starts, item_starts))
            # Tasks and chat have names too, but are a small part of the whole.
            is_list = title and title["tasks"] and index > first and len(talk) <= len(starts) / 2
            if not is_list and len(items) > len(starts) / 2:  # the turns themselves are a list
                end = item_starts[items[0]]
            elif not is_list and talk:
                end = plain_starts[talk[0]]
            if starts or line.is_heading:
                yield from range(index, end)
        index = end


def _among(indices: list[int], after: int, before: int) -> range:
    """The positions in a sorted list of the indices that lie between two others."""
    return range(bisect(indices, after), bisect(indices, before - 1))


def _pasted_chat(lines: list[Line]) -> Iterator[int]:
    """Zoom's saved chat, as far as the next heading, if it is not what the document is made of."""
    found = [index for index, line in enumerate(lines) if is_saved_message(line.text)]
    if found and len(_turn_starts(lines[: found[0]])) > 1:
        ends = (i for i in range(found[-1], len(lines)) if lines[i].is_heading)
        yield from range(found[0], next(ends, len(lines)))


def _is_boilerplate(text: str, teams: bool) -> bool:
    if (text.endswith(_EVENT_ENDS) or " #" in text) and (event := _EVENT.fullmatch(text)):
        sure = teams or event["time"] or not event["doubtful"]
        return bool(sure) and likeness(event["name"]) >= Likeness.POSSIBLE
    return _BOILERPLATE.fullmatch(text) is not None
