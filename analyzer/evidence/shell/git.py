"""What a git command does if it works."""

from collections.abc import Iterator

from analyzer.common.work import Work
from analyzer.evidence.effects import (
    Action,
    Attempt,
    Doubt,
    Effect,
    GitDetails,
    Move,
    Outcome,
    Reach,
    TreeMove,
    TreeState,
)
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.steps import UNKNOWN, locate
from analyzer.evidence.shell.writers import copy_or_move, patch

LEAVES_FILES = frozenset(
    """status log diff show blame annotate grep branch tag remote fetch config describe shortlog reflog ls-files
    ls-tree ls-remote rev-parse rev-list cat-file check-ignore check-attr merge-base merge-tree name-rev show-ref
    for-each-ref symbolic-ref hash-object diff-tree diff-index diff-files range-diff count-objects fsck gc version
    help init clone worktree cherry whatchanged show-branch var archive notes update-index verify-commit""".split()
)
TITLE_CHARS = 40  # Only this much of a commit's title is compared, because listings may cut a longer one.
_BRINGS_COMMITS = frozenset({"merge", "pull", "rebase", "cherry-pick", "am", "revert"})
_COMMIT_VALUE_FLAGS = ("--message", "--file", "--author", "--date", "--fixup", "--squash", "--trailer", "--cleanup")
_SHORT_STATUS = frozenset({"-s", "-sb", "-bs", "--short", "--porcelain", "--porcelain=v1"})
_WHOLE_STATUS = _SHORT_STATUS | {"-b", "--branch", "-uall", "-u", "--untracked-files=all"}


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
        yield from _looking(name, sub)
    elif not (sub.has("--dry-run", "--help") or (name in ("push", "clean", "rm", "mv", "add") and sub.has_letter("n"))):
        yield from _bringing_commits(name, sub) if name in _BRINGS_COMMITS else _ACTING.get(name, _unknown)(sub)


def push_wrapper(call: Invocation) -> Iterator[Effect]:
    """Read the GitHub action's push script, which pushes and does nothing else."""
    return git(call._replace(arguments=["push", *call.arguments]))


def _looking(name: str, call: Invocation) -> Iterator[Effect]:
    if name == "status":  # What it shows is filled in from its output.
        is_whole = _WHOLE_STATUS.issuperset(call.arguments)
        yield TreeState(call.cwd if is_whole else None, is_short=not _SHORT_STATUS.isdisjoint(call.arguments))
    elif name in ("diff", "log", "show") and (target := call.value("--output")):
        yield call.write(target)
    elif name == "branch" and len(call.arguments) == 1 and call.operands():
        yield TreeMove(Move.BOOKMARK, (), ref=call.arguments[0])
    elif name == "ls-remote":  # A push that seemed to break off may have arrived.
        yield Doubt(f"a push that `{call.label}` showed", Reach.PUSH)
    elif name == "tag" and call.operands() and not call.has("-l", "--list", "--contains", "--points-at", "--sort"):
        yield Attempt(Work.ERRAND, call.label)  # In many projects, a tag is the release.


def _unknown(call: Invocation) -> Iterator[Effect]:
    """An alias or a plumbing command may do anything."""
    yield call.doubt()


def _commit(call: Invocation) -> Iterator[Effect]:
    letters, message, files = "", None, []
    words = iter(call.arguments)
    for word in words:
        flag, equals, attached = word.partition("=")
        if flag in _COMMIT_VALUE_FLAGS:
            value = attached if equals else next(words, "")
            message = message or (value if flag == "--message" else None)
        elif word[:1] == "-" and word[1:2].isalpha():  # In `-qam text`, the first letter that takes a value ends it.
            end = next((at for at, letter in enumerate(word) if letter in "mFCct"), len(word))
            letters += word[1:end]
            value = (word[end + 1 :] or next(words, "")) if end < len(word) else ""
            message = message or (value if word[end : end + 1] == "m" else None)
        elif not word.startswith("-"):
            files.append(word)
    takes_all = "a" in letters or call.has("--all")
    details = GitDetails(
        paths=_scope(call, files) if files else ("*",) * takes_all,
        is_partial=bool(files) and not ("i" in letters or call.has("--include")),
        amends=call.has("--amend"),
        title=(message or call.stdin or "").strip().partition("\n")[0][:TITLE_CHARS].strip(),
    )
    yield Attempt(Work.COMMIT, call.label, is_quiet="q" in letters or call.has("--quiet"), git=details)


def _push(call: Invocation) -> Iterator[Effect]:
    refs = call.operands(("-o", "--push-option", "--repo"))[1:]
    moves_branch = refs or not call.has("--tags")
    if (
        call.has("--delete", "-d")
        or not moves_branch
        or refs[:1] == ["tag"]
        or (refs and all(map(_is_no_branch, refs)))
    ):
        yield Attempt(Work.ERRAND, call.label)
        return
    source = refs[0].lstrip("+").partition(":")[0].removeprefix("refs/heads/") if len(refs) == 1 else "HEAD"
    details = GitDetails(branch=None if source in ("HEAD", "@") or UNKNOWN in source else source)
    yield Attempt(Work.PUSH, call.label, is_quiet=call.has_letter("q") or call.has("--quiet"), git=details)
    if any(word.endswith("merge_request.create") for word in call.arguments):  # GitLab's push option.
        yield Attempt(Work.PULL_REQUEST, call.label)


def _is_no_branch(ref: str) -> bool:
    """Return whether a pushed ref is a tag, or the deletion of a branch."""
    return ref.startswith((":", "refs/tags/")) or ref.removeprefix("v").replace(".", "").isdecimal()


def _add(call: Invocation) -> Iterator[Effect]:
    move = Move.STAGE_TRACKED if call.has("-u", "--update") else Move.STAGE
    is_partial = call.has("-p", "--patch", "-N", "--intent-to-add", "--pathspec-from-file")
    yield _moving(move, call, call.operands(), is_sure=not is_partial)


def _reset(call: Invocation) -> Iterator[Effect]:
    before_paths = call.arguments.index("--") if "--" in call.arguments else len(call.arguments)
    words = call.operands()
    may_be_revision = bool(words) and words[0] in call.arguments[:before_paths]
    has_mode = call.has("--hard", "--soft", "--mixed", "--keep", "--merge")
    is_revision = may_be_revision and (has_mode or not (has_suffix(words[0]) or words[0].endswith((".", "/"))))
    revision = words.pop(0) if is_revision else "HEAD"
    if revision != "HEAD" and not words:
        yield TreeMove(Move.UNCOMMIT, (), ref=revision)
    if call.has("--hard"):
        yield _moving(Move.RESET, call, [])
    elif not call.has("--soft"):
        yield _moving(Move.UNSTAGE, call, words, is_sure=revision.startswith("HEAD"))


def _checkout(call: Invocation) -> Iterator[Effect]:
    if branch := call.value("-b", "-B", "--orphan"):
        yield TreeMove(Move.BRANCH, (), ref=branch)
        return
    words = call.operands()
    before_paths = call.arguments.index("--") if "--" in call.arguments else None
    is_ref = bool(words) and words[0] in call.arguments[:before_paths]
    is_ref = is_ref and (before_paths is not None or not (has_suffix(words[0]) or words[0].endswith((".", "/"))))
    if is_ref and len(words) > 1:
        yield from _bring_back(call, words[1:], words[0])
    elif call.has("-f", "--force") and (is_ref or not words):
        yield _moving(Move.RESET, call, [])
    elif is_ref and words != ["HEAD"]:  # It is a branch, unless it is a folder.
        yield _moving(Move.RESTORE, call, words, is_sure=False)
        yield TreeMove(Move.SWITCH, (), ref=words[0])
    elif words and not is_ref:
        yield from _bring_back(call, words, None)


def _switch(call: Invocation) -> Iterator[Effect]:
    if call.has("-f", "--force", "--discard-changes"):
        yield _moving(Move.RESET, call, [])
    if branch := call.value("-c", "-C", "--create"):
        yield TreeMove(Move.BRANCH, (), ref=branch)
    elif words := call.operands():
        yield TreeMove(Move.SWITCH, (), ref=words[0])


def _restore(call: Invocation) -> Iterator[Effect]:
    words, is_staged = call.operands(("-s", "--source")), call.has("--staged", "-S")
    if is_staged and not call.has("--worktree", "-W"):
        yield _moving(Move.UNSTAGE, call, words)
    elif words:
        yield from _bring_back(call, words, call.value("-s", "--source") or ("HEAD" if is_staged else None))


def _bring_back(call: Invocation, words: list[str], source: str | None) -> Iterator[Effect]:
    """Yield the effects of restoring files from the index or a revision. Taking another revision's file is a change."""
    if source not in (None, "HEAD") or call.has("--ours", "--theirs"):
        yield from (call.write(word if word != "." and not word.endswith("/") else f"{word}/*") for word in words)
    else:
        yield _moving(Move.RESET if source else Move.RESTORE, call, words)


def _stash(call: Invocation) -> Iterator[Effect]:
    operands = call.operands(("-m", "--message"))
    is_verb = operands and "--" not in call.arguments[: call.arguments.index(operands[0])]
    verb = operands.pop(0) if is_verb else "push"
    if verb in ("pop", "apply", "branch"):
        yield TreeMove(Move.UNSTASH, (), Outcome.DONE if operands in ([], ["stash@{0}"]) else Outcome.UNKNOWN)
    elif verb in ("push", "save"):
        move = Move.STASH_ALL if call.has("-u", "--include-untracked", "-a", "--all") else Move.STASH
        is_partial = call.has("-k", "--keep-index", "-S", "--staged", "-p", "--patch")
        yield _moving(move, call, operands if verb == "push" else [], is_sure=not is_partial)


def _clean(call: Invocation) -> Iterator[Effect]:
    is_selective = call.has_letter("X") or call.has("-e", "--exclude")
    yield _moving(Move.CLEAN, call, call.operands(("-e",)) or ["."], is_sure=not is_selective)


def _remove(call: Invocation) -> Iterator[Effect]:
    if call.has("--cached"):
        yield call.doubt(Reach.FILES, _scope(call, call.operands()))
    else:
        yield from (call.write(word, Action.DELETE) for word in call.operands())
        yield _moving(Move.STAGE, call, call.operands())


def _rename(call: Invocation) -> Iterator[Effect]:
    yield from copy_or_move(call._replace(program="mv"))
    yield _moving(Move.STAGE, call, call.operands())


def _bringing_commits(name: str, call: Invocation) -> Iterator[Effect]:
    operands = call.operands(("-m", "-X", "-s", "--onto"))
    if call.has("--abort"):
        yield from [Attempt(Work.MERGE, call.label, Outcome.FAILED)] if name == "merge" else []
        return
    if name == "revert":
        yield TreeMove(Move.REVERT, (), ref=operands[0] if len(operands) == 1 else None)
    else:
        yield TreeMove(Move.MERGE, (), ref=operands[-1] if operands else None)
        signs = Reach(0) if name in ("pull", "rebase") else Reach.ALL  # These two bring other people's work.
        yield call.doubt(Reach.FILES)._replace(is_edit=name in ("am", "cherry-pick"), signs=signs)
    if name == "merge" or (name == "pull" and len(operands) > 1 and not call.has("--rebase", "-r")):
        outcome = Outcome.UNKNOWN if call.has("--no-commit") else Outcome.DONE
        yield Attempt(Work.MERGE, call.label, outcome, is_inferred=name == "pull")
    if name != "pull" and not call.has("--no-commit", "--squash", "--ff-only"):
        yield Attempt(Work.COMMIT, call.label, Outcome.UNKNOWN, is_inferred=True, git=GitDetails())


def _moving(move: Move, call: Invocation, words: list[str], *, is_sure: bool = True) -> TreeMove:
    """Return a move of these files. It is uncertain if an expansion or an exclusion hides which files it reaches."""
    if any(word.startswith(":") for word in words):
        words, is_sure = [], False
    is_sure = is_sure and not any(UNKNOWN in word for word in words)
    return TreeMove(move, _scope(call, words, move), Outcome.DONE if is_sure else Outcome.UNKNOWN)


def _scope(call: Invocation, words: list[str], move: Move = Move.STAGE) -> tuple[str, ...]:
    """Return the paths that a git command reaches.

    With no path, git means the whole repository, but the log shows only the working directory. So staging is assumed to
    reach every file, and undoing only the files below that directory. If either assumption is wrong, it errs in the
    run's favour.
    """
    if not words and move in (Move.STAGE, Move.STAGE_TRACKED):
        return ("*",)
    return tuple(locate(word, call.cwd) for word in words or ["."])


_ACTING = {
    "commit": _commit,
    "push": _push,
    "add": _add,
    "stage": _add,
    "reset": _reset,
    "checkout": _checkout,
    "switch": _switch,
    "restore": _restore,
    "stash": _stash,
    "clean": _clean,
    "rm": _remove,
    "mv": _rename,
    "apply": patch,
}
