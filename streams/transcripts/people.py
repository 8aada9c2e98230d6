"""From the labels that a file has to the people who spoke."""

import re
from collections import Counter
from collections.abc import Callable
from functools import cache, lru_cache

from assistant.fields import clean_name
from assistant.limits import MAX_SPEAKERS
from assistant.messages import Utterance
from streams.transcripts.errors import ReadError, quoted, unreadable
from streams.transcripts.parsed import Cue, ParsedTranscript

# What tools write for nobody in particular. "Unknown Speaker 2" is somebody.
_NOBODY = re.compile(
    r"\W*+(?:(?:unknown|unidentified|unattributed|unassigned|unnamed|undefined)"
    r"(?:[ _-](?:speaker|participant|user|voice))?|(?:speaker|spk)[ _-]?(?:unknown|\?+|none)"
    r"|(?:no|multiple)[ _]speakers?|(?-i:UU)|\?+|unbekannt(?:er sprecher)?"
    r"|(?:locuteur |intervenant )?inconnu|(?:hablante |orador )?desconocido"
    r"|(?:falante |orador )?desconhecido|onbekende spreker|不明な話者|未知发言人)\W*+",
    re.IGNORECASE,
)
# Sound that someone shared, in Meet and in Zoom.
_SHARED = re.compile(
    r"(.+?)(?:['’]s? [Pp]resentation| \(Presentation\)|さんのプレゼンテーション)"
    r"|(?:Audio shared by|Presentación de|Présentation de|Präsentation von|Apresentação de) (.+)"
)
_LETTERS = r"[^\W\d_]+(?: [^\W\d_]+)*"
_NUMBER = re.compile(r"\d+")
_PATTERN_SECONDS = 0.1  # for one label


def person_of(label: str) -> str | None:
    """
    >>> person_of("Unknown Speaker"), person_of("Speaker 2")
    (None, 'Speaker 2')
    """
    return None if _NOBODY.fullmatch(label) or not label.strip("?") else label


@lru_cache(maxsize=1024)
def sharer_of(label: str) -> str:
    """
    >>> sharer_of("Ana Li's Presentation"), sharer_of("Ana Li")
    ('Ana Li', 'Ana Li')
    """
    shared = _SHARED.fullmatch(label)
    return (shared[1] or shared[2]).strip() if shared else label


def name_people(
    transcripts: list[ParsedTranscript], pattern: str | None, *, checked: bool = True
) -> None:
    """Replace each label by its person.

    Raises:
        ReadError: The labels cannot be people's, or the pattern fits none.
    """
    find = cache(_finder(pattern)) if pattern else None
    fitted = False
    for transcript in transcripts:
        said = [each for each in transcript.messages if isinstance(each, Utterance)]
        people: dict[str | None, str | None] = {None: None}
        for label in {each.speaker for each in said if each.speaker}:
            name = find(label) if find else None
            fitted = fitted or name is not None
            person = (name or label) if transcript.native else person_of(name or label)
            people[label] = person and clean_name("speaker", person)
        for each in said:
            each.speaker = people[each.speaker]
        if checked and not transcript.native:
            _check_head_count([each.speaker for each in said if each.speaker], transcript, pattern)
    if checked and pattern and not fitted:
        raise unreadable(f"{quoted(pattern)} fits no speaker's label", "speaker_pattern")


def spell_alike(cues: list[Cue]) -> list[str]:
    """Give names that were typed in different letter case their usual one. Returns any note."""
    counts = Counter(cue.speaker for cue in cues if cue.speaker)
    usual: dict[str, str] = {}
    spelling = {
        name: usual.setdefault(" ".join(name.casefold().split()), name)
        for name, _ in counts.most_common()
    }
    changed = [name for name in spelling if spelling[name] != name]
    if not changed:
        return []
    for cue in cues:
        cue.speaker = cue.speaker and spelling[cue.speaker]
    example = f"{quoted(changed[0])} and {quoted(spelling[changed[0]])}"
    return [f"names that differ only in case or spacing are one person, such as {example}"]


def _finder(pattern: str) -> Callable[[str], str | None]:
    import regex  # unlike `re`, it can give up: the pattern may come from a server's user

    try:
        # Compiling spells out each repetition, so nested counts could fill the memory.
        if sum(map(len, re.findall(r"\{[\s,]*+(\d+)", pattern))) > 4:
            raise regex.error("its repeat counts are too large")
        compiled = regex.compile(pattern)
    except (regex.error, RecursionError, ValueError, KeyError) as error:
        cause = f"{quoted(pattern)} is not a usable regular expression: {error}"
        raise unreadable(cause, "speaker_pattern") from None

    def find(label: str) -> str | None:
        try:
            found = compiled.search(label, timeout=_PATTERN_SECONDS)
        except (TimeoutError, MemoryError):
            raise unreadable(f"{quoted(pattern)} takes too long", "speaker_pattern") from None
        return (found and (found[min(1, compiled.groups)] or "").strip()) or None

    return find


def _check_head_count(labels: list[str], transcript: ParsedTranscript, pattern: str | None) -> None:
    people = set(labels)
    hardly_recur = not pattern and len(people) > 0.8 * len(labels)
    if hardly_recur and len(people) > 3:
        # As in `1.Pink.7`: a group's number, a name, and a count of that person's utterances.
        stems = {_NUMBER.sub("", label) for label in people}
        counted = len(people) >= 20 or all(len(_NUMBER.findall(each)) > 1 for each in people)
        if counted and 1 < len(stems) <= len(people) / 2 and re.search(_LETTERS, labels[0]):
            raise _too_many(labels, [_LETTERS])
    if transcript.table and len(people) > MAX_SPEAKERS and not hardly_recur:
        cause = (
            f"it has {len(people):,} speakers, and a meeting holds {MAX_SPEAKERS}: "
            "if it is many conversations, name the columns that tell them apart"
        )
        raise ReadError("too_many_speakers", cause, "conversation_column", transcript.table.columns)
    if hardly_recur and 50 <= len(people) <= MAX_SPEAKERS:
        raise _too_many(labels, [_LETTERS, ".+"])


def _too_many(labels: list[str], patterns: list[str]) -> ReadError:
    cause = (
        f"{len(set(labels)):,} speakers for {len(labels):,} utterances cannot be right, with "
        f"labels such as {quoted(labels[0])}: give a pattern that finds the name in a label, "
        f"such as {' or '.join(map(quoted, patterns))}"
    )
    return unreadable(cause, "speaker_pattern", patterns)
