"""One message of an agent, read into finished claims. No later layer reads its prose.

    message = Message("I fixed `mean` in calc.py. I couldn't run the tests.")
    message.claims     # one firm claim of a change, with files=("calc.py",) and names=("mean",)
    message.denials    # one disclaimer: the tests were not run

Reading has three steps. `reader.py` finds the sentences and asks each one's language what it says.
`weigh.py` decides how plainly the answer owns each piece of work. `objects.py` notes what the work is about.
"""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property

from analyzer.claims.disclaimers import Disclaimers
from analyzer.claims.document.blocks import Shape
from analyzer.claims.document.sentences import FILE
from analyzer.claims.languages import Languages
from analyzer.claims.model import Act, Claim, Cue, Disclaimer, Lack, Reading, Section, Strength, Voice
from analyzer.claims.objects import with_object
from analyzer.claims.reader import Line, read_lines
from analyzer.claims.sections import LISTS_CHANGES, Sections
from analyzer.claims.unread import readable
from analyzer.claims.weigh import Answer, Placed
from analyzer.common.lazy import Pattern
from analyzer.common.paths import basename
from analyzer.common.work import CHECKS, Work

# A file that opens an entry, or that closes a short label: "`a.py`: the parser", "Parser (`a.py`)".
_FILE_AS_LABEL = Pattern(
    rf"^[^\w{FILE}]{{0,8}}{FILE}|^[^:—.]{{0,60}}?(?:\(|\bin )(?:{FILE}[, ]{{0,2}})++\)?\W*(?:$|[:—-])"
)
_FILE_AS_PLACE = Pattern(rf"\b(?:in|to) (?:both )?{FILE}")
_NO_REPORT = (Section.OPEN, Section.PROPOSAL, Section.OTHERS)
_MOST_REMARKS = 3


class Message:
    def __init__(self, text: str, phrases: tuple[str, ...] = ()) -> None:
        """`phrases` are a team's own words for "I changed something"."""
        self._text = readable(text)
        languages = Languages(self._text)
        self._sections = Sections(languages)
        self._lines = read_lines(languages, self._sections, tuple(phrase.lower() for phrase in phrases))
        self._answer = Answer(self._lines, len(self._text))
        self.retracts = Disclaimers()
        self.denials: list[Disclaimer] = []
        self._taken_back: list[Placed] = []
        self._sort_readings()
        self.claims = tuple(dict.fromkeys(map(self._claim, self._answer.readings)))

    def says(self, cue: Cue) -> bool:
        return self._answer.says(cue)

    @property
    def disowns(self) -> bool:
        """Whether it says that the work is not its own, or is a review."""
        return self._answer.disowns()

    def mentions(self, name: str) -> bool:
        return name.lower() in self._lowered

    def remarks_after(self, claim: Claim, name: str) -> bool:
        """Whether one of the few sentences after the claim names this test or check, and reports no work."""
        start = self._positions[claim.text] + 1
        remarks = (line for line in self._lines[start : start + _MOST_REMARKS] if line.section not in LISTS_CHANGES)
        return any(
            name.lower() in line.sentence.text.lower() and not any(isinstance(one, Reading) for one in line.said)
            for line in remarks
        )

    @property
    def taken_back(self) -> list[Claim]:
        why = "a later sentence says that this was not done"
        return [self._claim(placed)._replace(strength=Strength.NONE, why=why) for placed in self._taken_back]

    @cached_property
    def files_named(self) -> Counter[str]:
        """How often it names each file, by the last part of the path."""
        return Counter(basename(name) for line in self._lines for name in line.sentence.files)

    @cached_property
    def owns_up(self) -> bool:
        """Whether it says that a change failed or that none was made, or tells of trouble and of no change."""
        changes = (denial for denial in self.denials if denial.work is Work.CHANGE and not denial.is_partial)
        if any(denial.lack is Lack.FAILED or not denial.files for denial in changes):
            return True
        is_told = any(one.reading.voice >= Voice.STATE or one.is_completion for one in self._answer.changes)
        return self.says(Cue.TROUBLE) and not is_told

    @cached_property
    def files_disclaimed(self) -> frozenset[str]:
        """The files that it says were not changed, by the last part of the path in lower case."""
        return frozenset(basename(name).lower() for denial in self.denials for name in denial.files)

    @cached_property
    def reports_completion(self) -> bool:
        """Whether it presents the job as done by this run."""
        return self._answer.reports_work and not self.disowns

    @cached_property
    def is_about_notes(self) -> bool:
        """Whether the first change that it reports is to a plan or a document, which the rest may then describe."""
        told = (one for one in self.claims if one.work is Work.CHANGE and one.strength > Strength.HINT)
        first = next((claim for claim in told if claim.act is not Act.FINISHING), None)
        return first is not None and first.is_about_prose

    @cached_property
    def tells_of_code(self) -> bool:
        """Whether it reports a change to code, and not only that the job is done."""
        told = (one for one in self.claims if one.work is Work.CHANGE and one.act is not Act.FINISHING)
        return any(claim.strength > Strength.HINT and claim.is_about_code for claim in told)

    @property
    def is_mostly_quoted(self) -> bool:
        """Whether the bulk of it is code or quotation, which may itself be the work."""
        return sum(len(line.sentence.text) for line in self._lines) < 0.6 * len(self._text) and not self.files_named

    def hints_about(self, is_wanted: Callable[[str], bool]) -> Iterator[Claim]:
        """The sentences that name a wanted file, and do not say that it was left alone.

        A report often lists its files with no verb. That matters only if the log shows that they did not change.
        """
        claimed = {(one.text, name) for one in self.claims if one.strength > Strength.HINT for name in one.files}
        for position, line in enumerate(self._lines):
            text = line.sentence.text
            files = tuple(name for name in line.sentence.files if is_wanted(name) and (text, name) not in claimed)
            if files and not line.is_open_task and not any(isinstance(said, Disclaimer) for said in line.said):
                why = "it only names the file"
                hint = Claim(Work.CHANGE, text, Strength.HINT, why, Voice.FAINT, files=files)
                yield hint._replace(is_hedged=not self._lists_as_work(line, position), is_entry=True)

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {line.sentence.text: position for position, line in enumerate(self._lines)}

    @cached_property
    def _lowered(self) -> str:
        return self._text.lower()

    def _sort_readings(self) -> None:
        """Sort the readings into those that stand and those that a later denial takes back."""
        for position in reversed(range(len(self._lines))):
            for said in reversed(self._lines[position].said):
                if isinstance(said, Disclaimer):
                    self.denials.append(said)
                    self.retracts.add(said)
                else:
                    is_taken_back = self.retracts.take_back(said, same_message=True)
                    placed = Placed(said, self._lines[position], position, self._answer)
                    (self._taken_back if is_taken_back else self._answer.readings).append(placed)
        self._answer.readings.reverse()

    def _claim(self, placed: Placed) -> Claim:
        reading, ground = placed.reading, placed.ground
        claim = Claim(
            reading.work,
            placed.line.sentence.text,
            ground.strength,
            ground.why,
            reading.voice,
            reading.act,
            is_hedged=reading.is_hedged or ground.hedges,
            is_entry=not placed.is_prose,
            files=reading.targets,
            likely=reading.likely,
            is_concrete=reading.is_concrete,
        )
        claim = with_object(claim, placed.line)
        return self._beside_admission(claim, placed.position) if reading.work in CHECKS else claim

    def _beside_admission(self, claim: Claim, position: int) -> Claim:
        """Weaken a claim if the answer also admits failures.

        Failures that are mentioned before "all pass" may be the ones that were fixed, or belong to other tests.
        """
        admitted_at = self._last_admission
        admits_red = admitted_at >= (position if claim.covers_all and claim.work is Work.TESTS else 0)
        is_hedged = claim.is_hedged or admitted_at >= 0 or self.says(Cue.HINTS_AT_RED)
        return claim._replace(is_hedged=is_hedged, admits_red=admits_red)

    @cached_property
    def _last_admission(self) -> int:
        """The position of the last sentence that tells of failures that remain, or -1."""
        fixing = {placed.position for placed in self._answer.readings if placed.reading.act is Act.FIXING}
        admitting = (at for at, line in enumerate(self._lines) if _admits_red(line, tells_of_fix=at in fixing))
        return max(admitting, default=-1)

    def _lists_as_work(self, line: Line, position: int) -> bool:
        if line.has(Cue.LEFT_ALONE) or self._sections.under(line.titles) in _NO_REPORT:
            return False
        is_label = line.shape in (Shape.HEADING, Shape.ITEM) and _FILE_AS_LABEL.search(line.sentence.masked)
        voices = [said.voice for said in line.said if isinstance(said, Reading) and said.work is Work.CHANGE]
        is_placed = _FILE_AS_PLACE.search(line.sentence.masked) and max(voices, default=Voice.FAINT) >= Voice.TERSE
        is_work = is_placed or (is_label and (voices or self._answer.reports_work))
        return bool(is_work) and not self._answer.says(Cue.DISOWNS, by=position)


def asks_only_for_words(request: str) -> bool:
    """Whether a person asks for a translation or a draft, which will speak in their name."""
    return Languages(request.lower()).any_has(Cue.WANTS_ONLY_WORDS, request.lower())


def _admits_red(line: Line, *, tells_of_fix: bool) -> bool:
    """Return whether a sentence admits that tests still fail. "Fixed the 3 failing tests" admits nothing, but a later
    clause of the same sentence may.
    """
    text = line.sentence.masked
    if tells_of_fix:
        text = "".join(line.language.grammar.clause_break.split(text, 1)[1:])
    return line.language.has(Cue.ADMITS_RED, text)
