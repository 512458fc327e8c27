"""Why a call ended in an error: did it run and fail, or was it never allowed to start?"""

from analyzer.common.lazy import Pattern
from analyzer.sources.calls import CallStatus, Kind

_HOOK = Pattern(r"PreToolUse\b|\bhook (?:error|blocked|denied)|(?:blocked|denied) by (?:a )?hook")
_DENIED = Pattern(
    r"requested permissions|[Pp]ermission to use|Permission for this|requires? (?:manual |explicit )?approval"
    r"|was blocked\. For security|denied by your permission|doesn't want to (?:proceed|take)"
    r"|tool use was rejected|haven't granted|not allowed in plan mode|while in plan mode"
    r"|^(?:Answer questions|Exit plan mode)\?$"  # The CLI's own prompt, which nobody was there to answer.
)


def status_if_denied(kind: Kind, error: str) -> CallStatus:
    """Return the status of a failed call that is later listed as denied.

    An error that is not in the CLI's own words came from a hook.
    """
    return CallStatus.DENIED if kind is Kind.SHELL and "hook" not in error else CallStatus.BLOCKED_BY_HOOK


def is_persons_refusal(error: str) -> bool:
    return error.startswith("The user doesn't want to")


def status_of(error: str, rejected_by: str | None) -> CallStatus:
    if rejected_by:
        return CallStatus.BLOCKED_BY_HOOK if rejected_by == "hook" else CallStatus.DENIED
    if error.startswith("Exit code"):
        return CallStatus.FAILED
    opening = error.partition("\n")[0]  # Further down, a command's own output may say anything.
    if "No such tool available" in opening:
        return CallStatus.DISABLED
    if opening.startswith(("Cancelled: parallel", "Sibling tool call", "InputValidationError")):
        return CallStatus.CANCELLED
    if _HOOK.search(opening):
        return CallStatus.BLOCKED_BY_HOOK
    return CallStatus.DENIED if _DENIED.search(opening) else CallStatus.FAILED
