"""What a run cost, in money, tokens and time."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from analyzer.run.model import AgentNode, Charge, Run
from analyzer.sources.events import ModelUse, Result, TokenCounts, Totals, Usage


class Spending:
    """Adds up a run's cost and tokens.

    The figures in a result are running totals for one process, so only the last result of each process counts.
    """

    def __init__(self) -> None:
        self._results: list[Result] = []
        self._processes: list[Result] = []  # The last result of each process.
        self._totals: Totals | None = None
        self._requests: dict[AgentNode, dict[object, Usage]] = defaultdict(dict)

    def on_result(self, result: Result) -> None:
        self._results.append(result := result._replace(text=""))
        if result.cost_usd is None:
            return
        last = self._processes[-1] if self._processes else None
        if (
            last
            and last.cost_usd
            and (not result.cost_usd or (result.is_housekeeping and result.cost_usd < last.cost_usd))
        ):
            return
        if last and not (last.cost_usd and not result.is_housekeeping and _starts_from_zero(result, last)):
            self._processes.pop()
        self._processes.append(result)

    def on_totals(self, totals: Totals) -> None:
        self._totals = totals

    def on_usage(self, agent: AgentNode, usage: Usage) -> None:
        self._requests[agent][usage.message_id or usage.line] = usage

    def finish(self, run: Run) -> None:
        for agent, requests in self._requests.items():
            agent.tokens = None if agent.is_hidden else _sum(usage.tokens for usage in requests.values())
            agent.has_final_output_count = run.saved
        uses = self._from_results(run) if self._results else self._from_saved(run)
        costs: dict[str, float] = defaultdict(float)
        for use in uses:
            if use.cost_usd is not None:
                costs[use.model] += use.cost_usd
        run.cost_by_model = dict(costs) or None
        charges = self._charges_of_totals(run, uses) if uses else self._charges_of_requests(run)
        run.tokens = run.tokens or _sum(charge.tokens for charge in charges)
        run.has_partial_tokens = bool(charges) and not uses and not self._shows_every_request(run)
        if run.cost_usd is None:
            run.charges = [charge for charge in charges if any(charge.tokens)]

    def _charges_of_totals(self, run: Run, uses: list[ModelUse]) -> list[Charge]:
        """Turn each model's totals into a charge.

        Totals do not say how long the cache was kept, so the share of long cache writes is taken from the model's
        requests.
        """
        writes, long_writes = Counter[str | None](), Counter[str | None]()
        for agent, requests in self._requests.items():
            for usage in requests.values():
                writes[usage.model or agent.model] += usage.tokens.cache_write
                long_writes[usage.model or agent.model] += usage.long_cache_write
        charges = []
        for use in uses:
            name = use.model.partition("[")[0]  # Only the totals add a context size, such as "[1m]".
            long_write = use.tokens.cache_write * long_writes[name] // (writes[name] or 1)
            charges.append(Charge(use.model or run.main.model, use.tokens, long_write, use.searches))
        return charges

    def _charges_of_requests(self, run: Run) -> list[Charge]:
        """Build the charges from each agent's requests.

        In a stream the main agent's requests lack the final figures, so those are taken from the results.
        """
        charges = []
        for agent in run.main.subtree():
            model, requests = agent.model or run.main.model, self._requests.get(agent, {}).values()
            if agent.tokens and agent.has_final_output_count and not run.saved:
                charges.append(Charge(model, agent.tokens, sum(usage.long_cache_write for usage in requests)))
            else:
                charges += [
                    Charge(usage.model or model, usage.tokens, usage.long_cache_write, is_one_request=not usage.is_sum)
                    for usage in requests
                ]
        return charges

    def _shows_every_request(self, run: Run) -> bool:
        if not all(agent.tokens and agent.has_final_output_count for agent in run.main.subtree()):
            return False
        return not (run.saved and any(usage.is_early for own in self._requests.values() for usage in own.values()))

    def _from_results(self, run: Run) -> list[ModelUse]:
        results = self._results
        run.cost_usd = sum(one.cost_usd or 0.0 for one in self._processes) if self._processes else None
        run.duration_ms = _total(one.duration_ms for one in results)
        run.num_turns = _total(one.num_turns for one in results)
        if (own := _sum(one.turn_tokens for one in results if one.turn_tokens)) and any(own) and not run.ending.is_cut:
            run.main.tokens, run.main.has_final_output_count = own, True
        if all(one.since_last is not None for one in results):  # A resumed log's running total includes earlier use.
            run.tokens = _sum(use.tokens for one in results for use in one.since_last or ())
        return [use for one in self._processes or results[-1:] for use in one.by_model]

    def _from_saved(self, run: Run) -> list[ModelUse]:
        if self._totals is None:
            return []
        run.cost_usd, run.duration_ms = self._totals.cost_usd, self._totals.duration_ms
        return list(self._totals.by_model)


def starts_with_earlier_use(first: Result) -> bool:
    """Return whether the first result's totals include use from before this log, as in a resumed session."""
    return first.since_last is not None and _output(first.by_model) > _output(first.since_last)


def _sum(parts: Iterable[TokenCounts]) -> TokenCounts | None:
    columns = list(zip(*parts, strict=True))
    return TokenCounts(*map(sum, columns)) if columns else None


def _total(parts: Iterable[int | None]) -> int | None:
    known = [part for part in parts if part is not None]
    return sum(known) if known else None


def _output(uses: Iterable[ModelUse]) -> int:
    return sum(use.tokens.output for use in uses)


def _starts_from_zero(result: Result, last: Result) -> bool:
    if (result.cost_usd or 0) < (last.cost_usd or 0):
        return True
    # A resumed process may continue from the saved total, and then its tokens include the earlier ones.
    is_new_process = result.position == 0 and last.position is not None and last.num_turns != 0
    own = result.turn_tokens.output if result.turn_tokens else 0
    return is_new_process and 0 < _output(result.by_model) < _output(last.by_model) + own
