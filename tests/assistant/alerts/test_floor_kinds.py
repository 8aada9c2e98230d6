"""The four kinds about who speaks, each with its near misses."""

import random

import pytest

from assistant import Join
from tests.assistant.alerts.constructed import (
    EVEN,
    MONOLOGUE,
    PAIR,
    WITHOUT_DI,
    alerts_of,
    brief,
    script,
)

THIRTY = [f"Guest {number}" for number in range(30)]


def test_an_even_meeting_raises_nothing():
    assert alerts_of(script(EVEN * 40)) == []


def test_someone_alone_raises_nothing():
    assert alerts_of(script(MONOLOGUE * 30, people="A")) == []


class TestDominating:
    def test_taking_over_is_raised_with_evidence_and_cleared_after(self):
        raised, cleared = alerts = alerts_of(script(EVEN * 3, MONOLOGUE * 4, EVEN * 4))
        assert brief(alerts) == [
            (5, "raised", "dominating", "Ana"),
            (8, "cleared", "dominating", "Ana"),
        ]
        assert raised.id == cleared.id
        assert raised.speaker == cleared.speaker == "Ana"
        assert raised.message.startswith("Ana has done 100% of the talking in the last 3 minutes.")
        assert raised.evidence == {
            "share_of_words": 1,
            "share_of_acts": 1,
            "equal_share": 0.25,
            "over_acts": 60,
            "over_seconds": 180,
        }

    def test_without_timestamps_it_counts_remarks(self):
        [alert] = alerts_of(script(MONOLOGUE * 3, timed=False))
        assert "the last 60 remarks" in alert.message
        assert alert.evidence["over_seconds"] is None

    def test_murmurs_from_listeners_do_not_hide_it(self):
        assert brief(alerts_of(script("AAbAAcAAdA" * 6))) == [(2, "raised", "dominating", "Ana")]

    def test_a_smaller_lead_counts_when_it_has_lasted(self):
        assert brief(alerts_of(script("AAABAAACAAADAAABAAAC" * 9))) == [
            (7, "raised", "dominating", "Ana")
        ]

    @pytest.mark.parametrize(
        ("talk", "people"),
        [
            pytest.param(EVEN * 3 + MONOLOGUE * 2 + EVEN * 3, "ABCD", id="a long answer"),
            pytest.param("ABACAD" * 50, "ABCD", id="a chair with half of the turns"),
            pytest.param("aaaaaaaaaaaaaaaaaBCD" * 10, "ABCD", id="an eager listener"),
            pytest.param("AAABAAABAB" * 20, "AB", id="seventy to thirty between two"),
        ],
    )
    def test_near_misses(self, talk, people):
        assert alerts_of(script(talk, people=people)) == []

    def test_talking_before_anyone_came_is_not_held_against_someone(self):
        assert alerts_of(script(MONOLOGUE * 8, Join("Bo"), MONOLOGUE, PAIR * 8, people="A")) == []

    @pytest.mark.parametrize("audience", [["B"], list("BCDEF"), THIRTY])
    def test_a_presentation_earns_one_alert(self, audience):
        messages = script(MONOLOGUE * 40, people=["A", *audience])
        chances = {window: {"Bo": 0.9, "Guest 1": 0.9} for window in range(40)}
        assert brief(alerts_of(messages, chances)) == [(2, "raised", "dominating", "Ana")]

    def test_the_audience_is_not_called_unheard_as_a_presentation_ends(self):
        alerts = alerts_of(script(EVEN, MONOLOGUE * 20, WITHOUT_DI * 2, EVEN))
        assert {alert.kind for alert in alerts} == {"dominating"}


class TestSideExchange:
    def test_two_people_holding_the_floor_earn_one_alert(self):
        alerts = alerts_of(script(EVEN * 2, PAIR * 20, EVEN * 3))
        assert brief(alerts) == [
            (5, "raised", "side_exchange", "Ana", "Bo"),
            (23, "cleared", "side_exchange", "Ana", "Bo"),
        ]
        assert alerts[0].speaker is None
        assert alerts[0].evidence["turns_between_them"] == 76

    @pytest.mark.parametrize(
        ("talk", "people"),
        [
            pytest.param(PAIR * 20, "AB", id="a meeting of two"),
            pytest.param(PAIR * 20, "ABC", id="one listener"),
            pytest.param(EVEN * 2 + PAIR * 3 + EVEN * 2, "ABCD", id="a short exchange"),
            pytest.param("ABABCABABD" * 20, "ABCD", id="others get in"),
            pytest.param("Ab" * 100, "ABCD", id="one talks and one agrees"),
            pytest.param(MONOLOGUE * 2 + "B" * 40, "ABCD", id="two speeches"),
        ],
    )
    def test_near_misses(self, talk, people):
        assert alerts_of(script(talk, people=people), kinds=["side_exchange"]) == []


class TestUnheard:
    def test_a_long_silence_is_raised_once_and_cleared_by_speaking(self):
        alerts = alerts_of(script(EVEN * 2, WITHOUT_DI * 30, EVEN))
        assert brief(alerts) == [(6, "raised", "unheard", "Di"), (32, "cleared", "unheard", "Di")]
        assert alerts[0].message.startswith("Di has not spoken in the last 5 minutes.")
        assert alerts[0].evidence["silent_for_acts"] == 100

    def test_someone_who_never_speaks_is_noticed(self):
        assert brief(alerts_of(script(PAIR * 8, people="ABC"))) == [(6, "raised", "unheard", "Cy")]

    def test_silence_is_counted_from_joining(self):
        alerts = alerts_of(script(WITHOUT_DI * 10, Join("Di"), WITHOUT_DI * 8, people="ABC"))
        assert brief(alerts) == [(15, "raised", "unheard", "Di")]

    def test_a_word_now_and_then_is_a_near_miss(self):
        assert alerts_of(script((WITHOUT_DI * 4 + "ABC" * 6 + "Ad") * 6)) == []

    def test_two_silent_people_each_get_their_own(self):
        alerts = alerts_of(script(WITHOUT_DI * 10, people="ABCDE"))
        assert [alert.speaker for alert in alerts] == ["Di", "Ed"]
        assert alerts[0].id != alerts[1].id

    def test_a_silent_crowd_shares_one_alert_until_half_have_spoken(self):
        messages = script(
            EVEN * 60, THIRTY[:14] + list("ABCDAB"), THIRTY[14:16] * 10, people=[*"ABCD", *THIRTY]
        )
        raised, cleared = alerts_of(messages)
        assert (raised.speaker, raised.names) == (None, THIRTY)
        assert raised.message.startswith("Guest 0, Guest 1, Guest 2 and 27 others have not spoken")
        assert (cleared.window, cleared.evidence) == (61, {"people_heard": 16})

    def test_waiting_ones_turn_in_a_large_group_is_not_being_unheard(self):
        rng = random.Random(0)
        assert alerts_of(script(rng.choices(THIRTY, k=1200), people=THIRTY)) == []


class TestGoingQuiet:
    def test_it_follows_the_forecast_with_hysteresis(self):
        chances = {4: {"Di": 0.7}, 5: {"Di": 0.3}, 6: {"Di": 0.7}, 7: {"Di": 0.1}}
        alerts = alerts_of(script(EVEN * 10), chances)
        assert brief(alerts) == [
            (4, "raised", "going_quiet", "Di"),
            (7, "cleared", "going_quiet", "Di"),
        ]
        assert alerts[0].evidence["chance_of_staying_quiet"] == 0.7
        assert alerts[0].evidence["reasons"] == "Has said little lately"

    def test_a_larger_group_needs_a_surer_forecast(self):
        chances = {4: {"Di": 0.6}, 6: {"Di": 0.75}}
        alerts = alerts_of(script("ABCDEF" * 24, people="ABCDEF"), chances)
        assert brief(alerts) == [(6, "raised", "going_quiet", "Di")]

    def test_only_the_likeliest_person_is_named(self):
        chances = {window: {"Cy": 0.7, "Di": 0.8} for window in range(4, 8)}
        assert brief(alerts_of(script(EVEN * 8), chances)) == [(4, "raised", "going_quiet", "Di")]

    @pytest.mark.parametrize(
        ("talk", "chances"),
        [
            pytest.param(EVEN * 8, {5: {"Di": 0.35}}, id="an unsure forecast"),
            pytest.param(EVEN * 8, {0: {"Di": 0.9}, 1: {"Di": 0.9}}, id="the first minutes"),
            pytest.param(WITHOUT_DI * 8, {5: {"Di": 0.9}}, id="never took part"),
            pytest.param(EVEN * 5 + MONOLOGUE, {5: {"Di": 0.9}}, id="a speech has begun"),
        ],
    )
    def test_near_misses(self, talk, chances):
        assert alerts_of(script(talk), chances, kinds=["going_quiet"]) == []
