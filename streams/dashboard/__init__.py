"""The pages that the server serves. Their scripts and styles need no build."""

from functools import cache
from pathlib import Path

STATIC = Path(__file__).with_name("static")


@cache
def page_html(name: str) -> str:
    """A page before its script has run. It holds nothing of any meeting."""
    import stopwordsiso
    from jinja2 import Environment, PackageLoader

    from assistant.alerts import TITLES
    from assistant.limits import MAX_NAME_CHARS, WINDOW_ACTS
    from streams.audio.settings import MAX_PEOPLE
    from streams.server.imports.calls import MAX_FILES

    constants = {
        "WINDOW": WINDOW_ACTS,
        "NAME_CHARS": MAX_NAME_CHARS,
        "MOST_VOICES": MAX_PEOPLE,
        "MOST_FILES": MAX_FILES,
        "ALERT_TITLES": TITLES,
        "LANGUAGES": sorted(stopwordsiso.langs()),
    }
    templates = Environment(
        loader=PackageLoader(__name__), autoescape=True, trim_blocks=True, lstrip_blocks=True
    )
    return templates.get_template(f"{name}.html").render(constants=constants)
