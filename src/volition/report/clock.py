"""Game time as people read it."""


def clock(seconds: float) -> str:
    """Format seconds as m:ss, or as h:mm:ss from one hour on."""
    minutes, rest = divmod(int(seconds), 60)
    return f"{minutes}:{rest:02}" if minutes < 60 else f"{minutes // 60}:{minutes % 60:02}:{rest:02}"


def time_of_day(hours: float) -> str:
    """Format the hours since a midnight as hh:mm on a 24-hour clock."""
    hour, minute = divmod(int(hours * 60 + 1e-6), 60)
    return f"{hour % 24:02}:{minute:02}"
