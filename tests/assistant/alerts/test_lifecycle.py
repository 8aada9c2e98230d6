"""What all kinds share: warm-up, cool-down, changes of roster, recovery and privacy."""

import random

import numpy as np
import pytest

from assistant import Dismiss, Join, Leave, Mute, Rename, Utterance
from assistant.alerts import AlertSettings, KindSettings
from assistant.errors import InputError
from assistant.events import decode_event, encode_event
from tests.assistant.alerts.constructed import (
    EVEN,
    MONOLOGUE,
    PAIR,
    VECTOR,
    WITHOUT_DI,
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


def test_brief_remarks_by_others_do_not_make_it_flicker():
    eager = {"dominating": KindSettings(cool_down=0)}
    assert len(alerts_of(script((MONOLOGUE * 3 + "BC") * 5), by_kind=eager)) == 1


def test_the_same_person_is_spared_during_the_cool_down_but_another_is_not():
    again = script((MONOLOGUE * 3 + EVEN * 12) * 3)
    assert raised_at(alerts_of(again)) == [2, 32]
    eager = {"dominating": KindSettings(cool_down=0)}
    assert raised_at(alerts_of(again, by_kind=eager)) == [2, 17, 32]
    assert raised_at(alerts_of(script(MONOLOGUE * 3, EVEN * 3, "B" * 60))) == [2, 8]


def test_sensitivity_moves_the_bar():
    talk = script(EVEN, WITHOUT_DI * 12)
    found = [raised_at(alerts_of(talk, sensitivity=level)) for level in ("high", "normal", "low")]
    assert found == [[4], [5], [9]]


def test_an_alert_follows_a_rename_and_so_does_its_cool_down():
    messages = script(
        MONOLOGUE * 3, Rename("Ana", "Anna"), EVEN * 2, Rename("Anna", "Ann"), MONOLOGUE * 5
    )
    alerts = alerts_of(messages)
    assert brief(alerts) == [
        (2, "raised", "dominating", "Ana"),
        (3, "cleared", "dominating", "Anna"),
    ]
    assert alerts[0].id == alerts[1].id


def test_merged_names_share_their_history():
    alerts = alerts_of(script(PAIR * 5, Rename("Bo", "Ana"), PAIR))
    assert brief(alerts)[1:] == [
        (3, "cleared", "side_exchange", "Ana"),
        (2, "raised", "dominating", "Ana"),  # the window in which it would have been raised
    ]


def test_a_silent_name_that_turns_out_to_be_a_speaker_clears():
    alerts = alerts_of(script(WITHOUT_DI * 8, Rename("Cy", "Di"), WITHOUT_DI * 8))
    assert brief(alerts) == [(4, "raised", "unheard", "Di"), (4, "cleared", "unheard", "Di")]


def test_an_alert_about_someone_who_left_clears():
    _, cleared = alerts_of(script(WITHOUT_DI * 8, Leave("Di"), WITHOUT_DI * 20))
    assert (cleared.window, cleared.speaker, cleared.evidence["ended"]) == (7, "Di", "left")


def test_nothing_is_raised_about_someone_who_has_just_left():
    assert alerts_of(script(EVEN, WITHOUT_DI * 4 + "ABC", Leave("Di"), WITHOUT_DI * 2)) == []


def test_a_dismissed_alert_is_gone_and_does_not_come_straight_back():
    raised, cleared = alerts_of(script(MONOLOGUE * 3, Dismiss("dominating-2-1"), MONOLOGUE * 9))
    assert (cleared.id, cleared.window, cleared.evidence["ended"]) == (raised.id, 2, "dismissed")


def test_dismissing_what_does_not_stand_changes_nothing():
    assert len(alerts_of(script(MONOLOGUE * 3, Dismiss("unheard-2-1"), MONOLOGUE))) == 1


@pytest.mark.parametrize(
    "whom", [{"kind": "dominating"}, {"speaker": "Ana"}, {"kind": "dominating", "speaker": "Ana"}]
)
def test_muting_clears_and_prevents_until_it_is_undone(whom):
    talk = script(MONOLOGUE * 3, Mute(**whom), MONOLOGUE * 30, Mute(**whom, muted=False), "A")
    alerts = alerts_of(talk)
    assert [(alert.window, alert.evidence.get("ended")) for alert in alerts] == [
        (2, None),
        (2, "muted"),
        (33, None),
    ]


@pytest.mark.parametrize("whom", [{"kind": "unheard"}, {"kind": "dominating", "speaker": "Bo"}])
def test_muting_something_else_leaves_an_alert_be(whom):
    assert raised_at(alerts_of(script(Mute(**whom), MONOLOGUE * 3))) == [2]


def test_a_muted_person_is_left_out_of_a_shared_alert():
    [alert] = alerts_of(script(Mute(speaker="Ed"), WITHOUT_DI * 8, people="ABCDEF"))
    assert alert.names == ["Di", "Flo"]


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


def restore(meeting, message, vector, events):
    meeting.restore(message, vector, [encode_event(event) for event in events])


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
    for seed in range(7):
        messages, chances = turbulent(seed)
        alerts = alerts_in(handled(new_meeting(chances), messages))
        assert_well_formed(alerts)
        kinds |= {alert.kind for alert in alerts}
    assert kinds == set(AlertSettings().kinds) - {"long_turn"}  # nobody here is given the floor


@pytest.mark.parametrize("seed", range(2))
def test_a_recalled_meeting_goes_on_as_the_original_did(seed):
    messages, chances = turbulent(seed)
    journal = list(handled(new_meeting(chances), messages))
    for cut in random.Random(seed).sample(range(len(journal) * 2 // 3), 3):
        recovered = new_meeting(chances)
        for entry in journal[:cut]:
            restore(recovered, *entry)
        rest = handled(recovered, [entry[:2] for entry in journal[cut:]])
        assert alerts_in(rest) == alerts_in(journal[cut:]) != []


@pytest.mark.parametrize("today", [{"kinds": []}, {"sensitivity": "low"}])
def test_alerts_stored_under_other_settings_are_still_cleared(today):
    talk = [(message, VECTOR) for message in script(EVEN, WITHOUT_DI * 4, EVEN * 2)]
    journal = list(handled(new_meeting(sensitivity="high"), talk[:-40]))
    recovered = new_meeting(**today)
    for entry in journal:
        restore(recovered, *entry)
    alerts = alerts_in([*journal, *handled(recovered, talk[-40:])])
    assert brief(alerts) == [(4, "raised", "unheard", "Di"), (4, "cleared", "unheard", "Di")]
    assert alerts[0].id == alerts[1].id
