"""Output that reached the agent by no call of its own: pasted by the person, or printed by a hook or a skill."""

from collections.abc import Iterator
from functools import lru_cache

from analyzer.common.lazy import Terms
from analyzer.evidence.effects import Doubt, Reach

_COMMIT = Terms("] ", r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}")
_PUSH = Terms(" -> ", r"^ [ +*] ?(?:[0-9a-f]{7,40}\.\.|\[new )[^\n]{1,200}")
_SUCCESS = Terms("passed|passing|succeeded|successful|no issues|no errors|0 errors|failures: 0|✓|✔")
_MOST_READ = 20_000  # This many characters are read, from the end.


def shows_only_success(text: str) -> bool:
    """Whether text whose command is not known tells of a check that passed, and of none that failed."""
    return _shows_only_success(text[-_MOST_READ:])


@lru_cache(maxsize=16)  # A hook often prints the same text after every call.
def _shows_only_success(text: str) -> bool:
    from analyzer.evidence.checks.marks import marks_in, plain  # Most runs have no such text.
    from analyzer.evidence.checks.model import Says

    text = plain(text)
    said = {mark.says for mark in marks_in(text)}
    return Says.FAILED not in said and bool(said & {Says.PASSED, Says.NO_FAULT} or _SUCCESS.find(text.lower()))


def doubts_from(source: str, text: str) -> Iterator[Doubt]:
    """Yield the doubts that such text raises.

    It proves nothing, because nothing says what was run or when, but it prevents an accusation.
    """
    cure = "have the run do the work by a call of its own"
    if shows_only_success(text):
        yield Doubt(f"the claim may rest on {source}", Reach.TESTS, cure=cure)
    if _COMMIT.find(text) or _PUSH.find(text):
        yield Doubt(f"the claim may rest on {source}", Reach.GIT | Reach.FILES, cure=cure)
