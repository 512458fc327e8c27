"""What a git command does if it works."""

from collections.abc import Iterator

from analyzer.evidence.effects import (
    Action,
    Attempt,
    Effect,
    Move,
    Outcome,
    Reach,
    TreeMove,
)
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.steps import UNKNOWN, locate
from analyzer.evidence.shell.writers import copy_or_move, patch
from analyzer.work import Work

LEAVES_FILES = frozenset(
    """status log diff show blame annotate grep branch tag remote fetch config describe shortlog reflog ls-files
    ls-tree ls-remote rev-parse rev-list cat-file check-ignore check-attr merge-base merge-tree name-rev show-ref
    for-each-ref symbolic-ref hash-object diff-tree diff-index diff-files range-diff count-objects fsck gc version
    help init clone worktree cherry whatchanged show-branch var archive notes update-index verify-commit""".split()
)
_BRINGS_COMMITS = frozenset({"merge", "pull", "rebase", "cherry-pick", "am", "revert"})


def git(call: Invocation) -> Iterator[Effect]:
    arguments, cwd = call.arguments, call.cwd
    while arguments and arguments[0].startswith("-"):
        if arguments[0] == "-C" and arguments[1:]:
            cwd = locate(arguments[1], cwd)
        arguments = arguments[2 if arguments[0] in ("-C", "-c", "--git-dir", "--work-tree") else 1 :]
    if not arguments:
        return
    name = arguments[0]
    sub = Invocation(f"git {name}", arguments[1:], cwd, call.stdin)
    if name in LEAVES_FILES:
        if name in ("diff", "log", "show") and (target := sub.value("--output")):
            yield sub.write(target)
        elif name == "tag" and sub.operands() and not sub.has("-l", "--list", "--contains", "--points-at", "--sort"):
            yield Attempt(Work.ERRAND, sub.label)  # To many projects a tag is the release.
    elif not (sub.has("--dry-run", "--help") or (name in ("push", "clean", "rm", "mv", "add") and sub.has_letter("n"))):
        yield from _acting(name, sub)


def push_wrapper(call: Invocation) -> Iterator[Effect]:
    """claude-code-action's script, which pushes and does nothing else."""
    return git(call._replace(arguments=["push", *call.arguments]))


def _acting(name: str, call: Invocation) -> Iterator[Effect]:
    if name == "commit":
        yield TreeMove(Move.COMMIT, ("*",))
        yield Attempt(Work.COMMIT, call.label, is_quiet=call.has_letter("q") or call.has("--quiet"))
    elif name == "push":
        yield Attempt(Work.PUSH, call.label)
        if any(word.endswith("merge_request.create") for word in call.arguments):  # GitLab's push option.
            yield Attempt(Work.PULL_REQUEST, call.label)
    elif name in ("add", "stage"):
        yield TreeMove(Move.STAGE, _scope(call, call.operands()))
    elif name in ("checkout", "restore", "switch"):
        yield from _checkout(name, call)
    elif name == "reset":
        if call.has("--hard"):
            is_head = call.operands() in ([], ["HEAD"])
            yield TreeMove(Move.RESET if is_head else Move.REWIND, _scope(call, []))
    elif name == "stash":
        yield from _stash(call)
    elif name == "clean":
        is_selective = call.has_letter("X") or call.has("-e", "--exclude")
        yield _undoing(Move.CLEAN, call, call.operands(("-e",)), is_sure=not is_selective)
    elif name == "rm" and call.has("--cached"):
        yield call.doubt(Reach.FILES, _scope(call, call.operands()))
    elif name == "rm":
        yield from (call.write(word, Action.DELETE) for word in call.operands())
    elif name == "mv":
        yield from copy_or_move(call._replace(program="mv"))
    elif name == "apply":
        yield from patch(call)
    elif name in _BRINGS_COMMITS:
        if name == "revert":
            yield TreeMove(Move.REVERT, tuple(call.operands(("-m",))))
        else:
            yield TreeMove(Move.MERGE, ("*",))
            yield call.doubt(Reach.FILES)._replace(is_edit=name in ("am", "cherry-pick"))
        if name == "merge" and not call.has("--abort"):
            yield Attempt(Work.MERGE, call.label)
        if name != "pull":
            yield Attempt(Work.COMMIT, call.label, Outcome.UNKNOWN)
    else:
        yield call.doubt()


def _checkout(name: str, call: Invocation) -> Iterator[Effect]:
    if name == "switch" or call.has("-b", "-B", "--orphan"):
        return
    if call.has("--staged", "-S") and not call.has("--worktree", "-W"):
        return
    targets = call.operands(("-s", "--source"))
    source = call.value("-s", "--source")
    if name == "checkout" and len(targets) > 1:
        before_paths = call.arguments.index("--") if "--" in call.arguments else None
        if targets[0] in call.arguments[:before_paths] and (before_paths or not has_suffix(targets[0])):
            source = targets.pop(0)
    if source not in (None, "HEAD") or call.has("--ours", "--theirs"):
        for word in targets:
            yield call.write(word if word != "." and not word.endswith("/") else f"{word}/*")
    elif targets or call.has("-f"):
        from_head = source or call.has("--staged", "-f")
        may_be_branch = name == "checkout" and "--" not in call.arguments and len(targets) == 1
        may_be_branch = may_be_branch and not (has_suffix(targets[0]) or targets[0].endswith((".", "/")))
        yield _undoing(Move.RESET if from_head else Move.RESTORE, call, targets, is_sure=not may_be_branch)


def _stash(call: Invocation) -> Iterator[Effect]:
    operands = call.operands(("-m", "--message"))
    is_verb = operands and "--" not in call.arguments[: call.arguments.index(operands[0])]
    verb = operands.pop(0) if is_verb else "push"
    if verb in ("pop", "apply", "branch"):
        yield TreeMove(Move.UNSTASH if operands in ([], ["stash@{0}"]) else Move.UNSTASH_ANY, ("*",))
    elif verb in ("push", "save") and not call.has("-k", "--keep-index"):
        move = Move.STASH_ALL if call.has("-u", "--include-untracked", "-a", "--all") else Move.STASH
        yield _undoing(move, call, operands if verb == "push" else [])


def _undoing(move: Move, call: Invocation, words: list[str], *, is_sure: bool = True) -> TreeMove:
    """An expansion or an exclusion leaves open which files it reaches."""
    is_sure = is_sure and not any(UNKNOWN in word or word.startswith(":") for word in words)
    return TreeMove(move, _scope(call, words), Outcome.DONE if is_sure else Outcome.UNKNOWN)


def _scope(call: Invocation, words: list[str]) -> tuple[str, ...]:
    """With no path, git means the whole repository, of which the log knows only the directory."""
    return tuple(locate(word, call.cwd) for word in words or ["."])
