"""Slack, Discord and Teams: a line for each alert that still matters, and a closing summary.

A channel is public, so by default nothing here names anyone. Text never becomes markup.
"""

import html
import re
from collections.abc import Callable
from typing import Any

import msgspec

from assistant.alerts import worded
from assistant.events import AlertEvent
from assistant.speech.naming import Names
from assistant.state.phrases import counted
from assistant.state.types import State
from streams.delivery.pending import Owed, Pending, age_of
from streams.delivery.webhooks.destination import Post

_STALE_SECONDS = 120  # after which a nudge is about a moment that has gone
_PROMPT_SECONDS = 5  # within which it is sent even if the meeting has moved on
_MOST_CHARS = 1_000  # escaped, this stays within Discord's 2,000
_MOST_LISTED = 8


def _slack(text: str) -> dict[str, Any]:
    plain = {"mrkdwn": False, "link_names": False, "unfurl_links": False, "unfurl_media": False}
    return {"text": html.escape(text, quote=False), **plain}


def _discord(text: str) -> dict[str, Any]:
    content = re.sub(r"[\\*_~`|<>\[\]#]|(?m:^-)", r"\\\g<0>", text)
    return {"content": content, "allowed_mentions": {"parse": []}, "flags": 4}  # 4: no previews


def _teams(text: str) -> dict[str, Any]:
    # A TextBlock reads Markdown and has no escape. A TextRun is literal.
    blocks = [
        {"type": "RichTextBlock", "inlines": [{"type": "TextRun", "text": line}]}
        for line in text.split("\n")
    ]
    card = {"type": "AdaptiveCard", "version": "1.2", "body": blocks}
    attachment = {"contentType": "application/vnd.microsoft.card.adaptive", "content": card}
    return {"type": "message", "attachments": [attachment]}


# Each tool's form, the seconds that it wants between posts, and its answers for a removed webhook.
_TOOLS: dict[str, tuple[Callable[[str], dict[str, Any]], float, set[int]]] = {
    "slack": (_slack, 1.0, {404, 410}),
    "discord": (_discord, 0.5, {404, 410}),
    "teams": (_teams, 0.25, {410}),
}


class ChatFormat:
    def __init__(self, tool: str, names: bool) -> None:
        self._form, self.pause, gone = _TOOLS[tool]
        self.gone = frozenset(gone)
        self._names = names

    async def post(self, event: Owed, pending: Pending) -> Post | None:
        is_alert = isinstance(event, AlertEvent)
        if isinstance(event, AlertEvent) and not self._may_post(event):
            return None
        state = await pending.state()
        if state is None or not (is_alert or state.utterances):
            return None
        text = self._alert(event, state) if isinstance(event, AlertEvent) else self._summary(state)
        return Post(msgspec.json.encode(self._form(text[:_MOST_CHARS])), {}) if text else None

    def _may_post(self, alert: AlertEvent) -> bool:
        worth_it = alert.state == "raised" and age_of(alert) < _STALE_SECONDS
        return worth_it and (self._names or worded(alert, "public") is not None)

    def _alert(self, alert: AlertEvent, state: State) -> str | None:
        stands = not state.ended and any(one.id == alert.id for one in state.alerts)
        if not stands and age_of(alert) > _PROMPT_SECONDS:
            return None
        words = alert.message if self._names else worded(alert, "public")
        return _line(f"{self._title(state)}: {words}")

    def _summary(self, state: State) -> str:
        speakers = sorted((one for one in state.people if one.words), key=lambda one: -one.words)
        figures = [counted(len(speakers), "speaker"), counted(state.acts, "remark")]
        if state.time and state.time >= 60:
            figures.insert(0, counted(round(state.time / 60), "minute"))
        lines = [f"{self._title(state)} has ended: {', '.join(figures)}."]
        if state.balance is not None and len(speakers) > 1:
            lines.append(f"Balance: {state.balance:.2f}, where 1 means that all spoke as much.")
        if self._names and speakers:
            shares = [f"{one.name} {one.word_share:.0%}" for one in speakers[:_MOST_LISTED]]
            others = len(speakers) - len(shares)
            shares += [f"and {counted(others, 'other')}"] if others else []
            lines.append(f"Share of words: {', '.join(shares)}.")
        return "\n".join(map(_line, lines))

    def _title(self, state: State) -> str:
        """A title such as "Catch-up with Ana" would tell who an alert is about."""
        names = Names()
        for person in [] if self._names else state.people:
            names.add(person.name)
        titles = [state.title, state.series, state.meeting]
        # Capitals, because an id has none, and a name may be an everyday word.
        safe = (one for one in titles if one and not names.named(re.sub("[-_.]", " ", one).title()))
        return next(safe, "A meeting")


def _line(text: str) -> str:
    return " ".join(text.split())
