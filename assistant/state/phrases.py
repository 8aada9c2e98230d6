"""Figures as people say them."""


def clock(seconds: float | None) -> str:
    """A moment of the meeting, or nothing where it has no times.

    >>> clock(75.9), clock(3725), clock(None)
    ('1:15', '1:02:05', '')
    """
    if seconds is None:
        return ""
    hours, minutes = divmod(int(seconds) // 60, 60)
    return (f"{hours}:{minutes:02}" if hours else str(minutes)) + f":{int(seconds) % 60:02}"


def length(seconds: float) -> str:
    """
    >>> length(42), length(3240)
    ('42 seconds', '54 minutes')
    """
    return counted(round(seconds), "second") if seconds < 90 else f"{seconds / 60:,.0f} minutes"


def counted(number: int, one: str, many: str = "") -> str:
    return f"{number:,} {one if number == 1 else many or one + 's'}"


def people(number: int) -> str:
    return counted(number, "person", "people")


def percent(share: float) -> str:
    """Rounded, but never to all or nothing.

    >>> percent(0.002), percent(0.125), percent(0.998), percent(0)
    ('<1%', '13%', '>99%', '0%')
    """
    if 0 < share < 0.01:
        return "<1%"
    return ">99%" if 0.99 < share < 1 - 1e-9 else f"{int(100 * share + 0.5)}%"
