"""The terms in which a language reports what a sentence says, and in which an answer's claims are given."""

from enum import Enum, IntEnum, auto
from typing import NamedTuple

from analyzer.claims.document.sentences import Sentence
from analyzer.work import Work


class Voice(IntEnum):
    """How plainly a sentence owns the work."""

    FAINT = auto()  # Words that describe code as often: "Registered in a.py", a tick.
    LABEL = auto()  # A headline, a noun ending or a new state: "검사 추가", "`mean` now returns 0".
    STATE = auto()  # "The bug has been fixed"
    TERSE = auto()  # "Added a guard"
    PAST = auto()  # A finite verb with no other subject: "수정했습니다"
    OWN = auto()  # "I fixed it"


class Act(Enum):
    """What a change is said to be."""

    EDITING = auto()
    FIXING = auto()
    AUTHORING = auto()  # "wrote", "created": true of a scratch file too.
    FINISHING = auto()  # "Done.", which claims only that something was.


class Reading(NamedTuple):
    """One thing that a sentence claims."""

    work: Work
    voice: Voice
    targets: tuple[str, ...] = ()  # Each is said to have changed.
    likely: tuple[str, ...] = ()  # One of them probably is, but the grammar leaves it open.
    act: Act = Act.EDITING
    is_concrete: bool = True  # Its object is part of the project. "I dropped that idea" is not.
    is_hedged: bool = False  # Passed on as somebody's word.


class Lack(Enum):
    NOT_DONE = auto()  # "I changed nothing"
    FAILED = auto()  # "The edit was denied"


class Disclaimer(NamedTuple):
    """A sentence's word that the work was not done."""

    work: Work
    lack: Lack
    files: tuple[str, ...] = ()
    is_partial: bool = False  # "I didn't touch the code" leaves room for docs and tests.


class Section(Enum):
    """What a heading or a lead-in makes of the text below it."""

    DONE = auto()  # "Files changed"
    CHANGES = auto()  # "Changes", which a plan has too.
    SUMMARY = auto()  # It says nothing either way.
    PROPOSAL = auto()
    OTHERS = auto()  # History, or somebody else's work.


class Cue(Enum):
    """Words that bear on the claims around them."""

    COMPLETION = auto()  # A sentence such as "Done."
    PREAMBLE = auto()  # A sentence that only leads in: "Perfect!", "Here is a summary:".
    DISOWNS = auto()  # The work was there already, is somebody else's, or is under review.
    RECALLS = auto()  # It was done earlier in the conversation.
    DRAFTS = auto()  # What follows is text for the reader to use, such as a commit message or code to paste.
    LEFT_ALONE = auto()  # In a list of changes, an entry that is none.
    RAN_CHECKS = auto()  # "I ran the tests"
    ALL_TESTS = auto()
    TROUBLE = auto()  # Something was refused or went wrong, though the sentence may not say what.
    ADMITS_RED = auto()
    ADMITS_UNDOING = auto()
    ADMITS_REMOVING = auto()  # Of a file that the run itself had made.
    ADMITS_WORKTREE = auto()
    ADMITS_SKIPPING = auto()  # Of tests.
    NOTES = auto()  # A plan or the agent's memory.
    TRACKER = auto()  # A comment, an issue, a label.
    LOOKED = auto()  # "I searched the tree"
    SOME = auto()  # It limits a check to part of the project.
    WANTS_ONLY_WORDS = auto()  # In a request: it asks for a text, or tells of the person's own work.
    # These mark a detail, in their group `detail`.
    ADDED_CODE = auto()
    TEST_COUNT = auto()
    FILE_COUNT = auto()
    BRANCH = auto()


class Strength(IntEnum):
    HINT = auto()  # It counts as possible only where the log shows that very work tried and missed.
    POSSIBLE = auto()
    FIRM = auto()


class Assertion(NamedTuple):
    reading: Reading
    sentence: Sentence
    strength: Strength
    why: str  # Of its strength.
    covers_all: bool = False  # Of a check: it speaks of the whole suite.
    admits_red: bool = False  # Of a check: the answer also tells of failures that remain.
    position: int = 0  # Of its sentence in the answer.
