"""The corpora as the built-in recogniser might have heard them, and forecasts from that."""

from collections.abc import Mapping, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from msgspec.structs import replace

from assistant.evaluation.corpora import CorpusMeeting
from assistant.evaluation.recorder import record
from assistant.evaluation.reshape import Speech
from assistant.evaluation.scores import r2
from assistant.evaluation.tables import Table, cells
from assistant.evaluation.workers import Workers
from assistant.forecast.ensemble import Ensemble
from assistant.forecast.examples import Examples
from assistant.recording import as_recorded, utterance_id


class Errors(NamedTuple):
    words: float = 0  # the word error rate
    wrong_speaker: float = 0  # shares of the utterances
    unknown_speaker: float = 0


# Of the order measured in docs/listening.md.
HEARING = {
    "no errors": Errors(),
    "own microphones": Errors(words=0.26, wrong_speaker=0.01),
    "one shared microphone": Errors(words=0.26, wrong_speaker=0.08, unknown_speaker=0.02),
}


def misheard(meeting: CorpusMeeting, errors: Errors) -> Speech:
    """The same utterances in the same order, with errors drawn independently.

    Of the wrong words, half are lost, two in five are swapped for another of the meeting, and the
    rest are added. A wrong speaker is any of the others.
    """
    rng = Random(meeting.id)
    vocabulary = [word for said in meeting.speech for word in said.text.split()]
    people = list(dict.fromkeys(said.speaker for said in meeting.speech if said.speaker))

    def heard_as(word: str) -> list[str]:
        if rng.random() >= errors.words:
            return [word]
        other = rng.choice(vocabulary)
        return rng.choices([[other], [], [word, other]], [4, 5, 1])[0]

    speech = []
    for said in meeting.speech:
        speaker, luck = said.speaker, rng.random()
        if luck < errors.unknown_speaker:
            speaker = None
        elif luck < errors.unknown_speaker + errors.wrong_speaker:
            speaker = rng.choice([name for name in people if name != speaker] or [speaker])
        text = " ".join(heard for word in said.text.split() for heard in heard_as(word))
        speech.append(replace(said, speaker=speaker, text=text or said.text))
    return speech


def mishearing_table(
    meetings: Sequence[CorpusMeeting], without: Mapping[str, Ensemble], workers: Workers
) -> Table:
    """Forecasts from what was heard, scored against who really spoke."""
    rows = []
    for corpus, model in without.items():
        own = [meeting for meeting in meetings if meeting.corpus == corpus]
        rows.append([corpus])
        for errors in HEARING.values():
            tasks = [partial(_examples, meeting, errors) for meeting in own]
            examples = Examples.join(workers.run(f"Mishearing {corpus}", tasks))
            examples = examples.where(examples.is_scored)
            scores = r2(model.predict(examples).acts, examples.future)
            rows[-1].append(", ".join(cells(scores[[0, -1]])))
    title = "R² at lags 1 and 5 on each corpus left out, with the recogniser's errors imitated"
    return Table(title, ["Corpus", *map(str.capitalize, HEARING)], rows)


def _examples(meeting: CorpusMeeting, errors: Errors) -> Examples:
    truth = {
        said.id or utterance_id(number): said.speaker
        for number, said in enumerate(meeting.speech, 1)
        if said.speaker
    }
    return record(as_recorded(misheard(meeting, errors)), truth=truth)
