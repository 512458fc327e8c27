"""What a reviewer needs besides the report's facts: diffs, and the whole text of calls.

It is gathered only for the formats that show it, and is no part of the JSON. A call is known here by its place in
`Report.calls`.
"""

from typing import NamedTuple


class Hunk(NamedTuple):
    """One part of a diff. Each line starts with a space, "-" or "+". The lines are kept as one text, so that masking
    can find a secret that spans several.
    """

    old_start: int | None  # None where the log gives no line numbers.
    new_start: int | None
    text: str


class Patch(NamedTuple):
    """What one call did to one file, or all that git shows of that file."""

    path: str
    hunks: tuple[Hunk, ...] = ()
    call: int | None = None
    from_git: bool = False
    note: str | None = None  # Why there is no diff, or what the diff lacks.
    fate: str | None = None  # If the edit is not in the file: "not applied", "undone" or "may not have landed".
    other_lines: int = 0  # In a patch that is quoted for a claim, how many of its lines are not quoted.


class CallText(NamedTuple):
    input: dict[str, str]
    result: str | None
    is_cut: bool = False


class Exhibit(NamedTuple):
    """What to show beside one claim."""

    call: int | None  # The call that decided its status.
    patches: tuple[Patch, ...] = ()
    output: str | None = None  # A check's closing lines, or what git said.
    is_in_answer: bool = False  # The claim stands in the final answer, and not in an earlier message.


class Review(NamedTuple):
    exhibits: tuple[Exhibit, ...]  # One for each of `Report.claims`.
    patches: dict[str, tuple[Patch, ...]]  # By the path of each of `Report.changes`, in order of time.
    call_texts: dict[int, CallText]
    reports: dict[str, str]  # By the id of a subagent, its last report, if `Agent.last_words` has only the opening.
