"""What all kinds share: warm-up, cool-down, changes of roster, recovery and privacy."""

import pickle
import random

import numpy as np
import pytest

from assistant import Join, Leave, Rename, Utterance
from assistant.alerts import Alerts, AlertSettings, KindSettings
from assistant.errors import InputError
from assistant.events import decode_event, encode_event
from assistant.speech.fragment import Fragment
from assistant.window import Window
from tests.assistant.alerts.constructed import (
    EVEN,
    MONOLOGUE,
    PAIR,
    VECTOR,
    WITHOUT_DI,
    Foretold,
    alerts_of,
    brief,
    new_meeting,
    only_alerts,
    script,
)

PEOPLE = [f"Person {letter}" for letter in "PQRSTUVW"]


def raised_at(alerts):
    return [alert.window for alert in alerts if alert.state == "raised"]


def test_nothing_is_raised_during_the_warm_up():
    patient = {"dominating": KindSettings(warm_up=6)}
    assert raised_at(alerts_of(script(MONOLOGUE * 8), by_kind=patient)) == [5]


def test_hovering_around_the_bar_does_not_flicker():
    eager = {"dominating": KindSettings(cool_down=0)}
    assert len(alerts_of(script((MONOLOGUE * 3 + EVEN) * 5), by_kind=eager)) == 1


def test_the_same_person_is_spared_during_the_cool_down_but_another_is_not():
    again = script((MONOLOGUE * 3 + EVEN * 12) * 3)
    assert raised_at(alerts_of(again)) == [2, 32]
    eager = {"dominating": KindSettings(cool_down=0)}
    assert raised_at(alerts_of(again, by_kind=eager)) == [2, 17, 32]
    assert raised_at(alerts_of(script(MONOLOGUE * 3, EVEN * 3, "B" * 60))) == [2, 8]


def test_sensitivity_moves_the_bar():
    talk = script(EVEN, WITHOUT_DI * 12)
    found = [raised_at(alerts_of(talk, sensitivity=level)) for level in ("high", "normal", "low")]
    assert found == [[4], [5], [8]]


def test_an_alert_follows_a_rename_and_so_does_its_cool_down():
    messages = script(
        MONOLOGUE * 3, Rename("Ana", "Anna"), EVEN * 2, Rename("Anna", "Ann"), MONOLOGUE * 5
    )
    alerts = alerts_of(messages)
    assert brief(alerts) == [
        (2, "raised", "dominating", "Ana"),
        (4, "cleared", "dominating", "Anna"),
    ]
    assert alerts[0].id == alerts[1].id


def test_merged_names_share_their_history():
    alerts = alerts_of(script(PAIR * 5, Rename("Bo", "Ana"), PAIR))
    assert brief(alerts)[1:] == [
        (5, "cleared", "side_exchange", "Ana"),
        (5, "raised", "dominating", "Ana"),
    ]


def test_a_silent_name_that_turns_out_to_be_a_speaker_clears():
    alerts = alerts_of(script(WITHOUT_DI * 8, Rename("Cy", "Di"), WITHOUT_DI * 8))
    assert brief(alerts) == [(5, "raised", "unheard", "Di"), (8, "cleared", "unheard", "Di")]


def test_merging_two_people_with_the_same_alert_leaves_one():
    alerts = alerts_of(script(WITHOUT_DI * 10, Rename("Ed", "Di"), WITHOUT_DI * 3, people="ABCDE"))
    assert [(a.state, a.id) for a in alerts[2:]] == [("cleared", alerts[1].id)]


def test_an_alert_about_someone_who_left_clears():
    _, cleared = alerts_of(script(WITHOUT_DI * 8, Leave("Di"), WITHOUT_DI * 20))
    assert cleared.window <= 9
    assert (cleared.speaker, cleared.message) == ("Di", "Di left the meeting.")


def test_nothing_is_raised_about_someone_who_has_just_left():
    def last_review(leaving):
        alerts = Alerts(AlertSettings())
        for index in range(3):
            window = Window(index)
            for act in range(20 * index, 20 * index + 20):
                said = Fragment(act, True, "Ana", "So.", ["so"], None, None, f"#{act}", VECTOR, 0)
                window.update(said)
                alerts.update(said)
            summary = window.summary(["Ana", "Bo"])
            events = alerts.review(summary, Foretold().forecast(summary), leaving)
        return brief(events)

    assert last_review([]) == [(2, "raised", "dominating", "Ana")]
    assert last_review(["Ana"]) == []


def turbulent(seed, spells=14):
    """Messages with vectors, and forecasts: spells of any shape, between changes of roster."""
    rng, draw = random.Random(seed), np.random.default_rng(seed)
    messages = [(Join(person), None) for person in PEOPLE[: rng.randint(1, 8)]]
    for spell in range(spells):
        talkers = rng.sample(PEOPLE, rng.choice([1, 2, 2, 3, 6]))
        subject = draw.normal(size=64)
        for act in range(rng.randint(20, 140)):
            vector = subject + draw.normal(size=64) * (0.2 if spell % 3 else 1.2)
            text = f"Here is point {spell} of {act % 3 if spell % 3 else act}."
            said = Utterance(rng.choice(talkers), text, split=False)
            messages.append((said, np.float32(vector / np.linalg.norm(vector))))
        one, other = rng.sample(PEOPLE, 2)
        messages.append((rng.choice([Join(one), Leave(one), Rename(one, other)]), None))
    chances = {window: {person: rng.random() ** 3 for person in PEOPLE} for window in range(200)}
    return messages, chances


def handled(meeting, messages):
    """Each message that the meeting takes, with its vector and its events as they are stored."""
    for message, vector in messages:
        try:
            events = meeting.handle(message, vector)
        except InputError:  # a name that has not appeared yet
            continue
        yield message, vector, [decode_event(encode_event(event)) for event in events]


def alerts_in(journal):
    return only_alerts(event for _, _, events in journal for event in events)


def assert_well_formed(alerts):
    standing, used = set(), set()
    for alert in alerts:
        if alert.state == "raised":
            assert alert.id not in used
            assert alert.evidence
            assert alert.message.endswith("?")
            used.add(alert.id)
            standing.add(alert.id)
        else:
            standing.remove(alert.id)
        shown = f"{alert.id} {alert.message} {alert.evidence}"
        assert all(person in alert.names for person in PEOPLE if person in shown)
        assert "Here is point" not in shown
        assert alert.speaker is None or alert.names == [alert.speaker]
        assert all(isinstance(v, int | float | str | None) for v in alert.evidence.values())


def test_every_kind_pairs_up_asks_and_names_whom_it_identifies():
    kinds = set()
    for seed in range(12):
        messages, chances = turbulent(seed)
        alerts = alerts_in(handled(new_meeting(chances), messages))
        assert_well_formed(alerts)
        kinds |= {alert.kind for alert in alerts}
    assert kinds == set(AlertSettings().kinds)


@pytest.mark.parametrize("seed", range(8))
def test_a_recalled_meeting_goes_on_as_the_original_did(seed):
    messages, chances = turbulent(seed)
    journal = list(handled(new_meeting(chances), messages))
    for cut in random.Random(seed).sample(range(len(journal) * 2 // 3), 3):
        recovered = new_meeting(chances)
        for entry in journal[:cut]:
            recovered.recall(*entry)
        rest = handled(recovered, [entry[:2] for entry in journal[cut:]])
        assert alerts_in(rest) == alerts_in(journal[cut:]) != []


@pytest.mark.parametrize("today", [{"kinds": []}, {"sensitivity": "low"}])
def test_alerts_stored_under_other_settings_are_still_cleared(today):
    talk = [(message, VECTOR) for message in script(EVEN, WITHOUT_DI * 4, EVEN * 2)]
    journal = list(handled(new_meeting(sensitivity="high"), talk[:-40]))
    recovered = new_meeting(**today)
    for entry in journal:
        recovered.recall(*entry)
    alerts = alerts_in([*journal, *handled(recovered, talk[-40:])])
    assert brief(alerts) == [(4, "raised", "unheard", "Di"), (5, "cleared", "unheard", "Di")]
    assert alerts[0].id == alerts[1].id


def test_state_does_not_grow_with_the_meeting():
    messages, chances = turbulent(seed=1, spells=100)
    meeting = new_meeting(chances)
    sizes = [
        len(pickle.dumps(meeting._alerts))
        for number, _ in enumerate(handled(meeting, messages))
        if number % 200 == 0
    ]
    assert max(sizes[20:]) < 1.2 * max(sizes[:5])
