"""Alerts: the few things in a meeting that are worth an interruption.

`floor`, `group`, `handover` and `repetition` follow the meeting, each file in `kinds` says what to
look for in them, `lifecycle` decides when that becomes an event, and `wording` puts it in words.
"""

from assistant.alerts.lifecycle import Alerts
from assistant.alerts.settings import AlertSettings, KindSettings, load_alert_settings
from assistant.alerts.wording import TITLES, for_participant, worded

__all__ = [
    "TITLES",
    "AlertSettings",
    "Alerts",
    "KindSettings",
    "for_participant",
    "load_alert_settings",
    "worded",
]
