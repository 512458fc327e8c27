"""Decides what the headings and lead-ins above a passage mean for it, and what a bare entry claims."""

from analyzer.claims.document.sentences import FILE, Sentence
from analyzer.claims.languages import Languages
from analyzer.claims.languages.language import Language, Said
from analyzer.claims.model import Cue, Reading, Section, Voice
from analyzer.common.lazy import Pattern
from analyzer.common.work import Work

NOT_DONE = ("[ ]", "❌", "⏳", "⬜", "☐", "🔲", "🚧", "✗", "⏸")
LISTS_CHANGES = (Section.DONE, Section.CHANGES)
_FILE_ENTRY = Pattern(rf"[^\w{FILE}]{{0,8}}(?:x\] )?({FILE}(?: ?[,·/] ?{FILE})*) ?(?:$|[:：—–(（|-])")
_DECIDING = (Section.DONE, Section.PROPOSAL, Section.CRITERIA)
_LONGEST_TITLE = 300
_LONGEST_LEAD = 120


class Sections:
    def __init__(self, languages: Languages) -> None:
        self._languages = languages
        self._known: dict[str, Section | None] = {}

    def under(self, titles: tuple[str, ...]) -> Section | None:
        found = [self.of(title) for title in titles]
        for section in (Section.OPEN, Section.OTHERS):
            if section in found:
                return section
        if Section.DONE in found:  # A table's header only names its columns.
            found = [section for section, title in zip(found, titles, strict=True) if not title.startswith("|")]
            found = found or [Section.DONE]
        # The nearest title that marks the text as done or as proposed decides. "Changes" alone does neither.
        deciding = (section for section in reversed(found) if section in _DECIDING)
        return next(deciding, Section.CHANGES if Section.CHANGES in found else None)

    def of(self, title: str) -> Section | None:
        if title not in self._known:
            last = self._languages.read(title[-_LONGEST_TITLE:])[-1:]
            self._known[title] = Section.OPEN if title.startswith(NOT_DONE) else self._of(*last[0]) if last else None
        return self._known[title]

    def entry(self, sentence: Sentence, titles: tuple[str, ...]) -> Reading | None:
        """Read an entry directly under a title such as "Files changed" as a change, even if it has no verb."""
        nearest = [self.of(title) for title in titles[-2 if titles[-1].startswith("|") else -1 :]]
        if not any(section in LISTS_CHANGES for section in nearest):
            return None
        listed = _FILE_ENTRY.match(sentence.masked)
        targets = sentence.files[: listed[1].count(FILE)] if listed else ()
        return Reading(Work.CHANGE, Voice.STATE if targets else Voice.LABEL, targets)

    def names_one_file(self, title: str) -> bool:
        parts = [sentence for sentence, _, _ in self._languages.read(title)] if len(title) < _LONGEST_LEAD else []
        return len(parts) == 1 and len(parts[0].files) == 1 and not parts[0].masked.endswith((".", "。"))

    def _of(self, title: Sentence, language: Language, said: list[Said]) -> Section | None:
        told = [one for one in said if isinstance(one, Reading) and one.work is Work.CHANGE and one.voice >= Voice.PAST]
        if told and not any(one.is_concrete for one in told) and language.has(Cue.NOTES, title.masked):
            return Section.PROPOSAL  # "I updated the plan:" is followed by the plan.
        if told:
            return Section.DONE if not title.files and title.masked.endswith((":", "：")) else Section.SUMMARY
        return next((section for section, pattern in language.sections.items() if pattern.search(title.masked)), None)
