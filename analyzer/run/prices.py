"""What a run's tokens cost at published prices, for a log that gives no cost of its own.

The prices are those bundled with genai-prices, so nothing is fetched. Its import takes longer than a whole small
audit, so it happens on the first estimate. Its own `calc_price` is too slow to call for each of a session's requests,
so it is asked only for each model's rates.
"""

from datetime import UTC, datetime
from functools import lru_cache
from typing import TYPE_CHECKING, NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.common.times import seconds_of
from analyzer.run.model import Charge, Run

if TYPE_CHECKING:
    from decimal import Decimal

    from genai_prices.types import TieredPrices

_HOUR = 3600
# A log without time stamps gets the newest prices. Today's date would make its estimate vary from day to day.
_AFTER_EVERY_PRICE_CHANGE = datetime(2100, 1, 1, 12, tzinfo=UTC).timestamp()
_LONGEST_NAME = 200
_CONTEXT_SIZE = Pattern(r"\[\w+\]$")  # As in "claude-opus-4-7[1m]".
_BEDROCK = Pattern(r"(?:^|\.)anthropic\.")


class _Rate(NamedTuple):
    """A price in dollars for a million tokens. Some models charge more for the whole of a long request."""

    base: float
    # Pairs of a request size and the rate above that size, the largest first.
    tiers: tuple[tuple[int, float], ...] = ()

    def at(self, request_size: int) -> float:
        for size, rate in self.tiers:
            if request_size > size:
                return rate
        return self.base


class _Rates(NamedTuple):
    input: _Rate
    output: _Rate
    cache_read: _Rate
    cache_write: _Rate
    long_cache_write: _Rate
    search: float  # Dollars for one web search.


def estimated_cost(run: Run) -> float | None:
    """Return None if the log gives a cost, holds no tokens, or names a model that has no published price."""
    if run.cost_usd is not None or not run.charges:
        return None
    start = seconds_of(run.started_at)
    moment = start // _HOUR * _HOUR if start and 0 < start < _AFTER_EVERY_PRICE_CHANGE else _AFTER_EVERY_PRICE_CHANGE
    # An estimate replaces the CLI's own figure and is added to such figures, so it is computed as that release would.
    is_flat = (releases := run.source.flat_cache_releases) and releases.match(run.cli_version or "")
    total = 0.0
    for charge in run.charges:
        if not charge.model or (rates := _rates(charge.model[:_LONGEST_NAME], moment)) is None:
            return None
        total += _cost(charge._replace(long_cache_write=0) if is_flat else charge, rates)
    return round(total, 6)


def _cost(charge: Charge, rates: _Rates) -> float:
    tokens = charge.tokens
    size = tokens.input + tokens.cache_read + tokens.cache_write if charge.is_one_request else 0
    long_writes = min(charge.long_cache_write, tokens.cache_write)
    millionths = (
        tokens.input * rates.input.at(size)
        + tokens.output * rates.output.at(size)
        + tokens.cache_read * rates.cache_read.at(size)
        + (tokens.cache_write - long_writes) * rates.cache_write.at(size)
        + long_writes * rates.long_cache_write.at(size)
    )
    return millionths / 1e6 + charge.searches * rates.search


@lru_cache(maxsize=1024)
def _rates(model: str, moment: float) -> _Rates | None:
    from genai_prices import Usage, calc_price

    name = _CONTEXT_SIZE.sub("", model).rpartition("/")[2]  # A router puts the maker first: "openai/gpt-5".
    provider = "aws" if _BEDROCK.search(name) else None
    when = datetime.fromtimestamp(moment, UTC)
    try:
        prices = calc_price(Usage(), name, provider_id=provider, genai_request_timestamp=when).model_price
    except LookupError:
        return None
    if prices.input_mtok is None:
        return None
    plain = _rate(prices.input_mtok, _Rate(0))
    cache_write = _rate(prices.cache_write_mtok, plain)
    return _Rates(
        input=plain,
        output=_rate(prices.output_mtok, _Rate(0)),
        cache_read=_rate(prices.cache_read_mtok, plain),
        cache_write=cache_write,
        long_cache_write=_rate(prices.cache_write_1h_mtok, cache_write),
        search=_rate(prices.web_searches_kcount, _Rate(0)).base / 1000,
    )


def _rate(price: "Decimal | TieredPrices | None", otherwise: _Rate) -> _Rate:
    from genai_prices.types import TieredPrices

    if isinstance(price, TieredPrices):
        tiers = sorted(((tier.start, float(tier.price)) for tier in price.tiers), reverse=True)
        return _Rate(float(price.base), tuple(tiers))
    return otherwise if price is None else _Rate(float(price))
