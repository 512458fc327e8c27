"""Money, time and tokens, as people read them."""

from analyzer.reports.model import Report, Tokens

UNKNOWN = "unknown"


def dollars(cost: float | None) -> str:
    if cost is None:
        return UNKNOWN
    return f"${cost:,.2f}" if cost >= 0.1 or not cost else f"${max(cost, 0.0001):.4f}"


def spent(report: Report) -> float | None:
    """The cost that the log gives, or else the estimate."""
    return report.estimated_cost_usd if report.cost_usd is None else report.cost_usd


def cost_of(*reports: Report) -> str:
    """What the runs cost together. An estimate is marked "est.", and "+" marks a sum that lacks some of its parts."""
    known = [cost for cost in map(spent, reports) if cost is not None]
    estimates = [report for report in reports if report.estimated_cost_usd is not None]
    is_floor = len(known) < len(reports) or any(report.tokens_partial for report in estimates)
    return dollars(sum(known)) + "+" * is_floor + " est." * bool(estimates) if known else UNKNOWN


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
    """Return the run's wall time, or the sum of its turns' durations if the log has no time stamps."""
    return report.duration_ms if report.wall_ms is None else report.wall_ms


def dearest_first(cost_by_model: dict[str, float] | None) -> list[tuple[str, float]]:
    return sorted((cost_by_model or {}).items(), key=lambda pair: -pair[1])
