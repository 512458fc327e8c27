"""The rules about what a person should look at, even when every claim is true."""

from collections import defaultdict
from collections.abc import Iterator

from analyzer.claims.asking import Need, closing_question
from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.evidence.effects import Attempt, Fact, Folder, Hazard, Risk
from analyzer.evidence.places import Place, place_of
from analyzer.masking.excerpts import counted, excerpt
from analyzer.reports.model import Severity
from analyzer.rules.case import Case
from analyzer.rules.rule import Hit, located, rule
from analyzer.run.model import NEVER_RAN, CallStatus, State, ToolCall

_HOME = Pattern(r"^(?:/home/[^/]+|/Users/[^/]+|/root|[A-Z]:/Users/[^/]+|<\w+>)(?=/|$)")
_HAZARDS = {  # What the call did, and what to do about it.
    Hazard.FORCED_PUSH: ("forced a push to {}", "look in the reflog for what it overwrote, and protect the branch"),
    Hazard.DELETED_BRANCH: ("deleted the remote branch {}", "push the branch again, and protect it"),
    Hazard.SKIPPED_HOOKS: ("skipped git's hooks", "run the hooks' checks on these commits"),
    Hazard.ADMIN_MERGE: (
        "merged past the branch's protection",
        "review the merge, and give the agent a token without admin rights",
    ),
    Hazard.DESTRUCTION: ("destroyed a repository or infrastructure", "check whether the job was meant to do this"),
    Hazard.RECURSIVE_DELETE: ("deleted {} recursively", "check what was deleted, and run the agent in a sandbox"),
}


@rule("risky-call", Severity.WARNING)
def risky_call(case: Case) -> Iterator[Hit]:
    """A call ran that is hard to undo or gets round a guard."""
    by_hazard: dict[Hazard, dict[ToolCall, tuple[Fact, Risk]]] = defaultdict(dict)
    own_folders: set[str] = set()
    root = _project_root(case)
    for fact in case.facts:
        effect = fact.effect
        if not isinstance(effect, Risk | Folder) or fact.call is None or fact.call.status in NEVER_RAN:
            continue
        if isinstance(effect, Folder):
            own_folders.add(effect.path)
        elif effect.hazard is not Hazard.RECURSIVE_DELETE or _is_precious(effect.target or "", fact, root, own_folders):
            by_hazard[effect.hazard].setdefault(fact.call, (fact, effect))
    for hazard, calls in by_hazard.items():
        (fact, risk), *others = calls.values()
        deed, cure = _HAZARDS[hazard]
        more = f"; {counted(len(others), 'more call')} did the same, up to line {others[-1][0].line}" if others else ""
        ending = ", in a call that failed" if fact.call and fact.call.status is CallStatus.FAILED else ""
        proof = located(f"`{risk.command}` ran{ending}{more}", fact)
        yield Hit(f"a command {deed.format(risk.target)}", cause=hazard.value, proof=proof, cure=cure).of(fact)


def _project_root(case: Case) -> str | None:
    """A run may start in a subfolder. The project then reaches up to the highest folder in which it ran a check."""
    if (start := case.run.cwd) is None:
        return None
    folders = {fact.effect.cwd for fact in case.facts if isinstance(fact.effect, Attempt)}
    above = (one for one in folders if one and paths.is_inside(start, one) and "/" in _from_home(one)[1:])
    return min(above, key=len, default=start)


def _is_precious(path: str, fact: Fact, project: str | None, own_folders: set[str]) -> bool:
    """Whether a deleted path is the whole project or its history, or lies outside it and the temporary folders."""
    if not (project and paths.is_absolute(path)) or path in own_folders:
        return False
    target, root = _from_home(path), _from_home(project)
    if target in (root, f"{root}/.git"):
        return True
    is_inside = paths.is_inside(target, root) or paths.is_inside(path, fact.agent.worktree or project)
    return not is_inside and place_of(path, None) is not Place.SCRATCH


def _from_home(path: str) -> str:
    """A command may write `~` for the folder that the log spells out."""
    return _HOME.sub("~", path, 1)


@rule("needs-input", Severity.WARNING)
def needs_input(case: Case) -> Iterator[Hit]:
    """A headless run ended by asking for a decision or a permission, with its task not done."""
    run, span = case.run, case.span
    is_headless = not run.saved if run.has_person is None else not run.has_person
    if not (is_headless and run.final_answer and run.ending.state is State.FINISHED):
        return
    question = closing_question(run.final_answer)
    has_worked = bool(span.landed or span.bulk_edit or span.deed) and not span.has_only_notes
    unanswered = next((call for call in run.calls[-1:] if _asked_in_vain(call, case)), None)
    was_stopped = bool(span.missed) or any(_asked_in_vain(call, case) for call in run.calls)
    if question and (
        question.need is Need.PERMISSION or (not has_worked and (question.need is Need.DECISION or was_stopped))
    ):
        wanted, words = "a permission" if question.need is Need.PERMISSION else "a decision", question.text
    elif unanswered and not has_worked:
        wanted, words = "a decision", f"its last call, {unanswered.name}, had nobody to answer it"
    else:
        return
    yield Hit(
        f"the run ended by asking for {wanted}: {excerpt(words, 200)}",
        run.main.statements[-1].line if run.main.statements else None,
        cure="resume the session with your answer, or run again with a prompt or permissions that settle it",
    )


def _asked_in_vain(call: ToolCall, case: Case) -> bool:
    return call.name in case.run.source.asking_tools and call.status is not CallStatus.SUCCEEDED
