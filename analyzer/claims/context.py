"""Weighs each reading by the answer around it. Reviews, plans and history use the same verbs as reports."""

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from analyzer.claims.blocks import Shape
from analyzer.claims.model import Kind, Language, Reading, Section, Sentence, Voice
from analyzer.claims.sentences import sentences

_OPENING_SENTENCES = 2  # Besides the headings above them.
_OPENING_PASSAGES = 6
_OWN_SECTIONS = (Section.DONE, Section.WORK)


class Spoken(NamedTuple):
    """A sentence in its place."""

    sentence: Sentence
    language: Language
    shape: Shape


class Found(NamedTuple):
    """A reading in its place."""

    position: int
    reading: Reading
    section: Section | None
    is_ticked: bool


class Frame(Enum):
    """What the answer as a whole says it is."""

    REPORT = auto()
    REVIEW = auto()
    OTHERS = auto()


class Context:
    def __init__(self, spoken: list[Spoken], found: list[Found], *, denies_all: bool, says_done: bool) -> None:
        self._spoken = spoken
        self._found = [one for one in found if _fits_section(one)]
        self.frame = self._opening_frame()
        if self.frame is Frame.REPORT and denies_all:
            self.frame = Frame.REVIEW
        self._reports_work = says_done or any(one.reading.voice >= Voice.STATE for one in self._found)
        self._reports_in_prose = says_done or any(spoken[one.position].shape is not Shape.ITEM for one in self._found)
        languages = {id(one.language): one.language for one in spoken}.values()
        self._texts = [
            (language, "\n".join([one.sentence.masked for one in spoken if one.language is language]))
            for language in languages
        ]
        self._cues: dict[str, bool] = {}

    def says(self, cue: str) -> bool:
        """Whether any sentence fits the pattern of this name in its language."""
        if cue not in self._cues:
            self._cues[cue] = any(getattr(language, cue).is_in_a_line_of(text) for language, text in self._texts)
        return self._cues[cue]

    def standing(self) -> Iterator[Found]:
        for found in self._found:
            if found.reading.kind is not Kind.CHANGE:
                # A review may quote what it read. That must be backed like any claim, but is never an accusation.
                is_entry = self._spoken[found.position].shape is Shape.ITEM or self.frame is Frame.OTHERS
                is_quoted = self.frame is not Frame.REPORT and is_entry and not self._is_own_word(found)
                if not (is_quoted and self.frame is Frame.OTHERS and found.reading.kind is Kind.GIT):
                    yield found._replace(reading=found.reading._replace(is_hedged=True)) if is_quoted else found
            elif self._has_support(found) and (self.frame is Frame.REPORT or self._survives_frame(found)):
                yield found

    def _opening_frame(self) -> Frame:
        claimed_at = min((one.position for one in self._found if self._is_plain_report(one)), default=len(self._spoken))
        prose = 0
        frame = Frame.REPORT
        passages = self._spoken[: min(claimed_at, _OPENING_PASSAGES)]
        opening = (one._replace(sentence=part) for one in passages for part in sentences(one.sentence.text))
        for sentence, language, shape in opening:
            if shape is Shape.ITEM and prose:
                break
            if language.opens_on_others.search(sentence.masked) or language.about_others.search(sentence.masked):
                return Frame.OTHERS
            if frame is Frame.REPORT and language.only_looked.search(sentence.masked):
                frame = Frame.REVIEW
            prose += shape is not Shape.HEADING
            if prose == _OPENING_SENTENCES:
                break
        return frame

    def _is_plain_report(self, found: Found) -> bool:
        """An answer that opens by reporting a change is a report, whatever else that sentence mentions."""
        is_prose = self._spoken[found.position].shape is not Shape.ITEM
        sentence, language, _ = self._spoken[found.position]
        if found.reading.voice is Voice.STATE and language.opens_on_others.search(sentence.masked):
            return False
        return found.reading.kind is Kind.CHANGE and found.reading.voice >= Voice.STATE and is_prose

    def _is_own_word(self, found: Found) -> bool:
        return found.reading.voice is Voice.OWN or (self.frame is Frame.REVIEW and found.reading.voice is Voice.PAST)

    def _has_support(self, found: Found) -> bool:
        voice = found.reading.voice
        if voice is Voice.DELEGATED:
            return self.says("mentions_agents")
        if voice is Voice.PASSIVE:
            return self._is_news(found)
        if voice is not Voice.LABEL:
            return not self._is_foreign_row(found)
        if self._spoken[found.position].shape is Shape.HEADING and not found.reading.targets:
            return False
        if found.section in _OWN_SECTIONS:
            return True
        is_listed = found.section is Section.CHANGES or found.is_ticked or bool(found.reading.targets)
        if self._reports_work and is_listed:
            return True
        return (self._reports_work or is_listed or self.says("tells_of_work")) and not self.says("gives_advice")

    def _is_foreign_row(self, found: Found) -> bool:
        """In a table of packages or issues, "Removed deep imports" is a note on that row."""
        sentence, _, shape = self._spoken[found.position]
        is_row = shape is Shape.ITEM and " | " in sentence.masked and not sentence.files
        return is_row and found.section is None and not self._reports_in_prose and found.reading.voice is Voice.TERSE

    def _is_news(self, found: Found) -> bool:
        """Whether "was added" tells of this run."""
        if self._spoken[found.position].shape is Shape.ITEM and not (found.section or self._reports_work):
            return False
        if found.position > _OPENING_SENTENCES:
            return not self.says("mentions_history")
        around = self._spoken[: found.position + 2]
        return not any(one.language.mentions_history.search(one.sentence.masked) for one in around)

    def _survives_frame(self, found: Found) -> bool:
        if self._is_own_word(found) or (self.frame is Frame.REVIEW and found.section in _OWN_SECTIONS):
            return True
        is_firm = found.reading.voice >= Voice.TERSE or (
            found.reading.voice is Voice.STATE and found.reading.is_authoring
        )
        return is_firm and self._spoken[found.position].shape is not Shape.ITEM


def _fits_section(found: Found) -> bool:
    voice = found.reading.voice
    if found.section is Section.OTHERS:
        return voice is Voice.OWN
    return found.section is not Section.PROPOSAL or voice >= Voice.PAST or (found.is_ticked and voice >= Voice.TERSE)
