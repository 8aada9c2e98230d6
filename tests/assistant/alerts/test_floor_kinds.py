"""The four kinds about who speaks, each with its near misses."""

import random

import pytest

from assistant import Join, Utterance
from assistant.recording import as_recorded
from tests.assistant.alerts.constructed import (
    EVEN,
    MONOLOGUE,
    PAIR,
    VECTOR,
    WITHOUT_DI,
    alerts_of,
    brief,
    meeting_after,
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
            (7, "cleared", "dominating", "Ana"),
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

    def test_it_shows_current_figures_and_clears_when_someone_else_has_the_floor(self):
        meeting = meeting_after(script(MONOLOGUE * 7))
        assert "the last 7 minutes" in meeting.state().alerts[0].message
        events = meeting.handle(Utterance("Bo", "Let me answer that in full. " * 6), VECTOR)
        assert brief(events[1:]) == [(7, "cleared", "dominating", "Ana")]

    def test_without_timestamps_it_counts_remarks(self):
        [alert] = alerts_of(script(MONOLOGUE * 3, timed=False))
        assert "the last 60 remarks" in alert.message
        assert alert.evidence["over_seconds"] is None

    def test_a_first_remark_counts_for_someone_who_never_joined(self):
        [alert] = alerts_of(script(MONOLOGUE * 3, people="B", timed=False))
        assert alert.evidence["over_acts"] == 60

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
            (22, "cleared", "side_exchange", "Ana", "Bo"),
        ]
        assert alerts[0].speaker is None
        assert alerts[0].evidence["turns_between_them"] == 79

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
        assert alerts[1].evidence["silent_for_acts"] == 603

    def test_it_shows_current_figures_and_goes_with_their_first_word(self):
        meeting = meeting_after(script(EVEN * 2, WITHOUT_DI * 9))
        [alert] = meeting.state().alerts
        assert alert.message.startswith("Di has not spoken in the last 9 minutes.")
        _, cleared = meeting.handle(Utterance("Di", "Mm."), VECTOR)
        assert (cleared.id, cleared.message) == (alert.id, "Di has spoken.")
        assert meeting.state().alerts == []

    def test_someone_who_never_speaks_is_noticed(self):
        [alert] = alerts_of(script(PAIR * 8, people="ABC"))
        assert (alert.kind, alert.speaker) == ("unheard", "Cy")
        assert alert.evidence["silent_for_seconds"] == 300

    def test_silence_is_counted_from_joining(self):
        alerts = alerts_of(script(WITHOUT_DI * 10, Join("Di"), WITHOUT_DI * 8, people="ABC"))
        assert brief(alerts) == [(14, "raised", "unheard", "Di")]

    def test_someone_who_is_only_assumed_to_be_there_is_not_unheard(self):
        assert alerts_of(as_recorded(script(WITHOUT_DI * 20, EVEN, people=""))) == []

    @pytest.mark.parametrize(
        "listener",
        [
            Join("Di", role="observer"),
            Join("Ana's Notetaker"),
            Join("Fireflies.ai"),
            Join("read.ai"),
        ],
    )
    def test_observers_and_bots_are_never_unheard(self, listener):
        assert alerts_of(script(listener, WITHOUT_DI * 20, people="ABC")) == []

    def test_a_word_now_and_then_is_a_near_miss(self):
        assert alerts_of(script((WITHOUT_DI * 4 + "ABC" * 6 + "Ad") * 6)) == []

    def test_someone_who_stays_silent_does_not_hide_the_next(self):
        alerts = alerts_of(script(EVEN * 40, WITHOUT_DI * 10, people="ABCDE"))
        assert [alert.speaker for alert in alerts] == ["Ed", "Di"]

    def test_a_silent_crowd_shares_one_alert_until_one_of_them_speaks(self):
        raised, cleared = alerts_of(script(EVEN * 40, THIRTY[:1], people=[*"ABCD", *THIRTY]))
        assert (raised.speaker, raised.names) == (None, THIRTY)
        assert raised.message.startswith("Guest 0, Guest 1, Guest 2 and 27 others have not spoken")
        assert (cleared.window, cleared.message) == (40, "More of the group has been heard.")

    def test_waiting_ones_turn_in_a_large_group_is_not_being_unheard(self):
        rng = random.Random(0)
        assert alerts_of(script(rng.choices(THIRTY, k=1200), people=THIRTY)) == []

    def test_in_a_large_call_it_is_enough_to_have_spoken_once(self):
        assert alerts_of(script(THIRTY, EVEN * 60, people=[*"ABCD", *THIRTY])) == []


class TestGoingQuiet:
    FADING = EVEN * 4 + WITHOUT_DI * 3

    def found(self, *parts, chances):
        return alerts_of(script(*parts), chances, kinds=["going_quiet"])

    def test_it_is_raised_by_the_forecast_and_cleared_by_a_real_remark(self):
        chances = {window: {"Di": 0.8} for window in range(5, 9)}
        raised, cleared = alerts = self.found(self.FADING, "dAB", "D", chances=chances)
        assert brief(alerts) == [
            (5, "raised", "going_quiet", "Di"),
            (7, "cleared", "going_quiet", "Di"),
        ]
        assert raised.evidence["chance_of_staying_quiet"] == 0.8
        assert (cleared.evidence["over_acts"], cleared.message) == (63, "Di is taking part again.")

    def test_it_lapses_with_the_forecast_and_does_not_claim_that_they_spoke(self):
        _, cleared = self.found(self.FADING, chances={5: {"Di": 0.8}})
        assert (cleared.window, cleared.evidence["ended"]) == (6, "lapsed")

    def test_it_is_not_for_large_calls_or_once_the_next_item_has_begun(self):
        chances = {5: {"Di": 0.9}}
        assert self.found(*map(Join, THIRTY[:5]), self.FADING, chances=chances) == []
        moved_on = EVEN * 4, ("A", "The next item is hiring."), WITHOUT_DI * 3
        assert self.found(*moved_on, chances=chances) == []

    def test_it_gives_way_to_unheard(self):
        chances = {window: {"Di": 0.9} for window in range(12)}
        assert [
            each[1:] for each in brief(alerts_of(script(self.FADING, WITHOUT_DI * 3), chances))
        ] == [
            ("raised", "going_quiet", "Di"),
            ("raised", "unheard", "Di"),
            ("cleared", "going_quiet", "Di"),
        ]

    def test_only_the_likeliest_person_is_named(self):
        [alert] = self.found(EVEN * 4, PAIR * 2, chances={5: {"Cy": 0.8, "Di": 0.9}})
        assert alert.speaker == "Di"

    @pytest.mark.parametrize(
        ("talk", "chance"),
        [
            pytest.param(FADING, 0.2, id="an unsure forecast"),
            pytest.param(EVEN * 7, 0.9, id="still speaking"),
            pytest.param(WITHOUT_DI * 7, 0.9, id="never took part"),
            pytest.param(WITHOUT_DI * 2 + "D" * 40 + WITHOUT_DI * 3, 0.9, id="finished an item"),
            pytest.param(EVEN * 4 + MONOLOGUE * 3, 0.9, id="a speech has begun"),
        ],
    )
    def test_near_misses(self, talk, chance):
        assert self.found(talk, chances={window: {"Di": chance} for window in range(7)}) == []
