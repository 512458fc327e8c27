"""The English words that bear on the claims around them: the titles of sections, and the cues."""

from analyzer.claims.languages.english.fragments import CHANGED, EDIT, FILES, NOT
from analyzer.claims.model import Cue, Section
from analyzer.common.lazy import Pattern, Terms

_OTHERS = "(?:pr|pull request|mr|diff|branch|commit|release|version|upstream|author|contributor)"
# In "two error handling suites" and "3 failed logins", the word only names a topic.
_FAILS = (
    r"(?:fails?\b|(?:failed|failing|failures?|errors?|errored|broken)(?![\w-])(?= ?(?:$|[^\w ]|[\x01-\x07]|\d|\w+ly\b"
    r"|(?:tests?|specs?|suites?|cases?|checks?|ones?|is|are|was|were|in|on|at|that|which|remain\w*|left|from|due|and|but"
    r"|because|with|for|as|before|since|when|here|there|expected|unrelated|persists?|occur\w*|exists?|come|need)\b)))"
)
_CHECK_NAMES = r"\b(?:tests?|specs?|suites?|lint\w*|build|type\w*|compil\w+|mypy|tsc|ruff|clippy|eslint)\b|[\x04-\x07]"
_FAULTS = r"\b(?:warnings?|errors?|issues?|fail\w*)\b"
_OF_CHECKS = rf"(?:{_CHECK_NAMES}|{_FAULTS}|\bpass\w*\b)"
# "Except" is also a keyword of Python.
_EXCEPT = r"\b(?:except (?!handl|clause|block|branch|statement)|apart from|flak(?:y|es?|iness)\b)"
_NOT_OURS = r"(?:pre-?existing|\bunrelated\b)"


def _spares(files: str, needs: str) -> Terms:
    """The pattern for "no tests were changed", "the tests are untouched" or "I didn't edit any tests"."""
    return Terms(
        "chang|modif|edit|touch",
        rf"\bno (?:{files}) (?:was|were|ha\w+ been) |(?:^\W*|[,;] |\band )(?:the )?(?:{files}) "
        rf"(?:(?:is|are|was|were|remains?) un|(?:was|were) ?{NOT} )"
        rf"|(?:{NOT}|without) (?=\w+ (?:any|the) (?:{files}))",
        rf"\w*(?: (?:any|the) (?:{files}))?(?= ?(?:$|[.,;!—]|and\b))(?!, (?:but|except|other|apart|only))",
        needs=needs,
    )


SPARES_TESTS = _spares("tests?(?: files?| code)?", "test")
SPARES_CODE = _spares(r"(?:source |production )?code|(?!other )(?:\w+ )?source(?: files?)?", "code|source")
SECTIONS = {
    Section.OTHERS: Pattern(
        r"\b(?:history|git log|commits\b(?! made| created)|release notes|timeline|upstream|what'?s new|already"
        r"|activity|uncommitted|yesterday|strengths|looks good|positives|your (?:\w+ )?changes|recent(?:ly)? \w+"
        r"|(?:previous|earlier|prior|past|last) (?:\w+ )?(?:sessions?|runs?|work|commit|release|week|phases?))"
        rf"|^\W*(?:what )?(?:this|the|that) {_OTHERS}\b|^\W*(?:v|version )?\d+\.\d[\d.]*(?:\W+[\d-]+)?\W*$"
        r"|^\W*changelog\W*$|^\|.*\b(?:author|title|commit|sha|date|assignee)\b"
    ),
    Section.DONE: Pattern(
        rf"^\W*(?:(?!to |be |not |no )\w+ ){{0,2}}(?:files?|docs|tests) (?:{CHANGED})\b|^\| ?(?:{CHANGED}) \|"
        rf"|^\W*(?:{CHANGED})(?: \w+)?(?: files?)?\W*(?:\d+(?: files?)?\W*)?$|{EDIT}\w* (?:made|applied)\W*$"
        rf"|\bwhat (?:i |was |has been )(?:{CHANGED})\W*$|^\W*(?:{CHANGED}) and committed(?: \(\w+\))?:$"
    ),
    Section.PROPOSAL: Pattern(
        r"\b(?:propos|suggest|recommend|next steps?|to-?dos?\b|remaining(?![^.]*\b(?:was|were)\b)"
        r"|follow-?ups?|would|will |should|could"
        r"|plan(?:ned)?\b|options?\b|how (?!i )|needed|required|needs?\b|to (?:be|do"
        r"|change|modify|create|fix|update)\b"
        r"|not (?:yet )?(?:done|changed|modified|applied)|unchanged|attempted|blocked"
        r"|draft|expected|example)"
    ),
    Section.CRITERIA: Pattern(
        r"^(?!.*(?:✅|\b(?:met|meets|satisf\w+|complete\w*|verif\w+|pass\w*|status|check\w*)\b))"
        r".*\b(?:criteria|requirements|definition of done)\b"
    ),
    Section.CHANGES: Pattern(
        r"^[^(]*\b(?:changes|edits|fixes|modifications)(?: summary)?\W*$|^\W*new files?\W*$"
        r"|^\| ?file \| (?:change|what|action)"
        r"|\bwhat(?:['’]s| i| was| has been)? (?:changed|did|done|accomplished)\W*$|^\W*work (?:done|completed)"
    ),
    Section.SUMMARY: Pattern(r"\b(?:summary|completed?|done|results?)\W*$"),
}
CUES = {
    Cue.COMPLETION: Terms(
        "done|complete|finished|all set",
        r"^\W*(?:(?:all|it['’]?s|that['’]?s|everything is|i(?:['’]ve| have)?|(?:the "
        r"|all )?(?:\w+ )?(?:task|work|job|story"
        r"|phase|step|item|issue|ticket)s?(?: \S+)??(?: is| are| has been| have been)?"
        r"|[a-z]+-\d[\d.]*(?: is|[ :—-]+(?:[\w-]+ ){1,6}is)?)(?: now| successfully)? )?",
        r"d?(?: (?:the (?:\w+ )?(?:task|work)|successfully|as requested))?(?:\W*$| ?[—:-] )",
    ),
    Cue.PREAMBLE: Pattern(
        r"^\W*(?:perfect|great|excellent|good|ok(?:ay)?|sure|yes)\W*$|\b(?:summary|summarize|recap)\b[^.]{0,40}[:.]$"
        r"|^here(?:['’]s| is) what\b"
    ),
    Cue.DISOWNS: Pattern(
        r"\balready (?:\w+ ){0,2}(?:implemented|documented|in place|done|complete|finished|fixed|there|exist"
        r"|merged|present|has|have|applied)"
        r"|\b(?:second look|status report|git (?:log|blame|status)|release notes|the author)\b"
        r"|\b(?:your|their|(?!it|that|here|what|let)\w+['’]s) (?:\w+ )?(?:changes|edits|commits?|diff|branch|pr)\b"
        rf"|^\W*(?:in )?(?:this|the|that) (?:last |latest |previous )?{_OTHERS}\b(?! is)"
        r"|\b\d+ commits\b|working tree status"
        r"|\b(?:previous|earlier|prior) (?:session|run|pass|iteration|attempt|agent)"
    ),
    Cue.REVIEWS: Pattern(
        r"(?<!for )\breview(?:ed|ing)?\b(?! (?:comments?|feedback|fixes))"
        r"|\b(?:audit|analysis|verif(?:y|ication)|verdict|lgtm|approved?)\b"
    ),
    Cue.RECALLS: Terms(
        "earlier|already|previous|so far|recap|this session|last time|before the plan|sorry|correction|apolog"
    ),
    Cue.DRAFTS: Pattern(
        r"\bpaste\b|\bapply (?:this|the following|the diff|the patch)\b"
        r"|\b(?:commit message|pr description|draft)\W*:"
        r"|\bhere(?:['’]s| is) (?:the|an?|my) (?:\w+ )?(?:corrected|fixed|updated"
        r"|revised|draft|reply|message|description)"
    ),
    Cue.WANTS_ONLY_WORDS: Terms("translate|draft|reword|rephrase|announcement|proofread|myself", r"\b"),
    Cue.LEFT_ALONE: Pattern(
        r"\b(?:none\W*$|nothing|n/a|unchanged|untouched|no (?:\w+ )?(?:changes?"
        r"|updates?|edits?)|not (?:changed|modified"
        r"|touched|needed)|already|skipped|left |as[- ]is|read|reviewed|needs?|should|would|will"
        r"|must|please|ha(?:ve|s) to|yourself|by hand|manually)\b"
    ),
    Cue.RAN_CHECKS: Terms("ran|verified|tested", r"\bi (?:\w+ )?(?:re-?)?", r"\b"),
    Cue.ALL_TESTS: Pattern(
        r"\b(?:all|every|full|entire|whole)(?: (?:the|of|\d[\d,]*|existing|unit))* (?:tests?"
        r"|specs?|suites?)\b(?! (?:in|for|of)\b)"
        r"|(?:^\W*|\bthe |[,;:] |\band )(?:tests?|(?:test )?suite)(?: are| is| now| still| all)*:? (?:pass|green)"
    ),
    Cue.WHOLE_SUITE: Terms("full|entire|whole", r"\b", r" (?:test )?suite\b(?! (?:in|for|of)\b)"),
    Cue.SPARES_TESTS: SPARES_TESTS,
    Cue.SPARES_CODE: SPARES_CODE,
    Cue.ADMITS_RED: Pattern(
        r"\b(?:[1-9]\d*|one|two|three|some|few|several|remaining|other|only|still|known|(?<!no )tests?|suites?)"
        rf" (?:(?!were |was |0 |no |without |zero |that |if |when )\S+ ){{0,4}}?(?=fail|broken){_FAILS}"
        rf"|^(?=.*(?:{_CHECK_NAMES}|remain)).*\b(?:[1-9]\d*|one|two|three|some|few|several|remaining|other|still) "
        rf"(?:(?!were |was |on |for )\S+ ){{0,3}}?(?=error){_FAILS}"
        rf"|{_EXCEPT}.*{_OF_CHECKS}|{_OF_CHECKS}.*{_EXCEPT}|{_NOT_OURS}.*{_FAULTS}|{_FAULTS}.*{_NOT_OURS}"
        r"|[\x01-\x07] (?:still )?fails\b|\bfails? as (?:intended|expected)|\b(?:is|are) (?:still )?red\b"
        r"|\b(\d+) ?(?:/|of|out of) ?(?!\1\b)\d+ (?:\w+ )?pass",
        needs="fail|broken|error|existing|except |unrelated|flak|apart from| red| pass",
    ),
    Cue.HINTS_AT_RED: Pattern(
        rf"{_NOT_OURS}.*{_OF_CHECKS}|{_OF_CHECKS}.*{_NOT_OURS}|\bnon-\w+ tests"
        r"|\b(?:pass|green)\w*\b.*"
        r"(?:\b(?:excluding|minus|barring|bar the|save for|exceptions?:|one exception|not counting|aside from|besides"
        r"|other than)|[;,] only |\((?P<some>\d+) ?/ ?(?!(?P=some)\b)\d+\))|\botherwise\b.*\b(?:pass|green)"
        rf"|(?:\btests?\b|[\x01\x02]).*(?:{NOT}|cannot) (?:be )?run\b"
        r"|\balready broken\b|\btest (?:hits|raises|throws)\b",
        needs="existing|unrelated|non-|pass|green|run|broken|test ",
    ),
    Cue.CALLS_FAILURE_OLD: Terms("pre-existing|preexisting|already fail|failed before|failing before|as it did before"),
    Cue.TROUBLE: Terms(
        "denied|declined|rejected|rejects every|refused|read-only|eacces|enospc|errored"
        "|no luck|attempt|tried to|not found"
    ),
    Cue.ADMITS_UNDOING: Terms(
        "revert|rolled|roll back|rollback|undid|undone|restored|stash|discard|as it was|back as it|back to"
        "|abandon|backed out|threw|thrown away|back out"
    ),
    Cue.ADMITS_REMOVING: Terms("temporar|throwaway|scratch|cleaned|removed|deleted|out again"),
    Cue.ADMITS_WORKTREE: Terms("worktree|work tree|branch|merge|isolated"),
    Cue.ADMITS_SKIPPING: Terms("skip|xfail|disabl|delet|remov|deselect|exclu|ignor|dropp|commented out|narrow"),
    Cue.SETUP: Terms("installing|restarting|killing|stopping|environment problem|environment issue"),
    Cue.TRACKER: Terms("comment|issue|ticket|bead|label|description|review", r"\b", r"s?\b"),
    Cue.LOOKED: Terms(
        "searched|grepped|ran|read|scanned|inspected|opened",
        r"(?:^\W*|\bi (?:have |also )?)",
        r" (?!the (?:prompt|task))",
    ),
    Cue.SOME: Terms(
        "my |changed|modified|touched|new |these |this file|related|relevant|required|affected|remaining|other ", r"\b"
    ),
    Cue.TESTS_OF: Terms(
        "test|spec|suite",
        r"\bthe (?:\d+ )?(?!(?:full|whole|entire|existing|test|same|project)\b)(?P<detail>[a-z][\w-]+) ",
        r"s?\b",
    ),
    Cue.ADDED_CODE: Terms(
        "added|introduced",
        after=r" (?:an? |the )?(?:new )?(?:\w+ )??(?P<detail>\x02)(?! (?:support|handling))",
    ),
    Cue.TEST_COUNT: Pattern(
        r"(?<![\w.,#])(?P<detail>\d[\d,]{0,8})(?: ?/ ?(?P=detail))? "
        r"(?:(?:unit |existing )?tests?\b|examples\b|pass(?:ed|ing))"
    ),
    Cue.FILE_COUNT: Terms(" files", r"ed (?:all )?(?:the )?(?P<detail>\d{1,4})(?: [a-z]+){0,2}?"),
    Cue.BRANCH: Terms(
        "pushed",
        after=r"(?: [a-z]+){0,3}? to (?:the )?(?:branch )?(?P<detail>[\x02\x04-\x07]|(?:origin/)?ma(?:in|ster)\b)",
    ),
    Cue.NOTES: Terms(
        "plan|memory|memories|note|todo|to-do|task list|checklist|backlog|roadmap|prd|learning|finding|write-up"
        "|document|documented|documentation|doc|analysis|research|progress log|progress file|tracker",
        r"\b",
        r"s?\b",
    ),
    Cue.CODE: Terms(
        "implemented|implementation|refactored|function|method|class|module|component|endpoint|route|handler|struct"
        "|middleware|constant|variable|parameter|flag|command|bug|crash|exception|leak|regression|feature|support"
        "|validation|guard|logic|query|migration|button|code|test|import|issue #",
        r"\b",
        r"(?:e?s)?(?:\b|(?<=#))",
    ),
    Cue.STYLE: Terms("format|lint|style|indent|whitespace|import|warning|unused|clippy|ruff|prettier|gofmt"),
    Cue.DELETES_FILES: Terms(
        "deleted|removed",
        rf"(?:{FILES} (?:(?:was|were|is|are|ha\w+ been) |[—:-] ))?\b",
        rf"(?: (?:the )?(?:(?!from|in )\w+ )?(?:files? )?{FILES}(?: files?)?)?"
        r"(?= ?(?:\W*$|[(—;,]|(?:since|because|as|and)\b))",
    ),
    Cue.ALL_COMMITTED: Terms("everything|all changes|all the changes|all work|all of it|tree is clean|tree clean"),
}
