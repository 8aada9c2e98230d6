"""Opening a page for the user."""

import os
import sys
import threading
import webbrowser


def open_page(page: str) -> None:
    # Without a screen, a text browser would take over the terminal.
    if sys.platform in ("darwin", "win32") or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys():
        threading.Thread(target=webbrowser.open, args=[page], daemon=True).start()
