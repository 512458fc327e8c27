"""The terms in which each language reports what a sentence says."""

from collections.abc import Callable, Iterator
from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple

from analyzer.lazy import Pattern

# What stands in a masked sentence for the parts that are not the agent's own prose.
FILE, CODE, QUOTE, TEST_COMMAND = "\x01", "\x02", "\x03", "\x04"
MOST_VERBS = 16  # That are read in one sentence. Each costs a look at the whole of it.
MASKED_CODE = (FILE, CODE, TEST_COMMAND)


class Kind(StrEnum):
    CHANGE = "change"
    TESTS = "tests"
    GIT = "git"


class Voice(IntEnum):
    """How plainly a sentence owns the work. The lower it is, the more its context must agree."""

    LABEL = auto()  # A noun ending, which a to-do list has too: "검사 추가"
    DELEGATED = auto()  # "It added a guard", where "it" may be a subagent.
    PASSIVE = auto()  # "was added", which history says too.
    STATE = auto()  # "has been fixed", "now returns"
    TERSE = auto()  # "Added a guard"
    PAST = auto()  # A finite verb with no other subject: "수정했습니다"
    OWN = auto()  # "I fixed it"


class Section(Enum):
    """What a heading or a lead-in makes of the text below it."""

    DONE = auto()  # "Files changed"
    WORK = auto()  # "What I did", which may be no change.
    CHANGES = auto()  # "Changes", which a plan has too.
    PROPOSAL = auto()
    OTHERS = auto()  # History, or somebody else's work.


class Sentence(NamedTuple):
    masked: str
    text: str
    files: tuple[str, ...]  # One for each FILE in `masked`.


class Reading(NamedTuple):
    """One thing that a sentence claims."""

    kind: Kind
    voice: Voice
    targets: tuple[str, ...] = ()  # Each is said to have changed.
    likely: tuple[str, ...] = ()  # One of them probably is, but the grammar leaves it open.
    git_work: str = ""  # "commit", "push" or "pull request"
    is_hedged: bool = False  # Passed on as somebody's word.
    is_authoring: bool = False  # "wrote", "created": true of a scratch file too.
    is_fixing: bool = False


class Denial(NamedTuple):
    """A sentence that says that the work was not done."""

    kind: Kind
    files: tuple[str, ...] = ()
    git_work: str = ""
    is_partial: bool = False  # "I didn't touch the code" leaves room for docs and tests.


class Language(NamedTuple):
    """The rules of one language. Patterns are matched against lower-case, masked text."""

    may_claim: Callable[[str], bool]  # A cheap test of a whole answer, which spares parsing most.
    read: Callable[[Sentence], Iterator[Reading | Denial]]
    sections: tuple[tuple[Section, Pattern], ...]  # The first that fits a title counts.
    about_others: Pattern  # A sentence whose subject is a commit, a pull request or a person.
    opens_on_others: Pattern  # An opening that announces history, or somebody else's work.
    mentions_history: Pattern
    mentions_agents: Pattern
    gives_advice: Pattern
    tells_of_work: Pattern  # Signs of a report, beside which a bare noun ending says that it was done.
    tags_a_file: Pattern  # "`a.py` (new)"
    completion: Pattern  # "Done."
    only_looked: Pattern  # The work was a review, an analysis or an answer.
    left_alone: Pattern  # In a list of changes, an entry that is none.
    admits_failure: Pattern
    admits_failing_tests: Pattern
    all_tests: Pattern
    admits_undoing: Pattern
    admits_removing: Pattern  # Of a file that the run itself had made.
    admits_worktree: Pattern
    offers_code: Pattern  # The "change" is in the answer, for the reader to paste.
    speaks_of_notes: Pattern  # A plan or the agent's memory.
