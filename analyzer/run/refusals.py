"""Why a call ended in an error: did it run and fail, or was it never allowed to start?"""

import re

from analyzer.run.model import CallStatus, ToolCall
from analyzer.stream.events import ToolResult

ERROR_CHARS = 400
_HOOK = re.compile(r"PreToolUse\b|\bhook (?:error|blocked|denied)|(?:blocked|denied) by (?:a )?hook")
_DENIED = re.compile(
    r"requested permissions|[Pp]ermission to use|Permission for this|requires? (?:manual |explicit )?approval"
    r"|was blocked\. For security|denied by your permission|doesn't want to (?:proceed|take)"
    r"|tool use was rejected|haven't granted|not allowed in plan mode|while in plan mode"
)


def settle(call: ToolCall, result: ToolResult) -> None:
    if not result.is_error:
        call.status = CallStatus.SUCCEEDED
        return
    call.error = result.text[:ERROR_CHARS].removeprefix("<tool_use_error>").partition("</tool_use_error>")[0]
    call.status = _status(call.error, result.rejected_by)


def deny(call: ToolCall) -> None:
    """A result lists the call as denied. Where the words are not the CLI's, they are a hook's."""
    if call.status is CallStatus.UNANSWERED:
        call.status = CallStatus.DENIED
    elif call.status is CallStatus.FAILED:
        is_shell_check = call.name in ("Bash", "PowerShell") and "hook" not in call.error
        call.status = CallStatus.DENIED if is_shell_check else CallStatus.BLOCKED_BY_HOOK


def is_persons_refusal(call: ToolCall | None) -> bool:
    return call is not None and call.error.startswith("The user doesn't want to")


def _status(error: str, rejected_by: str | None) -> CallStatus:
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
