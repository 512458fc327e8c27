"""Why a run or an agent failed, so that a script can decide on a retry."""

import time

from analyzer.lazy import Pattern

# The first that fits the error's words counts.
_CAUSES = {
    "max-turns": (Pattern("max[_-]turns"), "raise --max-turns, or go on with --continue"),
    "budget": (Pattern("max[_-]budget|budget_exhausted"), "raise --max-budget-usd, or go on with --continue"),
    "context-full": (
        Pattern("prompt(?: is)?[ _]too[ _]long|context[ _](?:window|length|limit)|input is too long"),
        "split the task; a retry would fill the context again",
    ),
    "quota": (
        Pattern(
            r"(?:usage|session|weekly|spend\w*|hour) limit|hit your|limit reached"
            r"|credit balance|billing|quota|out of .{0,12}usage"
        ),
        "wait for the limit to reset, or add credit",
    ),
    "rate-limit": (Pattern(r"rate[ _-]?limit|\b429\b|too many requests"), "retry after a pause"),
    "auth": (
        Pattern(r"\b40[13]\b|authenticat|api key|/login|oauth|not logged in|unauthori[sz]ed"),
        "check the API key or the login; a retry will not help",
    ),
    "refused": (
        Pattern("refusal|usage policy|permission check failed"),
        "change the prompt, or the hook or rule that rejects it",
    ),
    "api-error": (
        Pattern(r"api[ _]error|overloaded|server_error|timed out|connection|\b5\d\d\b"),
        "retry; if it recurs, read the error",
    ),
}
_RESETS = Pattern(r"(?i)resets? (?:at )?([^\n·|]{1,60}?)\.?(?:$| ·)|\|(\d{10})\b")


def cause_of(words: str) -> str:
    lowered = words[:2000].lower()
    return next((cause for cause, (signs, _) in _CAUSES.items() if signs.search(lowered)), "other")


def cure_of(cause: str, words: str, resets_at: int | None) -> str:
    """With the time at which a limit resets, where the log gives one."""
    cure = _CAUSES[cause][1] if cause in _CAUSES else "read the error, and run again"
    found = _RESETS.search(words[:2000])
    seconds = resets_at or (int(found[2]) if found and found[2] else None)
    if cause not in ("quota", "rate-limit") or not (found or seconds):
        return cure
    when = time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime(min(seconds, 2**33))) if seconds else found and found[1]
    return f"{cure}; it resets at {when}"
