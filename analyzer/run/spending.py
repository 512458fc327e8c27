"""What a run cost and how long it took."""

from analyzer.stream.events import Result


class Spending:
    """Cost is a running total within a process, so only a new process adds to it."""

    def __init__(self) -> None:
        self.duration_ms: int | None = None
        self._earlier_processes = 0.0
        self._last: Result | None = None

    @property
    def cost_usd(self) -> float | None:
        return None if self._last is None else self._earlier_processes + (self._last.cost_usd or 0)

    def add(self, result: Result, *, is_housekeeping: bool) -> None:
        if result.duration_ms is not None:
            self.duration_ms = (self.duration_ms or 0) + result.duration_ms
        if result.cost_usd is None:
            return
        if self._last is not None and self._last.cost_usd:
            if not result.cost_usd or (is_housekeeping and result.cost_usd < self._last.cost_usd):
                return
            if not is_housekeeping and _starts_from_zero(result, self._last):
                self._earlier_processes += self._last.cost_usd
        self._last = result._replace(text="")


def _starts_from_zero(result: Result, last: Result) -> bool:
    if (result.cost_usd or 0) < (last.cost_usd or 0):
        return True
    # A resumed process may carry on the saved total. Then its tokens include the earlier ones.
    is_new_process = result.position == 0 and last.position is not None and last.num_turns != 0
    return is_new_process and 0 < result.total_tokens < last.total_tokens + result.turn_tokens
