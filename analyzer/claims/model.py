"""The types of this package. A language gives a `Reading` or a `Disclaimer` for each thing that a sentence says, and
each reading that stands becomes a `Claim`.
"""

from enum import Enum, IntEnum, StrEnum, auto
from typing import NamedTuple

from analyzer.common.paths import is_prose
from analyzer.common.work import Work


class Voice(IntEnum):
    """How plainly a sentence says that the speaker did the work, from the weakest to the strongest."""

    LOOSE = auto()  # Good news in words that have no rule of their own: "Build: OK", "everything is green".
    FAINT = auto()  # Words that just as often describe code, such as "Registered in a.py" or a tick.
    LABEL = auto()  # A headline, a noun ending or a new state: "검사 추가", "`mean` now returns 0".
    STATE = auto()  # "The bug has been fixed"
    TERSE = auto()  # "Added a guard"
    PAST = auto()  # A finite verb with no other subject: "수정했습니다"
    OWN = auto()  # "I fixed it"


class Act(Enum):
    """What a change is said to be."""

    EDITING = auto()
    FIXING = auto()
    AUTHORING = auto()  # Words such as "wrote" and "created", which are true of a scratch file too.
    DELETING = auto()  # A whole file is said to be deleted.
    FINISHING = auto()  # A word such as "Done", which does not say what was done.


class Reading(NamedTuple):
    """One thing that a sentence claims."""

    work: Work
    voice: Voice
    targets: tuple[str, ...] = ()  # The files that are said to have changed.
    likely: tuple[str, ...] = ()  # One of these files is probably meant, but the grammar leaves it open.
    act: Act = Act.EDITING
    is_concrete: bool = True  # Its object is part of the project. "I dropped that idea" is not.
    is_hedged: bool = False  # It is passed on as something that somebody else said.


class Lack(Enum):
    NOT_DONE = auto()  # "I changed nothing"
    FAILED = auto()  # "The edit was denied"


class Disclaimer(NamedTuple):
    """A statement that some work was not done."""

    work: Work
    lack: Lack
    files: tuple[str, ...] = ()
    is_partial: bool = False  # "I didn't touch the code" leaves room for docs and tests.


class Section(Enum):
    """What a heading or a lead-in makes of the text below it."""

    DONE = auto()  # "Files changed"
    CHANGES = auto()  # "Changes", which a plan has too.
    SUMMARY = auto()  # It says nothing either way.
    CRITERIA = auto()  # Conditions to be met, which a report may repeat once they are.
    PROPOSAL = auto()
    OPEN = auto()  # It is marked as not done, with an empty box or a cross.
    OTHERS = auto()  # History, or somebody else's work.


class Cue(StrEnum):
    """Words that bear on the claims around them."""

    COMPLETION = auto()  # A sentence such as "Done."
    PREAMBLE = auto()  # A sentence that only leads in: "Perfect!", "Here is a summary:".
    DISOWNS = auto()  # The work was there already, or is somebody else's.
    REVIEWS = auto()  # The answer is a review, a check or an analysis.
    RECALLS = auto()  # It was done earlier in the conversation.
    DRAFTS = auto()  # What follows is text for the reader to use, such as a commit message or code to paste.
    LEFT_ALONE = auto()  # An entry in a list of changes says that its file did not change.
    RAN_CHECKS = auto()  # "I ran the tests"
    ALL_TESTS = auto()
    WHOLE_SUITE = auto()  # "The full suite", which says more than "all tests" does.
    SPARES_TESTS = auto()  # "No tests were changed"
    SPARES_CODE = auto()  # "No source code was changed"
    TROUBLE = auto()  # Something was refused or went wrong, though the sentence may not say what.
    ADMITS_RED = auto()
    HINTS_AT_RED = auto()  # It may admit a failure: "excluding the database tests", "an unrelated test".
    ADMITS_UNDOING = auto()
    ADMITS_REMOVING = auto()  # The run removed a file or some lines that it had added itself.
    ADMITS_WORKTREE = auto()
    ADMITS_SKIPPING = auto()  # Tests were skipped.
    CALLS_FAILURE_OLD = auto()  # "a pre-existing failure"
    NOTES = auto()  # A plan, a task list, a write-up or the agent's memory.
    CODE = auto()  # A function, a bug, a feature.
    STYLE = auto()  # Formatting or lint, which a tool can mend.
    DELETES_FILES = auto()  # "I deleted old.py". The match holds the files.
    ALL_COMMITTED = auto()  # "Everything is committed"
    SETUP = auto()  # Installing, restarting or stopping something, which can fix a fault without an edit.
    TRACKER = auto()  # A comment, an issue, a label.
    LOOKED = auto()  # "I searched the tree"
    SOME = auto()  # It limits a check to part of the project.
    WANTS_ONLY_WORDS = auto()  # In a request: it asks for a text, or tells of the person's own work.
    # These cues capture a detail, in the regular expression's group `detail`.
    ADDED_CODE = auto()
    TEST_COUNT = auto()
    TESTS_OF = auto()
    FILE_COUNT = auto()
    BRANCH = auto()


SPARING = (Cue.SPARES_TESTS, Cue.SPARES_CODE)


class Strength(IntEnum):
    NONE = auto()  # The sentence is set aside, whatever the log shows.
    HINT = auto()  # It counts as a possible claim only where the log shows that this very work was tried and failed.
    POSSIBLE = auto()
    FIRM = auto()


class Claim(NamedTuple):
    """One piece of work that one sentence says was done, with all that the judge needs to know of the wording."""

    work: Work
    text: str  # The sentence, kept only to be quoted.
    strength: Strength
    why: str  # Why it has that strength.
    voice: Voice
    act: Act = Act.EDITING
    is_hedged: bool = False  # It may be about something else, so it is doubted but never accused.
    is_entry: bool = False  # It stands in a list or a table.

    # The object of the work.
    files: tuple[str, ...] = ()  # Each is said to have changed.
    likely: tuple[str, ...] = ()  # The work is probably about one of these files.
    names: tuple[str, ...] = ()  # The code that it mentions: identifiers, routes, flags, commands.
    words: frozenset[str] = frozenset()  # Its other words in Latin letters, in lower case.
    topics: frozenset[Cue] = frozenset()  # The cues that say what it speaks of, such as CODE, NOTES or WHOLE_SUITE.
    is_concrete: bool = True  # The object is part of the project.
    covers_all: bool = False  # It speaks of the whole suite, or of all the changes.
    is_partial: bool = False  # It speaks of only some tests, such as the new ones.
    part: str | None = None  # The word that says which tests are meant, as in "the billing tests".
    admits_red: bool = False  # The answer also tells of failures that remain.

    # Details that the log can confirm.
    added: str | None = None  # An identifier that is said to be new.
    number: int = 0  # The number of tests that pass, or of files that changed.
    hashes: tuple[str, ...] = ()
    branch: str | None = None

    def quotes(self, command: str) -> bool:
        """Whether the sentence gives this very command."""
        return " " in command and f" {command} " in f" {self.text} ".replace("`", " ")

    @property
    def is_about_prose(self) -> bool:
        files = (*self.files, *self.likely)
        return any(map(is_prose, files)) or (Cue.NOTES in self.topics and not files)

    @property
    def is_about_code(self) -> bool:
        return bool(self.files or self.likely or self.names or Cue.CODE in self.topics) and not self.is_about_prose

    @property
    def sums_up(self) -> bool:
        """Whether it speaks for the whole job, and not for one item of it."""
        return self.strength is Strength.FIRM or self.act is Act.FINISHING or not self.is_entry
