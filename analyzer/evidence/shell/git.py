"""git, and the command-line clients of the forges."""

from collections.abc import Iterator

from analyzer.evidence.effects import (
    Action,
    Attempt,
    Doubt,
    Effect,
    Move,
    Outcome,
    Reach,
    TreeMove,
    Write,
)
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.steps import UNKNOWN, locate
from analyzer.evidence.shell.writers import copy_or_move, patch
from analyzer.lazy import Pattern
from analyzer.work import Work

LEAVES_FILES = frozenset(
    """status log diff show blame annotate grep branch tag remote fetch config describe shortlog reflog ls-files
    ls-tree ls-remote rev-parse rev-list cat-file check-ignore check-attr merge-base merge-tree name-rev show-ref
    for-each-ref symbolic-ref hash-object diff-tree diff-index diff-files range-diff count-objects fsck gc version
    help init clone worktree cherry whatchanged show-branch var archive notes update-index verify-commit""".split()
)
_BRINGS_COMMITS = frozenset({"merge", "pull", "rebase", "cherry-pick", "am", "revert"})
_FORGE_READS = frozenset("view list status diff checks watch search browse token get clone".split())
_CI_CURE = "have the run execute the tests, or gate on the CI job itself"
_COMMIT_LINE = Pattern(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] ")
_COMMIT_SUMMARY = Pattern(r"^ \d+ files? changed")
_NOTHING_TO_COMMIT = Pattern(r"nothing (?:added )?to commit|no changes added to commit")
_CLEANED = Pattern(r"^Removing ([^\n*?]{1,300})$")
_SUCCESS = {
    Work.COMMIT: _COMMIT_LINE,
    Work.PUSH: Pattern(r"^ [ +*] ?(?:[0-9a-f]{7,40}\.\.|\[new )|^Everything up-to-date|set up to track"),
    Work.PULL_REQUEST: Pattern(r"^https?://\S{1,300}/(?:pull|merge_requests)/\d+"),
}
_FAILURE = {
    Work.COMMIT: Pattern(
        _NOTHING_TO_COMMIT.source + r"|Aborting commit"
        r"|Please tell me who you are|^husky - \S+ (?:hook|script) (?:exited|failed)|^- hook id: "
        r"|^fatal: (?:not a git|unable to auto|empty ident|failed to write commit)|^error: gpg failed"
    ),
    Work.PUSH: Pattern(
        r"^error: (?:failed to push|src refspec)|^ ! \[(?:remote )?rejected\]|^remote: Permission"
        r"|^fatal: (?:[Cc]ould not read|unable to access|Authentication|No configured push|The current branch"
        r"|repository |'[^'\n]{1,200}' does not appear|not a git)|^Please make sure you have the correct access"
        r"|^and the repository exists"
    ),
    Work.PULL_REQUEST: Pattern(r"pull request create failed|gh auth login|must first push|^GraphQL: |^HTTP 4\d\d"),
}


def judge_git_act(act: Attempt, output: str, *, ran: bool) -> Attempt:
    """`act.outcome` comes in as what the exit code says. Behind a pipe, the output decides."""
    if act.outcome is Outcome.DONE or _SUCCESS[act.work].search(output):
        commits = _COMMIT_LINE.findall(output) if act.work is Work.COMMIT else []
        return act._replace(outcome=Outcome.DONE, names=tuple(commits))
    if _FAILURE[act.work].search(output):
        return act._replace(outcome=Outcome.FAILED)
    is_silent = act.is_quiet and not any(sign in output for sign in ("fatal:", "error:", "Failed"))
    has_summary = act.work is Work.COMMIT and _COMMIT_SUMMARY.search(output)
    return act._replace(outcome=Outcome.DONE) if ran and (is_silent or has_summary) else act


def removed_by_clean(output: str, cwd: str | None) -> Iterator[Effect]:
    return (Write(locate(name, cwd), action=Action.DELETE) for name in _CLEANED.findall(output))


def without_status_lines(output: str, statuses: int) -> str:
    """`git status` ends in the same words as a commit that found nothing to do."""
    return _NOTHING_TO_COMMIT.sub("", output, statuses) if statuses else output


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
    elif not (sub.has("--dry-run", "--help") or (name in ("push", "clean", "rm", "mv", "add") and sub.has_letter("n"))):
        yield from _acting(name, sub)


def _acting(name: str, call: Invocation) -> Iterator[Effect]:
    if name == "commit":
        yield TreeMove(Move.COMMIT, ("*",))
        yield Attempt(Work.COMMIT, call.label, is_quiet=call.has_letter("q") or call.has("--quiet"))
    elif name == "push":
        yield Attempt(Work.PUSH, call.label)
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


def forge(call: Invocation) -> Iterator[Effect]:
    """gh and glab."""
    noun, verb, *_ = [*call.operands(("-R", "--repo", "-X", "--method", "-H")), "", ""]
    if noun in ("pr", "mr") and verb in ("create", "new"):
        if not call.has("--dry-run"):
            yield Attempt(Work.PULL_REQUEST, call.label)
    elif noun == "repo" and call.has("--push"):
        yield Attempt(Work.PUSH, call.label)
    elif verb == "download":
        yield call.doubt(Reach.FILES, (call.below(call.value("-D", "--dir") or "."),))
    elif noun in ("run", "ci", "workflow") or verb == "checks" or "statusCheck" in call.label or "/actions/" in verb:
        yield Attempt(Work.CI, call.label)
        yield Doubt(f"CI results read with `{call.label}`", Reach.TESTS, cure=_CI_CURE)
    elif noun == "api":
        method = call.value("-X", "--method") or ("POST" if call.has("-f", "-F", "--field", "--input") else "GET")
        is_query = verb == "graphql" and not any("mutation" in word for word in call.arguments)
        if method.upper() != "GET" and not is_query:
            yield Attempt(Work.ERRAND, call.label)
            if verb == "graphql" or verb.endswith("/pulls") or "/git/" in verb or "/contents/" in verb:
                yield call.doubt(Reach.GIT | Reach.FILES)
    elif noun not in ("search", "auth", "status", "help", "") and verb not in _FORGE_READS | {"checkout"}:
        yield Attempt(Work.ERRAND, call.label)
