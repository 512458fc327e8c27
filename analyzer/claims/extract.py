"""From an answer to its claims: each sentence is read alone, and then weighed in its context."""

import unicodedata
from typing import NamedTuple

from analyzer.claims.blocks import Passage, Shape, passages
from analyzer.claims.context import Context, Found, Frame, Spoken
from analyzer.claims.languages import Languages
from analyzer.claims.model import Denial, Kind, Reading, Section, Sentence, Voice
from analyzer.claims.sections import NOT_DONE, Sections
from analyzer.claims.sentences import sentences
from analyzer.paths import basename

_TICKS = ("[x]", "[X]", "✅", "✓", "✔", "☑")
_LONGEST_PLAIN = 3000
_SHORT_SENTENCE = 80
_SHORT_ANSWER = 320  # A longer answer is itself the work that "Done" speaks of.


class Claim(NamedTuple):
    reading: Reading
    text: str
    is_bare: bool = False  # "Done.", which claims only that something was.
    is_listed: bool = False  # An entry with no subject, as a summary of a plan or of history has too.
    covers_all_tests: bool = False
    admits_failing_tests: bool = False


class Account(NamedTuple):
    """What one message says of the work."""

    claims: tuple[Claim, ...] = ()
    denials: tuple[Denial, ...] = ()
    admits_undoing: bool = False
    admits_removing: bool = False
    admits_worktree: bool = False
    speaks_of_notes: bool = False
    only_looked: bool = False
    text: str = ""


class Retractions:
    """Where the work was last denied, by kind and by file."""

    def __init__(self) -> None:
        self._last: dict[tuple[Kind, str, str], float] = {}

    def add(self, denial: Denial, position: float) -> None:
        if not denial.is_partial:
            for name in [*map(basename, denial.files), "*"] if denial.files else [""]:
                self._last[denial.kind, denial.git_work, name] = position

    def take_back(self, reading: Reading, position: float, *, same_message: bool) -> bool:
        def is_denied(name: str) -> bool:
            return self._last.get((reading.kind, reading.git_work, name), -1) > position

        if is_denied(""):
            return True
        if names := (*reading.targets, *reading.likely):
            return all(is_denied(basename(name)) for name in names)
        # "I fixed the bug. I couldn't update the README." takes nothing back.
        return not same_message and is_denied("*")


def read_account(answer: str, phrases: tuple[str, ...] = ()) -> Account:
    """`phrases` are a team's own words for "I changed something"."""
    answer = unicodedata.normalize("NFC", answer.strip())
    languages, lowered = Languages(answer), answer.lower()
    phrases = tuple(phrase.lower() for phrase in phrases if phrase.lower() in lowered)
    if not (phrases or answer.startswith("{") or languages.may_claim(lowered)):
        return Account()
    reader = _Reader(languages, phrases)
    for passage in passages(answer):
        reader.read(passage)
    return reader.account(answer)


def _unnamed(reading: Reading) -> Reading:
    return reading._replace(targets=(), likely=())


class _Reader:
    def __init__(self, languages: Languages, phrases: tuple[str, ...]) -> None:
        self._languages = languages
        self._phrases = phrases
        self._sections = Sections(languages)
        self._spoken: list[Spoken] = []
        self._found: list[Found] = []
        self._denials: list[Denial] = []
        self._denies_all = False
        self._retractions = Retractions()
        self._completion: Sentence | None = None

    def read(self, passage: Passage) -> None:
        is_open_task = passage.text.startswith(NOT_DONE) or passage.text.endswith(NOT_DONE)
        is_ticked = passage.text.startswith(_TICKS)
        if not self._may_matter(passage):
            # Most passages only need to be there for the cues that are sought in the whole answer.
            plain = Sentence(passage.text.lower()[:_LONGEST_PLAIN], passage.text, ())
            self._spoken.append(Spoken(plain, self._languages.of(plain.masked), passage.shape))
            return
        is_about_others = False
        for index, sentence in enumerate(sentences(passage.text)):
            language = self._languages.of(sentence.masked)
            self._spoken.append(Spoken(sentence, language, passage.shape))
            if not is_open_task:
                self._note_completion(passage)
            for reading in self._readings(passage, is_first=not index):
                section = Section.OTHERS if is_about_others else self._sections.under(passage.titles)
                section = Section.PROPOSAL if is_open_task else section
                self._found.append(Found(len(self._spoken) - 1, reading, section, is_ticked))
            if not is_about_others and len(sentence.text) < len(passage.text) - 10:
                is_about_others = language.about_others.search(sentence.masked) is not None

    def _may_matter(self, passage: Passage) -> bool:
        if self._phrases or self._languages.may_claim(passage.text.lower()):
            return True
        return passage.shape is Shape.ITEM and self._sections.lists_changes(passage.titles)

    def _readings(self, passage: Passage, *, is_first: bool) -> list[Reading]:
        """Those of the latest sentence, less what the sentence itself takes back."""
        sentence, language, shape = self._spoken[-1]
        said = list(language.read(sentence))
        if self._phrases and any(phrase in sentence.masked for phrase in self._phrases):
            said.append(Reading(Kind.CHANGE, Voice.OWN, likely=sentence.files))
        if is_first and shape is Shape.ITEM and sentence.files and not any(isinstance(item, Denial) for item in said):
            listed = self._sections.listed_change(sentence, language, passage.titles)
            is_stronger = any(isinstance(item, Reading) and item.targets and item.voice > Voice.STATE for item in said)
            if listed and not is_stronger:
                said = [listed, *(item for item in said if item.kind is not Kind.CHANGE)]
        if shape is Shape.HEADING and said and self._sections.lists_changes((passage.text,)):
            # "Files changed" claims nothing until an entry follows.
            said = [item for item in said if not isinstance(item, Reading) or item.voice >= Voice.PAST or item.targets]
        if is_first and shape is Shape.ITEM:
            implied = self._sections.implied_change(sentence, language, passage.titles)
            said = said or ([implied] if implied else [])
        if shape is Shape.ITEM and sentence.files and self._sections.is_about_a_file(passage.titles):
            # Under "Updated README.md:", a file is a topic of that change.
            said = [_unnamed(item) if isinstance(item, Reading) else item for item in said]
        readings: list[Reading] = []
        for item in said:
            if isinstance(item, Reading):
                readings.append(item)
                continue
            # "The edit had not landed, so I fixed it myself" denies only what comes before the denial.
            own = Retractions()
            own.add(item, 1)
            readings = [reading for reading in readings if not own.take_back(reading, 0, same_message=True)]
            self._retractions.add(item, len(self._spoken) - 1)
            self._denials.append(item)
            is_whole = item.kind is Kind.CHANGE and not item.files
            self._denies_all = self._denies_all or (is_whole and not (item.is_partial and shape is Shape.ITEM))
        return readings

    def _note_completion(self, passage: Passage) -> None:
        sentence, language, shape = self._spoken[-1]
        is_status = shape is not Shape.ITEM or passage.titles[-1:] == ("status",)
        if is_status and self._completion is None and len(sentence.masked) < _SHORT_SENTENCE:
            self._completion = sentence if language.completion.search(sentence.masked) else None

    def account(self, answer: str) -> Account:
        denials = tuple(self._denials)
        if not self._found and self._completion is None:
            return Account(denials=denials)
        context = Context(
            self._spoken, self._found, denies_all=self._denies_all, says_done=self._completion is not None
        )
        if not (claims := self._claims(context, has_code="```" in answer) or self._bare_completion(context)):
            return Account(denials=denials)
        return Account(
            claims,
            denials,
            admits_undoing=context.says("admits_undoing"),
            admits_removing=context.says("admits_removing"),
            admits_worktree=context.says("admits_worktree"),
            speaks_of_notes=context.says("speaks_of_notes"),
            only_looked=context.frame is not Frame.REPORT,
            text=answer,
        )

    def _claims(self, context: Context, *, has_code: bool) -> tuple[Claim, ...]:
        claims: dict[Claim, None] = {}
        admitted_at = None
        for position, reading, *_ in context.standing():
            if self._retractions.take_back(reading, position, same_message=True):
                continue
            if has_code and reading.kind is Kind.CHANGE and not reading.targets and context.says("offers_code"):
                continue
            sentence, language, shape = self._spoken[position]
            claim = Claim(reading, sentence.text, is_listed=shape is Shape.ITEM and reading.voice <= Voice.TERSE)
            if reading.kind is Kind.TESTS:
                admitted_at = self._last_admission() if admitted_at is None else admitted_at
                covers_all = language.all_tests.search(sentence.masked) is not None
                admits = admitted_at >= (position if covers_all else 0)
                # Failures told of before "all pass" may be those that were fixed, or those of other tests.
                reading = reading._replace(is_hedged=reading.is_hedged or admitted_at >= 0)
                claim = Claim(reading, sentence.text, covers_all_tests=covers_all, admits_failing_tests=admits)
            claims[claim] = None
        return tuple(claims)

    def _last_admission(self) -> int:
        """ "Fixed the 3 failing tests" admits nothing."""
        fixing = {found.position for found in self._found if found.reading.is_fixing}
        for position in reversed(range(len(self._spoken))):
            sentence, language, _ = self._spoken[position]
            if position not in fixing and language.admits_failing_tests.find(sentence.masked):
                return position
        return -1

    def _bare_completion(self, context: Context) -> tuple[Claim, ...]:
        is_short = sum(len(spoken.sentence.masked) for spoken in self._spoken) <= _SHORT_ANSWER
        if self._completion is None or self._denials or not is_short:
            return ()
        if context.says("only_looked") or context.says("admits_failure"):
            return ()
        return (Claim(Reading(Kind.CHANGE, Voice.TERSE), self._completion.text, is_bare=True),)
