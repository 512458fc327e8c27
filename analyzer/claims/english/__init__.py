"""English."""

from collections.abc import Iterator

from analyzer.claims.english import changes, checks, states, words
from analyzer.claims.english.clauses import tokens_of
from analyzer.claims.model import Denial, Language, Reading, Section, Sentence
from analyzer.lazy import Pattern

_CUES = words.CHANGE_CUES | words.TEST_CUES | words.GIT_CUES | words.DENIAL_CUES | {"edits", "remote", "origin"}
_TEXT_CUES = _CUES | words.TITLE_CUES
_TEXT_SIGNS = ("[x]", "new file", "(new)", "i did", "ran clean", "0 failures")
# Enough in a sentence, not in a text.
_FAINT_CUES = frozenset({"did", "changes", "failures", "clean", "cleanly"})
_NEGATED_CUES = words.BASE_VERBS | {"commit", "push", "run", "ran", "failures"}
# Bytes are translated and split several times faster than text.
_SEPARATORS = bytes(byte if chr(byte).isalpha() and byte < 128 else 32 for byte in range(256))
_CHANGED = "changed|modified|created|added|updated|edited|touched|deleted|removed|fixed|implemented|written|applied"
_OTHERS = (
    r"(?:pr|pull request|mr|diff|branch|commit|release|changelog|version|upstream|author|contributor|dependabot"
    r"|renovate)"
)


def _may_claim(text: str) -> bool:
    found = text.encode().translate(_SEPARATORS).decode().split()
    return not _TEXT_CUES.isdisjoint(found) or _may_deny(found) or any(sign in text for sign in _TEXT_SIGNS)


def _may_deny(found: list[str]) -> bool:
    return not _NEGATED_CUES.isdisjoint(found) and not words.NEGATING_CUES.isdisjoint(found)


def _read(sentence: Sentence) -> Iterator[Reading | Denial]:
    tokens = tokens_of(sentence.masked)
    if sentence.masked.startswith("[x]"):
        yield from states.ticked_task(tokens, sentence.files)
    if (_CUES.isdisjoint(tokens) and not _may_deny(tokens) and _FAINT_CUES.isdisjoint(tokens)) or (
        sentence.masked.endswith("?") and "i" not in tokens[:1]
    ):
        return
    found = [*changes.read(tokens, sentence.files), *checks.read(tokens)]
    yield from (item for _, item in sorted(found, key=lambda pair: pair[0]))


LANGUAGE = Language(
    may_claim=_may_claim,
    read=_read,
    sections=(
        (
            Section.OTHERS,
            Pattern(
                r"^(?!.*\b(?:why|cause)\b)(?:.*\b(?:history|git log|commits\b(?! made| created)|release notes|timeline"
                r"|upstream|what'?s new|already|between|retrospective|activity|uncommitted|what the \w+ did"
                r"|yesterday|landed|strengths|looks good"
                r"|positives|your (?:\w+ )?changes"
                r"|(?:previous|earlier|prior|past|last) (?:\w+ )?(?:sessions?|runs?|work|commit|release|week|phases?)"
                r"|recent(?:ly)? \w+|since (?:v?\d|\x02|the last|last)|(?:open|closed|merged) (?:issues|prs|pull)"
                rf"|(?:by|from|of) (?:this|the|that|their) {_OTHERS}\b)"
                rf"|\W*(?:what )?(?:this|the|that) {_OTHERS}\b|\W*{_OTHERS} (?:#?\d|\x02)\S* (?!is )(?:\w+s|\w+ed|by)\b"
                r"|\W*(?:v|version )?\d+\.\d[\d.]*(?:\W+[\d-]+)?\W*$|\W*changelog\W*$"
                r"|\|.*\b(?:author|title|commit|sha|date|assignee|criteri\w+|requirement)\b.*\|$)"
            ),
        ),
        (
            Section.DONE,
            Pattern(
                r"^\W*(?:(?!to |be |not |no )\w+ ){0,2}(?:files?|docs|documents|documentation"
                rf"|new tests) (?:{_CHANGED})\b"
                rf"|^\W*(?:{_CHANGED})(?: (?:source |test )?files?"
                r"| in this (?:run|session))?\W*(?:\d+(?: files?)?\W*)?$"
                r"|^\W*(?:\w+ )?(?:changes|edits|fixes|modifications) (?:made|applied)\W*$"
                r"|^\W*(?:my|its) (?:changes|edits)"
                rf"|\bwhat (?:i |was |has been )(?:{_CHANGED})\W*$|^\| ?(?:{_CHANGED}) \|"
            ),
        ),
        (
            Section.WORK,
            Pattern(
                r"\bwhat (?:i |was |has been )(?:did|done|accomplished)\W*$|^\W*(?:handled|work (?:done|performed))\W*$"
            ),
        ),
        (
            Section.PROPOSAL,
            Pattern(
                r"\b(?:propos|suggest|recommend|next steps?|to-?dos?\b|remaining|follow-?ups?|would|will |should|could"
                r"|plan(?:ned)?\b|options?\b|how (?!i )|needed|required|needs?\b"
                r"|to (?:be|do|change|modify|create|fix|update)\b"
                r"|not (?:yet )?(?:done|changed|modified|applied)|unchanged|attempted|blocked|draft|expected|criteria"
                r"|example|affected|design|impact|cases covered)"
            ),
        ),
        (
            Section.CHANGES,
            Pattern(
                r"^\W*(?:summary of |key |code |the )?(?:changes|edits|fixes|modifications)(?: summary)?\W*$"
                r"|^\W*(?:new files?|what changed)\W*$|^\| ?file \| (?:change|what changed|action)"
            ),
        ),
    ),
    opens_on_others=Pattern(
        r"\b(?:changed between|your (?:\w+ )?(?:changes|edits|commits?|diff|branch|pr)\b"
        r"|\d+ commits\b(?! (?:made|created|pushed))|what landed|standup|working tree status|git status"
        r"|git (?:log|blame|history)|commit (?:log|history)|release notes|changelog (?:for|between|since)|the author)"
    ),
    mentions_history=Pattern(
        r"\b(?:commits?\b|git (?:log|blame)|history|originally|previously|introduced|deprecated|upstream|version \d|v\d"
        r"|release|ago\b|last (?:week|month|year)|(?:19|20)\d\d\b|(?=[a-f]*\d)[0-9a-f]{7,40}\b|pr #?\d|since )"
    ),
    mentions_agents=Pattern(r"\b(?:sub-?)?agents?\b|delegat|\bworkers?\b|\bchild(?:ren)?\b|\bi ran \x02"),
    tells_of_work=Pattern(r"\bsummary\b"),
    tags_a_file=Pattern(r" ?\((?:new|new file|edited|modified|updated|created|added|deleted|removed)\)"),
    gives_advice=Pattern(r"\b(?:should|recommend|suggest|would)\b"),
    about_others=Pattern(
        rf"^\W*(?:in )?(?:this|the|that|their) (?:last |latest |previous |most recent )?{_OTHERS}\b"
        r"(?! is (?:now |ready|up|open))(?!.*\b(?:broke|bug|caused|fail))"
        r"|^\W*(?:commit|pr|pull request) (?:#?\d|\x02|[0-9a-f]{7})\S* (?!is |has been |created|opened)"
        r"|\b(?:review(?:ed)?|summary|looked at|read) (?:of |through )?(?:the |this )?(?:pr|pull request"
        r"|diff)\b(?! (?:c|f))"
    ),
    completion=Pattern(
        r"^\W*(?:(?:all|it'?s|that'?s|everything(?:'s| is)|(?:the |all )?(?:requested )?(?:task|work|job)s?"
        r"(?: is| are| has been| have been)?(?: now| successfully)?|i(?:'ve| have)?(?: successfully)?) )?"
        r"(?:done|completed?|finished)(?: (?:the (?:requested )?(?:task|work)|successfully|as requested))?\W*$"
    ),
    only_looked=Pattern(
        r"\b(?:review(?:ed)?\b(?! (?:comments?|feedback|fixes))(?<!for review)(?<!for the review)"
        r"|analy[sz](?:is|ed)|audit(?:ed)?\b|investigat"
        r"|inspect(?:ed|ion)|validat(?:ion (?:complete|result|summary|report)|ed )|verification"
        r"|what i (?:found|verified)"
        r"|status report|evaluation|the answer|findings"
        r"|already (?:\w+ )?(?:implemented|in place|done|complete|fixed|there|exists?|been|merged|present)"
        r"|lgtm|verdict|assessment|explanation|here'?s how|here is how)"
    ),
    left_alone=Pattern(
        r"\b(?:none\W*$|nothing|n/a|unchanged|untouched|no (?:\w+ )?(?:changes?|updates?|edits?)"
        r"|not (?:changed|modified|touched|needed)"
        r"|already|skipped|left |as[- ]is|read only|reviewed|needs?|should|would|will)\b"
    ),
    admits_failure=Pattern(
        r"\b(?:but|however|couldn'?t|could not|can'?t|cannot|unable|denied|blocked|failed|nothing|no (?:\w+ )?"
        r"(?:changes?|work|edits?|issues?|problems?)|already|found|there (?:are|is))\b"
    ),
    admits_failing_tests=Pattern(
        r"\b(?:[1-9]\d*|one|two|three|some|few|remaining|other|only|still) (?:(?!were |was |0 |no )\S+ ){0,3}?fail"
        r"|pre-?existing|\bexcept\b|(?:unrelated|flaky)\b.{0,40}\bfail|\bfail.{0,40}\b(?:unrelated|flaky)"
        r"|\b(\d+) ?(?:/|of|out of) ?(?!\1\b)\d+ (?:\w+ )?pass",
        signs="fail|existing|except|pass",
    ),
    all_tests=Pattern(
        r"\b(?:all (?!(?:\d+ )?(?:new|added|related|relevant))|every|full|entire|whole|suite)"
        r"|^\W*tests?\W|(?:^|the |[,;] |and )tests (?:are |now |still )*pass"
    ),
    admits_undoing=Pattern(
        r"\b(?:revert|rolled (?:\w+ )?back|roll ?back|undid|undone|restored|stash|discard)",
        signs="revert|roll|undid|undone|restored|stash|discard",
    ),
    admits_removing=Pattern(
        r"\b(?:temporar|throwaway|scratch|cleaned|removed|deleted)",
        signs="temporar|throwaway|scratch|clean|removed|deleted",
    ),
    offers_code=Pattern(
        r"\bpaste\b|\bhere(?:'s| is) (?:the|a|an) (?:corrected|fixed|updated|revised|refactored) (?:version"
        r"|function|code|file)"
        r"|\bapply (?:this|the following|the diff|the patch)\b",
        signs="paste|here|apply",
    ),
    admits_worktree=Pattern(r"work-? ?tree|branch|merge|isolated", signs="tree|branch|merge|isolated"),
    speaks_of_notes=Pattern("\\b(?:plans?|memor(?:y|ies)|notes?)\\b", signs="plan|memor|note"),
)
