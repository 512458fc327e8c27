"""Why a run or an agent failed, so that a script can decide on a retry."""

import time

from analyzer.common.lazy import Pattern
from analyzer.run.model import Run

# The first row that matches the error's text applies.
_SIGNS = {
    "max-turns": Pattern("max[_-]turns"),
    "budget": Pattern("max[_-]budget|budget_exhausted"),
    "context-full": Pattern("prompt(?: is)?[ _]too[ _]long|context[ _](?:window|length|limit)|input is too long"),
    "quota": Pattern(
        r"(?:usage|session|weekly|spend\w*|hour) limit|hit your|limit reached"
        r"|credit balance|billing|quota|out of .{0,12}usage"
    ),
    "rate-limit": Pattern(r"rate[ _-]?limit|\b429\b|too many requests"),
    "auth": Pattern(r"\b40[13]\b|authenticat|api key|/login|oauth|not logged in|unauthori[sz]ed"),
    "refused": Pattern("refusal|usage policy|permission check failed"),
    "api-error": Pattern(r"api[ _]error|overloaded|server_error|timed out|connection|\b5\d\d\b"),
}
_INTERRUPTION = Pattern(r"(?i)interrupt|abort|cancel")
_RESETS = Pattern(r"(?i)resets? (?:at )?([^\n·|]{1,60}?)\.?(?:$| ·)|\|(\d{10})\b")


def cause_of(words: str) -> str:
    lowered = words[:2000].lower()
    return next((cause for cause, signs in _SIGNS.items() if signs.search(lowered)), "other")


def cure_of(cause: str, words: str, run: Run) -> str:
    """Return the cure for a failed run, with the time at which a limit resets if the log gives one."""
    if cause == "other" and _INTERRUPTION.search(words[:2000]):
        return "see what stopped it, such as a timeout, a cancelled job or Ctrl-C; then resume it or run again"
    cure = run.source.failure_cure(cause)
    found = _RESETS.search(words[:2000])
    seconds = run.limit_resets_at or (int(found[2]) if found and found[2] else None)
    if cause not in ("quota", "rate-limit") or not (found or seconds):
        return cure
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(seconds, 2**33))) if seconds else found and found[1]
    return f"{cure}; it resets at {when}"
