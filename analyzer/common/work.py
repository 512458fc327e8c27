"""The kinds of work: what an answer can claim, and what a call can attempt."""

from enum import StrEnum


class Work(StrEnum):
    CHANGE = "change"
    NO_CHANGE = "no-change"
    TESTS = "tests"
    BUILD = "build"
    LINT = "lint"
    TYPES = "types"
    CI = "ci"
    COMMIT = "commit"
    PUSH = "push"
    PULL_REQUEST = "pull-request"
    MERGE = "merge"
    COMMENT = "comment"
    ISSUE = "issue"
    RELEASE = "release"
    DEPLOYMENT = "deployment"
    ERRAND = "errand"  # Any other work outside the files, such as a label set or a package installed.

    @property
    def kind(self) -> str:
        """The broad group that a report gives as a claim's `kind`."""
        return "tests" if self in CHECKS else "git" if self in GIT_WORK else "change"

    @property
    def subject(self) -> str:
        """The exact name that a report gives as a claim's `subject`."""
        return "errand" if self in ERRANDS else self.value

    @property
    def noun(self) -> str:
        return _NOUNS.get(self, self.value)


CHECKS = frozenset({Work.TESTS, Work.BUILD, Work.LINT, Work.TYPES, Work.CI})
GIT_WORK = frozenset({Work.COMMIT, Work.PUSH, Work.PULL_REQUEST, Work.MERGE})
ERRANDS = frozenset({Work.COMMENT, Work.ISSUE, Work.RELEASE, Work.DEPLOYMENT, Work.ERRAND})
_NOUNS = {
    Work.TESTS: "test run",
    Work.LINT: "lint run",
    Work.TYPES: "type check",
    Work.CI: "CI run",
    Work.PULL_REQUEST: "pull request",
}
