"""A tool's result, joined to its call: how it ended, and what it adds to the call's action."""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.common.lazy import Pattern
from analyzer.logs.fields import Json, count, items, mapping, string
from analyzer.masking.excerpts import opening
from analyzer.sources.calls import (
    ERROR_CHARS,
    Action,
    Audience,
    CallStatus,
    Command,
    Delegation,
    Edit,
    Hunk,
    Kind,
    Observed,
    Skill,
    Steering,
    Telling,
    Workflow,
    WorktreeSwitch,
)
from analyzer.sources.claude.handback import read_handback
from analyzer.sources.claude.refusals import is_persons_refusal, status_if_denied, status_of
from analyzer.sources.claude.tools import file_edit
from analyzer.sources.claude.traits import SKILL_STEP
from analyzer.sources.events import Event, Owner, Refusal, ToolResult, ToolUse, Unseen

_RECEIPT = Pattern(r"(?:[^\n]{0,100}background[^\n]{0,40} ID:|Monitor started \(task) (\w+)")
_EXIT_CODE = Pattern(r"Exit code (\d{1,9})")
_WRAPPER_FAILS = Pattern(r"claude-\w{1,12}-cwd: |: /[^\n]{0,200}/cwd-\w{1,12}\s*\Z")


class Reply(NamedTuple):
    """A result as its row gives it."""

    line: int
    owner: Owner
    call_id: str
    text: str
    is_error: bool
    detail: Json  # `tool_use_result`, which about half of all results lack.
    rejected_by: str | None  # "hook" or "config", where the CLI says so.


class Denials(NamedTuple):
    """The calls that a result event lists as denied."""

    line: int
    call_ids: tuple[str, ...]


class Calls:
    """The calls of one session that wait for their results."""

    def __init__(self, *, is_saved: bool) -> None:
        self._is_saved = is_saved
        self._waiting: dict[str, list[ToolUse]] = {}  # Redaction can give many calls one id.
        self._if_denied: dict[str, CallStatus] = {}  # For each call that failed.

    def ask(self, use: ToolUse) -> None:
        self._waiting.setdefault(use.id, []).append(use)

    def answer(self, reply: Reply) -> Iterator[Event]:
        error = opening(reply.text, ERROR_CHARS) if reply.is_error else ""
        error = error.removeprefix("<tool_use_error>").partition("</tool_use_error>")[0]
        status = status_of(error, reply.rejected_by) if reply.is_error else CallStatus.SUCCEEDED
        if (use := self._take(reply)) is None:
            yield ToolResult(reply.line, reply.owner, None, status)
            return
        if status is CallStatus.FAILED:
            self._if_denied[use.id] = status_if_denied(use.kind, error)
        # A saved session says whether a skill's shell step ran, and a stream does not.
        if use.kind is Kind.SKILL and use.owner is None and not (reply.is_error or self._is_saved):
            yield Unseen(use.line, SKILL_STEP, is_earlier_part=True)
        action = _completed(use, reply, error)
        yield ToolResult(
            reply.line,
            reply.owner,
            use,
            status,
            reply.text,
            action,
            error,
            is_persons_refusal(error),
            _goes_on(use, reply),
        )

    def deny(self, denials: Denials) -> Iterator[Event]:
        for call_id in denials.call_ids:
            yield Refusal(denials.line, call_id, self._if_denied.get(call_id, CallStatus.DENIED))

    def _take(self, reply: Reply) -> ToolUse | None:
        if (waiting := self._waiting.pop(reply.call_id, None)) is None:
            return None
        use = waiting.pop(0 if (waiting[0].owner is None) == (reply.owner is None) else -1)
        if waiting:
            self._waiting[reply.call_id] = waiting
        return use


def _goes_on(use: ToolUse, reply: Reply) -> bool:
    is_about_agents = isinstance(use.action, Delegation | Skill | Workflow | Steering) or (
        isinstance(use.action, Telling) and use.action.audience is Audience.PARENT
    )
    may_go_on = is_about_agents or use.name == "Monitor" or "backgroundTaskId" in reply.detail
    return may_go_on and reply.detail.get("status") != "completed"


def _completed(use: ToolUse, reply: Reply, error: str) -> Action:
    action, detail = use.action, reply.detail
    match action:
        case Command():
            return _command(action, use.name, reply, error)
        case Edit():
            return _edit(action, use, reply)
        case Delegation():
            return action._replace(handback=read_handback(reply.text, detail, error))
        case Skill():
            return Skill(detail.get("status") == "forked", read_handback(reply.text, detail, error))
        case Workflow():
            is_launched = detail.get("status") == "async_launched"
            return Workflow(string(detail.get("taskId")), string(detail.get("runId")), is_launched)
        case Steering():
            is_done = (
                mapping(detail.get("task")).get("status") == "completed" or "<status>completed</status>" in reply.text
            )
            return action._replace(woken_id=string(detail.get("resumedAgentId")), has_completed=is_done)
        case WorktreeSwitch():
            path = string(detail.get("worktreePath"))
            return WorktreeSwitch(
                action.enters, path, bool(detail.get("removed")), bool(detail.get("discardedCommits"))
            )
    return action


def _edit(edit: Edit, use: ToolUse, reply: Reply) -> Edit:
    detail = reply.detail
    asked = edit.files[0] if edit.files else file_edit(use.input)
    file = asked._replace(
        path=string(detail.get("filePath")) or asked.path,
        original=string(detail.get("originalFile")),
        hunks=tuple(map(_hunk, map(mapping, items(detail.get("structuredPatch"))))),
        is_new=detail.get("type") == "create" or reply.text.startswith("File created"),
    )
    return Edit((file,) if file.path else (), bool(detail.get("staged")), bool(detail.get("error")))


def _hunk(part: Json) -> Hunk:
    return Hunk(
        count(part.get("oldStart")), count(part.get("newStart")), tuple(filter(string, items(part.get("lines"))))
    )


def _command(command: Command, tool: str, reply: Reply, error: str) -> Command:
    detail, text = reply.detail, reply.text
    succeeded = None if tool == "Monitor" else _has_succeeded(reply, error)
    code = _EXIT_CODE.match(error) if error else None
    receipt = _RECEIPT.match(text)
    return command._replace(
        succeeded=succeeded,
        exit_code=int(code[1]) if code else 0 if succeeded else None,
        job_id=string(detail.get("backgroundTaskId") or detail.get("taskId")) or (receipt[1] if receipt else None),
        went_home="Shell cwd was reset" in text[-4000:],
        observed=_observed(detail) if "bashEditDiff" in detail or "gitOperation" in detail else None,
    )


def _has_succeeded(reply: Reply, error: str) -> bool | None:
    if reply.detail.get("interrupted"):
        return None
    if not reply.is_error:
        return not reply.detail.get("returnCodeInterpretation")
    if _WRAPPER_FAILS.search(reply.text[-300:]):  # The CLI's own wrapper failed, which hides the command's exit code.
        return None
    return None if "timed out after" in error[:80] or "interrupted" in error[:80] else False


def _observed(detail: Json) -> Observed:
    diff, git = mapping(detail.get("bashEditDiff")), mapping(detail.get("gitOperation"))
    changed = tuple(filter(string, items(diff.get("changedFiles"))))
    return Observed(
        changed_files=changed,
        lists_every_file=bool(changed) and not diff.get("moreFiles"),
        commit=(string(mapping(git["commit"]).get("sha")) or "") if "commit" in git else None,
        pushed_branch=(string(mapping(git["push"]).get("branch")) or "") if "push" in git else None,
        opened_pull_request=mapping(git.get("pr")).get("action") == "created",
    )
