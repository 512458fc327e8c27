"""How each commit, push and step on a forge ended, read from its own lines of the call's output.

A call has one exit code and one output for all its steps. `git pull` prints lines much like those of a push,
and `git status` ends in the words of a commit that found nothing, so each line must be given to its own step.
"""

from collections.abc import Iterator
from typing import NamedTuple

from analyzer.common.lazy import Pattern, Terms
from analyzer.common.work import Work
from analyzer.evidence.effects import Attempt, GitDetails, Outcome
from analyzer.evidence.shell.fates import Fate
from analyzer.evidence.shell.steps import Link, Step

COMMIT_LINE = Pattern(r"^\[([^\]\n]{1,200}?)(?: \([^)\n]{1,40}\))? ([0-9a-f]{7,40})\] ([^\n]*)")
_FILE_COUNT = Pattern(r"^ (\d{1,7}) files? changed")
_SHORTENED_COMMIT = Pattern(r"^ok (?:✓ )?[0-9a-f]{7,40}$")  # As the rtk wrapper prints it.
_NOTHING_TO_COMMIT = Pattern(r"nothing (?:added )?to commit|no changes added to commit")
_COMMIT_FAILED = Pattern(
    r"Aborting commit|Please tell me who you are|^husky - \S+ (?:hook|script) (?:exited|failed)|^error: gpg failed"
    r"|^fatal: (?:not a git|unable to auto|empty ident|failed to write commit|Unable to create '[^\n]{0,300}\.lock')"
    r"|^error: Committing is not possible"
)
_REMOTE_LINE = Pattern(
    r"^(?:(?P<direction>To|From) \S+$"
    r"| ?(?P<flag>[ +*!=-]) (?P<change>[0-9a-f]{7,40}\.\.\.?[0-9a-f]{7,40}|\[[a-z ]{1,20}\]) +(?:\S+ +-> )?(?P<ref>\S+)"
    r"|(?P<level>Everything up-to-date)"
    r"|(?P<error>error: (?:failed to push|src refspec)|fatal: (?:No configured push|The (?:current|upstream) branch)))"
)
_UNREACHABLE = Pattern(
    r"^remote: Permission|^Please make sure you have the correct access|^and the repository exists"
    r"|^fatal: (?:[Cc]ould not read|unable to access|Authentication|repository |'[^'\n]{1,200}' does not appear"
    r"|not a git|the remote end hung up)"
)
_UPSTREAM_SET = Pattern(r"^[Bb]ranch '[^\n]{1,200}' set up to track")
_CUT = Terms("truncated|<persisted-output>")
_SUCCESS = {
    Work.PULL_REQUEST: Pattern(r"^https?://\S{1,300}/(?:pull|merge_requests)/\d+"),
    Work.MERGE: Pattern(
        r"(?i)^Merge made by|^Fast-forward|^\W*(?:squashed and |rebased and )?merged |already merged|^Already up"
        r"|^ \d{1,7} files? changed|^ create mode \d{6} "
    ),
    Work.COMMENT: Pattern(r"^https?://\S{1,300}#\w*comment"),
    Work.ISSUE: Pattern(r"^https?://\S{1,300}/issues/\d+$"),
    Work.RELEASE: Pattern(r"^https?://\S{1,300}/releases/tag/"),
}
_PULL_REQUEST_EXISTS = Terms("already exists", r"(?:pull|merge) request [^\n]{0,300}")
_PULL_REQUEST_FAILED = Pattern(r"pull request create failed|gh auth login|must first push|^GraphQL: |^HTTP 4\d\d")
_ANY_FAILURE = Pattern(
    r"(?i)^(?:error|fatal|npm err\w*)\b|^GraphQL: |^HTTP [45]\d\d|gh auth login"
    r"|not mergeable|merge failed|deploy\w* failed"
)
_NOT_MERGED_YET = Pattern(r"merge queue|will be automatically merged|failed to (?:run git|delete)")
_IS_MERGED = Pattern(r'\bMERGED\b|"merged": ?true')


class Deed(NamedTuple):
    """A step that tries some work other than a check."""

    attempt: Attempt
    step: Step
    fate: Fate


class _PushReport(NamedTuple):
    outcome: Outcome
    branches: tuple[str, ...] = ()


class Deeds:
    """Settles how each deed of one call ended."""

    def __init__(self, deeds: list[Deed], steps: list[Step], succeeded: bool | None, output: str) -> None:
        self._deeds, self._steps, self._succeeded, self._output = deeds, steps, succeeded, output
        self._place = {step: index for index, step in enumerate(steps)}
        self._commits = [deed for deed in deeds if deed.attempt.work is Work.COMMIT and deed.fate is not Fate.SKIPPED]
        self._pushes = [deed for deed in deeds if deed.attempt.work is Work.PUSH and deed.fate is not Fate.SKIPPED]
        self._reports = list(_push_reports(output)) if self._pushes else []
        self._commit_lines = self._lines_by_commit() if self._commits else {}

    def settled(self, deed: Deed) -> Attempt | None:
        """Return the attempt with its outcome, or None if the step only asked a question and found no work."""
        attempt = deed.attempt._replace(cwd=deed.step.cwd)
        if attempt.is_probe:
            is_merged = deed.fate is not Fate.SKIPPED and _IS_MERGED.search(self._output)
            return attempt._replace(outcome=Outcome.DONE) if is_merged else None
        if deed.fate is Fate.SKIPPED or attempt.outcome is Outcome.FAILED:
            return attempt._replace(outcome=Outcome.FAILED)
        if attempt.work is Work.COMMIT:
            return self._commit(deed, attempt)
        if attempt.work is Work.PUSH:
            outcome, branches = self._push(deed)
            return attempt._replace(outcome=outcome, names=branches)
        return attempt._replace(outcome=self._other(deed))

    def _lines_by_commit(self) -> dict[Step, tuple[str, str, int]]:
        """The branch, the hash and the number of files that git printed for each commit."""
        found = list(COMMIT_LINE.finditer(self._output))
        waiting = list(self._commits)
        lines = {}
        for line, following in zip(found, [*found[1:], None], strict=False):
            titled = (deed for deed in waiting if _title(deed) and line[3].startswith(_title(deed)))
            if deed := next(titled, None) or next((one for one in waiting if not one.attempt.is_quiet), None):
                waiting.remove(deed)
                count = _FILE_COUNT.search(
                    self._output, line.end(), following.start() if following else line.end() + 400
                )
                lines[deed.step] = line[1], line[2], int(count[1]) if count else 0
        return lines

    def _commit(self, deed: Deed, attempt: Attempt) -> Attempt:
        if (line := self._commit_lines.get(deed.step)) is None:
            return attempt._replace(outcome=self._commit_without_its_line(deed))
        branch, name, file_count = line
        details = (attempt.git or GitDetails())._replace(branch=branch, file_count=file_count)
        return attempt._replace(outcome=Outcome.DONE, names=(name,), git=details)

    def _commit_without_its_line(self, deed: Deed) -> Outcome:
        output = self._output
        if deed.fate is Fate.WORKED or _SHORTENED_COMMIT.search(output) or self._let_a_push_run(deed):
            return deed.attempt.outcome
        if deed.attempt.is_inferred:  # A merge or a rebase prints no such line.
            return Outcome.FAILED if deed.fate is Fate.FAILED else Outcome.UNKNOWN
        is_alone = len(self._commits) == 1 or not any(one.attempt.is_quiet for one in self._commits)
        if is_alone and len(_NOTHING_TO_COMMIT.findall(output)) > self._count_of("status"):
            return Outcome.EMPTY
        if self._is_shown_to_fail(deed) or (is_alone and _COMMIT_FAILED.search(output)):
            return Outcome.FAILED
        if _FILE_COUNT.search(output) and len(self._commits) == 1 and not self._count_of("diff", "show", "log", "pull"):
            return Outcome.DONE  # A pipe kept only the end of git's report.
        return Outcome.UNKNOWN

    def _push(self, deed: Deed) -> _PushReport:
        reports, pushes = self._reports, self._pushes
        is_silent = any(one.attempt.is_quiet or one.step.is_optional for one in pushes)
        if len(reports) == len(pushes) and not (is_silent and (len(pushes) > 1 or deed.step.is_optional)):
            return reports[pushes.index(deed)]
        if sent := [report for report in reports if report.outcome is Outcome.DONE]:
            return sent[-1]
        if deed.fate is Fate.WORKED or self._is_last_resort(deed):
            return _PushReport(deed.attempt.outcome)
        if reports and not any(one.attempt.is_quiet or self._is_filtered(one) for one in pushes):
            return reports[-1]
        is_unreachable = len(pushes) == 1 and not deed.step.is_optional and _UNREACHABLE.search(self._output)
        if self._is_shown_to_fail(deed) or is_unreachable:
            return _PushReport(Outcome.FAILED)
        sets_upstream = _UPSTREAM_SET.search(self._output) and not self._count_of("checkout", "switch", "branch")
        return _PushReport(Outcome.DONE if sets_upstream else Outcome.UNKNOWN)

    def _other(self, deed: Deed) -> Outcome:
        work, output = deed.attempt.work, self._output
        if work is Work.PULL_REQUEST and _PULL_REQUEST_EXISTS.find(output):
            return Outcome.EMPTY
        if work is Work.MERGE and _NOT_MERGED_YET.search(output):  # gh may also fail to tidy up after a merge.
            return Outcome.UNKNOWN
        if deed.fate is Fate.WORKED or (work in _SUCCESS and _SUCCESS[work].search(output)):
            return deed.attempt.outcome
        if deed.fate is Fate.FAILED or self._ends_failing_call(deed):
            return Outcome.FAILED
        if work is Work.PULL_REQUEST:
            return Outcome.FAILED if _PULL_REQUEST_FAILED.search(output) else Outcome.UNKNOWN
        is_alone = len(self._deeds) == 1 and all(step.link is Link.PIPE for step in self._after(deed))
        return Outcome.FAILED if is_alone and _ANY_FAILURE.search(output) else Outcome.UNKNOWN

    def _is_shown_to_fail(self, deed: Deed) -> bool:
        """Return whether a commit or a push failed.

        Either one reports its success unless it is told to be quiet, so silence in a failed call means failure.
        """
        if deed.fate is Fate.FAILED or self._ends_failing_call(deed):
            return True
        could_be_heard = not (deed.attempt.is_quiet or self._is_filtered(deed) or _CUT.find(self._output))
        return self._succeeded is False and could_be_heard

    def _ends_failing_call(self, deed: Deed) -> bool:
        """Return whether this is the last step of a failed call. Such a step either failed or never ran."""
        step = deed.step
        return self._succeeded is False and step is self._steps[-1] and step.reports_status and not step.is_optional

    def _is_last_resort(self, deed: Deed) -> bool:
        """Return whether this is the last push in `push || push`, where exit code 0 means that one of them worked."""
        is_last = bool(self._succeeded) and deed.step is self._steps[-1] and deed.step.link is Link.OR
        return is_last and len(self._pushes) > 1 and not deed.step.is_optional

    def _let_a_push_run(self, commit: Deed) -> bool:
        """Return whether the push in `commit && push` printed anything, which shows that the commit worked."""
        has_reported = self._reports or (self._pushes and _UNREACHABLE.search(self._output))
        if not has_reported or self._place[self._pushes[0].step] < self._place[commit.step]:
            return False
        between = self._steps[self._place[commit.step] + 1 : self._place[self._pushes[0].step] + 1]
        return all(step.link is Link.AND for step in between) and "not a git" not in self._output

    def _is_filtered(self, deed: Deed) -> bool:
        following = self._after(deed)[:1]
        return (
            bool(deed.step.outputs) or not deed.step.reports_status or any(one.link is Link.PIPE for one in following)
        )

    def _after(self, deed: Deed) -> list[Step]:
        return self._steps[self._place[deed.step] + 1 :]

    def _count_of(self, *subcommands: str) -> int:
        """How many steps run git with one of these subcommands."""
        return sum(
            step.words[:1] == ["git"] and any(one in step.words[1:6] for one in subcommands) for step in self._steps
        )


def _title(deed: Deed) -> str:
    return deed.attempt.git.title if deed.attempt.git else ""


def _push_reports(output: str) -> Iterator[_PushReport]:
    """Yield a report for each push that printed anything. A pipe may have cut the line that says "To" or "From"."""
    direction, sent, is_rejected = "", list[str](), False
    for line in _REMOTE_LINE.finditer(output):
        if line["ref"]:
            is_fetched = direction == "From" or (not direction and line["ref"].startswith(("origin/", "FETCH_HEAD")))
            if not is_fetched and line["flag"] == "!":
                is_rejected = True
            elif not is_fetched and line["flag"] in " +*" and line["change"] != "[new tag]":
                sent.append(line["ref"])
            continue
        if sent or is_rejected or line["error"]:
            yield _push_report(sent, is_rejected=is_rejected or bool(line["error"]))
        if line["level"]:
            yield _PushReport(Outcome.EMPTY)
        direction, sent, is_rejected = line["direction"] or "", [], False
    if sent or is_rejected:
        yield _push_report(sent, is_rejected=is_rejected)


def _push_report(sent: list[str], *, is_rejected: bool) -> _PushReport:
    if not is_rejected:
        return _PushReport(Outcome.DONE, tuple(sent))
    return _PushReport(Outcome.UNKNOWN if sent else Outcome.FAILED, tuple(sent))
