"""One invented meeting, to be written in every format and sent through every live source.

Times are whole seconds from 0, which every format can hold. A speaker never has two cues running,
so formats that only mark each word's speaker regroup into the same cues.
"""

from typing import NamedTuple

from assistant import Meeting
from assistant.events import UtteranceEvent, WindowEvent


class Cue(NamedTuple):
    speaker: str
    text: str
    start: float
    end: float

    @property
    def words(self):
        """Each word as (text, start, end)."""
        words = self.text.split()
        step = (self.end - self.start) / len(words)
        edges = [round(self.start + step * n, 3) for n in range(len(words) + 1)]
        return list(zip(words, edges, edges[1:], strict=False))


SPEAKERS = ("Mirela Quandt", "Tobin Ashgrove", "Dénes Őrvári")

_SCRIPT = """\
0 Morning, all. Shall we start with the greenhouse order?
1 Yes. The glass arrives on Tuesday,
2 Mm-hmm.
1 but the frames are a week late.
2 Can we borrow frames from the north plot? Dr. Pellham has 12 spare.
0 Good idea. I will ask her today.
1 Okay.
2 Then I will move the planting to the ninth. Does that clash with the Q&A?
0 No, that is at 10:30 on the tenth.
1 My worry is this: the wind. Last year it took
0 Right.
1 three panes out of the roof. Each cost 42.50 to replace.
2 We could plant a hedge on the west side.
0 How long would that take to grow?
2 Two summers, if we use willow. It likes wet ground.
1 Wet ground is one thing we have. I counted the puddles, and there were nine.
0 Should we dig a trench?
2 I think so. If the soil test comes back under six, then we
1 Yeah.
2 add lime at the same time.
0 Who has the key to the shed?
1 I do. The lock sticks, so bring some oil.
0 Next is the seed budget. We have 300 left.
2 Tomatoes did well. Nobody ate the kale.
1 I ate the kale!
0 Half as much kale, then. What about bees?
2 My neighbour has a hive to give away. She would teach us too.
1 Is anyone allergic?
0 I will send a note round. Anything else?
2 The gate code changes on Friday.
1 Noted. See you on Saturday.
0 Thanks, everyone.
"""


def _cues():
    start = 0.0
    for line in _SCRIPT.splitlines():
        end = start + 1 + len(line.split()) // 3
        yield Cue(SPEAKERS[int(line[0])], line[2:], start, end)
        start = end


CUES = list(_cues())
ACTS = 46  # sentences, so two windows close


def outcome(events):
    """What must agree, with speakers numbered as they first speak: (speakers, counts, flow).

    `events` are a meeting's, as objects or as decoded JSON.
    """
    kinds = {UtteranceEvent: "utterance", WindowEvent: "window"}
    said, windows = [], []
    for event in events:
        if not isinstance(event, dict):
            fields = {name: getattr(event, name) for name in event.__struct_fields__}
            event = {"type": kinds.get(type(event)), **fields}
        {"utterance": said, "window": windows}.get(event["type"], []).append(event)
    names = list(dict.fromkeys(event["speaker"] for event in said))
    return (
        [names.index(event["speaker"]) for event in said],
        [[window["counts"][name] for name in names] for window in windows],
        [event["forward_flow"] for event in said],
    )


def outcome_of(messages, encoder):
    return outcome(Meeting(encoder=encoder, graphs=False).run(messages))
