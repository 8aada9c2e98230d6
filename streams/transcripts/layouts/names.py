"""Telling a speaker's name from speech that only looks like one."""

import re
from collections import Counter
from enum import IntEnum
from functools import lru_cache

from assistant.speech.lexicon import HANGING, OPENERS, word_set
from streams.transcripts.words import SENTENCE_ENDS

# What comes before a colon in a document's heading, or in notes and speech, but names nobody.
FIELDS = word_set(
    "date,time,title,subject,topic,location,venue,place,duration,length,attendees,attendee,"
    "participants,present,absent,apologies,invited,speakers,agenda,summary,keywords,meeting,"
    "meeting id,meeting title,meeting date,project,recording,recorded,transcript,language,source,"
    "file,link,url,start,end,start time,end time,purpose,created,exported,generated,version,note,"
    "notes,nb,ps,re,reminder,action,actions,action item,action items,next steps,todo,to do,"
    "decision,decisions,update,example,warning,important,caveat,problem,result,reason,option,"
    "first,second,third,next,finally,also,so,okay,ok,yes,well,look,listen,remember,again,plus,"
    "one,two,three,total,cost,budget,deadline,status,pros,cons,fyi,http,https,mailto,today,"
    "tomorrow,monday,tuesday,wednesday,thursday,friday,saturday,sunday,datum,ort,thema,"
    "teilnehmer,fecha,asistentes,lieu,objet,日時,場所,議題,参加者,出席者,日期,"
    "时间,地点,overview,description,outline,highlights,takeaways,key takeaways,key points,"
    "outcome,conclusion,context,background,references,resources,links,slides,video,audio,tags,"
    "author,license,usage,install,installation,requirements,transcribed by,scribe,note taker,"
    "notetaker,meeting notes,meeting duration,meeting date/time,date/time,date and time,"
    "zusammenfassung,resumen,résumé,resumo,riepilogo,samenvatting,要約,概要,摘要",
    ",",
)
_NUMBERED = re.compile(r"(?:step|item|option|point|phase|part|slide|page|plan|agenda item) \w\w?")
_ASIDE = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")  # pronouns, a team, a company
_AFFILIATION = re.compile(r" [|/–—-] ")
_HANDLE = re.compile(r"[\d@_]")
_DATED = re.compile(r"\d:\d\d|\b\w+ \d{1,2},? 20\d\d|\b\d{1,2} \w+ 20\d\d")
_NEVER = re.compile(r"[?!•。、，？！]|://|,$")
_PARTICLES = word_set("de del der den di da do dos du la le van von bin al el y of and &")
_PROSE = (OPENERS | HANGING) - _PARTICLES


class Likeness(IntEnum):
    NEVER = 0  # "Date", "Really? Why"
    PROSE = 1  # "and the point is": a name only if it keeps coming back
    POSSIBLE = 2  # "pell", "Conference room"
    NAME = 3  # "Quandt, Mirela (R&D)", "SPEAKER_00"


@lru_cache(maxsize=512)
def likeness(label: str) -> Likeness:
    """How much a label looks like a name, taken by itself."""
    bare = _ASIDE.sub("", label.removeprefix("Audio shared by ")).strip() or label  # as Zoom has it
    if _DATED.search(bare):
        return Likeness.NEVER
    bare = _AFFILIATION.split(bare, 1)[0]
    if bare.lower() in FIELDS or _NUMBERED.fullmatch(bare.lower()):
        return Likeness.NEVER
    if _NEVER.search(bare) or not any(map(str.isalnum, bare)):
        return Likeness.NEVER
    words = bare.split()
    if _is_prose(words):
        return Likeness.PROSE
    lower = [word for word in words if word.islower() and not _HANDLE.search(word)]
    if lower and (len(lower) == len(words) or not _PARTICLES.issuperset(lower)):
        return Likeness.POSSIBLE if len(words) <= 6 else Likeness.PROSE
    return Likeness.NAME if len(words) <= 12 else Likeness.PROSE


def may_be_name(text: str, least: Likeness = Likeness.NAME) -> bool:
    if len(text) > 60 or ":" in text or text.endswith(SENTENCE_ENDS) or text.isdigit():
        return False
    return likeness(text) >= (Likeness.POSSIBLE if " " not in text else least)


def name_lines(counts: Counter[str], cues: int) -> set[str]:
    """The names among lines that stand where a name might: none, unless most cues have one."""
    looks = {line: likeness(line) for line in counts if ": " not in line and line[-1] != ":"}
    names = {
        line
        for line, look in looks.items()
        if look >= (Likeness.PROSE if counts[line] > 2 else Likeness.POSSIBLE)
        and (line[-1] != "." or (" " in line and look is Likeness.NAME))
    }
    sure = sum(counts[name] for name in names if counts[name] > 1 or looks[name] is Likeness.NAME)
    named = sum(counts[name] for name in names)
    return names if named >= 0.75 * cues and sure >= cues / 2 else set()


def _is_prose(words: list[str]) -> bool:
    if len(words) == 1:  # or a clause in a script without spaces
        return len(words[0]) > 12 and words[0][0] >= "\u2e80"
    if any(word.endswith(".") and len(word) > 6 for word in words[:-1]):
        return True
    # "Will Smith" and "So Yeon" are names; "So yeah" and "One option" are not.
    if any(word.islower() for word in words) and words[0].lower().strip(",") in _PROSE:
        return True
    return any(word.strip(",") in _PROSE for word in words[1:])
