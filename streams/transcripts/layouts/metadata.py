"""What a document's heading says about its meeting: its title, its date and who attended."""

import re
from itertools import pairwise

from streams.transcripts.dates import date_in
from streams.transcripts.layouts.markdown import Line
from streams.transcripts.layouts.names import FIELDS, likeness
from streams.transcripts.words import SENTENCE_ENDS

_ATTENDEES = re.compile(
    r"(?:attendees|participants|present|teilnehmer|asistentes|participantes|partecipanti"
    r"|deelnemers|参加者|出席者)(?: ?[:：]\s*(.*))?",
    re.IGNORECASE,
)
_TITLE_FIELD = re.compile(r"(?:meeting )?(?:title|subject|topic|name): ?(.+)", re.IGNORECASE)
# Meet and Teams add the time and the kind of file.
_ADDITIONS = re.compile(r"(?: \(\d{4}-\d\d-\d\d[^()]*\))? [-–—] Transcript$|-\d{8}_\d{6}.*")
_LINES = 40


def title_of(heading: list[Line]) -> str | None:
    fields = (found[1] for line in heading[:_LINES] if (found := _TITLE_FIELD.fullmatch(line.text)))
    firsts = (
        line.text
        for line in heading[:2]
        if ": " not in line.text and not line.text.endswith(SENTENCE_ENDS) and len(line.text) < 150
        if len(re.findall(r"[^\W\d_]", line.text)) > (12 if date_in(line.text) else 1)
    )
    title = _ADDITIONS.sub("", next(fields, "") or next(firsts, "")).strip("\"' ")
    return title if title and title.lower() not in (*FIELDS, "summary keywords") else None


def date_of(heading: list[Line], date_order: str | None) -> str | None:
    # A summary's sentences may be about any day.
    short = (line.text for line in heading[:_LINES] if line.text.count(" ") < 15)
    return next(filter(None, (date_in(text, date_order) for text in short)), None)


def attendees_of(heading: list[Line], speakers: set[str]) -> list[str]:
    """The names after "Attendees". Those of speakers may have commas of their own."""
    for line, following in pairwise([*heading[:_LINES], None]):
        if line and (found := _ATTENDEES.fullmatch(line.text)):
            listing = found[1] or (following.text if following else "")
            known = [name for name in speakers if "," in name and name in listing]
            for name in known:
                listing = listing.replace(name, "")
            names = [name.strip() for name in re.split(r"[,;、](?![^()]{0,50}\))", listing)]
            names = sorted(known) + [name for name in names if name and likeness(name)]
            # A list that has none of the speakers spells its names another way, or is no list.
            spelled = {*names, *(name.partition(" (")[0] for name in names)}
            return names if len(speakers & spelled) > len(speakers) / 2 else []
    return []
