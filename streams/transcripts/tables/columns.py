"""Which column holds what."""

import re
import unicodedata
from collections.abc import Sequence
from typing import Any

from assistant.errors import InputError
from streams.transcripts.options import ReadOptions
from streams.transcripts.transcript import quoted, unreadable

Row = tuple[int, Sequence[Any]]  # its place in the file, and its cells

HEADER_ROWS = 50  # how far down the headings may be

# Each role's usual headings, best first, without case, accents, spaces or punctuation.
_HEADINGS = {
    "text": "text message utterance sentence transcript transcription content speech dialogue "
    "dialog caption said messagetext utterancetext messagebody body msg comment statement quote "
    "nachricht ausserung texte texto mensaje testo tekst 発言 発言内容 テキスト 内容 文本",
    "speaker": "speakername speakernickname speaker speakerlabel participantname participant "
    "displayname fullname name nickname username user author sendername sender person who "
    "talker character speakerid participantid userid senderid spk role "
    "sprecher locuteur intervenant hablante spreker 話者 発言者 说话人 发言人",
    "start": "start starttime starttimestamp timestampstart timestart begin begintime startedat "
    "startoffset starttimecode onset timestamp timecode time datetime createdat sentat offset ts "
    "seconds beginn startzeit zeit uhrzeit debut heure inicio hora 開始 時間 时间 date",
    "end": "end endtime endtimestamp timestampend timeend stop stoptime finish endedat endoffset "
    "endtimecode ende endzeit fin 終了",
    "date": "date datum fecha",
    "conversation": "conversationnum conversationid conversation conversationnumber convid "
    "meetingid meeting sessionid session dialogueid dialogid chatid transcriptid callid",
}
_RANKS = {
    role: {name: rank for rank, name in enumerate(names.split())}
    for role, names in _HEADINGS.items()
}
_UNITS = {
    **dict.fromkeys(["ms", "msec", "millis", "milliseconds"], "ms"),
    **dict.fromkeys(["s", "sec", "secs", "seconds"], "s"),
    **dict.fromkeys(["min", "mins", "minutes"], "min"),
}
_MOST_CANDIDATES = 5
_ASIDE = re.compile(r"[(\[].*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_]+")


def columns_of(headings: Sequence[Any], options: ReadOptions) -> dict[str, list[int]]:
    """Each role's possible columns, best first. A column that the user names has no other role."""
    keys = [_key(str(heading)) if heading else "" for heading in headings]
    named = {role: _named(name, headings) for role, name in _choices(options).items()}
    taken = {index for indices in named.values() for index in indices}
    found = {
        role: sorted(
            (index for index, key in enumerate(keys) if key in ranks and index not in taken),
            key=lambda index: ranks[keys[index]],
        )[:_MOST_CANDIDATES]
        for role, ranks in _RANKS.items()
    }
    return found | named


def find_header(rows: Sequence[Row], options: ReadOptions) -> int | None:
    """The index of the row that names most roles, the text among them. Titles may come first."""
    best, most = None, 0
    numbered = {role for role, name in _choices(options).items() if name.isdecimal()}
    for index, (_, cells) in enumerate(rows[:HEADER_ROWS]):
        roles = {role for role, found in columns_of(cells, options).items() if found}
        count = len(roles - numbered) if "text" in roles else 0
        # One familiar word makes a header only at the top, or beside other cells.
        if count > most and (count > 1 or index == 0 or sum(map(bool, cells)) > 1):
            best, most = index, count
    return best


def check_choices(headings: Sequence[Any], options: ReadOptions) -> None:
    for role, name in _choices(options).items():
        if not _named(name, headings):
            raise unreadable(f"--{role}-column {quoted(name)} is none of {_listing(headings)}")


def no_header(rows: Sequence[Row], options: ReadOptions) -> InputError:
    widest = max((cells for _, cells in rows[:HEADER_ROWS]), key=len, default=())
    check_choices(widest, options)
    return unreadable(
        f"no column of speech was recognised among {_listing(widest)}: name it, or give its "
        "number, with --text-column (and the speakers' with --speaker-column)"
    )


def unit_of(heading: object) -> str | None:
    """The unit that a heading ends with.

    >>> unit_of("start_ms"), unit_of("Time (seconds)"), unit_of("startTime")
    ('ms', 's', None)
    """
    words = _WORD.findall(str(heading)[:80])
    return _UNITS.get(words[-1].lower()) if words else None


def _choices(options: ReadOptions) -> dict[str, str]:
    roles = ("text", "speaker", "start", "end", "conversation")
    return {role: name for role in roles if (name := getattr(options, f"{role}_column"))}


def _named(name: str, headings: Sequence[Any]) -> list[int]:
    for spell in (str.strip, _letters):
        wanted = spell(name)
        if found := [i for i, each in enumerate(headings) if wanted and spell(str(each)) == wanted]:
            return found[:1]
    return [int(name) - 1] if name.isdecimal() and 0 < int(name) <= len(headings) else []


def _key(heading: str) -> str:
    if len(heading) > 60:
        return ""
    heading = _ASIDE.sub("", heading)
    words = _WORD.findall(heading)
    return _letters("".join(words[:-1]) if len(words) > 1 and unit_of(heading) else heading)


def _letters(heading: str) -> str:
    plain = unicodedata.normalize("NFKC", heading[:200]).casefold()
    return "".join(
        c if c > "\u024f" else unicodedata.normalize("NFD", c)[0] for c in plain if c.isalnum()
    )


def _listing(headings: Sequence[Any]) -> str:
    return "its columns " + ", ".join(quoted(each) for each in headings[:12] if each != "")
