"""What conversation researchers save: ELAN, Praat's TextGrid, TalkBank's CHAT and NIST's STM."""

import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from html import unescape

from streams.transcripts.dates import date_in
from streams.transcripts.errors import quoted, unreadable
from streams.transcripts.parsed import Cue, ParsedTranscript
from streams.transcripts.people import person_of
from streams.transcripts.words import Word, runs

_STM_LINE = re.compile(
    r"(\S++)[ \t]++\S++[ \t]++(\S++)[ \t]++(\d++\.?\d*+)[ \t]++(\d++\.?\d*+)"
    r"(?:[ \t]++<[^<>\s]*+>)?(?:[ \t]++(.*))?"
)
_SIGNATURES = {
    "eaf": re.compile(r"\s*+(?:<\?xml[^>]*+>\s*+)?(?:<!--.*?-->\s*+)?<ANNOTATION_DOCUMENT", re.S),
    "textgrid": re.compile(r'\s*+File type = "ooTextFile[^\n]*+\s*+[^\n]{0,30}TextGrid'),
    "cha": re.compile(r"\s*+@(?:UTF8|Begin|Font:|PID:)"),
}
# Words in a tier's name that say what it holds, rather than whose it is.
_OTHER_TIER = re.compile(
    r"(?<![a-z])(?:phon(?:e|eme|etic)?|syll(?:able)?|tone|gloss|pos|morph|gesture|gaze|comment|note"
    r"|transl(?:ation)?|topic|event|noise|silence|code|ft|mb|ge|ipa)s?(?![a-z])",
    re.IGNORECASE,
)
_SPEECH_TIER = re.compile(
    r"[\s_@-]*+(?<![a-z])(?:word|utterance|sentence|transcript(?:ion)?|text|speech|talk|ortho"
    r"|default|tx|ref)s?(?![a-z])[\s_@-]*+",
    re.IGNORECASE,
)
_SILENCE = re.compile(r"<[^<>]*>|\{\w+\}|sil|sp|spn|#|_+|\+|IGNORE_TIME_SEGMENT_IN_SCORING", re.I)
_TAG = re.compile(r"</?[A-Za-z_-]{1,30}/?>")  # a transcriber's, such as <UNSURE> or <laugh/>
# CHAT's marks for words that were not made out, for pauses and endings, and inside compounds.
_CHAT_MARK = re.compile(r"\b(?:xxx|yyy|www)\b|^0(?= |$)|[‡„_]|\+[/\"!,<^+]*+")

Tier = tuple[str, str | None, list[Word]]  # its name, its participant, and its annotations


def annotation_format(start: str) -> str | None:
    for kind, signature in _SIGNATURES.items():
        if signature.match(start):
            return kind
    lines = [line.strip() for line in start.split("\n")[:50]]
    found = [_STM_LINE.fullmatch(line) for line in lines if line and not line.startswith(";;")]
    return "stm" if len(found) > 1 and all(found) and "<NA>" not in start else None


def _read_elan(text: str) -> list[ParsedTranscript]:
    from rustling.elan import ELAN

    with _parsing("ELAN"):
        (tiers,) = ELAN.from_strs([text.lstrip()], parallel=False).tiers()
    found: list[Tier] = []
    for tier in tiers.values():
        if tier.parent_id is not None:  # it comments on another tier
            continue
        # Field linguists number their utterances on one tier, and write them on the next.
        children = (tiers[name] for name in tier.child_ids or () if name in tiers)
        numbered = re.match(r"ref\b", tier.id, re.IGNORECASE)
        notes = (next(children, tier) if numbered else tier).annotations
        words = [Word(None, a.value, _seconds(a.start_time), _seconds(a.end_time)) for a in notes]
        found.append((tier.id, tier.participant, words))
    return [_from_tiers(found)]


def _read_textgrid(text: str) -> list[ParsedTranscript]:
    from rustling.textgrid import IntervalTier, TextGrid

    # The library garbles all but ASCII in this format, so the rest passes through it escaped.
    lines = "\n".join(filter(str.strip, text.replace("&", "&amp;").split("\n")))
    escaped = lines.encode("ascii", "xmlcharrefreplace").decode()
    with _parsing("TextGrid"):
        (tiers,) = TextGrid.from_strs([escaped], parallel=False).tiers()
    found: list[Tier] = [
        (
            unescape(tier.name),
            None,
            [Word(None, unescape(each.text), each.xmin, each.xmax) for each in tier.intervals],
        )
        for tier in tiers
        if isinstance(tier, IntervalTier)
    ]
    return [_from_tiers(found)]


def _read_cha(text: str) -> list[ParsedTranscript]:
    from rustling.chat import CHAT

    with _parsing("CHAT"):
        chat = CHAT.from_strs([text], parallel=False, strict=False, mor_tier=None, gra_tier=None)
        said = [each for each in chat.utterances() if each.participant]
        nobody = {
            each.code for each in chat.participants() if each.name and not person_of(each.name)
        }
    cues = []
    for place, each in enumerate(said, 1):
        start, end = each.time_marks or (None, None)
        words = " ".join(_CHAT_MARK.sub(" ", each.audible or "").split())
        speaker = None if each.participant in nobody else each.participant
        cues.append(Cue(place, speaker, words, _seconds(start), _seconds(end)))
    transcript = ParsedTranscript.of(cues, "utterance")
    dated = re.search(r"^@Date:(.*)", text, re.MULTILINE)
    transcript.date = dated and date_in(dated[1])
    return [transcript]


def _read_stm(text: str) -> list[ParsedTranscript]:
    recordings: dict[str, list[Cue]] = {}
    for place, line in enumerate(map(str.strip, text.split("\n")), 1):
        if found := _STM_LINE.fullmatch(line):
            name, speaker, start, end, words = found.groups("")
            if not _SILENCE.fullmatch(words):
                cue = Cue(place, speaker, words, float(start), float(end))
                recordings.setdefault(name, []).append(cue)
        elif line and not line.startswith(";;"):
            raise unreadable(f"line {place}: {quoted(line)} is not a line of STM")
    transcripts = []
    for name, cues in recordings.items():
        transcripts.append(transcript := ParsedTranscript.of(cues))
        transcript.conversation, transcript.order = name, "time"
    return transcripts


def _from_tiers(tiers: list[Tier]) -> ParsedTranscript:
    """Each person's speech is on one tier: the one with the longest annotations, if several."""
    chosen: dict[str | None, tuple[str, list[Word]]] = {}
    for name, participant, annotations in tiers:
        plain = (
            each._replace(text=" ".join(_TAG.sub("", each.text).split())) for each in annotations
        )
        said = [each for each in plain if not _SILENCE.fullmatch(each.text or "#")]
        if said and not _OTHER_TIER.search(name):
            speaker = (participant or "").strip() or _SPEECH_TIER.sub(" ", name).strip() or None
            if speaker not in chosen or _length(said) > _length(chosen[speaker][1]):
                chosen[speaker] = name, said
    words = sorted(
        (each._replace(speaker=speaker) for speaker, (_, said) in chosen.items() for each in said),
        key=lambda each: each.start or 0.0,
    )
    if len(words) > 5 and _length(words) < 1.1:  # aligned word by word
        words = runs(words, sentences=True)
    used = {name for name, _ in chosen.values()}
    others = [name for name, _, said in tiers if name not in used and any(w.text for w in said)]
    notes = [f"tiers passed over, as not speech: {', '.join(map(quoted, others[:10]))}"]
    cues = (Cue(place, *each) for place, each in enumerate(words, 1))
    return ParsedTranscript.of(cues, "annotation", notes if others else ())


def _length(annotations: list[Word]) -> float:
    return sum(len(each.text.split()) for each in annotations) / len(annotations)


def _seconds(milliseconds: int | None) -> float | None:
    return None if milliseconds is None else milliseconds / 1000


@contextmanager
def _parsing(kind: str) -> Iterator[None]:
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except BaseException as error:
        # A panic in the library's Rust code is no Exception.
        if not isinstance(error, Exception) and type(error).__name__ != "PanicException":
            raise
        raise unreadable(f"it is not an intact {kind} file ({str(error)[:200]})") from None


READERS: dict[str | None, Callable[[str], list[ParsedTranscript]]] = {
    "eaf": _read_elan,
    "textgrid": _read_textgrid,
    "cha": _read_cha,
    "stm": _read_stm,
}
