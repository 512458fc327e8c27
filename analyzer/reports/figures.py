"""Money, time and tokens, as people read them."""

from collections.abc import Iterable

from analyzer.report import Report, Tokens

UNKNOWN = "unknown"


def dollars(cost: float | None) -> str:
    if cost is None:
        return UNKNOWN
    return f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${max(cost, 0.0001):.4f}"


def total_dollars(costs: Iterable[float | None]) -> str:
    """The sum is only a floor if some of its parts are unknown."""
    every = list(costs)
    known = [cost for cost in every if cost is not None]
    return dollars(sum(known)) + "+" * (len(known) < len(every)) if known else UNKNOWN


def duration(milliseconds: int | None) -> str:
    if milliseconds is None:
        return UNKNOWN
    minutes, seconds = divmod(round(milliseconds / 1000), 60)
    if not minutes:
        return f"{milliseconds / 1000:.1f} s"
    return f"{minutes}m {seconds:02}s" if minutes < 60 else f"{minutes // 60}h {minutes % 60:02}m"


def amount(count: int | None) -> str:
    if count is None:
        return UNKNOWN
    for unit, size in (("B", 10**9), ("M", 10**6), ("k", 1000)):
        if count >= size * 0.9995:
            return f"{count / size:.3g}{unit}"
    return str(count)


def tokens(counts: Tokens) -> str:
    parts = {
        "in": counts.input,
        "out": counts.output,
        "cache read": counts.cache_read,
        "cache write": counts.cache_write,
    }
    return ", ".join(f"{amount(count)} {name}" for name, count in parts.items() if count is not None)


def all_tokens(counts: Tokens | None) -> int | None:
    return None if counts is None else counts.read + (counts.output or 0)


def time_of(report: Report) -> int | None:
    """A log with no time stamps still has the durations of its turns."""
    return report.duration_ms if report.wall_ms is None else report.wall_ms


def dearest_first(cost_by_model: dict[str, float] | None) -> list[tuple[str, float]]:
    return sorted((cost_by_model or {}).items(), key=lambda pair: -pair[1])
