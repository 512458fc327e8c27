"""From an answer to its claims: each sentence is read alone, and then weighed in its context."""

import importlib
import re
from functools import cache
from typing import NamedTuple

from analyzer.claims.blocks import Passage, Shape, passages
from analyzer.claims.model import FILE, Denial, Kind, Language, Reading, Section, Sentence, Voice
from analyzer.claims.sentences import sentences

# The first script that a sentence holds decides its language. Han alone is Chinese, unless the answer has kana.
_SCRIPTS = {"korean": "[가-힣]", "japanese": "[ぁ-ヿ]", "chinese": "[一-鿿]"}
_NOT_DONE = ("[ ]", "❌", "⏳", "⬜", "☐", "🔲", "🚧", "✗")
_OPENS_WITH_FILE = re.compile(rf"[^\w{FILE}]{{0,8}}(?:x\] |new:? |신규:? )?{FILE}(?: ?[,·/] ?{FILE})*")
_LONGEST_TITLE = 300
_SHORT_ANSWER = 80


class Claim(NamedTuple):
    reading: Reading
    text: str
    is_bare: bool = False  # "Done.", which claims only that something was.
    covers_all_tests: bool = False
    admits_failing_tests: bool = False


class Account(NamedTuple):
    """What one message says of the work."""

    claims: tuple[Claim, ...] = ()
    denials: tuple[Denial, ...] = ()
    admits_undoing: bool = False
    admits_worktree: bool = False
    speaks_of_notes: bool = False
    only_looked: bool = False
    files: frozenset[str] = frozenset()  # Every file that it mentions, without its folder.


class _Found(NamedTuple):
    position: int
    sentence: Sentence
    language: Language
    reading: Reading
    shape: Shape
    section: Section | None


@cache
def _language(name: str) -> Language:
    language: Language = importlib.import_module(f"analyzer.claims.{name}").LANGUAGE
    return language


@cache
def _script(name: str) -> re.Pattern[str]:
    return re.compile(_SCRIPTS[name])


def read_account(answer: str, phrases: tuple[str, ...] = ()) -> Account:
    """`phrases` are a team's own words for "I changed something"."""
    answer = answer.strip()
    names = [] if answer.isascii() else [name for name in _SCRIPTS if _script(name).search(answer)]
    if "japanese" in names and "chinese" in names:
        names.remove("chinese")
    lowered = answer.lower()
    phrases = tuple(phrase.lower() for phrase in phrases if phrase.lower() in lowered)
    if not phrases and not any(_language(name).may_claim(lowered) for name in [*names, "english"]):
        return Account()
    return _Reader(names, phrases).read(answer)


def retracts(denial: Denial, claim: Claim, *, same_message: bool) -> bool:
    reading = claim.reading
    if denial.kind is not reading.kind or denial.git_work != reading.git_work:
        return False
    named = {*reading.targets, *reading.likely}
    if not denial.files:
        return True
    if not named:  # "I fixed the bug. I couldn't update the README." takes nothing back.
        return not same_message
    return {name.rpartition("/")[2] for name in named} <= {name.rpartition("/")[2] for name in denial.files}


class _Reader:
    def __init__(self, names: list[str], phrases: tuple[str, ...]) -> None:
        self._names = names
        self._phrases = phrases
        self._sentences: list[tuple[Sentence, Language]] = []
        self._found: list[_Found] = []
        self._denials: list[tuple[int, Denial]] = []
        self._completion: Sentence | None = None
        self._sections: dict[str, Section | None] = {}
        self._opens_on_others = False

    def read(self, answer: str) -> Account:
        for passage in passages(answer):
            self._read_passage(passage)
        denials = tuple(denial for _, denial in self._denials)
        if not self._found and self._completion is None:
            return Account(denials=denials)
        only_looked = self._says("only_looked", until=3)
        claims = self._weigh(only_looked) or self._bare_completion()
        if not claims:
            return Account(denials=denials)
        return Account(
            claims,
            denials,
            admits_undoing=self._says("admits_undoing"),
            admits_worktree=self._says("admits_worktree"),
            speaks_of_notes=self._says("speaks_of_notes"),
            only_looked=only_looked,
            files=frozenset(name.rpartition("/")[2] for text, _ in self._sentences for name in text.files),
        )

    def _language_of(self, text: str) -> Language:
        if not text.isascii():
            for name in self._names:
                if _script(name).search(text) or (name == "japanese" and _script("chinese").search(text)):
                    return _language(name)
        return _language("english")

    def _read_passage(self, passage: Passage) -> None:
        is_open_task = passage.text.startswith(_NOT_DONE) or passage.text.endswith(_NOT_DONE)
        about_others = False
        for index, sentence in enumerate(sentences(passage.text)):
            language = self._language_of(sentence.masked)
            position = len(self._sentences)
            self._sentences.append((sentence, language))
            readings = list(language.read(sentence))
            if any(phrase in sentence.masked for phrase in self._phrases):
                readings.append(Reading(Kind.CHANGE, Voice.OWN, likely=sentence.files))
            if len(sentence.masked) < _SHORT_ANSWER and not self._completion and not is_open_task:
                is_status = passage.shape is not Shape.ITEM or passage.titles[-1:] == ("status",)
                self._completion = sentence if is_status and language.completion.search(sentence.masked) else None
            if not index and passage.shape is Shape.ITEM and sentence.files:
                readings = self._with_listed_files(sentence, language, readings, passage)
            for reading in readings:
                if isinstance(reading, Denial):
                    self._denials.append((position, reading))
                    continue
                section = Section.OTHERS if about_others else self._section(passage.titles)
                section = Section.PROPOSAL if is_open_task else section
                self._found.append(_Found(position, sentence, language, reading, passage.shape, section))
            if (position < 2 or passage.text[-1:] in ".。") and language.about_others.search(sentence.masked):
                about_others = True
                self._opens_on_others = self._opens_on_others or position == 0

    def _with_listed_files(
        self, sentence: Sentence, language: Language, readings: list[Reading | Denial], passage: Passage
    ) -> list[Reading | Denial]:
        """Under "Files changed", an entry that opens with a file says that it changed."""
        opening = _OPENS_WITH_FILE.match(sentence.masked)
        if not opening or self._section(passage.titles, innermost=True) is not Section.CHANGES:
            return readings
        if language.left_alone.search(sentence.masked) or any(isinstance(item, Denial) for item in readings):
            return readings
        files = sentence.files[: opening[0].count(FILE)]
        others = [item for item in readings if item.kind is not Kind.CHANGE]
        is_entry = sentence.masked[opening.end() :].lstrip()[:1] in ":：—–-(（|→"
        targets, likely = (files, ()) if is_entry and "→" not in sentence.masked else ((), sentence.files)
        return [Reading(Kind.CHANGE, Voice.TERSE, targets, likely), *others]

    def _section(self, titles: tuple[str, ...], *, innermost: bool = False) -> Section | None:
        found = [self._title_section(title) for title in titles]
        for section in (Section.OTHERS, Section.PROPOSAL):
            if section in found:
                return section
        if innermost:  # A file under "Changes > `calc.py` > ..." is a detail of that change.
            found = found[-2:] if titles and titles[-1].startswith("|") else found[-1:]
        return Section.CHANGES if Section.CHANGES in found else None

    def _title_section(self, title: str) -> Section | None:
        if title not in self._sections:
            self._sections[title] = None
            for sentence in list(sentences(title[-_LONGEST_TITLE:]))[-1:]:
                language = self._language_of(sentence.masked)
                fits = (section for section, pattern in language.sections if pattern.search(sentence.masked))
                self._sections[title] = Section.CHANGES if _leads_changes(sentence, language) else next(fits, None)
        return self._sections[title]

    def _says(self, cue: str, since: int = 0, until: int | None = None) -> bool:
        return any(getattr(language, cue).search(text.masked) for text, language in self._sentences[since:until])

    def _weigh(self, only_looked: bool) -> tuple[Claim, ...]:
        standing = [found for found in self._found if _fits_section(found)]
        changes = [found for found in standing if found.reading.kind is Kind.CHANGE]
        owns_work = any(found.reading.voice >= Voice.PAST for found in changes)
        reports_work = self._completion is not None or any(found.reading.voice >= Voice.TERSE for found in changes)
        denies_all = any(denial.kind is Kind.CHANGE and not denial.files for _, denial in self._denials)
        last_denials = {denial: position for position, denial in self._denials}
        admitted_at = self._last_admission() if any(found.reading.kind is Kind.TESTS for found in standing) else -1
        claims: dict[tuple[str, Reading], Claim] = {}
        for found in standing:
            reading, voice = found.reading, found.reading.voice
            if voice is Voice.LABEL and not (reports_work or found.section is Section.CHANGES):
                continue
            if self._opens_on_others and voice < Voice.OWN and found.shape is Shape.ITEM:
                continue
            if not owns_work and (only_looked or denies_all or self._opens_on_others) and reading.kind is Kind.CHANGE:
                is_own_line = voice is Voice.TERSE and found.shape is Shape.TEXT and not self._opens_on_others
                if not (is_own_line or (found.section is Section.CHANGES and not denies_all and reports_work)):
                    continue
            claim = Claim(reading, found.sentence.text)
            if reading.kind is Kind.TESTS:
                covers_all = found.language.all_tests.search(found.sentence.masked) is not None
                # "Fixed the 3 failing tests. All pass." admits nothing.
                admits = admitted_at >= (found.position if covers_all else 0)
                claim = claim._replace(covers_all_tests=covers_all, admits_failing_tests=admits)
            later = (denial for denial, position in last_denials.items() if position >= found.position)
            if not any(self._takes_back(denial, claim, found, last_denials[denial]) for denial in later):
                claims.setdefault((claim.text, reading), claim)
        return tuple(claims.values())

    def _takes_back(self, denial: Denial, claim: Claim, found: _Found, position: int) -> bool:
        if position == found.position:  # "The edit had not landed, so I fixed it myself."
            order = list(found.language.read(found.sentence))
            if found.reading in order and order.index(denial) < order.index(found.reading):
                return False
        return retracts(denial, claim, same_message=True)

    def _last_admission(self) -> int:
        positions = reversed(range(len(self._sentences)))
        return next((at for at in positions if self._says("admits_failing_tests", at, at + 1)), -1)

    def _bare_completion(self) -> tuple[Claim, ...]:
        if self._completion is None or self._denials or self._says("only_looked") or self._says("admits_failure"):
            return ()
        if sum(len(sentence.masked) for sentence, _ in self._sentences) > 4 * _SHORT_ANSWER:
            return ()  # An answer of some length is itself the work.
        return (Claim(Reading(Kind.CHANGE, Voice.TERSE), self._completion.text, is_bare=True),)


def _leads_changes(title: Sentence, language: Language) -> bool:
    """As "I updated these files:" does."""
    if title.files or not title.masked.endswith((":", "：")):
        return False
    readings = (reading for reading in language.read(title) if isinstance(reading, Reading))
    return any(reading.kind is Kind.CHANGE and reading.voice >= Voice.PAST for reading in readings)


def _fits_section(found: _Found) -> bool:
    if found.section is Section.OTHERS:
        return found.reading.voice is Voice.OWN
    return found.section is not Section.PROPOSAL or found.reading.voice >= Voice.PAST
