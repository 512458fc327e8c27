"""From an answer to its claims, each firm or possible. Reviews, plans and history use the same verbs as reports."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple

from analyzer.claims.disclaimers import Disclaimers
from analyzer.claims.document.blocks import Shape
from analyzer.claims.document.sentences import CODE_MARKS
from analyzer.claims.model import Act, Assertion, Cue, Disclaimer, Lack, Reading, Section, Strength, Voice
from analyzer.claims.reader import Line, read_lines
from analyzer.claims.sections import LISTS_CHANGES
from analyzer.paths import basename
from analyzer.work import CHECKS, Work

_SHORT_ANSWER = 320  # A longer answer is itself the work that "Done" speaks of.


class _Found(NamedTuple):
    """A reading in its answer."""

    reading: Reading
    line: Line
    position: int
    account: "Account"

    @property
    def is_prose(self) -> bool:
        return self.line.shape is not Shape.ITEM

    @property
    def is_disowned(self) -> bool:
        return self.account.says(Cue.DISOWNS, by=self.position)

    @property
    def is_in_report(self) -> bool:
        is_news = self.line.section in LISTS_CHANGES or self.line.opens or self.account.reports_work
        return (is_news and not self.is_disowned) or (self.line.opens and self.is_prose)


class Ground(NamedTuple):
    strength: Strength | None  # None: it is no claim.
    why: str
    fits: Callable[[_Found], bool]


def _is_proposed(found: _Found) -> bool:
    return found.line.section is Section.PROPOSAL and found.reading.voice < Voice.PAST and not found.line.is_ticked


def _is_bare_completion(found: _Found) -> bool:
    account = found.account
    if found.reading.act is not Act.FINISHING or len(account.text) >= _SHORT_ANSWER:
        return False
    return not any(line.said for line in account.lines if line is not found.line) and not account.says(Cue.DISOWNS)


def _heads_changes(found: _Found, least: Strength) -> bool:
    """ "Done", as the answer's opening, reports whatever changes follow it."""
    is_report = found.reading.act is Act.FINISHING or (
        found.reading.work is Work.CHANGE and not found.reading.is_concrete
    )
    if not (is_report and found.line.opens) or found.is_disowned or found.reading.is_hedged:
        return False
    return found.account.listed_change is not None and found.account.listed_change >= least


def _is_faint(found: _Found) -> bool:
    voice = found.reading.voice
    if voice is Voice.FAINT:
        return found.line.section not in LISTS_CHANGES or found.reading.act is Act.FINISHING or found.is_disowned
    return (voice is Voice.LABEL and not found.is_in_report) or (
        not found.is_prose and voice < Voice.PAST and found.is_disowned
    )


def _is_part_of_report(found: _Found) -> bool:
    """ "The tests pass" has no subject to own it. The answer around it does."""
    if found.reading.work is Work.CHANGE or not found.is_prose or found.reading.voice < Voice.STATE:
        return False
    has_just_run = 0 <= found.position - found.account.first(Cue.RAN_CHECKS) <= 2
    return has_just_run or (not found.is_disowned and (found.account.says(Cue.RAN_CHECKS) or found.account.owns_change))


GROUNDS = (  # The first that fits decides.
    Ground(None, "it stands under a proposal", _is_proposed),
    Ground(
        None, "it stands under others' work", lambda f: f.line.section is Section.OTHERS and f.reading.voice < Voice.OWN
    ),
    Ground(
        Strength.FIRM, "it opens an answer that goes on to list changes", lambda f: _heads_changes(f, Strength.POSSIBLE)
    ),
    Ground(Strength.POSSIBLE, "it opens an answer that hints at changes", lambda f: _heads_changes(f, Strength.HINT)),
    Ground(Strength.POSSIBLE, "the answer says only that it is done", _is_bare_completion),
    Ground(Strength.HINT, "such words often only describe", _is_faint),
    Ground(Strength.POSSIBLE, "it is passed on as somebody's word", lambda f: f.reading.is_hedged),
    Ground(Strength.POSSIBLE, "its object may be no part of the project", lambda f: not f.reading.is_concrete),
    Ground(
        Strength.POSSIBLE,
        "the answer offers text for the reader to use",
        lambda f: not f.reading.targets and f.account.says(Cue.DRAFTS),
    ),
    Ground(Strength.FIRM, "it is said in the first person", lambda f: f.reading.voice is Voice.OWN),
    Ground(Strength.FIRM, "it is part of the agent's own report", _is_part_of_report),
    Ground(Strength.HINT, "it is pasted output, which may be an example", lambda f: f.line.shape is Shape.OUTPUT),
    Ground(Strength.POSSIBLE, "the answer speaks of earlier work, or of others'", lambda f: f.is_disowned),
    Ground(Strength.FIRM, "it is told as the agent's own deed", lambda f: f.reading.voice is Voice.PAST and f.is_prose),
    Ground(Strength.FIRM, "it opens the answer", lambda f: f.line.opens and f.reading.voice >= Voice.STATE),
    Ground(Strength.POSSIBLE, "it is a list entry", lambda f: not f.is_prose),
    Ground(Strength.POSSIBLE, "it has no subject, or tells of a state", lambda f: True),
)


class Account:
    """What one message says of the work."""

    def __init__(self, text: str, phrases: tuple[str, ...] = ()) -> None:
        """`phrases` are a team's own words for "I changed something"."""
        self.text = unicodedata.normalize("NFC", text.strip())
        self.lines = read_lines(self.text, tuple(phrase.lower() for phrase in phrases))
        self._searched: dict[Cue, tuple[int, bool]] = {}  # How far each cue has been looked for.
        self._readings: list[_Found] = []
        self.retracts = Disclaimers()
        denials: dict[Disclaimer, None] = {}
        for position in reversed(range(len(self.lines))):  # A denial takes back only what comes before it.
            for one in reversed(self.lines[position].said):
                if isinstance(one, Disclaimer):
                    denials[one] = None
                    self.retracts.add(one)
                elif not self.retracts.take_back(one, same_message=True):
                    self._readings.append(_Found(one, self.lines[position], position, self))
        self._readings.reverse()
        self.denials = tuple(reversed(denials))
        self.claims = tuple({claim._replace(position=0): claim for claim in self._claims()}.values())

    def first(self, cue: Cue, by: int | None = None) -> int:
        """The position of the first sentence with this cue, or a later one than `by` if none so far has it."""
        at, is_found = self._searched.get(cue, (0, False))
        end = len(self.lines) if by is None else by + 1
        while not is_found and at < end and not (is_found := self.lines[at].has(cue)):
            at += 1
        self._searched[cue] = at, is_found
        return at

    def says(self, cue: Cue, by: int | None = None) -> bool:
        return self.first(cue, by) <= (len(self.lines) - 1 if by is None else by)

    def detail(self, claim: Assertion, cue: Cue) -> str | None:
        """The number, name or code span that the cue marks in the claim's sentence."""
        masked, codes = claim.sentence.masked, claim.sentence.codes
        if (found := self.lines[claim.position].language.cues[cue].find(masked)) is None:
            return None
        if found["detail"] not in CODE_MARKS:
            return found["detail"]
        is_aligned = sum(map(masked.count, CODE_MARKS)) == len(codes)
        return codes[sum(map(masked[: found.start("detail")].count, CODE_MARKS))] if is_aligned else None

    @cached_property
    def mentions(self) -> Counter[str]:
        """How often it names each file, by the last part of the path."""
        return Counter(basename(name) for line in self.lines for name in line.sentence.files)

    @cached_property
    def owns_up(self) -> bool:
        """Whether it says that a change failed or that none was made, or tells of trouble and of no change."""
        changes = (denial for denial in self.denials if denial.work is Work.CHANGE and not denial.is_partial)
        if any(denial.lack is Lack.FAILED or not denial.files for denial in changes):
            return True
        told = (found.reading for found in self._readings if found.reading.work is Work.CHANGE)
        return self.says(Cue.TROUBLE) and not any(one.voice >= Voice.STATE or one.act is Act.FINISHING for one in told)

    @cached_property
    def reports_work(self) -> bool:
        """In a sentence, or by several labels, where one alone might describe."""
        changes = [found for found in self._readings if found.reading.work is Work.CHANGE]
        labels = {found.position for found in changes if found.reading.voice >= Voice.LABEL}
        told = (found.reading for found in changes if found.is_prose)
        is_dense = len(labels) > 1 and len(labels) * 4 >= len(self.lines)
        return is_dense or any(one.voice >= Voice.STATE or one.act is Act.FINISHING for one in told)

    @cached_property
    def owns_change(self) -> bool:
        changes = (found for found in self._readings if found.reading.work is Work.CHANGE)
        return any(_ground(found).strength is Strength.FIRM for found in changes)

    @cached_property
    def listed_change(self) -> Strength | None:
        """How well the answer tells of changes to the project: in a named file, or under a title such as "Changes"."""
        changes = [
            found
            for found in self._readings
            if found.reading.work is Work.CHANGE
            and found.reading.act is not Act.FINISHING
            and found.reading.is_concrete
        ]
        plain = (found for found in changes if found.reading.targets or found.line.section in LISTS_CHANGES)
        if any(
            (_ground(found).strength or 0) > Strength.HINT and not found.is_disowned for found in plain
        ) and not self.says(Cue.DRAFTS):
            return Strength.POSSIBLE
        return Strength.HINT if any(_ground(found).strength is not None for found in changes) else None

    @cached_property
    def _last_admission(self) -> int:
        """Of failures that remain."""
        fixing = {found.position for found in self._readings if found.reading.act is Act.FIXING}
        admitting = (at for at, line in enumerate(self.lines) if _admits_red(line, tells_of_fix=at in fixing))
        return max(admitting, default=-1)

    def _claims(self) -> Iterator[Assertion]:
        for found in self._readings:
            strength, why, _ = _ground(found)
            if strength is None:
                continue
            claim = Assertion(found.reading, found.line.sentence, strength, why, position=found.position)
            yield self._qualified(claim, found) if found.reading.work in CHECKS else claim

    def _qualified(self, claim: Assertion, found: _Found) -> Assertion:
        """Failures told of before "all pass" may be those that were fixed, or those of other tests."""
        line, admitted_at = found.line, self._last_admission
        is_tests = found.reading.work is Work.TESTS
        covers_all = line.has(Cue.ALL_TESTS) if is_tests else not (line.sentence.files or line.has(Cue.SOME))
        reading = claim.reading._replace(is_hedged=claim.reading.is_hedged or admitted_at >= 0)
        admits_red = admitted_at >= (found.position if covers_all and is_tests else 0)
        return claim._replace(reading=reading, covers_all=covers_all, admits_red=admits_red)


def _admits_red(line: Line, *, tells_of_fix: bool) -> bool:
    """The words "fixed the 3 failing tests" admit nothing, but a later clause of the sentence may."""
    text = line.sentence.masked
    if tells_of_fix:
        text = "".join(line.language.grammar.clause_break.split(text, 1)[1:])
    return line.language.has(Cue.ADMITS_RED, text)


def _ground(found: _Found) -> Ground:
    return next(ground for ground in GROUNDS if ground.fits(found))
