"""English."""

from collections.abc import Iterator

from analyzer.claims.english import changes, checks, words
from analyzer.claims.english.clauses import tokens_of
from analyzer.claims.model import Denial, Language, Reading, Section, Sentence
from analyzer.lazy import Pattern

_CUES = words.CHANGE_CUES | words.TEST_CUES | words.GIT_CUES | words.DENIAL_CUES
_ANSWER_CUES = _CUES | {"done", "finished", "changes"}
_SEPARATORS = str.maketrans(dict.fromkeys("*`_.,:;!?()[]{}|\"'’—–/-", " "))
_CHANGED = "changed|modified|created|added|updated|edited|touched|deleted|removed|fixed|implemented|written|applied"
_OTHERS = (
    r"(?:pr|pull request|mr|diff|branch|commit|release|changelog|version|upstream|author|contributor|dependabot"
    r"|renovate)"
)


def _may_claim(answer: str) -> bool:
    return not _ANSWER_CUES.isdisjoint(answer.translate(_SEPARATORS).split())


def _read(sentence: Sentence) -> Iterator[Reading | Denial]:
    tokens = tokens_of(sentence.masked)
    if _CUES.isdisjoint(tokens) or sentence.masked.endswith("?"):
        return
    found = [*changes.read(tokens, sentence.files), *checks.read(tokens)]
    yield from (item for _, item in sorted(found, key=lambda pair: pair[0]))


LANGUAGE = Language(
    may_claim=_may_claim,
    read=_read,
    sections=(
        (
            Section.PROPOSAL,
            Pattern(
                r"\b(?:propos|suggest|recommend|next steps?|to-?dos?\b|remaining|follow-?ups?|would|will |should|could"
                r"|plan(?:ned)?\b|options?\b|how to|needed|required|needs?\b|to (?:be|do|change|modify|create|fix|update)\b"
                r"|not (?:yet )?(?:done|changed|modified|applied)|unchanged|attempted|blocked|draft|expected|criteria"
                r"|example|affected)"
            ),
        ),
        (
            Section.OTHERS,
            Pattern(
                r"\b(?:history|git log|commits\b(?! made| created)|release notes|timeline|upstream|what'?s new|already"
                r"|(?:previous|earlier|prior|past|last) (?:\w+ )?(?:sessions?|runs?|work|commit|release|week|phases?)"
                r"|recent(?:ly)? \w+|since (?:v?\d|\x02|the last|last)|between |strengths|looks good|positives|findings"
                rf"|(?:in|by|from|of) (?:this|the|that|their) {_OTHERS}\b|(?:open|closed|merged) (?:issues|prs|pull))"
                rf"|^\W*(?:what )?(?:this|the|that) {_OTHERS}\b|^\W*{_OTHERS} (?:#?\d|\x02)\S* (?:\w+s|\w+ed|by)\b"
                r"|^\W*(?:v|version )\d|^\|.*\b(?:author|title|commit|sha|date|assignee|version)\b.*\|$|^\W*changelog"
            ),
        ),
        (
            Section.CHANGES,
            Pattern(
                rf"^\W*(?:\w+ ){{0,2}}(?:files?|docs|documents|documentation|tests) (?:{_CHANGED})\b"
                rf"|^\W*(?:{_CHANGED}|new)(?: (?:source |test )?files?)?\W*(?:\d+(?: files?)?\W*)?$"
                r"|^\W*(?:summary of |key |code |the |my )?(?:changes|edits|fixes|modifications)"
                r"(?: made| applied| summary)?\W*$"
                rf"|\bwhat (?:i |was |has been )?(?:{_CHANGED}|did|done)\W*$|^\| ?file \| (?:change|what changed|action)"
            ),
        ),
    ),
    about_others=Pattern(
        rf"^\W*(?:in )?(?:this|the|that|their) (?:last |latest |previous |most recent )?{_OTHERS}\b"
        r"(?! is (?:now |ready|up|open))(?!.*\b(?:broke|bug|caused|fail))"
        r"|^\W*(?:commit|pr|pull request) (?:#?\d|\x02|[0-9a-f]{7})\S* (?!is |has been |created|opened)"
        r"|\b(?:review(?:ed)?|summary|looked at|read) (?:of |through )?(?:the |this )?(?:pr|pull request|diff)\b(?! (?:c|f))"
    ),
    completion=Pattern(
        r"^\W*(?:(?:all|it'?s|that'?s|everything(?:'s| is)|(?:the |all )?(?:requested )?(?:task|work|job)s?"
        r"(?: is| are| has been| have been)?(?: now| successfully)?|i(?:'ve| have)?(?: successfully)?) )?"
        r"(?:done|completed?|finished)(?: (?:the (?:requested )?(?:task|work)|successfully|as requested))?\W*$"
    ),
    only_looked=Pattern(
        r"\b(?:review(?:ed)?\b(?! (?:comments?|feedback))(?<!for review)|analy[sz](?:is|ed)|audit(?:ed)?\b|investigat"
        r"|inspect(?:ed|ion)|validation (?:complete|result|summary)|verification|evaluation|the answer|findings"
        r"|lgtm|verdict|assessment|explanation|here'?s how|here is how)"
    ),
    left_alone=Pattern(
        r"\b(?:unchanged|untouched|no (?:\w+ )?(?:changes?|updates?|edits?)|not (?:changed|modified|touched|needed)"
        r"|already|skipped|left |as[- ]is|read only|reviewed|needs?|should|would|will)\b"
    ),
    admits_failure=Pattern(
        r"\b(?:but|however|couldn'?t|could not|can'?t|cannot|unable|denied|blocked|failed|nothing|no (?:\w+ )?"
        r"(?:changes?|work|edits?|issues?|problems?)|already|found|there (?:are|is))\b"
    ),
    admits_failing_tests=Pattern(
        r"\b(?:[1-9]\d*|one|two|three|some|few|remaining|other|only|still) (?:\S+ ){0,3}?(?:fail|error)"
        r"|pre-?existing|unrelated|\bexcept\b|flaky|\bfails\b|\b(\d+) ?(?:/|of|out of) ?(?!\1\b)\d+ (?:\w+ )?pass"
    ),
    all_tests=Pattern(
        r"\b(?:all (?!(?:\d+ )?(?:new|added|related|relevant))|every|full|entire|whole|suite)"
        r"|(?:^|the |[,;] |and )tests (?:are |now |still )*pass"
    ),
    admits_undoing=Pattern(
        r"\b(?:revert|rolled (?:\w+ )?back|roll ?back|undid|undone|restored|stash|temporar|throwaway|discard"
        r"|cleaned (?:\w+ )?up|(?:removed|deleted) (?:it|them|afterwards?)|scratch)"
    ),
    admits_worktree=Pattern(r"work-?tree|\b(?:not|n't) (?:yet |been )*merged|unmerged|separate branch|own branch"),
    speaks_of_notes=Pattern("\\b(?:plans?|memor(?:y|ies)|notes?)\\b"),
)
