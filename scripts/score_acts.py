"""How closely act splitting matches AMI's annotators: `python -m scripts.score_acts [--training]`.

Speech cut at pauses goes in. The error is how far each speaker's number of acts in a meeting is
from the annotators'. The rules were tuned only on the groups that `--training` scores.
"""

import json
import statistics
import sys
from collections import Counter
from collections.abc import Callable, Iterable

import numpy as np

from assistant.evaluation.ami import AmiArchive, AmiMeeting
from assistant.events import UtteranceEvent
from assistant.messages import Utterance
from assistant.speech.acts import ActSplitter
from scripts.benchmarks.table import corpora

_NO_MARKS = str.maketrans("", "", ".,?!")
STYLES: dict[str, Callable[[str], str]] = {
    "As transcribed": str,
    "No punctuation": lambda text: text.translate(_NO_MARKS),
    "No punctuation or capitals": lambda text: text.translate(_NO_MARKS).lower(),
}


def as_event(said: Utterance, text: str) -> UtteranceEvent:
    """An utterance as the splitter takes it. Splitting uses neither flow nor embedding."""
    return UtteranceEvent(
        id="", speaker=said.speaker, text=text, start=said.start, end=said.end,
        forward_flow=0.0, forward_flow_pairwise=0.0, acts=0, words=0,
    )  # fmt: skip


def errors(meetings: Iterable[AmiMeeting], style: Callable[[str], str]) -> list[float]:
    """Each speaker's signed error, as a share of the annotators' count."""
    found = []
    vector = np.zeros(1, np.float32)
    for meeting in meetings:
        splitter = ActSplitter()
        ours: Counter[str | None] = Counter()
        for segment in meeting.segments:
            fragments = splitter.split(as_event(segment, style(segment.text)), vector, whole=False)
            ours[segment.speaker] += sum(fragment.opens for fragment in fragments)
        theirs = Counter(act.speaker for act in meeting.acts)
        found += [ours[speaker] / acts - 1 for speaker, acts in theirs.items()]
    return found


def main() -> None:
    held_out = json.loads((corpora() / "splits.json").read_text())["paper_sized_test"]
    archive = AmiArchive(corpora() / "ami_public_manual_1.6.2.zip")
    training = "--training" in sys.argv
    meetings = [archive.read(name) for name in archive.ids if (name[:6] in held_out) != training]
    print(f"{len(meetings)} {'training' if training else 'held-out'} meetings\n")
    print("| Text | Median error | 90th percentile | Median, signed |\n| --- | --- | --- | --- |")
    for name, style in STYLES.items():
        signed = errors(meetings, style)
        median, ninetieth = np.quantile(np.abs(signed), [0.5, 0.9])
        print(f"| {name} | {median:.1%} | {ninetieth:.1%} | {statistics.median(signed):+.1%} |")


if __name__ == "__main__":
    main()
