"""Zoom's chat files: who typed what, without reactions, quotations or private messages."""

import re
from dataclasses import dataclass, field
from itertools import takewhile

from streams.transcripts.clock import HOUR, past_midnight, seconds
from streams.transcripts.dates import date_in
from streams.transcripts.errors import noted
from streams.transcripts.parsed import Cue, ParsedTranscript, count_from_first

_TIME = r"(?P<date>\d{4}-\d\d-\d\d )?(?P<time>\d\d:\d\d:\d\d)"
# Beside a cloud recording, timed from its start.
_RECORDED = re.compile(rf"{_TIME}\t(?P<name>[^\t]{{1,200}}):(?:\t|$)(?P<to>)")
# Saved on a computer, by the time of day. These are each language's "from" and "to".
_FROM_TO = {
    "From": "[Tt]o", "Von": "[Aa]n", "De": "a|à|para", "Da": "a", "Van": "aan|naar", "Od": "do",
    "От": "[Кк]ому", "開始": "終了|に", "발신자|시작": "수신자", "从|發自": "到|对|對",
    "Från": "[Tt]ill", "Dari": "[Kk]e(?:pada)?", "Từ": "[Đđ]ến",
}  # fmt: skip
_SAVED = [
    re.compile(rf"{_TIME}\s++{form}\s?[:：](?:\s|$)")
    for form in (
        *(
            # The last "to" counts, since a name may have one. Older versions give no recipient.
            rf"(?:{sent_by})\s++(?P<name>(?:(?!: ).){{1,120}}(?=\s(?:{to})\s)|.{{1,120}}?)"
            rf"(?:\s++(?:{to})\s++(?P<to>[^:]{{1,120}}?))?"
            for sent_by, to in _FROM_TO.items()
        ),
        r"(?P<name>[^:]{1,120}?)\s++[对對]\s++(?P<to>所有人|[^:]{1,120}?[)）])",
    )
]
# "Ana(Direct Message)" in any language. "Everyone (in Meeting)" is not private.
_PRIVATE = re.compile(
    r"(?!(?:Everyone|Alle|Todos|Tout le monde|Tutti|Iedereen)\b).*[(（].*[)）]", re.IGNORECASE
)
# A quotation is a message or its start, and its marks and the words around it vary by language.
_QUOTED = r"[\"“„«「].{0,5000}?[\"”“»」]"
_REACTION = re.compile(
    r"(?:Reacted to|Heeft gereageerd op|A réagi à|Se ha reaccionado a|Reaccionó a|Reagiu a"
    r"|Ha reagito a|Hat auf(?=.*reagiert$)|Отреагировал)"
    r".+\s(?:with|met|avec|con|com|mit|с помощью)\s[\W\d]{1,20}(?:reagiert)?"
    r"|Removed an? [\W\d]{1,20}(?:reaction )?from .+"
    rf"|已使用.{{1,20}}回应.+|{_QUOTED} ?に.{{1,20}}で反応しました"
    r"|(?:add|remove) ?[^\w\x00-\x7f]+"
    # In any other language: a few words, the start of a message in quotation marks, and an emoji.
    r"|(?:\S+ ){0,5}[\"“„«].{10,30}\.\.\.[\"”“»](?: \w+){0,3} ?"
    r"[\u2190-\u2bff\U0001f000-\U0001faff]\W{0,10}(?: \w+){0,2}",
    re.DOTALL,
)
_REPLY = re.compile(
    r"(?:Replying to|Antwoord verzenden naar|Répondre à|Respondiendo a|Respondendo a|Antwort auf"
    rf"|In risposta a|回复)\s?"
    rf"(?:{_QUOTED}(?= *+\n\n)|{_QUOTED}(?= *+(?:\n|$))|[^\n]*)"
    rf"|(?:\S+ ){{0,4}}[\"“„«「].{{10,30}}\.\.\.[\"”“»」][^\n]{{0,10}}(?=\n\s*\n)",
    re.DOTALL,
)
# Newer versions list the reactions under their message, as in `Ana, Bo:👍`.
_TALLY = re.compile(r"\n[^\n:]{1,300}:[^\w\x00-\x7f]{1,12}$", re.MULTILINE)


@dataclass(slots=True)
class ChatLog:
    """Times are as written: from the recording's start, or from midnight if `wall_clock`."""

    messages: list[Cue] = field(default_factory=list)
    reactions: list[Cue] = field(default_factory=list)
    private: list[int] = field(default_factory=list)  # their places, since they are not kept
    wall_clock: bool = False
    date: str | None = None
    is_understood: bool = True


def is_chat(lines: list[str]) -> bool:
    """Whether these are a chat file's first lines. A title may come before its first message."""
    filled = [line for line in lines if line]
    timed = [line for line in filled if re.match(_TIME, line)]
    above = takewhile(lambda line: not _header(line), filled)
    titles = [not line.endswith((".", "?", "!")) for line in above]
    return (
        len(titles) < 3 and all(titles) and sum(map(bool, map(_header, timed))) > len(timed) * 0.7
    )


def is_saved_message(line: str) -> bool:
    """Whether a line begins a message of a chat that someone has pasted below a transcript."""
    found = _header(line)
    return found is not None and bool(found["to"])


def read_chat(lines: list[str]) -> ChatLog:
    headers = [(index, found) for index, line in enumerate(lines) if (found := _header(line))]
    if not headers:
        return ChatLog(is_understood=not any(lines))
    log = ChatLog()
    first = headers[0][1]
    log.wall_clock = first.re is not _RECORDED or seconds(first["time"]) >= 3 * HOUR
    log.date = date_in(first["date"] or "")
    times = past_midnight([seconds(header["time"]) for _, header in headers])
    ends = [*(index for index, _ in headers[1:]), len(lines)]
    for (index, header), end, time in zip(headers, ends, times, strict=True):
        text = "\n".join([lines[index][header.end() :], *lines[index + 1 : end]]).strip()
        if _PRIVATE.fullmatch(header["to"] or ""):
            log.private.append(index + 1)
        elif len(text) < 6000 and _REACTION.fullmatch(text):
            log.reactions.append(Cue(index + 1, header["name"].strip(), text, time))
        else:
            reply = _REPLY.match(text)
            text = text[reply.end() :] if reply else text
            text = _TALLY.sub("", text)
            log.messages.append(Cue(index + 1, header["name"].strip(), text, time))
    return log


def as_transcript(log: ChatLog) -> ParsedTranscript:
    """A chat file that is read by itself, so that its messages are the conversation."""
    origin = count_from_first(log.messages) if log.wall_clock else None
    notes = noted("passed over as reactions", (cue.place for cue in log.reactions))
    notes += noted("private messages were left out", log.private)
    transcript = ParsedTranscript.of(log.messages, notes=notes)
    transcript.date, transcript.origin = log.date, origin
    return transcript


def _header(line: str) -> re.Match[str] | None:
    forms = (_RECORDED, *_SAVED) if line[:1].isdigit() else ()
    return next(filter(None, (form.match(line) for form in forms)), None)
