from collections import Counter
from itertools import pairwise

import pytest

from assistant.events import ForecastEvent, UtteranceEvent, WindowEvent
from assistant.messages import Rename, Utterance
from streams.report.digest import Digest
from tests.streams.servers import undisturbed
from tests.support import invented_utterances


def digest_of(*messages):
    return Digest(undisturbed("m", messages))


def test_totals_equal_a_batch_calculation():
    events = undisturbed("m", invented_utterances(130))
    digest = Digest(events)
    said = [event for event in events if isinstance(event, UtteranceEvent)]
    for name, person in digest.people.items():
        own = [event for event in said if event.speaker == name]
        assert (person.acts, person.seconds) == (len(own), 2.5 * len(own))
        assert person.words == sum(len(event.text.split()) for event in own)

    windows = [event.counts for event in events if isinstance(event, WindowEvent)]
    forecasts = [event.speakers for event in events if isinstance(event, ForecastEvent)]
    cases = [
        (forecast[name][0], before[name], after[name])
        for forecast, (before, after) in zip(forecasts, pairwise(windows), strict=False)
        for name in forecast
    ]
    assert vars(digest.accuracy) == pytest.approx(
        {
            "forecasts": 15,
            "within_range": sum(said.low <= real <= said.high for said, _, real in cases),
            "total_miss": sum(abs(said.acts - real) for said, _, real in cases),
            "total_naive_miss": sum(abs(before - real) for _, before, real in cases),
        }
    )


def test_merged_people_share_one_past():
    utterances = invented_utterances(45)
    digest = digest_of(*utterances, Rename("Bo", "Ana"), Rename("Cy", "Bo"))
    acts = Counter(utterance.speaker for utterance in utterances)
    assert {name: person.acts for name, person in digest.people.items()} == {
        "Ana": acts["Ana"] + acts["Bo"],
        "Bo": acts["Cy"],
    }
    assert digest.people["Ana"].counts[0] + digest.people["Bo"].counts[0] == 20
    assert {turn.speaker for turn in digest.turns.longest} <= {"Ana", "Bo"}


def test_an_aside_does_not_end_a_turn_but_a_reply_does():
    digest = digest_of(
        Utterance("Ana", "One two three four.", 0, 2),
        Utterance("Bo", "Yeah, right.", 2, 3),
        Utterance("Ana", "Five six.", 3, 4),
        Utterance("Bo", "I would disagree.", 4, 6),
        Utterance("Ana", "Please do say why.", 6, 7),
    )
    turns = [(turn.speaker, turn.words, turn.seconds) for turn in digest.turns.longest]
    assert turns == [("Ana", 6, 4), ("Ana", 4, 1), ("Bo", 3, 2)]


def test_overlapping_captions_and_unix_times_give_true_lengths():
    noon = 1_900_000_000
    digest = digest_of(
        Utterance("Ana", "We could", noon, noon + 4), Utterance("Ana", "wait.", noon + 3, noon + 6)
    )
    assert (digest.speaking_seconds, digest.time) == (6, 6)


def test_shares_of_time_are_withheld_where_most_speech_has_none():
    digest = digest_of(Utterance("Ana", "Timed.", 0, 4), Utterance("Bo", "This has no end.", 4))
    assert digest.speaking_seconds == 0
