"""Transcript documents, whose turns are either headed or prefixed."""

from streams.transcripts.dates import date_in
from streams.transcripts.layouts.bare_names import with_colons_after_names
from streams.transcripts.layouts.headed import headed_turns, is_header, with_names_beside_times
from streams.transcripts.layouts.labels import split_label
from streams.transcripts.layouts.markdown import Line, lines_of
from streams.transcripts.layouts.metadata import attendees_of, date_of, title_of
from streams.transcripts.layouts.names import FIELDS
from streams.transcripts.layouts.notes import turns_and_notes
from streams.transcripts.layouts.prefixed import labelled_lines, prefixed_turns
from streams.transcripts.layouts.rewrites import with_usual_lines
from streams.transcripts.layouts.turns import Turn, cues_of, without_drafts
from streams.transcripts.parsed import ParsedTranscript, heading_note
from streams.transcripts.people import spell_alike
from streams.transcripts.plausibility import Leftovers, check_document
from streams.transcripts.words import SENTENCE_ENDS

_MOST_UNNAMED_WORDS = 25  # above the first name, where anything longer is a summary


def read_text(raw: list[str], date_order: str | None, *, checked: bool = True) -> ParsedTranscript:
    """Unless `checked`, the text is taken for a transcript however little it looks like one."""
    everything = lines_of(raw)
    lines, notes = turns_and_notes(everything)
    lines = with_names_beside_times(with_usual_lines(lines))
    labelled = labelled_lines(lines)
    headed = headed_turns(lines, sum(bool(label and label.rest) for _, label in labelled))
    if not headed and (named := with_colons_after_names(lines)) is not lines:
        labelled = labelled_lines(named)
    turns, others = headed or prefixed_turns(labelled, notes)

    first = turns[0].place if turns else 0
    above = [line for line in others if line.place < first]
    prose = [line for line in above if _is_prose(line)]
    # A remark or two above the first name are speech, unless they are part of a heading.
    is_bare = not headed and not notes and len(above) <= len(prose) + 1 <= 3
    if not checked or (is_bare and all(_words(line) < _MOST_UNNAMED_WORDS for line in prose)):
        turns[:0] = [Turn(line.place, None, [line.text]) for line in prose]
        others = sorted({*others} - {*prose})

    cues, origin = cues_of(turns, date_order)
    cues = without_drafts(cues)
    if checked:
        check_document(cues, _leftovers(everything, turns, prose))
    passed_over = sorted(notes + others)
    spelling = [] if headed else spell_alike(cues)
    transcript = ParsedTranscript.of(
        cues, notes=heading_note(each.place for each in passed_over) + spelling
    )
    heading = [line for line in passed_over if line.place < first]
    transcript.title, transcript.origin = title_of(heading), origin
    dated = next((turn.date for turn in turns if turn.date), "")
    transcript.date = date_in(dated, date_order) or date_of(heading, date_order)
    transcript.attendees = attendees_of(heading, {cue.speaker for cue in cues if cue.speaker})
    return transcript


def _leftovers(lines: list[Line], turns: list[Turn], prose: list[Line]) -> Leftovers:
    names = {turn.speaker for turn in turns}
    return Leftovers(
        structure=sum(line.is_heading or line.is_item or line.text[0] in "|`" for line in lines),
        unexplained={line.place: _words(line) for line in prose},
        absorbed=[
            turn.place
            for turn in turns
            for text in turn.lines[1:]
            if text in names or is_header(text) or (turn.start and _begins_with(text, names))
        ],
    )


def _begins_with(text: str, names: set[str | None]) -> bool:
    label = split_label(text)
    return label is not None and label.name in names


def _is_prose(line: Line) -> bool:
    label = split_label(line.text)
    is_dated = line.text[0].isdigit() and date_in(line.text[:12])
    if line.is_heading or line.is_item or is_dated or (label and label.name.lower() in FIELDS):
        return False
    # A long line without a full stop is prose too, unless it is a list of names or keywords.
    return line.text.endswith(SENTENCE_ENDS) or _words(line) > max(16, 4 * line.text.count(","))


def _words(line: Line) -> int:
    return line.text.count(" ") + 1
