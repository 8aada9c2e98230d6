"""Transcript documents, whose turns are either headed or prefixed."""

from streams.transcripts.layouts.document import Line, lines_of
from streams.transcripts.layouts.headed import headed_turns, with_names_beside_times
from streams.transcripts.layouts.labels import split_label
from streams.transcripts.layouts.names import FIELDS, SENTENCE_ENDS
from streams.transcripts.layouts.prefixed import labelled_lines, prefixed_turns
from streams.transcripts.layouts.turns import Turn, cues_of
from streams.transcripts.transcript import Transcript, heading_note, spell_alike


def read_text(raw: list[str]) -> Transcript:
    lines, passed_over = lines_of(raw)
    lines = with_names_beside_times(lines)
    labelled = labelled_lines(lines)
    count = sum(bool(label and label.rest) for _, label in labelled)
    headed = headed_turns(lines, count)
    turns, others = headed or prefixed_turns(labelled)
    # What reads like speech is kept, even above the first name.
    first = turns[0].place if turns else 0
    spoken = [line for line in others if line.place < first and _is_speech(line)]
    turns[:0] = [Turn(line.place, None, [line.text]) for line in spoken]
    passed_over += sorted({line.place for line in others} - {line.place for line in spoken})
    cues = cues_of(turns)
    return Transcript.of(
        cues, notes=heading_note(passed_over) + ([] if headed else spell_alike(cues))
    )


def _is_speech(line: Line) -> bool:
    label = split_label(line.text)
    if line.is_heading or (label and label.name.lower() in FIELDS):
        return False
    # A long line without a full stop is speech too, unless it is a list of names or keywords.
    words = line.text.count(" ")
    return line.text.endswith(SENTENCE_ENDS) or words > max(15, 4 * line.text.count(","))
