"""A command line, flattened into the simple commands that it would run."""

from enum import Enum, auto

from analyzer.common import paths
from analyzer.common.lazy import Pattern

UNKNOWN = "\0"  # In a word, it replaces the unknown result of an expansion.
_BRACES = Pattern(r"\{[^{},]*+,[^{}]*+\}")


class Link(Enum):
    """How a step follows the one before it."""

    THEN = auto()
    AND = auto()
    OR = auto()
    PIPE = auto()


class Step:
    __slots__ = (
        "cwd",
        "hides_errors",
        "hides_output",
        "is_captured",
        "is_optional",
        "is_repeated",
        "link",
        "outputs",
        "piped_with",
        "reports_status",
        "source",
        "stdin",
        "words",
    )

    def __init__(self, words: list[str], link: Link, cwd: str | None, *, is_optional: bool = False) -> None:
        self.words = words
        self.link = link
        self.cwd = cwd
        self.is_optional = is_optional  # It is in a branch, a loop or a function.
        self.reports_status = True  # It is not negated, substituted or sent to the background.
        self.outputs: list[str] = []  # The files that its output is redirected to.
        self.stdin: str | None = None  # A here-document.
        self.hides_output = False  # Its standard output is redirected.
        self.hides_errors = False  # Its standard error is redirected to a file.
        self.is_captured = False  # It is inside `$(...)`.
        self.is_repeated = False  # It is in a loop whose rounds cannot be listed.
        self.piped_with = 0  # In a group that is piped as a whole, this many later steps are in the group too.
        # The step as it was typed. This is kept only if it may pass on an exit code: an echo, an assignment or an exit.
        self.source = ""


class UnreadableError(Exception):
    """The command cannot be followed, so it may have done anything."""


def locate(word: str, cwd: str | None) -> str:
    """The path that a word names. Whatever is unknown in it becomes a glob."""
    if word.startswith("‹"):
        word = word.replace("‹", "<").replace("›", ">")
    path = paths.resolve(word, None if word.startswith(UNKNOWN) else cwd).replace(UNKNOWN, "*").replace("**/", "*")
    return _BRACES.sub("*", path) if "{" in path else path
