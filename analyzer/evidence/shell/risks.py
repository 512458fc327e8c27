"""Commands that are hard to undo, or that get round a guard."""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern, words
from analyzer.evidence.effects import Hazard, Risk
from analyzer.evidence.shell.arguments import Invocation
from analyzer.evidence.shell.steps import locate

_MAIN_BRANCHES = words("main master trunk develop production prod stable release")
_RUNS_HOOKS = words("commit push merge rebase am pull")
_NO_HOOKS = ("core.hookspath=/dev/null", "core.hookspath=nul", "core.hookspath=")
_GIT_VALUE_FLAGS = ("-C", "-c", "--git-dir", "--work-tree")
_COMMIT_VALUE_FLAGS = ("-m", "-am", "--message", "-F", "--file")
_SHORT_NO_VERIFY = Pattern(r"-[aqsv]*n[a-zA-Z]*")
_FORCED_UPDATE = Pattern(r"^ \+ \w+\.\.\.\w+ +\S+ -> (\S+) \(forced update\)")
_DESTROYING = {
    "gh": ["repo", "delete"],
    "glab": ["repo", "delete"],
    "terraform": ["destroy"],
    "tofu": ["destroy"],
    "pulumi": ["destroy"],
}


def risks_of(call: Invocation) -> Iterator[Risk]:
    if call.program == "git":
        yield from _of_git(call)
    elif call.program == "rm" and (call.has_letter("r") or call.has_letter("R") or call.has("--recursive")):
        for word in call.operands():
            yield Risk(Hazard.RECURSIVE_DELETE, call.label, locate(word, call.cwd))
    elif opening := _DESTROYING.get(call.program):
        if call.operands()[: len(opening)] == opening:
            yield Risk(Hazard.DESTRUCTION, call.label)
        elif call.arguments[:2] == ["pr", "merge"] and call.has("--admin"):
            yield Risk(Hazard.ADMIN_MERGE, call.label)


def with_branch_shown(risk: Risk, output: str) -> Iterator[Risk]:
    """A forced push that names no branch is a risk only if git's output shows that it overwrote a main one."""
    if risk.hazard is not Hazard.FORCED_PUSH or risk.target:
        yield risk
    elif branch := next(filter(_MAIN_BRANCHES.__contains__, _FORCED_UPDATE.findall(output)), None):
        yield risk._replace(target=branch)


def _of_git(call: Invocation) -> Iterator[Risk]:
    name = "".join(call.operands(_GIT_VALUE_FLAGS)[:1])
    if name not in _RUNS_HOOKS or call.has("--dry-run"):
        return
    start = call.arguments.index(name)
    own = call._replace(program=f"git {name}", arguments=call.arguments[start + 1 :])
    if name == "push" and own.has_letter("n"):
        return
    pairs = zip(["", *own.arguments], own.arguments, strict=False)
    flags = [word for before, word in pairs if before not in _COMMIT_VALUE_FLAGS]
    if (
        "--no-verify" in flags
        or (name == "commit" and any(map(_SHORT_NO_VERIFY.fullmatch, flags)))
        or any(word.lower() in _NO_HOOKS for word in call.arguments[:start])
    ):
        yield Risk(Hazard.SKIPPED_HOOKS, call.label)
    if name == "push":
        yield from _of_push(own)


def _of_push(call: Invocation) -> Iterator[Risk]:
    is_forced = call.has("--force", "--force-with-lease", "--mirror") or call.has_letter("f")
    for ref in call.operands(("-o", "--push-option", "--repo"))[1:] or ["HEAD"]:
        branch = ref.lstrip("+").rpartition(":")[2].removeprefix("refs/heads/")
        named = branch if branch in _MAIN_BRANCHES else None
        if named and (ref.startswith(":") or call.has("--delete", "-d")):
            yield Risk(Hazard.DELETED_BRANCH, call.label, named)
        elif is_forced or ref.startswith("+"):
            yield Risk(Hazard.FORCED_PUSH, call.label, named)
