"""One reader for the languages that are matched by stems and endings: Korean, Japanese and Chinese."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from analyzer.claims.model import FILE, MOST_VERBS, Denial, Kind, Reading, Sentence, Voice
from analyzer.lazy import Pattern

_LABEL = re.compile(rf"[^\w{FILE}]{{0,8}}((?:{FILE}[ ,、·]{{0,3}})++)(?:\([^()]{{0,60}}\) ?)?[:：—–|-]")
_INTO_A_FILE = re.compile(rf"{FILE} ?(?:파일)?에 (?!대한|대해|있는|따라|맞)(?:\S+ ){{1,4}}\S+$")
_TRAILING = re.compile(r"[(（][^()（）]{0,200}+[)）][\s.。]*+$")
_LISTED = re.compile(rf"(?: ?(?:[,、·/]|와|과|및|と|や|和|与|及) ?{FILE})*+")


class Grammar(NamedTuple):
    """Each field is a pattern over a masked sentence, or over one clause of it."""

    cue: Pattern  # A sentence without it says nothing of the work.
    changes: tuple[tuple[Voice, Pattern], ...]  # Predicates. The group `weak` needs `code_nearby`, and `placed` a file.
    code_nearby: Pattern
    authoring: Pattern
    fixing: Pattern
    not_files: Pattern  # Ends a clause whose object is an issue, a plan, the answer itself…
    clause_break: Pattern
    unreal: Pattern  # The sentence is a question, or the clause a condition.
    others: Pattern  # Somebody else, or another time. The group `topic` rules the whole sentence.
    closes_modifier: Pattern  # "…that X added": what came before only describes a noun.
    myself: Pattern
    hedge: Pattern
    marks_target: Pattern  # After a file.
    marks_context: Pattern  # After a file.
    context_before: Pattern  # Before a file.
    tests: Pattern
    git: tuple[tuple[str, Pattern], ...]
    denials: tuple[tuple[Kind, str, Pattern], ...]
    partial: Pattern  # Makes a denial one of "other" files.
    only_code: Pattern  # A denial that leaves room for docs and tests.
    object_follows: bool = False
    inquiry: Pattern | None = None  # Ends a clause about the agent's own search or summary, even if it names a file.

    def read(self, sentence: Sentence) -> Iterator[Reading | Denial]:
        text = sentence.masked
        if not self.cue.search(text):
            return
        if self.unreal.find(text):  # Only the last clause asks.
            kept = max((found.end() for found in self.clause_break.finditer(text)), default=0)
            text = "" if self.object_follows else text[:kept]
            sentence = sentence._replace(masked=text)
        found: list[tuple[int, Reading | Denial]] = [
            *self._changes(sentence),
            *self._checks(text),
            *self._denials(sentence),
        ]
        yield from (item for _, item in sorted(found, key=lambda pair: pair[0]))

    def _changes(self, sentence: Sentence) -> Iterator[tuple[int, Reading]]:
        text = sentence.masked.rstrip(" .。!！✅✓")
        text = _TRAILING.sub("", text).rstrip(" .。!！✅✓") if text.endswith((")", "）")) else text
        taken: set[int] = set()
        for voice, predicate in self.changes:
            for verb in islice(predicate.finditer(text), MOST_VERBS) if predicate.may_match(text) else ():
                if not taken.isdisjoint(range(*verb.span())) or self._is_others(text, verb.start()):
                    continue
                taken.update(range(*verb.span()))
                start, end = self._clause(text, verb)
                clause = text[start:end]
                sure, likely = self._files(sentence, start, end)
                if (not sure and self.not_files.search(clause)) or (self.inquiry and self.inquiry.find(clause)):
                    continue
                if "placed" in verb.groupdict() and not _INTO_A_FILE.search(clause):
                    continue
                if verb.groupdict().get("weak") and not (sure or self.code_nearby.search(clause)):
                    continue
                is_own = voice is Voice.PAST and self.myself.search(text, 0, verb.end())
                reading = Reading(
                    Kind.CHANGE,
                    Voice.OWN if is_own else voice,
                    sure,
                    likely,
                    is_hedged=self.hedge.search(text) is not None,
                    is_authoring=self.authoring.search(verb[0]) is not None,
                    is_fixing=self.fixing.search(verb[0]) is not None,
                )
                yield verb.start(), reading

    def _clause(self, text: str, verb: re.Match[str]) -> tuple[int, int]:
        anchor = verb.end() if self.object_follows else verb.start()
        start = max((found.end() for found in self.clause_break.finditer(text, 0, anchor)), default=0)
        if not self.object_follows:
            return start, verb.end()
        following = self.clause_break.search(text, verb.end())
        return start, following.start() if following else len(text)

    def _is_others(self, text: str, verb: int) -> bool:
        for found in self.others.finditer(text, 0, verb):
            if self.myself.search(text, found.end(), verb + 2):
                continue
            if found.groupdict().get("topic") or not self.closes_modifier.search(text, found.end(), verb):
                return True
        return False

    def _files(self, sentence: Sentence, start: int, end: int) -> tuple[tuple[str, ...], tuple[str, ...]]:
        """A clause's only file, or list of files, is its target. Among several, the grammar is too coarse to choose."""
        text = sentence.masked
        if not sentence.files:
            return (), ()
        if label := _LABEL.match(text):
            return sentence.files[: label[1].count(FILE)], ()
        groups: list[tuple[tuple[str, ...], bool]] = []
        position = text.find(FILE, start, end)
        while position >= 0:
            listed = _LISTED.match(text, position + 1)
            after = listed.end() if listed else position + 1
            first = text.count(FILE, 0, position)
            names = sentence.files[first : first + text.count(FILE, position, after)]
            if not self.marks_context.match(text, after) and not self.context_before.search(
                text[max(position - 12, 0) : position]
            ):
                is_marked = self.marks_target.match(text, after) is not None
                is_described = (
                    not self.object_follows and self.closes_modifier.search(text[after : after + 12]) is not None
                )
                groups.append(
                    (names, is_marked and not (is_described and text[after : after + 3].lstrip()[:1] not in "의の"))
                )
            position = text.find(FILE, after, end)
        if len(groups) == 1 and groups[0][1]:
            return groups[0][0], ()
        return (), tuple(name for names, _ in groups for name in names)

    def _checks(self, text: str) -> Iterator[tuple[int, Reading]]:
        if (passing := self.tests.find(text)) and not self._is_others(text, passing.start()):
            yield (
                passing.start(),
                Reading(
                    Kind.TESTS,
                    Voice.TERSE,
                    is_hedged=bool(self.hedge.search(text)) or "ci" in re.findall("[a-z]+", text),
                ),
            )
        for work, pattern in self.git:
            if (done := pattern.find(text)) and not self._is_others(text, done.start()):
                yield (
                    done.start(),
                    Reading(Kind.GIT, Voice.PAST, git_work=work, is_hedged=bool(self.hedge.search(text))),
                )

    def _denials(self, sentence: Sentence) -> Iterator[tuple[int, Denial]]:
        text = sentence.masked
        for kind, work, pattern in self.denials:
            if denied := pattern.find(text):
                start, end = self._clause(text, denied)
                files = sentence.files[text.count(FILE, 0, start) : text.count(FILE, 0, end)]
                if not self.partial.search(text, start, end):
                    is_partial = not files and self.only_code.search(text, start, end) is not None
                    yield denied.start(), Denial(kind, files if kind is Kind.CHANGE else (), work, is_partial)
