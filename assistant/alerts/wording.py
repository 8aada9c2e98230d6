"""An alert in words, for each of its readers, from nothing but its kind, names and evidence."""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NamedTuple, overload

from msgspec.structs import replace

from assistant.events import AlertEvent


class _Wording(NamedTuple):
    """One kind's sentences. None keeps it from that reader. `_fields` gives what they may hold."""

    title: str
    host: str
    passed: str
    report: str
    public: str | None = None
    participant: str | None = None
    participant_passed: str = ""


_WORDINGS = {
    "dominating": _Wording(
        title="Holding the floor",
        host="{who} has done {share} of the talking in the last {span}. "
        "Is this a good moment to hear from someone else?",
        passed="{who} has made room for others.",
        report="{who} did {share} of the talking for {span}.",
        public="One person has done {share} of the talking in the last {span}.",
        participant="You have done {share} of the talking in the last {span}. "
        "Is there someone you would like to hear from?",
        participant_passed="You have made room for others.",
    ),
    "long_turn": _Wording(
        title="Time check",
        host="{who} has had the floor for {span}. Is the agenda still on time?",
        passed="Others are speaking now. {who} had the floor for {span}.",
        report="{who} had the floor for {span}.",
        public="The current speaker has had the floor for {span}.",
    ),
    "side_exchange": _Wording(
        title="Between two people",
        host="{who} have had most of the last {span} between them. "
        "Is this one for the whole group, or for the two of them later?",
        passed="The conversation is no longer between two people.",
        report="{who} talked mostly with each other for {span}.",
        public="Two people have had most of the last {span} between them.",
        participant="You and one other person have had most of the last {span} between you. "
        "Is this one for the whole group, or for the two of you later?",
        participant_passed="The conversation is no longer between the two of you.",
    ),
    "unheard": _Wording(
        title="Not heard from",
        host="{who} {has} not spoken in the last {span}. {invitation}",
        passed="{heard}",
        report="{who} did not speak for {at_least}{span}.",
        public="{count} {has} not spoken in the last {span}.",
        participant="You have not spoken in the last {span}. Is there something you would add?",
        participant_passed="More of the group has been heard.",
    ),
    "going_quiet": _Wording(
        title="Dropping out",
        host="{who} was part of this discussion, and has said little in the last {span}. "
        "Is there a question that would bring them back in?",
        passed="{who} is taking part again.",
        report="{who} had been part of the discussion, then said little for {span}.",
        participant="You were part of this discussion, and have said little in the last {span}. "
        "Is there something you would add?",
        participant_passed="You are taking part again.",
    ),
    "topic_shift": _Wording(
        title="New topic",
        host="The discussion seems to have moved to a new topic. "
        "Is there anything to note from the last one?",
        passed="The new topic is under way.",
        report="The discussion moved to a new topic.",
        public="The discussion seems to have moved to a new topic.",
    ),
    "circling": _Wording(
        title="Going in circles",
        host="Much of the last {span} has gone back over earlier points. "
        "Would it help to sum up, or to name what is still open?",
        passed="The discussion is no longer repeating itself.",
        report="The discussion went back over earlier points for {span}.",
        public="Much of the last {span} has gone back over earlier points.",
    ),
}
_ENDINGS = {
    "left": "Someone whom this alert was about has left.",
    "dismissed": "The host dismissed this alert.",
    "muted": "The host muted this alert.",
    "role": "This alert no longer applies, after a change of role.",
    "corrected": "This alert no longer applies, after a correction.",
    "lapsed": "This alert no longer applies.",
}

TITLES = {kind: wording.title for kind, wording in _WORDINGS.items()}


@overload
def worded(alert: AlertEvent, reader: Literal["host", "report"]) -> str: ...
@overload
def worded(alert: AlertEvent, reader: Literal["public"]) -> str | None: ...
def worded(alert: AlertEvent, reader: Literal["host", "report", "public"]) -> str | None:
    """The alert for the host while it happens, for a report afterwards, or for a shared channel.

    A shared channel's wording names nobody, and is None for what should not be posted.
    """
    wording = _WORDINGS[alert.kind]
    if reader == "report":
        sentence = wording.report
        if alert.evidence.keys().isdisjoint(("over_acts", "silent_for_acts")):
            sentence = sentence.replace("{span}", "a {span}")  # "for a few minutes"
    elif reader == "public":
        if alert.state == "cleared" or wording.public is None:
            return None
        sentence = wording.public
    elif alert.state == "raised":
        sentence = wording.host
    else:
        sentence = _ENDINGS.get(alert.evidence.get("ended", ""), wording.passed)
    return sentence.format_map(_fields(alert.names, alert.evidence))


def for_participant(alert: AlertEvent, name: str) -> AlertEvent | None:
    """The alert as one person may see it, with no trace of anyone else. None if not for them."""
    wording = _WORDINGS[alert.kind]
    if name not in alert.names or wording.participant is None:
        return None
    if alert.state == "raised":
        sentence = wording.participant
    elif alert.evidence.get("ended", "passed") != "passed":
        sentence = _ENDINGS["lapsed"]  # what the host dismisses or mutes is the host's business
    elif alert.kind == "unheard" and len(alert.names) == 1:
        sentence = "You have spoken."
    else:
        sentence = wording.participant_passed
    figures = {key: value for key, value in alert.evidence.items() if not isinstance(value, str)}
    message = sentence.format_map(_fields([name], figures))
    return replace(alert, speaker=name, names=[name], message=message, evidence=figures)


def _fields(names: list[str], evidence: Mapping[str, Any]) -> dict[str, str]:
    acts = evidence.get("over_acts", evidence.get("silent_for_acts"))
    seconds = evidence.get("over_seconds", evidence.get("silent_for_seconds"))
    share = evidence.get("share_of_words")
    who, several = listed(names) if names else "", len(names) > 1
    return {
        "who": who,
        "count": f"{len(names)} people" if several else "One person",
        "has": "have" if several else "has",
        "at_least": "at least " if several else "",
        "span": _duration(acts, seconds),
        "share": "most" if share is None else f"{share:.0%}",
        "invitation": "Would it help to go round the group?"
        if several
        else "Might they have something to add?",
        "heard": "More of the group has been heard." if several else f"{who} has spoken.",
    }


def _duration(acts: int | None, seconds: float | None) -> str:
    """How long something went on, in minutes where there are timestamps.

    >>> _duration(60, 170.0), _duration(60, None), _duration(None, None)
    ('3 minutes', '60 remarks', 'few minutes')
    """
    if seconds is not None and seconds >= 90:
        return f"{round(seconds / 60)} minutes"
    if acts is None:
        return "few minutes"
    return "1 remark" if acts == 1 else f"{acts} remarks"


def listed(names: Sequence[str]) -> str:
    """Names in a sentence.

    >>> listed(["Ana"]), listed(["Ana", "Bo", "Cy"]), listed(["Ana", "Bo", "Cy", "Di", "Ed"])
    ('Ana', 'Ana, Bo and Cy', 'Ana, Bo, Cy and 2 others')
    """
    *first, last = names if len(names) <= 4 else [*names[:3], f"{len(names) - 3} others"]
    return f"{', '.join(first)} and {last}" if first else last
