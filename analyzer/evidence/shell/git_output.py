"""What git and the forges' clients print: whether a step worked, its hash or branch, and the state of the tree."""

from collections.abc import Iterator

from analyzer.evidence.effects import Action, Attempt, Effect, Hashes, Outcome, TreeState, Write
from analyzer.evidence.shell.steps import locate
from analyzer.lazy import Pattern
from analyzer.work import Work

COMMIT_LINE = Pattern(r"^\[[^\]\n]{1,200} ([0-9a-f]{7,40})\] ")
_COMMIT_SUMMARY = Pattern(r"^ (\d{1,7}) files? changed")
_NOTHING_TO_COMMIT = Pattern(r"nothing (?:added )?to commit|no changes added to commit")
_CLEANED = Pattern(r"^Removing ([^\n*?]{1,300})$")
_SUCCESS = {
    Work.COMMIT: COMMIT_LINE,
    Work.PUSH: Pattern(r"^ [ +*] ?(?:[0-9a-f]{7,40}\.\.|\[new )|^Everything up-to-date|set up to track"),
    Work.PULL_REQUEST: Pattern(r"^https?://\S{1,300}/(?:pull|merge_requests)/\d+"),
    Work.MERGE: Pattern(
        r"(?i)^Merge made by|^Fast-forward|^\W*(?:squashed and |rebased and )?merged |already merged|^Already up"
    ),
    Work.COMMENT: Pattern(r"^https?://\S{1,300}#\w*comment"),
    Work.ISSUE: Pattern(r"^https?://\S{1,300}/issues/\d+$"),
    Work.RELEASE: Pattern(r"^https?://\S{1,300}/releases/tag/"),
}
_FAILURE = {
    Work.COMMIT: Pattern(
        r"Aborting commit"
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


_ANY_FAILURE = Pattern(
    r"(?i)^(?:error|fatal|npm err\w*)\b|^GraphQL: |^HTTP [45]\d\d|gh auth login"
    r"|not mergeable|merge failed|deploy\w* failed"
)
_LOCAL_TROUBLE = Pattern(r"failed to (?:run git|delete)")  # gh tidies the checkout after the forge has merged.
_IS_MERGED = Pattern(r'\bMERGED\b|"merged": ?true')
_BRANCH = Pattern(r"^ [ +*=] ?(?:[0-9a-f]{7,40}\.\.\S+|\[new branch\]) +\S+ -> (\S+)")
_HASH = Pattern(r"([0-9a-f](?<![0-9a-f]{2})[0-9a-f]{6})[0-9a-f]{0,57}(?!\w)")
_STATUS_LINE = Pattern(r"^(?:([ MADRU?]{2})(?<!  ) |\tmodified: +)(\S[^\n]*)")


def judge_deed(attempt: Attempt, output: str, *, ran: bool) -> Attempt | None:
    """`attempt.outcome` comes in as what the exit code says. Behind a pipe, the output decides."""
    work = attempt.work
    if attempt.is_probe:
        return attempt._replace(outcome=Outcome.DONE) if _IS_MERGED.search(output) else None
    if attempt.outcome is Outcome.DONE or (work in _SUCCESS and _SUCCESS[work].search(output)):
        return _with_details(attempt._replace(outcome=Outcome.DONE), output)
    if work is Work.COMMIT and _NOTHING_TO_COMMIT.search(output):
        return attempt._replace(outcome=Outcome.FAILED, found_nothing=True)
    if work is Work.MERGE and _LOCAL_TROUBLE.search(output):
        return attempt._replace(outcome=Outcome.UNKNOWN)
    if _FAILURE.get(work, _ANY_FAILURE).search(output) and (work in _FAILURE or not attempt.shares_output):
        return attempt._replace(outcome=Outcome.FAILED)
    is_silent = attempt.is_quiet and not any(sign in output for sign in ("fatal:", "error:", "Failed"))
    has_summary = work is Work.COMMIT and _COMMIT_SUMMARY.search(output)
    return attempt._replace(outcome=Outcome.DONE) if ran and (is_silent or has_summary) else attempt


def _with_details(attempt: Attempt, output: str) -> Attempt:
    if attempt.work is Work.COMMIT:
        count = sum(map(int, _COMMIT_SUMMARY.findall(output))) or None
        return attempt._replace(names=tuple(COMMIT_LINE.findall(output)), total=count)
    return attempt._replace(names=tuple(_BRANCH.findall(output))) if attempt.work is Work.PUSH else attempt


def hashes_in(output: str) -> Iterator[Effect]:
    if found := _HASH.findall(output):
        yield Hashes(frozenset(found))


def tree_state(arguments: list[str], cwd: str | None, output: str) -> Iterator[Effect]:
    """For a `git status` of the whole tree, whose output is all there."""
    lines = _STATUS_LINE.findall(output)
    if not set(arguments) - {"-s", "-sb", "-b", "--short", "--porcelain", "--branch"} and "fatal:" not in output:
        is_clean = not lines and (bool(arguments) or "working tree clean" in output)
        yield TreeState(cwd, tuple(name for marks, name in lines if marks in ("", " M")), is_clean)


def removed_by_clean(output: str, cwd: str | None) -> Iterator[Effect]:
    return (Write(locate(name, cwd), action=Action.DELETE) for name in _CLEANED.findall(output))


def without_status_lines(output: str, statuses: int) -> str:
    """`git status` ends in the same words as a commit that found nothing to do."""
    return _NOTHING_TO_COMMIT.sub("", output, statuses) if statuses else output
