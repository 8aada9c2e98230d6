"""The features as a meeting reports them."""

import os
import statistics
import subprocess
import sys
from collections import Counter
from functools import partial
from itertools import pairwise

import networkx as nx
import numpy as np
import pytest

from assistant import Join, Leave, Meeting, Rename, Utterance
from assistant.events import encode_event
from assistant.measures.communities import greedy_communities
from assistant.measures.features import FEATURES, LANGUAGE_FEATURES, TURN_FEATURES
from tests.assistant.measures.talk import batch_graph, grown, script_of
from tests.support import invented_utterances

VECTOR = np.full(384, 384**-0.5, np.float32)


def windows_of(messages, meeting=None):
    meeting = meeting or Meeting()
    events = (event for message in messages for event in meeting.handle(message, VECTOR))
    return [event for event in events if event.type == "window"]


def batch_features(script, roster):
    """The features of the script's last window, by networkx and from the paper's words."""
    last = [speaker for speaker, _ in script[-20:]]
    turns = nx.DiGraph()
    turns.add_nodes_from(roster)
    for (first, second), times in Counter(pairwise(last)).items():
        if first != second:
            turns.add_edge(first, second, cost=1 / times)
    language, acts = batch_graph(script), Counter(speaker for speaker, _ in script)
    between = nx.betweenness_centrality(language)
    lingcent = {who: between["speaker", who] / (acts[who] / len(script)) for who in acts}
    personal = {
        "bet": nx.betweenness_centrality(turns, weight="cost"),
        "deg": nx.degree_centrality(turns),
        "close": nx.closeness_centrality(turns, distance="cost"),
        "lingcent": {who: lingcent.get(who, 0) for who in roster},
        "freq": {who: last.count(who) for who in roster},
    }
    graph = grown(script)
    community = dict(zip(graph.to_networkx(), greedy_communities(graph.tokens()), strict=True))
    shared = {
        "num_comms": len(set(community.values())),
        "num_win_comms": len({community["act", len(script) - 1 - back] for back in range(20)}),
        "num_speak_comms": len({community["speaker", who] for who in acts}),
        "density_change": nx.density(language) - nx.density(batch_graph(script[:-20] or script)),
        "loc": len(script) // 20 - 1,
    }
    features = {who: dict(shared) for who in roster}
    for who in roster:
        for measure, values in personal.items():
            others = [values[other] for other in roster if other != who] or [0]
            features[who] |= {
                f"{measure}_targspeaker": values[who],
                f"{measure}_oth_min": min(others),
                f"{measure}_oth_max": max(others),
                f"{measure}_oth_mean": statistics.mean(others),
            }
    return features


def assert_features(window, script, roster):
    expected = batch_features(script, roster)
    assert list(window.features) == roster
    for who, features in window.features.items():
        assert tuple(features) == FEATURES
        assert features == pytest.approx(expected[who], rel=1e-9)
        assert {type(value) for value in features.values()} == {float}


def test_the_feature_sets_are_the_paper_s():
    assert (len(set(FEATURES)), len(TURN_FEATURES), len(LANGUAGE_FEATURES)) == (25, 12, 8)


@pytest.mark.parametrize("group", [["Ana"], ["Ana", "Bo"], ["Ana", "Bo", "Cy", "Di", "Ed"]])
def test_every_window_equals_the_batch_calculation(group):
    said = invented_utterances(45, group)
    first, second = windows_of([*map(Join, group), *said])
    assert_features(first, script_of(said[:20]), group)
    assert_features(second, script_of(said[:40]), group)


def test_silent_late_and_departed_people():
    early = invented_utterances(15, ["Ana", "Bo"])
    late = invented_utterances(5, ["Ana"], seed=1) + invented_utterances(20, ["Ana", "Cy"], seed=2)
    joins = map(Join, ["Ana", "Bo", "Mute"])
    first, second = windows_of([*joins, *early, Leave("Bo"), *late])
    script = script_of(early + late)
    assert_features(first, script[:20], ["Ana", "Bo", "Mute"])
    assert_features(second, script, ["Ana", "Mute", "Cy"])


def test_a_merge_in_mid_window_counts_the_two_as_one_from_the_start():
    said = invented_utterances(40)
    messages = [*map(Join, ["Ana", "Bo", "Cy"]), *said[:15], Rename("Cy", "Ana"), *said[15:]]
    script = [("Ana" if who == "Cy" else who, words) for who, words in script_of(said)]
    first, second = windows_of(messages)
    assert_features(first, script[:20], ["Ana", "Bo"])
    assert_features(second, script, ["Ana", "Bo"])


def test_windows_that_were_never_measured_leave_later_ones_identical():
    messages = invented_utterances(120)
    messages.insert(50, Rename("Bo", "Cy"))
    unbroken, recovered = Meeting(), Meeting()
    for message in messages[:90]:
        recovered.restore(message, VECTOR, [*map(encode_event, unbroken.handle(message, VECTOR))])
    assert windows_of(messages[90:], recovered) == windows_of(messages[90:], unbroken)


def test_a_window_of_the_longest_acts_stays_within_the_graph_s_bound():
    texts = (" ".join(f"w{act}x{i % 300}" for i in range(11_000)) for act in range(20))
    meeting = Meeting()
    (window,) = windows_of([Utterance("AB"[len(t) % 2], t, split=False) for t in texts], meeting)
    assert len(meeting.graphs.language.tokens().word) == 20_000
    assert np.isfinite([list(features.values()) for features in window.features.values()]).all()


def test_a_meeting_exports_both_graphs():
    meeting = Meeting()
    window = windows_of(invented_utterances(25), meeting)[0]
    assert sorted(meeting.graphs.turns.to_networkx().edges(data="times")) == sorted(window.turns)
    kinds = Counter(kind for _, kind in meeting.graphs.language.to_networkx().nodes(data="kind"))
    assert (kinds["speaker"], kinds["act"]) == (3, 25)


def imported_by(code):
    script = f"import sys; from assistant.measures.graphs import *; {code}; print(*sys.modules)"
    return set(subprocess.check_output([sys.executable, "-c", script], text=True).split())


def test_nothing_heavy_is_imported_before_it_is_needed():
    assert not imported_by("Graphs()") & {"numba", "networkx", "scipy"}
    assert "networkx" not in imported_by("warm_up()")


@pytest.mark.parametrize(("ending", "damage"), [("nbi", b""), ("nbc", b""), ("nbc", b"junk")])
def test_a_damaged_cache_entry_is_compiled_again(tmp_path, ending, damage):
    source = "from assistant.measures.compiled import kernel\n@kernel\ndef twice(x): return 2 * x\n"
    (script := tmp_path / "script.py").write_text(source + "print(twice(21))")
    environment = os.environ | {"NUMBA_CACHE_DIR": str(tmp_path / "cache")}
    run = partial(subprocess.check_output, [sys.executable, script], env=environment)
    run()
    [entry] = (tmp_path / "cache").rglob(f"*.{ending}")
    entry.write_bytes(damage)
    assert run() == b"42\n"
    assert len(entry.read_bytes()) > 100


def test_warm_up_leaves_nothing_to_compile():
    script = """
from assistant.measures.graphs import warm_up
warm_up()
from numba.core import event
from tests.assistant.measures import talk, test_graphs
with event.install_recorder("numba:compiler_lock") as compiling:
    test_graphs.windows_of(
        test_graphs.Utterance(who, " ".join(words), split=False)
        for who, words in talk.chain_script(20)
    )
assert not compiling.buffer
"""
    subprocess.run([sys.executable, "-c", script], check=True)
