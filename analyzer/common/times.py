"""A log's time stamps."""

import time
from datetime import UTC, datetime


def seconds_of(stamp: str | None) -> float | None:
    """Return the seconds since 1970, or None if the stamp is not a time in ISO 8601."""
    try:
        moment = datetime.fromisoformat(stamp or "")
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp()
    except (ValueError, OverflowError):
        return None


def milliseconds_between(start: str | None, end: str | None) -> int | None:
    first, last = seconds_of(start), seconds_of(end)
    return None if first is None or last is None else max(round((last - first) * 1000), 0)


def day_of(stamp: str | None) -> str | None:
    """Return the date of a time stamp, in UTC."""
    seconds = seconds_of(stamp)
    return None if seconds is None else time.strftime("%Y-%m-%d", time.gmtime(seconds))
