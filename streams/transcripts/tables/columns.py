"""Which column holds what."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from streams.transcripts.clock import CLOCK, UNTIL
from streams.transcripts.errors import ReadError, quoted, unreadable
from streams.transcripts.options import NO_COLUMN, ReadOptions
from streams.transcripts.tables.cells import Row, column_of, text_of

HEADER_ROWS = 50  # how far down the headings may be

# Each role's usual headings, best first, without case, accents, spaces or punctuation.
_HEADINGS = {
    "text": "text message utterance sentence transcript transcription content speech dialogue "
    "dialog caption said messagetext utterancetext transcripttext displaytext messagebody body msg "
    "comment statement quote display spokenwords nachricht ausserung texte texto mensaje testo "
    "tekst mensagem fala transkript transcripcion transcricao текст "
    "発言 発言内容 テキスト 内容 文本 내용 발화 utf8 punctuatedword word token",
    "speaker": "speakername speakerdisplayname speakernickname speaker speakerlabel "
    "participantname participant personname displayname fullname name nickname username user "
    "authorname author sendername sender person who talker interlocutor character speakerid "
    "speakertag speakernumber participantid playerid userid senderid authorid spk caller from role "
    "sprecher locuteur intervenant hablante orador falante spreker parlante participante "
    "спикер говорящий 話者 発言者 说话人 发言人 화자 발화자",
    "start": "start starttime starttimestamp timestampstart timestart begin begintime startedat "
    "startoffset starttimeoffset starttimecode onset tmin tstart timestamp timecode time datetime "
    "createdat sentat offset ts seconds beginn startzeit zeit uhrzeit debut heure inicio hora "
    "開始 時間 时间 date",
    "end": "end endtime endtimestamp timestampend timeend stop stoptime finish endedat endoffset "
    "endtimeoffset endtimecode endts tmax ende endzeit fin 終了",
    "date": "date datum fecha",
    "punctuation": "punctuation",  # where each row is a word
    "conversation": "conversationnum conversationid conversation conversationnumber "
    "conversationno convid "
    "convoid meetingid meeting sessionid session dialogueid dialogid chatid transcriptid callid "
    "root",
    # Without such a column, all of these together name the conversation, as in the Toolkit's data.
    "part": "batchnum batchid roundnum roundid gameid gamenum stageid stagenum",
    # So do these, if each one's rows lie together and have several speakers.
    "group": "teamid team teamnum groupid group groupnum groupnumber dyad dyadid pair pairid "
    "roomid room game batch round trial trialid season episode episodeid interview interviewid "
    "recording recordingid file filename fileid threadid",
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
_TIME = re.compile(rf"[\[(]?{CLOCK}(?:{UNTIL}{CLOCK})?[\])]?")
_SECONDS = re.compile(r"\d+\.\d+")
_ASIDE = re.compile(r"[(\[（［].*")
_WORD = re.compile(r"[A-Z]?[a-z]+|[^\W_]+")


def columns_of(headings: Sequence[Any], options: ReadOptions) -> dict[str, list[int]]:
    """Each role's possible columns, best first. A column that the user names has no other role."""
    keys = [heading_key(str(heading)[:61]) if heading else "" for heading in headings]
    named = {
        role: [index for name in names for index in _named(name, headings)]
        for role, names in _choices(options, headings).items()
    }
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
    numbered = {role for role, names in _choices(options, ()).items() if names[0].isdecimal()}
    for index, (_, cells) in enumerate(rows[:HEADER_ROWS]):
        roles = {role for role, found in columns_of(cells, options).items() if found}
        count = len(roles - numbered - {"group"}) if "text" in roles else 0
        # One familiar word makes a header only at the top, or beside other cells.
        if count > most and (count > 1 or index == 0 or sum(map(bool, cells)) > 1):
            best, most = index, count
    return best


def implied_headings(rows: Sequence[Row]) -> list[str]:
    """Headings for a table that has none: if its columns can only be times, names and speech."""
    headings: list[str] = []
    width = max((len(cells) for _, cells in rows), default=0)
    columns = [list(map(text_of, column_of(rows[:HEADER_ROWS], index))) for index in range(width)]
    # ELAN writes each time as a clock, and again in seconds.
    clocked = any(all(map(_TIME.fullmatch, cells)) for cells in columns)
    times = iter(["start", "end"])
    for index, cells in enumerate(columns):
        if all(map(_TIME.fullmatch, cells)):
            headings.append(next(times, ""))
        elif all(map(_SECONDS.fullmatch, cells)):
            headings.append("" if clocked else next(times, ""))
        elif not any(cells) or cells in columns[:index]:
            headings.append("")
        elif "speaker" not in headings and all(cell.count(" ") < 5 for cell in cells):
            headings.append("speaker")
        else:
            headings.append("text")
    return headings if headings.count("text") == 1 and {"start", "speaker"} < {*headings} else []


def is_word_column(heading: object) -> bool:
    return heading_key(str(heading)) in ("punctuatedword", "word", "token")


def check_choices(headings: Sequence[Any], options: ReadOptions) -> None:
    for role, names in _choices(options, headings).items():
        for name in names:
            if not _named(name, headings) and (name != NO_COLUMN or role == "text"):
                cause = f"{quoted(name)} is none of {_listing(headings)}"
                raise unreadable(cause, f"{role}_column", _offered(headings))


def no_header(rows: Sequence[Row], options: ReadOptions) -> ReadError:
    widest = max((cells for _, cells in rows[:HEADER_ROWS]), key=len, default=())
    check_choices(widest, options)
    cause = (
        f"no column of speech was recognised among {_listing(widest)}: name it, or give its "
        "number, and likewise the speakers' column"
    )
    return unreadable(cause, "text_column", _offered(widest))


def unit_of(heading: object) -> str | None:
    """The unit that a heading ends with.

    >>> unit_of("start_ms"), unit_of("Time (seconds)"), unit_of("startTime")
    ('ms', 's', None)
    """
    words = _WORD.findall(str(heading)[:80])
    return _UNITS.get(words[-1].lower()) if words else None


def _choices(options: ReadOptions, headings: Sequence[Any]) -> dict[str, Sequence[str]]:
    """The columns that the user has named for each role."""
    choices: dict[str, Sequence[str]] = {
        role: [name]
        for role in ("text", "speaker", "start", "end")
        if (name := getattr(options, f"{role}_column"))
    }
    if keys := options.conversation_column:
        choices["conversation"] = [
            part.strip()
            for key in ([keys] if isinstance(keys, str) else keys)
            for part in ([key] if _named(key, headings) else key.split(","))
        ]
    return choices


def _named(name: str, headings: Sequence[Any]) -> list[int]:
    for spell in (str.strip, _letters):
        wanted = spell(name)
        if found := [i for i, each in enumerate(headings) if wanted and spell(str(each)) == wanted]:
            return found[:1]
    return [int(name) - 1] if name.isdecimal() and 0 < int(name) <= len(headings) else []


@lru_cache(maxsize=1024)
def heading_key(heading: str) -> str:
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


def _offered(headings: Sequence[Any]) -> list[str]:
    return [text_of(each)[:200] for each in headings[:100] if text_of(each)]
