"""What every forecaster promises."""

import subprocess
import sys
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from msgspec.structs import replace

from assistant import InputError, Join, Leave, Meeting, Rename, Utterance, as_recorded
from assistant.events import encode_event
from assistant.forecast import SHIPPED, load_forecaster
from tests.assistant.forecast.talk import (
    TRIO,
    VECTOR,
    acts_of,
    bursts,
    events_of,
    forecasts_of,
    spoken_by,
)


def check_contract(forecast, roster):
    assert list(forecast.speakers) == list(forecast.p_quiet) == list(forecast.reasons) == roster
    assert acts_of(forecast).sum(axis=0) == pytest.approx(20, abs=1e-9)
    for name, outlooks in forecast.speakers.items():
        assert [outlook.lag for outlook in outlooks] == [1, 2, 3, 4, 5]
        for outlook in outlooks:
            assert 0 <= outlook.low <= outlook.high <= 20
            assert outlook.low - 0.51 <= outlook.acts <= outlook.high + 0.51
            assert 0 <= outlook.p_silent <= 1
        assert 0 <= forecast.p_quiet[name] <= 1
        assert 2 <= len(set(forecast.reasons[name])) == len(forecast.reasons[name]) <= 3


@pytest.mark.parametrize("model", SHIPPED)
@pytest.mark.parametrize("people", [1, 2, 4, 30, 500])
def test_any_group_gets_a_whole_forecast(model, people):
    roster = [f"Person {number}" for number in range(people)]
    messages = [*map(Join, roster), *bursts(60, roster[:5])]
    forecasts = forecasts_of(messages, load_forecaster(model), graphs=model == "paper")
    assert len(forecasts) == 3
    for forecast in forecasts:
        check_contract(forecast, roster)


_seconds = st.none() | st.sampled_from([0, 0.1, 7, 4000, 1.7e9, 1e10])
_names = st.sampled_from(TRIO)
_messages = st.one_of(
    st.builds(
        lambda name, text, start, end: Utterance(
            name, text, start, max(start or 0, end or 0) if end else None
        ),
        _names | st.none(),
        st.sampled_from(
            ["Yes. No. Why?", "and so we", "そうですね。", "?!", "word " * 200, "Go on. " * 25]
        ),
        _seconds,
        _seconds,
    ),
    st.builds(Leave, _names),
    st.builds(Rename, _names, _names),
)


@pytest.mark.filterwarnings("error")
@given(st.lists(_messages, min_size=10, max_size=30))
def test_odd_times_texts_and_rosters_get_whole_forecasts(messages):
    events = events_of([*map(Join, TRIO), *messages])
    gone = set()
    for before, event in pairwise(events):
        if event.type == "left":
            gone.add(event.speaker)
        elif event.type == "utterance":
            gone.discard(event.speaker)
        elif event.type == "renamed":
            was_gone = event.speaker in gone and (event.to in gone or not event.merged)
            gone = gone - {event.speaker, event.to} | ({event.to} if was_gone else set())
        elif event.type == "forecast":
            check_contract(event, [name for name in before.counts if name not in gone])


@pytest.mark.parametrize("model", SHIPPED)
def test_someone_who_has_left_gets_no_forecast(model):
    said = bursts(60)
    messages = [Join("Di"), *said[:30], *spoken_by(["Di"]), Leave("Di"), *said[30:]]
    forecasts = forecasts_of(messages, load_forecaster(model), graphs=model == "paper")
    assert ["Di" in forecast.speakers for forecast in forecasts] == [True, False, False]
    check_contract(forecasts[1], [name for name in forecasts[0].speakers if name != "Di"])


@pytest.mark.parametrize("model", SHIPPED)
def test_cutting_a_meeting_short_changes_no_earlier_event(model):
    messages = as_recorded(bursts(170))
    whole = events_of(messages, load_forecaster(model), graphs=model == "paper")
    for cut in (23, 64, 143):
        part = events_of(messages[:cut], load_forecaster(model), graphs=model == "paper")
        assert part == whole[: len(part)]
        assert sum(event.type == "forecast" for event in part) == (cut - 3) // 20


@pytest.mark.parametrize("seed", range(5))
def test_no_time_after_the_closing_acts_own_is_used(seed):
    said = bursts(60, seed=seed)
    now = said[-1].end = said[-1].start + 0.1
    said[-2].end = said[-5].end = now + 30
    clipped = [replace(line, end=min(line.end, now)) for line in said]
    assert forecasts_of(said)[-1] == forecasts_of(clipped)[-1]


def test_the_rest_of_the_closing_utterance_is_not_used():
    opening = spoken_by(["Ana", "Bo"] * 9 + ["Ana"])
    short, long = (
        forecasts_of([*opening, Utterance("Bo", "Here is the plan. " + more)])[0]
        for more in ("", "Any questions? " * 15)
    )
    assert short.speakers == long.speakers


def test_embeddings_play_no_part():
    said, rng = bursts(60), np.random.default_rng(0)
    meeting = Meeting(graphs=False)
    events = [e for line in said for e in meeting.handle(line, rng.normal(size=7).astype("f4"))]
    found = [event.speakers for event in events if event.type == "forecast"]
    assert found == [forecast.speakers for forecast in forecasts_of(said)]


def test_the_order_of_the_roster_plays_no_part():
    one, other = (
        forecasts_of([*map(Join, roster), *bursts(60)])[-1] for roster in (TRIO, TRIO[::-1])
    )
    assert acts_of(one) == pytest.approx(acts_of(other)[::-1], abs=1e-4)


def test_a_renamed_person_keeps_their_forecast():
    said = bursts(200)
    renamed = forecasts_of([*said[:150], Rename("Ana", "Anita"), *said[150:]])[-1]
    assert renamed.speakers["Anita"] == forecasts_of(said)[-1].speakers["Ana"]


def test_whoever_holds_the_floor_is_expected_to_go_on_and_a_listener_to_listen():
    messages = [Join("Di"), *spoken_by(["Ana", "Bo", "Cy"] * 30 + ["Bo"] * 10)]
    forecast = forecasts_of(messages)[-1]
    now = {name: outlooks[0] for name, outlooks in forecast.speakers.items()}
    assert now["Bo"].acts > 1.5 * now["Ana"].acts > 1.5 * now["Di"].acts
    assert now["Di"].p_silent > now["Ana"].p_silent > now["Bo"].p_silent
    assert forecast.p_quiet["Di"] > forecast.p_quiet["Bo"]


def test_someone_alone_has_every_act():
    forecast = forecasts_of(spoken_by(["Ana"] * 40))[-1]
    outlooks = {(o.acts, o.low, o.high, o.p_silent) for o in forecast.speakers["Ana"]}
    assert outlooks == {(20, 20, 20, 0)}
    assert forecast.p_quiet == {"Ana": 0}


def test_skipping_forecasts_as_recovery_does_changes_no_later_one():
    said = bursts(160)
    live, recovered = Meeting(graphs=False), Meeting(graphs=False)
    for line in said[:140]:
        recovered.restore(line, VECTOR, list(map(encode_event, live.handle(line, VECTOR))))
    for line in said[140:]:
        assert recovered.handle(line, VECTOR) == live.handle(line, VECTOR)


def test_the_papers_method_says_that_it_needs_the_graphs():
    with pytest.raises(InputError, match="graphs"):
        forecasts_of(bursts(20), load_forecaster("paper"), graphs=False)


def test_serving_imports_nothing_that_only_training_needs():
    code = (
        "import sys; from assistant.forecast import load_forecaster as load; load(); load('paper');"
        "sys.exit(bool({'sklearn', 'scipy', 'torch', 'joblib'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], check=False).returncode == 0
