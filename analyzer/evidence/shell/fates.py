"""Decides which steps of a command ran, and which of them worked. The log has one exit code for them all."""

from enum import Enum, auto

from analyzer.common.lazy import Pattern
from analyzer.evidence.shell.steps import Link, Step
from analyzer.evidence.shell.tables import ALWAYS_COMPLAIN

_COMPLAINT = Pattern(r"^(?:\S{0,40}sh: (?:line )?(?:\d+: )?|\(eval\):\d+: )?([^\s:]{1,200}): (?!warning)([^\n]{0,300})")
_COMPLAINT_SIGN = Pattern(
    r"No such file|Permission denied|[Cc]an(?:not|'t) |couldn't |not found|not permitted|Read-only|[Ii]s a directory"
    r"|expression #|unterminated|invalid |missing |unknown option|failed to"
)
_REFUSALS = (
    "\nNo such file",
    "\nPermission denied",
    "\nIs a directory",
    "\nRead-only",
    "\nOperation not",
    "\ncannot overwrite",
)
_SIGNS = ("such file", "denied", "annot ", "n't ", "not found", "not perm", "Read-only", "directory", "sed: ")


class Fate(Enum):
    WORKED = auto()
    FAILED = auto()
    RAN = auto()  # A pipe or a later step hides its status.
    MAYBE_RAN = auto()
    SKIPPED = auto()


def complaints_in(output: str) -> dict[str, str]:
    """Return the error lines, such as `sed: can't read x`, by the program or path that they start with."""
    found: dict[str, str] = {}
    if any(sign in output for sign in _SIGNS):
        for name, text in _COMPLAINT.findall(output):
            if _COMPLAINT_SIGN.search(text):
                found[name] = f"{found.get(name, '')}\n{text}"
    return found


def is_redirect_refused(step: Step, complaints: dict[str, str]) -> bool:
    """Return whether the shell itself refused a redirect. A checker's message about the same file does not count."""
    return any(complaints.get(output, "").startswith(_REFUSALS) for output in step.outputs)


def fates_of(steps: list[Step], succeeded: bool | None, complaints: dict[str, str]) -> list[Fate]:
    """Return the fate of each step. `succeeded` is None while the call's exit code is unknown."""
    fates: list[Fate] = []
    chains = _split(steps, (Link.THEN,))
    # Under `set -e` or past an `exit`, a failure may have ended the command in any chain.
    may_stop = succeeded is False and any(step.words[:1] in (["set"], ["exit"]) for step in steps)
    reached = True
    for chain in chains:
        status = succeeded if chain is chains[-1] and not may_stop else None
        found = _chain_fates(chain, status, complaints)
        fates += found if reached else [Fate.MAYBE_RAN] * len(found)
        is_exit = chain[0].words[:1] == ["exit"] and not chain[0].is_optional  # It may end only a subshell.
        reached = reached and not is_exit and not (may_stop and any(fate is not Fate.WORKED for fate in found))
    blamed = [step.words[0] for step in steps if complaints and step.words[1:] and _is_blamed(step, complaints)]
    if len(set(blamed)) < len(blamed):  # One error line could be about either of two steps.
        return [Fate.MAYBE_RAN] * len(steps)
    return [
        Fate.MAYBE_RAN if step.is_optional and fate is not Fate.FAILED else fate
        for step, fate in zip(steps, fates, strict=True)
    ]


def _chain_fates(chain: list[Step], status: bool | None, complaints: dict[str, str]) -> list[Fate]:
    pipelines = _split(chain, (Link.AND, Link.OR))
    # Exit code 0 shows that every pipeline after the last `||` worked.
    last_or = max((index for index, steps in enumerate(pipelines) if steps[0].link is Link.OR), default=-1)
    fates: list[Fate] = []
    so_far: bool | None = True
    for index, steps in enumerate(pipelines):
        wanted = steps[0].link is not Link.OR
        is_vouched_for = status is True and index > last_or
        runs = True if is_vouched_for or not index else None if so_far is None else so_far is wanted
        if runs is False:
            fates += [Fate.SKIPPED] * len(steps)
            continue
        own = [_own_fate(step, complaints) for step in steps]
        if steps[-1].reports_status and own[-1] is not Fate.FAILED:
            if is_vouched_for:
                own[-1] = Fate.WORKED
            elif status is False and steps is pipelines[-1] and runs:
                own[-1] = Fate.FAILED
        fates += own if runs else [fate if fate is Fate.FAILED else Fate.MAYBE_RAN for fate in own]
        result = {Fate.WORKED: True, Fate.FAILED: False}.get(own[-1]) if steps[-1].reports_status else True
        so_far = result if runs or result is not wanted else None
    return fates


def _own_fate(step: Step, complaints: dict[str, str]) -> Fate:
    if complaints and (is_redirect_refused(step, complaints) or _is_blamed(step, complaints)):
        return Fate.FAILED
    return Fate.WORKED if not step.words or step.words[0] in ALWAYS_COMPLAIN else Fate.RAN


def _is_blamed(step: Step, complaints: dict[str, str]) -> bool:
    """Return whether an error line is about this step. One about a file is about the step that names the file."""
    complaint = complaints.get(step.words[0], "") if step.words else ""
    if "No such file" in complaint or "denied" in complaint:
        return len(step.words) == 1 or any(word in complaint for word in step.words[1:] if len(word) > 1)
    return bool(complaint)


def _split(steps: list[Step], links: tuple[Link, ...]) -> list[list[Step]]:
    groups: list[list[Step]] = []
    for step in steps:
        if step.link in links or not groups:
            groups.append([])
        groups[-1].append(step)
    return groups
