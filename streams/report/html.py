"""The report: one file that holds a meeting's figures and the dashboard's own chart code."""

import hashlib
import json
from base64 import b64encode
from collections.abc import Sequence
from functools import cache
from html import escape
from pathlib import Path
from string import Template

import msgspec

from assistant.events import Event, ForecastEvent, UtteranceEvent, WindowEvent
from streams.report.bundle import bundle
from streams.report.digest import Digest

_PAGE = Path(__file__).with_name("page")
_STYLES = Path(__file__).parent.parent / "dashboard" / "static" / "styles"


def html_report(events: Sequence[Event]) -> str:
    """A printable page about one meeting. It holds no transcript, only the quotes that it shows."""
    digest = Digest(events)
    data = {"events": [_for_charts(event) for event in events], **_totals(digest)}
    # With every `<` escaped, no name or speech can close the element that holds the data.
    text = json.dumps(msgspec.to_builtins(data), separators=(",", ":")).replace("<", "\\u003c")
    template, parts = _page()
    return template.substitute(parts, title=escape(digest.meeting), data=text)


def _for_charts(event: Event) -> Event:
    """The event without what the report does not show: reports get forwarded."""
    replace = msgspec.structs.replace
    match event:
        case UtteranceEvent():
            return replace(event, id="", text="", forward_flow=round(event.forward_flow, 4))
        case WindowEvent():
            return replace(event, utterances=[], features={})
        case ForecastEvent():
            nearest = {name: outlooks[:1] for name, outlooks in event.speakers.items()}
            return replace(event, speakers=nearest, p_quiet={}, reasons={})
    return event


def _totals(digest: Digest) -> dict[str, object]:
    timed = digest.speaking_seconds > 0
    return {
        "shares": [
            {"name": p.name, "acts": p.acts, "words": p.words, "seconds": p.seconds if timed else 0}
            for p in digest.people.values()
        ],
        "turns": [
            {
                "speaker": turn.speaker,
                "start": digest.since_start(turn.start),
                "seconds": turn.seconds,
                "words": turn.words,
                "opening": turn.opening,
            }
            for turn in digest.turns.longest
        ],
        "accuracy": digest.accuracy,
        "flow": digest.mean_flow,
    }


@cache
def _page() -> tuple[Template, dict[str, str]]:
    sheets = [_STYLES / "base.css", _STYLES / "charts.css", _PAGE / "report.css"]
    style = "\n".join(sheet.read_text("utf-8") for sheet in sheets)
    script = bundle(_PAGE / "report.js")
    parts = {"style": style, "script": script}
    hashes = {f"{name}_hash": _hash(text) for name, text in parts.items()}
    return Template((_PAGE / "report.html").read_text("utf-8")), parts | hashes


def _hash(text: str) -> str:
    return "sha256-" + b64encode(hashlib.sha256(text.encode()).digest()).decode()
