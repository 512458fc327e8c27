"""What the headings and lead-ins above a passage make of it."""

import re

from analyzer.claims.languages import Languages
from analyzer.claims.model import FILE, Denial, Kind, Language, Reading, Section, Sentence, Voice
from analyzer.claims.sentences import sentences

NOT_DONE = ("[ ]", "❌", "⏳", "⬜", "☐", "🔲", "🚧", "✗", "⏸")
_OPENS_WITH_FILE = re.compile(rf"[^\w{FILE}]{{0,8}}(?:x\] |new:? |신규:? )?{FILE}(?: ?[,·/] ?{FILE})*")
_LONGEST_TITLE = 300
_LONGEST_FILE_TITLE = 80
_LISTS = (Section.DONE, Section.WORK, Section.CHANGES)


class Sections:
    def __init__(self, languages: Languages) -> None:
        self._languages = languages
        self._opened: set[tuple[str, ...]] = set()
        self._candidates: dict[str, bool] = {}
        self._known: dict[str, Section | None] = {}

    def under(self, titles: tuple[str, ...]) -> Section | None:
        found = [self._of_title(title) for title in titles]
        if Section.OTHERS in found:
            return Section.OTHERS
        # The nearest title that tells done from proposed decides. "Changes" alone tells neither.
        deciding = (section for section in reversed(found) if section in (Section.DONE, Section.WORK, Section.PROPOSAL))
        return next(deciding, Section.CHANGES if Section.CHANGES in found else None)

    def lists_changes(self, titles: tuple[str, ...]) -> bool:
        nearest = titles[-2:] if titles and titles[-1].startswith("|") else titles[-1:]
        return any(self._may_list(title) and self._of_title(title) in _LISTS for title in nearest)

    def is_about_a_file(self, titles: tuple[str, ...]) -> bool:
        """Whether the nearest title is a short one that names a single file."""
        if not titles or len(titles[-1]) > _LONGEST_FILE_TITLE or "." not in titles[-1]:
            return False
        parts = list(sentences(titles[-1]))
        return len(parts) == 1 and len(parts[0].files) == 1 and not parts[0].masked.endswith((".", "。"))

    def _may_list(self, title: str) -> bool:
        """A cheap test, which spares reading most titles."""
        if title not in self._candidates:
            self._candidates[title] = self._languages.may_claim(title.lower())
        return self._candidates[title]

    def listed_change(self, sentence: Sentence, language: Language, titles: tuple[str, ...]) -> Reading | None:
        """Right under "Files changed", an entry that opens with a file says that it changed."""
        opening = _OPENS_WITH_FILE.match(sentence.masked)
        if opening and language.tags_a_file.match(sentence.masked, opening.end()):
            return Reading(Kind.CHANGE, Voice.LABEL, sentence.files[:1])
        if not opening or not self.lists_changes(titles) or language.left_alone.search(sentence.masked):
            return None
        is_entry = sentence.masked[opening.end() :].lstrip()[:1] in ":：—–-(（|"
        if is_entry and "→" not in sentence.masked[: opening.end() + 3]:
            return Reading(Kind.CHANGE, Voice.STATE, sentence.files[: opening[0].count(FILE)])
        return Reading(Kind.CHANGE, Voice.STATE, likely=sentence.files)

    def implied_change(self, sentence: Sentence, language: Language, titles: tuple[str, ...]) -> Reading | None:
        """A list under "Fixed" claims a change even with no verb. Its first entry stands for it."""
        if (
            not titles
            or titles in self._opened
            or not self.lists_changes(titles[-1:])
            or self._of_title(titles[-1]) is not Section.DONE
        ):
            return None
        self._opened.add(titles)
        return None if language.left_alone.search(sentence.masked) else Reading(Kind.CHANGE, Voice.PASSIVE)

    def _of_title(self, title: str) -> Section | None:
        if title not in self._known:
            parts = list(sentences(title[-_LONGEST_TITLE:]))
            section = self._of_sentence(parts[-1]) if parts else None
            self._known[title] = Section.PROPOSAL if title.startswith(NOT_DONE) else section
        return self._known[title]

    def _of_sentence(self, title: Sentence) -> Section | None:
        language = self._languages.of(title.masked)
        changes = [
            found for found in language.read(title) if found.kind is Kind.CHANGE and not isinstance(found, Denial)
        ]
        if any(reading.voice >= Voice.PAST for reading in changes):
            # "I updated these files:" opens a list of changes. Any other report is no title at all.
            return Section.DONE if not title.files and title.masked.endswith((":", "：")) else None
        return next((section for section, pattern in language.sections if pattern.search(title.masked)), None)
