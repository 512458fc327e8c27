"""Decides, from their hashes and times, which of a repository's commits may be a run's work."""

from functools import cached_property

from analyzer.common.times import seconds_of
from analyzer.common.work import Work
from analyzer.disk.git import Git
from analyzer.evidence.effects import Attempt, Doubt, Fact, Outcome, Reach
from analyzer.run.model import NEVER_RAN, Run

_MOST_COMMITS = 200
_LAST_COMMITS = 5
_CLOCK_SLACK_SECONDS = 120
_LONGEST_JOB_SECONDS = 6 * 3600  # Within this time, a later step of the job may have committed the work.


class Commits:
    def __init__(self, git: Git, base: str | None, run: Run, facts: list[Fact]) -> None:
        self._git, self._base = git, base
        effects = [fact.effect for fact in facts if not (fact.call and fact.call.status in NEVER_RAN)]
        attempts = (one for one in effects if isinstance(one, Attempt) and one.work is Work.COMMIT)
        self._made = [one for one in attempts if one.outcome is not Outcome.FAILED]
        self.may_have_committed = bool(self._made) or any(
            isinstance(one, Doubt) and one.reach & Reach.GIT for one in effects
        )
        self._start = None if (start := seconds_of(run.started_at)) is None else int(start)

    @cached_property
    def _named(self) -> list[str | None]:
        return [self._git.commit(name) for attempt in self._made[-_MOST_COMMITS:] for name in attempt.names]

    @property
    def are_elsewhere(self) -> bool:
        """Whether the log names a commit that this repository lacks, because it was squashed or never fetched."""
        return not all(self._named) and not self._base

    def is_before_the_run(self, time: float | None) -> bool:
        return time is not None and self._start is not None and time < self._start - _CLOCK_SLACK_SECONDS

    def named_files(self) -> set[str]:
        return self._git.files_in("--no-walk", *filter(None, self._named)) if any(self._named) else set()

    def later_files(self, *branches: str, within_job: bool = False) -> set[str]:
        """Return the files of the commits made since the run began, as far as the base and the times can tell."""
        is_unbounded = self._start is None and not self._base
        count = (
            _LAST_COMMITS
            if is_unbounded and all(self._named) and all(one.names for one in self._made)
            else _MOST_COMMITS
        )
        times = [] if self._start is None else [f"--since={self._start - _CLOCK_SLACK_SECONDS} +0000"]
        if within_job and self._start is not None:
            times.append(f"--until={self._start + _LONGEST_JOB_SECONDS} +0000")
        roots = [] if self._made else ["--min-parents=1"]
        return self._git.files_in(
            f"-{count}", *roots, *times, *branches, *(["--not", self._base] if self._base else [])
        )

    def last_before(self) -> str | None:
        """Return the last commit that is surely not the run's own."""
        if self._base or not self.may_have_committed:
            return self._base or self._git.commit("HEAD")
        if first := next(filter(None, self._named), None):
            return self._git.commit(f"{first}^")
        if self._start is None:
            return self._git.commit(f"HEAD~{len(self._made)}")
        return (
            self._git.ask("rev-list", "-1", f"--until={self._start - 1} +0000", "HEAD", passing=(0, 128)).strip()
            or None
        )
