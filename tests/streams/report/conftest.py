from tests.streams.browser import browser, tabs  # noqa: F401
