"""Filling in a template. A page is one file that needs no script, so a mail preview shows it."""

import datetime
import hashlib
from base64 import b64encode
from functools import cache
from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from assistant.state import phrases
from streams.dashboard import STATIC

_TEMPLATES = Path(__file__).with_name("templates")
_STYLES = STATIC / "styles" / "theme.css", _TEMPLATES / "report.css"


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def long_date(date: str | None) -> str:
    """
    >>> long_date("2026-03-05")
    '5 March 2026'
    """
    return f"{datetime.date.fromisoformat(date):%d %B %Y}".lstrip("0") if date else ""


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_TEMPLATES),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    script = (_TEMPLATES / "buttons.js").read_text("utf-8")
    environment.globals |= {
        "style": "".join(sheet.read_text("utf-8") for sheet in _STYLES),
        "script": script,
        "script_hash": b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    environment.filters |= {
        "clock": phrases.clock,
        "counted": phrases.counted,
        "length": phrases.length,
        "people": phrases.people,
        "percent": phrases.percent,
        "date": long_date,
        "number": "{:,}".format,
    }
    return environment
