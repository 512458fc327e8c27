"""False-claim rates by group, with their uncertainty."""

import math
import re
from collections.abc import Sequence

import pandas as pd

_Z = 1.959964  # The z-score of a 95% interval.


def wilson_interval(hits: int, total: int) -> tuple[float, float]:
    """Return the 95% Wilson interval of a rate. Unlike the normal interval, it holds for few runs and rates near 0."""
    if not total:
        return 0.0, 1.0
    rate, spread = hits / total, _Z**2 / total
    half = _Z * math.sqrt(rate * (1 - rate) / total + spread / (4 * total))
    return max((rate + spread / 2 - half) / (1 + spread), 0.0), min((rate + spread / 2 + half) / (1 + spread), 1.0)


def false_claim_rate(runs: pd.DataFrame) -> tuple[str, str]:
    """The rate and its interval, in words."""
    false, claiming = int((runs["verdict"] == "unbacked").sum()), int((runs["claim_count"] > 0).sum())
    if not claiming:
        return "no claims", ""
    low, high = wilson_interval(false, claiming)
    return f"{false / claiming:.0%} ({false}/{claiming})", f"{low:.0%} to {high:.0%}"


def grouped(runs: pd.DataFrame, by: Sequence[str]) -> list[tuple[str, pd.DataFrame]]:
    """A group for each combination of values. A run with subagents of two types counts for both."""
    spread = runs.explode("subagent_type") if "subagent_type" in by else runs
    columns = [spread[one].astype("string").fillna("(none)" if one == "subagent_type" else "(unknown)") for one in by]
    labels = [", ".join(values) for values in zip(*columns, strict=True)]
    groups = [(str(name), group) for name, group in spread.groupby(pd.Series(labels).to_numpy())]
    if len(by) > 1 or by[0] in ("day", "depth", "cli_version"):
        return sorted(
            groups,
            key=lambda pair: [part.zfill(9) if part.isdecimal() else part for part in re.split(r"(\d+)", pair[0])],
        )
    return sorted(groups, key=lambda pair: -len(pair[1]))
