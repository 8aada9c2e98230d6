"""A window's boundary beside igraph and networkx, and how costs change as a meeting goes on."""

import gc
import os
import statistics
import subprocess
import sys
import tempfile
import tracemalloc
from collections.abc import Iterator
from functools import partial
from itertools import chain, cycle, islice

import networkx as nx
from msgspec.structs import replace

from assistant import Join, Meeting, Utterance
from assistant.encoders import load_encoder
from assistant.events import WindowEvent, encode_event
from assistant.limits import WINDOW_ACTS
from assistant.measures.graphs import warm_up
from assistant.speech.fragment import Vector
from assistant.speech.words import words_of
from scripts.benchmarks.live import recorded
from scripts.benchmarks.peer import measure_with_igraph, to_igraph
from scripts.benchmarks.table import Row, corpora, seconds, show

Speech = list[tuple[Utterance, Vector]]

# The ICSI meetings, of three and nine speakers, played no part in tuning.
BOUNDARIES = {
    "ami/ES2013d": (200, 760),
    "ami/TS3005d": (2160,),
    "icsi/Bmr001": (200, 880),
    "icsi/Bmr019": (760, 1980),
}
LENGTHS = (100, 500, 1000, 2000, 5000, 10_000, 20_000)
REPEATS = 5


def measure() -> Iterator[Row]:
    warm_up()
    for name, lengths in BOUNDARIES.items():
        acts = _acts(name)
        speech = list(zip(acts, load_encoder().encode([act.text for act in acts]), strict=True))
        for length in lengths:
            yield from _against_peers(name, speech[:length])

    yield from _with_listeners(speech[:760])

    # One group's meetings end to end. What is in a ready vector changes no cost.
    names = (f"icsi/{path.stem}" for path in sorted(corpora().glob("icsi/Bmr*.jsonl")))
    all_day = islice(chain.from_iterable(map(_acts, names)), max(LENGTHS))
    speech = list(zip(all_day, cycle(vector for _, vector in speech)))
    yield from _by_length(speech)
    yield from _memory(speech)
    yield from _loading()


def _acts(name: str) -> list[Utterance]:
    return [act for act in recorded(name) if words_of(act.text)]


def _against_peers(name: str, speech: Speech) -> Iterator[Row]:
    """The peers get their graph ready made, and are asked for nothing but the two measures."""
    times = []
    for _ in range(REPEATS):
        meeting = Meeting()
        for act, vector in speech[:-1]:
            meeting.handle(act, vector)
        meeting.hear(*speech[-1])
        times.append(seconds(meeting.work))
    speakers = len(meeting.graphs.language.speakers)
    work = f"Window boundary: {name}, {len(speech):,} acts, {speakers} speakers"
    ours, graph = statistics.median(times), meeting.graphs.language.to_networkx()

    peer = to_igraph(meeting.graphs.language.tokens())
    theirs = seconds(partial(measure_with_igraph, peer, speakers))
    yield Row(work, ours, peer=theirs, peer_name="igraph betweenness + greedy communities")
    if (name, len(speech)) == ("ami/ES2013d", 200):
        theirs = seconds(partial(nx.betweenness_centrality, graph))
        theirs += seconds(partial(nx.community.greedy_modularity_communities, graph))
        yield Row(work, ours, peer=theirs, peer_name="networkx betweenness + greedy communities")


def _with_listeners(speech: Speech) -> Iterator[Row]:
    """From the twentieth act to its encoded events."""
    heard = list(dict.fromkeys(act.speaker for act, _ in speech))
    speech = [(replace(act, speaker=f"S{heard.index(act.speaker) % 8}"), v) for act, v in speech]

    def boundary(listeners: int) -> float:
        meeting = Meeting()
        for number in range(listeners):
            meeting.handle(Join(f"Listener {number}"))
        for act, vector in speech[:-1]:
            meeting.handle(act, vector)
        meeting.hear(*speech[-1])
        return seconds(lambda: [encode_event(event) for event in meeting.work()])

    times = [[boundary(listeners) for listeners in (0, 300, 2000)] for _ in range(REPEATS)]
    alone, *with_audience = map(statistics.median, zip(*times, strict=True))
    for listeners, time in zip((300, 2000), with_audience, strict=True):
        work = f"Window boundary at 760 acts, 8 speakers, {listeners:,} listeners"
        yield Row(work, time, peer=alone, peer_name="no listeners")


def _by_length(speech: Speech) -> Iterator[Row]:
    """Medians over the last 100 acts and 3 windows. Earlier windows skip measuring the graphs."""
    meeting = Meeting(graphs=False)
    hearing, closing = [], []

    def close() -> None:
        window = meeting.work()[0]
        assert isinstance(window, WindowEvent)
        if any(0 <= length - len(hearing) < 3 * WINDOW_ACTS for length in LENGTHS):
            meeting.graphs.measure(window)

    for act, vector in speech:
        hearing.append(seconds(partial(meeting.hear, act, vector)))
        if meeting.work_due:
            closing.append(seconds(close))
        if len(hearing) in LENGTHS:
            speakers = len(meeting.graphs.language.speakers)
            work = f"Window boundary at act {len(hearing):,}, {speakers} speakers"
            yield Row(work, statistics.median(closing[-3:]))
    for length in min(LENGTHS), max(LENGTHS):
        cost = statistics.median(hearing[length - 100 : length])
        yield Row(f"One utterance with its vector ready, at act {length:,}", cost * 1e6, "µs")


def _memory(speech: Speech) -> Iterator[Row]:
    tracemalloc.start()
    meeting = Meeting(graphs=False)  # the graphs grow all the same, and measuring keeps nothing
    for number, (act, vector) in enumerate(speech, 1):
        meeting.handle(act, vector.copy())
        if number in (1000, 10_000, 20_000):
            gc.collect()
            held = tracemalloc.get_traced_memory()[0]
            yield Row(f"Memory of a meeting at act {number:,}", held / 1e6, "MB")
    tracemalloc.stop()


def _loading() -> Iterator[Row]:
    script = (
        "import time; from assistant.measures.graphs import warm_up; "
        "start = time.perf_counter(); warm_up(); print(time.perf_counter() - start)"
    )
    with tempfile.TemporaryDirectory() as cache:
        for work in "Compiling the graph kernels, first run", "Loading them, later runs":
            environment = os.environ | {"NUMBA_CACHE_DIR": cache}
            yield Row(
                work,
                float(subprocess.check_output([sys.executable, "-c", script], env=environment)),
            )


if __name__ == "__main__":
    show(measure())
