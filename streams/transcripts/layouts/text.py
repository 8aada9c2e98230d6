"""Transcript documents, whose turns are either headed or prefixed."""

from streams.transcripts.layouts.document import Line, lines_of
from streams.transcripts.layouts.headed import headed_turns, with_names_beside_times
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
    is_sentence = line.text.endswith(tuple(".?!…。？！")) or line.text.count(" ") > 15
    return is_sentence and not line.is_heading and ": " not in line.text[:30]
