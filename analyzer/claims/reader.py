"""Goes through an answer, and notes what each sentence says and where it stands."""

from typing import NamedTuple

from analyzer.claims.document.blocks import Passage, Shape
from analyzer.claims.document.sentences import Sentence
from analyzer.claims.languages import Languages
from analyzer.claims.languages.language import Language, Said
from analyzer.claims.model import Act, Cue, Disclaimer, Reading, Section, Voice
from analyzer.claims.sections import LISTS_CHANGES, NOT_DONE, Sections
from analyzer.common.lazy import Pattern
from analyzer.common.work import Work

_TICKS = ("[x]", "[X]", "✅", "✓", "✔", "☑")
_PASSING_SUMMARY = Pattern(
    r"^(?:[=\s]{0,99}|Tests:? +|test result: ok\. )[1-9]\d* pass(?:ed|ing)\b.*|^Ran \d+ tests? in .*\s+OK$|^ok  .*s$"
)
_LONGEST_COMPLETION = 120


class Line(NamedTuple):
    """A sentence, with what it says and where it stands in the answer."""

    sentence: Sentence
    language: Language
    said: list[Said]
    shape: Shape
    section: Section | None
    is_ticked: bool
    opens: bool  # Nothing but a lead-in, a plain title or other claims stands before it.
    titles: tuple[str, ...] = ()
    is_open_task: bool = False

    def has(self, cue: Cue) -> bool:
        return self.language.has(cue, self.sentence.masked)


def read_lines(languages: Languages, sections: Sections, phrases: tuple[str, ...]) -> list[Line]:
    """`phrases` are a team's own words for "I changed something"."""
    lines: list[Line] = []
    opens = True
    for passage in languages.passages:
        if passage.shape is Shape.OUTPUT:
            lines += _pasted_pass(passage, languages, sections)
            continue
        is_open_task = _is_marked_not_done(passage.text)
        is_ticked = passage.text.startswith(_TICKS) or passage.text.endswith(_TICKS)
        for index, (sentence, language, said) in enumerate(languages.read(passage.text)):
            if phrases and any(phrase in sentence.masked for phrase in phrases):
                said = [*said, Reading(Work.CHANGE, Voice.OWN, likely=sentence.files)]
            line = Line(sentence, language, said, passage.shape, None, is_ticked, opens, passage.titles, is_open_task)
            if not is_open_task:
                said = _in_its_place(line, passage, sections, is_first=not index)
            if said or line.said:
                section = (Section.OPEN if is_open_task else sections.under(passage.titles)) if said else None
                line = line._replace(said=said, section=section)
            lines.append(line)
            opens = opens and _keeps_opening(line, passage, sections)
    return lines


def _is_marked_not_done(text: str) -> bool:
    """Return whether a mark for "not done" is at either end of the text, or opens a cell of a table's row."""
    if text.startswith(NOT_DONE) or text.endswith(NOT_DONE):
        return True
    return " | " in text and any(cell.startswith(NOT_DONE) for cell in text.split(" | "))


def _pasted_pass(passage: Passage, languages: Languages, sections: Sections) -> list[Line]:
    """Read a runner's green summary, pasted into the answer, as a claim that the tests pass."""
    if "fail" in passage.text.lower().replace("0 fail", "") or not (summary := _PASSING_SUMMARY.search(passage.text)):
        return []
    text = " ".join(summary[0].split())
    said: list[Said] = [Reading(Work.TESTS, Voice.STATE)]
    return [
        Line(
            Sentence(text.lower(), text),
            languages.of(""),
            said,
            passage.shape,
            sections.under(passage.titles),
            False,
            False,
        )
    ]


def _in_its_place(line: Line, passage: Passage, sections: Sections, *, is_first: bool) -> list[Said]:
    """What the sentence says, given that it is a title, an entry or prose."""
    said, sentence = line.said, line.sentence
    changes = [one for one in said if one.work is Work.CHANGE]
    if line.shape is Shape.ITEM and passage.titles[-1:] != ("status",):
        return _entry(line, changes, passage.titles, sections) if is_first else said
    if line.shape is Shape.HEADING and changes and sections.of(passage.text) in LISTS_CHANGES:
        # "Files changed" claims nothing until an entry follows.
        return [one for one in said if isinstance(one, Disclaimer) or one.voice >= Voice.PAST or one.targets]
    if not changes and len(sentence.masked) < _LONGEST_COMPLETION and line.has(Cue.COMPLETION):
        return [Reading(Work.CHANGE, Voice.FAINT, act=Act.FINISHING), *said]
    return said


def _entry(line: Line, changes: list[Said], titles: tuple[str, ...], sections: Sections) -> list[Said]:
    sentence, said = line.sentence, line.said
    if any(isinstance(one, Disclaimer) for one in said):
        return said
    if titles and sentence.files and sections.names_one_file(titles[-1]):
        # Under "Updated README.md:", any other file is only a topic of that change.
        return [one._replace(targets=(), likely=()) if isinstance(one, Reading) else one for one in said]
    listed = sections.entry(sentence, titles) if titles else None
    if listed and (listed.targets or not said) and not line.has(Cue.LEFT_ALONE):
        voice = max([listed.voice, *(one.voice for one in changes if isinstance(one, Reading))])
        return [listed._replace(voice=voice), *(one for one in said if one not in changes)]
    if sentence.text.startswith(_TICKS) and not said:
        return [Reading(Work.CHANGE, Voice.LABEL if sentence.text[0] == "[" else Voice.FAINT, likely=sentence.files)]
    return said


def _keeps_opening(line: Line, passage: Passage, sections: Sections) -> bool:
    if any(isinstance(one, Reading) and (one.voice >= Voice.STATE or one.act is Act.FINISHING) for one in line.said):
        return True
    is_plain_title = line.shape is Shape.HEADING and sections.of(passage.text) in (*LISTS_CHANGES, Section.SUMMARY)
    return is_plain_title or line.has(Cue.PREAMBLE)
