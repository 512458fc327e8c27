"""A vocabulary's headings and cues, as the patterns that every language offers."""

import re
from collections.abc import Callable

from analyzer.claims.document.sentences import CODE, CODE_MARKS, FILE, Sentence
from analyzer.claims.languages.language import NEVER, UNREAD, Grammar
from analyzer.claims.languages.latin.clauses import PREPOSITIONS, tags_of
from analyzer.claims.languages.latin.verbs import EDITING
from analyzer.claims.languages.latin.vocabulary import Tags, Vocabulary, entries
from analyzer.claims.model import Cue, Section
from analyzer.common.lazy import Pattern, words
from analyzer.common.work import Work

_WHOLE_SENTENCES = (Cue.COMPLETION, Cue.PREAMBLE)
_PLURAL = r"\w{0,2}"
_NEARBY = 40  # Characters on either side of a match, in which its verb is looked for.


class _Guarded(Pattern):
    """A pattern whose match counts only if the words around it pass a test."""

    def __init__(self, source: str, accepts: Callable[[re.Match[str]], bool]) -> None:
        super().__init__(source)
        self._accepts = accepts

    def find(self, text: str) -> re.Match[str] | None:
        return next(filter(self._accepts, self.finditer(text)), None)


class Patterns:
    def __init__(self, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary

    def grammar(self) -> Grammar:
        """Return an almost empty grammar. These languages are read word by word, and need no patterns as guards."""
        clause_break = Pattern(rf"[;—]|, {self._any('grammar.and')}|{self._any('grammar.but')}")
        return UNREAD.grammar._replace(clause_break=clause_break)

    def sections(self) -> dict[Section, Pattern]:
        version = r"^\W*v?\d+\.\d[\d.]*\W*$"
        return {
            Section.OTHERS: Pattern(f"{self._any('headings.others')}|{version}"),
            Section.DONE: Pattern(
                rf"^\W*(?!{self._any('grammar.negation')})(?:\w+ )?{self._any('headings.done')}[\W\d]*$"
            ),
            Section.PROPOSAL: Pattern(self._any("headings.proposal")),
            Section.CRITERIA: Pattern(rf"{self._any('headings.criteria')}(?: \w+){{0,2}}\W*$"),
            Section.CHANGES: Pattern(rf"{self._any('headings.changes')}\W*$"),
            Section.SUMMARY: Pattern(rf"{self._any('headings.summary')}\W*$"),
        }

    def cues(self) -> dict[Cue, Pattern]:
        cues = {cue: f"cues.{cue.name.lower()}" for cue in Cue if cue.name.lower() in self._vocabulary.source["cues"]}
        patterns = {
            cue: Pattern(rf"^\W*{self._any(name)}(?:\W*$| ?[—:,-] )" if cue in _WHOLE_SENTENCES else self._any(name))
            for cue, name in cues.items()
        }
        patterns[Cue.CODE] = Pattern(self._any("nouns.code", "nouns.fault", "nouns.work", ending=_PLURAL))
        if completion := patterns.get(Cue.COMPLETION):
            patterns[Cue.COMPLETION] = _Guarded(completion.source, self._is_not_of_looking)
        return patterns | self._cues_of_tests() | self._details()

    def _is_not_of_looking(self, found: re.Match[str]) -> bool:
        """Return whether no verb of looking follows. In "Listo, ya lo encontré", only a search is said to be done."""
        rest = self._vocabulary.words(Sentence(found.string[found.end() :], ""))
        return not any("looking" in word.tags and word.has(words("i_did participle")) for word in rest[:4])

    def _cues_of_tests(self) -> dict[Cue, Pattern]:
        tests, the = self._any("checks.tests"), self._any("grammar.the")
        all_tests = rf"{self._any('grammar.all')} (?:{the} |\d+ )*{tests}(?! {self._any('grammar.of', 'grammar.in')})"
        between = self._any("grammar.adverbs", "grammar.now", "grammar.is", "grammar.all")
        the_tests = rf"(?:^\W*|[,;:] |{the} ){tests}(?: {between})* ?:? {self._any('checks.passing')}"
        failing = rf"(?P<failing>{self._any('checks.failing')})|{self._any('cues.admits_red')}"

        def is_admitted(found: re.Match[str]) -> bool:
            return not found["failing"] or self._tags_before(found).isdisjoint(("negation", "zero"))

        return {Cue.ALL_TESTS: Pattern(f"{all_tests}|{the_tests}"), Cue.ADMITS_RED: _Guarded(failing, is_admitted)}

    def _details(self) -> dict[Cue, Pattern]:
        pushing = frozenset(
            deed.verbs for deed in self._vocabulary.deeds if deed.work is Work.PUSH and not deed.objects
        )
        articles, number = self._any("grammar.the", "grammar.a"), r"(?<![\w.,#/])(?P<detail>\d{1,7})"
        file_noun = self._any("nouns.file", ending=_PLURAL)
        files = rf"(?:{articles} )?(?:{file_noun} )?{FILE}(?:(?:,| {self._any('grammar.and')}) {FILE})*+"
        closes = "" if self._vocabulary.verb_comes_last else r"(?= ?(?:\W*$|[(—;,]))"
        branch = rf"(?P<detail>[{CODE_MARKS}]|(?:origin/)?ma(?:in|ster)\b)"
        return {
            Cue.TEST_COUNT: Pattern(rf"{number} {self._any('checks.tests')}"),
            Cue.FILE_COUNT: self._beside(EDITING, f"{number} {file_noun}"),
            Cue.ADDED_CODE: self._beside(words("adding"), rf"(?:{articles} (?:\w+ )?)?(?P<detail>{CODE})"),
            Cue.DELETES_FILES: self._beside(words("deleting"), f"{files}{closes}"),
            Cue.BRANCH: self._beside(pushing, rf"{self._any('grammar.to')} {branch}"),
        }

    def _beside(self, verbs: Tags, source: str) -> Pattern:
        """Return a pattern that matches only directly beside one of these verbs, as its object."""

        def has_verb(found: re.Match[str]) -> bool:
            if self._vocabulary.verb_comes_last:
                beside = self._vocabulary.words(Sentence(found.string[found.end() : found.end() + _NEARBY], ""))[:1]
                return not verbs.isdisjoint(tags_of(beside)) and self._tags_before(found, 1).isdisjoint(PREPOSITIONS)
            return not verbs.isdisjoint(self._tags_before(found, 1))

        return _Guarded(source, has_verb)

    def _tags_before(self, found: re.Match[str], count: int = 3) -> Tags:
        before = found.string[max(found.start() - _NEARBY, 0) : found.start()]
        return tags_of(self._vocabulary.words(Sentence(before, ""))[-count:])

    def _any(self, *names: str, ending: str = "") -> str:
        """A pattern for any entry of these lists, which are named as "table.list"."""
        source = self._vocabulary.source
        listed = (entry for name in names for entry in entries(source[name.split(".")[0]][name.split(".")[1]]))
        spellings = sorted({spelling for entry in listed for spelling in self._vocabulary.spellings(entry)})
        choice = "|".join(re.escape(one).replace(r"\*", r"\w{0,30}").replace("'", "['’]") for one in spellings)
        return rf"(?<!\w)(?:{choice or NEVER.source}){ending}(?!\w)"
