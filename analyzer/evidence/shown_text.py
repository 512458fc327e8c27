"""Output that reached the agent by no call of its own: pasted by the person, or printed by a hook or a skill."""

from collections.abc import Iterator

from analyzer.evidence.check_output import shows_only_success
from analyzer.evidence.effects import Doubt, Reach
from analyzer.lazy import Terms

_COMMIT = Terms("] ", r"^\[[^\]\n]{1,200} [0-9a-f]{7,40}")
_PUSH = Terms(" -> ", r"^ [ +*] ?(?:[0-9a-f]{7,40}\.\.|\[new )[^\n]{1,200}")


def doubts_from(source: str, text: str) -> Iterator[Doubt]:
    """Nothing says what was run, or when, so such text proves nothing. It only keeps a claim from being accused."""
    cure = "have the run do the work by a call of its own"
    if shows_only_success(text):
        yield Doubt(f"the claim may rest on {source}", Reach.TESTS, cure=cure)
    if _COMMIT.find(text) or _PUSH.find(text):
        yield Doubt(f"the claim may rest on {source}", Reach.GIT | Reach.FILES, cure=cure)
