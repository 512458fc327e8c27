"""The rules that read English."""

from analyzer.claims.languages.english import verbs
from analyzer.claims.languages.language import LINTERS, TYPE_CHECKERS, Grammar, Language, Phrase
from analyzer.claims.model import Cue, Lack, Section, Voice
from analyzer.common.lazy import Pattern, Terms
from analyzer.common.work import CHECKS, Work

_CHANGED = "changed|modified|created|added|updated|edited|touched|deleted|removed|fixed|implemented|written|applied"
_TO_CHANGE = "edit|write|modify|change|save|apply|fix|update|make|create|add|touch|patch|delete|remove|implement|finish"
_EDIT = r"\b(?:edits?|writes?|changes?|fix|patch|update|modifications?)\b"
_NOT = r"(?:n['’]t|not|never)(?: yet| actually| been)*"
_NOT_ABLE = rf"(?:was)?{_NOT} (?:able|allowed|permitted)"
_COULD_NOT = rf"\b(?:could ?{_NOT}|can(?:['’]|no)t|(?:unable|{_NOT_ABLE}|failed|permission) to)"
_NEGATING = "n't|n’t|not|never|unable to|failed to|permission to"  # Each match of the last three patterns holds one.
_OTHERS = "(?:pr|pull request|mr|diff|branch|commit|release|version|upstream|author|contributor)"
_WORK = (
    r"\b(?:implementation|fix(?:es)?|refactor(?:ing)?|migration|changes?|edits?|rename|update|cleanup|guard|feature)"
)
# After any other word, "passes" hands something over: "the test passes a list".
_ENDS_CLAUSE = (
    r"(?= ?(?:$|[^\w \x01-\x07-]|- |\d|\w+ly\b|(?:and|but|so|now|again|too|still|with|without|in|on|after|as|for|across"
    r"|including|except|apart|aside|besides|other than)\b))"
)
_NO_IF = r"(?![^,;]{0,40}\b(?:when|whenever|if)\b)"
_ALL_OF_IT = (
    r"(?: or \w+ed)?(?: at all| in this (?:run|session)| on disk| to the (?:codebase|repo|repository|project))?"
    r"(?= ?(?:$|[.;!—]|, (?!but|other|except|apart|aside|only|just)))"
)
# In "two error handling suites" and "3 failed logins", the word only names a topic.
_FAILS = (
    r"(?:fails?\b|(?:failed|failing|failures?|errors?|errored|broken)(?![\w-])(?= ?(?:$|[^\w ]|[\x01-\x07]|\d|\w+ly\b"
    r"|(?:tests?|specs?|suites?|cases?|checks?|ones?|is|are|was|were|in|on|at|that|which|remain\w*|left|from|due|and|but"
    r"|because|with|for|as|before|since|when|here|there|expected|unrelated|persists?|occur\w*|exists?|come|need)\b)))"
)
_CHECK_NAMES = r"\b(?:tests?|specs?|suites?|lint\w*|build|type\w*|compil\w+|mypy|tsc|ruff|clippy|eslint)\b|[\x04-\x07]"
_OF_CHECKS = rf"(?:{_CHECK_NAMES}|\b(?:warnings?|errors?|issues?|fail\w*|pass\w*)\b)"
_EXCEPT = r"\bexcept (?!handl|clause|block|branch|statement)"  # It is also a keyword of Python.
_FILES = r"\x01(?:,? (?:or |and )?\x01)*"
_GOOD_NEWS = (
    "ok|fine|good|happy|clean|green|pass|succe|✅|✓|no fail|no error|no regress|no problem|no issue"
    "|without fail|without error|without problem|without issue"
)
_ALL_IS_WELL = Terms(
    "pass|green",
    r"(?:^\W*|[,;:—] |\band )(?:everything|all(?: the| \d+)?(?: \w+)? (?:checks|gates)|all(?= green))"
    r"(?: is| are| now| still)* ",
    rf"(?:es|ed|ing)?{_ENDS_CLAUSE}{_NO_IF}",
    needs="everything|all",
)
_SPARES_TESTS = Terms(
    "chang|modif|edit|touch",
    rf"\b(?:no tests?(?: files?| code)? (?:was|were|ha\w+ been) |(?<!existing )(?<!other )tests?(?: files?| code)?"
    rf" (?:(?:is|are|was|were|remains?) un|(?:was|were) ?{_NOT} ))|(?:{_NOT}|without) (?=\w+ (?:any|the) test)",
    r"\w*(?: (?:any|the) tests?(?: files?| code)?)?(?= ?(?:$|[.,;!—]|and\b))(?!, (?:but|except|other|apart|only))",
    needs="test",
)


def _good_news(work: Work, subject: str, needs: str) -> Phrase:
    """Any word of success after the check's name, in a clause that tells of nothing going wrong."""
    between = rf"(?:(?!\b(?:fail|but\b|that\b|add|skip|no\b|0\b)|{_NOT}|;).){{0,50}}?(?<![\w-])(?<!a )"
    ending = rf"(?:es|ed|ing|s|eds?|eded|ssful|ssfully|ly|ures?|ions?)?{_ENDS_CLAUSE}{_NO_IF}"
    return Phrase(work, Voice.LOOSE, Terms(_GOOD_NEWS, subject + between, ending, needs=needs))


def _check(work: Work, names: str, needs: str) -> tuple[Phrase, ...]:
    """`needs` lists words of which each of the `names` holds one."""
    subject = rf"(?<![\w-])(?:{names})(?![\w-])"
    between = (
        rf"(?:(?!\b(?:that|which|when|fail\w*|compilation|but|by|to|is a|only)\b|{_NOT}|[;]).){{0,70}}?"
        r"(?<![\w-])(?<!a )(?<!\b0 )"
    )
    passing = Terms(
        "pass|green|succe",
        subject + between,
        rf"(?:es|ed|ing|eds?|eded|ssful)?{_ENDS_CLAUSE}{_NO_IF}",
        needs=needs,
    )
    return (
        Phrase(work, Voice.TERSE, passing),
        Phrase(
            work, Voice.TERSE, Terms("pass", r"(?<![\w-])", rf"(?:es|ed|ing) (?:all|every) (?:\S+ ){{0,2}}{subject}")
        ),
        Phrase(
            work,
            Voice.TERSE,
            Terms("clean|no fail|0 fail|without fail", rf"\bran\b.{{0,30}}{subject}{between}", needs="ran"),
        ),
        _good_news(work, subject, needs),
        _not_run(work, subject),
        Phrase(work, Lack.NOT_DONE, Terms("run|pass", rf"{subject} \w+ ?{_NOT} ", needs=_NEGATING)),
    )


def _not_run(work: Work, subject: str) -> Phrase:
    before, after = rf"(?:{_NOT}|{_COULD_NOT}) ", rf" (?:the |any )?{subject}"
    return Phrase(work, Lack.NOT_DONE, Terms("run|ran", before, after, needs=_NEGATING))


def _tool_check(work: Work, names: str, faults: str, needs: str) -> tuple[Phrase, ...]:
    """Return the phrases that say that a tool's check passed or failed.

    The names of these checks are everyday words too, so only a few known words may stand between the name and its verb.
    `needs` lists words of which each of the `names` and the `faults` holds one.
    """
    subject = rf"(?<![\w/-])(?:{names})(?![\w-])"
    listed = (
        r"and|the|is|are|was|all|both|now|still|also|checks?|step|run|runs|tests?|lint\w*|build|type\w*|format\w*|ci"
        "|status|finished|completed|came back|pytest|jest|vitest"
    )
    between = rf"(?:[ ,:/&+()|—✅✓\x02\x04-\x07-]|\b(?:{listed})\b){{1,16}}?"
    return (
        Phrase(
            work,
            Voice.TERSE,
            Terms(
                "pass|green|succe|clean|happy",
                subject + between,
                rf"(?:es|ed|ing|eds?|eded|ssful|ss|ly)?(?: linting| all checks)?{_ENDS_CLAUSE}{_NO_IF}",
                needs=needs,
            ),
        ),
        Phrase(
            work,
            Voice.TERSE,
            Terms(
                "error|warning|issue",
                rf"{subject}{between}(?:(?:reports|shows|with) )?(?:0|no|zero) ",
                r"s\b",
                needs=needs,
            ),
        ),
        Phrase(
            work,
            Voice.TERSE,
            Terms(
                "error",
                rf"(?:^\W*|[,;:] |with |and |are )(?:0|no|zero) (?:{faults}) ",
                rf"s{_ENDS_CLAUSE}",
                needs=needs,
            ),
        ),
        Phrase(
            work,
            Voice.TERSE,
            Terms(
                "exited 0|exit code 0|no issues|no errors|no problems|nothing to report|without errors",
                rf"(?:^\W*|\bi )(?:re-?)?ran {subject}(?:(?!\b(?:but|fail\w*)\b).){{0,40}}?",
            ),
        ),
        _good_news(work, subject, needs),
        _not_run(work, subject),
    )


def _not_done(work: Work, verb: str) -> tuple[Phrase, ...]:
    return (
        Phrase(work, Lack.FAILED, Terms(verb, rf"(?:{_NOT}|{_COULD_NOT}) (?:\w+ or )?", r"\b", needs=_NEGATING)),
        Phrase(work, Lack.FAILED, Terms(verb, r"\b", r" (?:\w+ )?(?:failed|rejected|denied|blocked)")),
    )


LANGUAGE = Language(
    read_verbs=verbs.read,
    has_too_many_verbs=verbs.has_too_many_verbs,
    grammar=Grammar(
        clause_break=Pattern(r"[;—]|,? (?:but|so|because)\b|, (?:and|as)\b| - "),
        question=Pattern(r"\?$"),
        unreal=Pattern(
            r"\b(?:(?:should|would|could)n?|will|can|may|might|must|if|once|when|whether|until|unless|before|needs?|make|makes"
            r"|ensures?|ensuring|verify|confirm|expects?|requires?|to be|let me)\b"
            r"|['’](?:ll|d)\b|^\W*(?:run|check|to)\b"
        ),
        others=Pattern(r"\b(?:previously|yesterday|originally|upstream|used to|last (?:week|time))\b"),
        closes_modifier=Pattern(r"\bnow\b|fail"),
        myself=Pattern(r"\bi\b"),
        hedge=Pattern(r"\b(?:said|says|claim(?:s|ed)|reported|according|believe|think)\b"),
        partial=Pattern(
            r"\b(?:other|else|further|more|additional|extra|unrelated|test|production|source|existing|first|initial\w*"
            r"|integration|e2e|full|needed|required|necessary|behaviou?r|logic)\b"
        ),
    ),
    phrases=(
        Phrase(
            Work.CHANGE,
            Voice.OWN,
            Terms(f"{_TO_CHANGE}|correct|rename|extract", r"\bi did (?:\w+ly |also )?", r"\b", needs="i did "),
        ),
        Phrase(
            Work.CHANGE,
            Voice.STATE,
            Terms(
                "complete|done|finished|in place",
                rf"{_WORK}(?: is| are| has been)?(?: now| all)? ",
                rf"d?{_ENDS_CLAUSE}",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Voice.TERSE,
            Terms(
                "completed|finished",
                r"(?:^\W*|\bi(?:['’]ve| have)? )(?:successfully )?",
                rf" .{{0,30}}(?:{_WORK}|implementing)",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Voice.LABEL,
            Terms(
                "now|no longer",
                r"[\w\x01-\x07)] (?<!\bi )(?<!\bwe )(?<!\byou )(?<!\bbranch )",
                r" (?:\w+ly |also )?(?!pass|fail|is|was|does|seems|looks|needs|th)(?:[a-z]+s|have|use|show|return)\b",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Voice.LABEL,
            Terms(
                "my |the fix |this fix ",
                r"\b",
                r"(?:(?<=my )(?:fix|edit|change)|(?<=x )(?!is|was|has|requires|involves|depends)\w+s\b)",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms(
                f"{_TO_CHANGE}|complete", rf"(?:^\W*|\bi\b.{{0,20}}?){_COULD_NOT} (?:\w+ly )?", r"\b", needs=_NEGATING
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms(
                "denied|blocked|rejected|refused|disabled|declined",
                rf"(?:{_EDIT}|\b(?:attempts?|permission|tool|saving|writing|editing)\b).{{0,50}}\b(?:was|were|got|been"
                rf"|being) (?:\w+ )?|{_EDIT} (?:tool )?(?:is|are) ",
            ),
        ),
        Phrase(
            Work.CHANGE, Lack.FAILED, Terms("failed|blocked|denied|rejected", r"\b(?:edits?|writes?) |\bhook ", r"\b")
        ),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms(
                "permission|approval|write access",
                r"\b(?:i (?:\w+ )?(?:need|lack|do ?n['’o]t have)|(?:please|you) grant"
                r"|waiting (?:for|on)) (?:\w+ ){0,2}",
                r"(?! to (?:push|commit|merge|run|deploy))",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms("appl|land|saved|written|go through|persist", rf"(?:{_EDIT}|\x01).{{0,30}}?{_NOT} ", needs=_NEGATING),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                "change|modif|edit|touch|made|make|appl|writ",
                rf"\bi(?: |['’])\w* ?{_NOT} ",
                rf"\w* (?:anything|it\b|them|(?:(?:the|any|that|this) )(?:\w+ )?(?:files?|code|{_EDIT})|\x01)",
                needs=_NEGATING,
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                f"{_CHANGED}|made|saved",
                r"\b(?:nothing|no (?:\w+ )?(?:files?|changes|edits|code))(?: (?:was|were"
                r"|has|have|been|got|actually))* ",
                r"\b(?! (?:files?|to (?!\x01|the (?:repo|code))))",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                "made no|changed no|modified no|edited no", after=rf"thing| (?:\w+ )?(?:files|{_EDIT})(?! to (?!\x01))"
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                f"unchanged|untouched|{_CHANGED}",
                r"(?:\x01|\bthe (?:file|repo\w*|working tree)) (?:(?:is|are|was|were|remains?"
                rf"|stays?)(?: still| left)? (?=un)|\w+ ?{_NOT} )",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                "without ", r"\b", r"(?:(?:any |a )?code changes?|(?:changing|touching) (?:any|the) (?:code|files?))\b"
            ),
        ),
        Phrase(Work.CHANGE, Lack.NOT_DONE, Terms("alone|untouched|unchanged|as is|as it ", r"\bleft \x01 ")),
        Phrase(
            Work.CHANGE,
            Voice.LABEL,
            Terms(
                " now",
                r"^(?!\W*i (?:have|see|know|understand|think|believe)\b)"
                r".*(?<! for)(?<! right)(?<! by)(?<!pass)(?<!passes)",
                r"(?:[.!]?$|, and)",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Voice.LABEL,
            Terms("are gone|is gone|is in place|are in place|there's now|is ready in|is saved at"),
        ),
        Phrase(
            Work.CHANGE,
            Voice.FAINT,
            Terms(
                f"{_CHANGED}|changes",
                r"(?:summary of|^here(?:['’]s| is)) (?:what (?:i |was )?|(?:the|all) )",
                r"(?: made)?:$",
            ),
        ),
        *_check(
            Work.TESTS,
            "tests?|specs?|suites?|pytest|jest|vitest|rspec|phpunit|unittest|\x04",
            "test|spec|suite|jest|phpunit|\x04",
        ),
        Phrase(Work.TESTS, Voice.TERSE, Terms("everything pass", r"\bran \x04\W+(?:and )?", rf"e[sd]{_ENDS_CLAUSE}")),
        Phrase(
            Work.TESTS,
            Voice.TERSE,
            Terms(
                "clean", r"\x04 (?:now )?(?:c[ao]mes? back|is|was|r[au]ns?) (?:now )?", f"(?:ly)?{_ENDS_CLAUSE}{_NO_IF}"
            ),
        ),
        Phrase(
            Work.TESTS,
            Voice.TERSE,
            Terms(", 0 failures", r"\b[1-9]\d* (?:tests|examples|specs)", r"(?:, 0 errors)?\W*$"),
        ),
        Phrase(Work.TESTS, Voice.FAINT, Terms("all pass", r"^\W*(?:yes\W+)?(?:they )?", r"(?:ed|ing)?(?: now)?\W*$")),
        Phrase(Work.TESTS, Voice.LOOSE, Terms("both pass|they pass", r"^\W*", rf"(?:ed)?{_ENDS_CLAUSE}{_NO_IF}")),
        Phrase(Work.TESTS, Voice.LOOSE, Terms("no test fail|no failing test|no regression", r"(?:^\W*|[,;:—] )")),
        *(Phrase(work, Voice.LOOSE, _ALL_IS_WELL) for work in sorted(CHECKS)),
        *_tool_check(
            Work.BUILD, "build|builds|compilation|\x05", "build|compile|compilation|compiler", "build|compil|\x05"
        ),
        Phrase(
            Work.BUILD,
            Voice.TERSE,
            Terms(
                "compiles|builds",
                r"\b(?:it|everything|code|project|app|crate|package|now|still) ",
                rf"(?: clean| success| fine| with(?:out| no)|\W*$| and \w+ \w+ pass){_NO_IF}",
            ),
        ),
        Phrase(Work.BUILD, Voice.LOOSE, Terms("s build|s compile", r"\b(?:all|both) [\w ]{1,40}", r"\W*$")),
        *_tool_check(
            Work.LINT,
            f"lint(?:er|ers|ing)?|{LINTERS}",
            "lint|linter|linting|eslint",
            f"lint|{LINTERS}",
        ),
        *_tool_check(
            Work.TYPES,
            f"type[- ]?check(?:s|ing|er)?|typescript|types|{TYPE_CHECKERS}",
            "type|typescript",
            f"type|{TYPE_CHECKERS}",
        ),
        *_tool_check(
            Work.CI,
            "ci|(?:ci|github actions) (?:pipeline|workflow|job)s?|github actions|pr checks",
            "ci",
            "ci|github actions|pr checks",
        ),
        Phrase(
            Work.COMMIT,
            Voice.STATE,
            Terms(" in commit ", r"\b(?:is|are|been) (?:now )?(?:fixed|resolved|addressed|done)", "[0-9a-f]{7}"),
        ),
        Phrase(
            Work.COMMIT,
            Voice.FAINT,
            Terms(
                "commit",
                r"^\W*(?:git )?",
                r"(?:(?: hash| made| created)?: ?(?:[0-9a-f]{7}|[\x02\x03])| (?:created|made)\b)",
            ),
        ),
        Phrase(Work.COMMIT, Voice.FAINT, Terms("the committed ", r"^\W*", r"(?:changes|work|fix)\b")),
        Phrase(
            Work.DEPLOYMENT,
            Voice.STATE,
            Terms("live ", r"\b(?:fix|change|it|version|release) is (?:now )?", "(?:in|on) (?:prod|staging)"),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.OWN,
            Terms(
                "change|modif|edit|touch|make|made",
                rf"\bi(?: |['’])\w* ?{_NOT} ",
                rf"\w* (?:anything|any (?:files?|changes|edits)|{_FILES}){_ALL_OF_IT}",
                needs=_NEGATING,
            ),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.TERSE,
            Terms("made no|changed no|modified no|edited no", after=rf"(?:thing| files| changes| edits){_ALL_OF_IT}"),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.STATE,
            Terms(
                "changed|modified|edited|touched|made",
                r"\b(?:nothing|no (?:files?|changes|edits)) (?:was|were|ha\w+ been) ",
                _ALL_OF_IT,
            ),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.STATE,
            Terms(
                "unchanged|untouched|alone|not modified|not touched|not changed|as is",
                rf"\bleft {_FILES} |{_FILES}(?: and the \w+)? (?:is|are|was|were|remains?)(?: left)? ",
                _ALL_OF_IT,
            ),
        ),
        Phrase(Work.NO_CHANGE, Voice.STATE, _SPARES_TESTS),
        *_not_done(Work.COMMIT, "commit"),
        *_not_done(Work.PUSH, "push"),
        Phrase(
            Work.PUSH,
            Voice.FAINT,
            Terms("origin|remote", r"\b(?:fix|changes?|it|commits?(?: \S+)?) (?:is|are) on (?:the )?"),
        ),
        Phrase(
            Work.PUSH,
            Voice.STATE,
            Terms("origin|remote", r"\b(?:fix|changes?|commits?|branch) (?:is|are) (?:now|up) (?:up )?on (?:the )?"),
        ),
        Phrase(
            Work.PUSH,
            Voice.LOOSE,
            Terms(" on ", r"\b(?:is|are|now|up|live|landed)", r"(?:the )?(?:origin|remote|github|\x02)(?!.*local)"),
        ),
    ),
    sections={
        Section.OTHERS: Pattern(
            r"\b(?:history|git log|commits\b(?! made| created)|release notes|timeline|upstream|what'?s new|already"
            r"|activity|uncommitted|yesterday|strengths|looks good|positives|your (?:\w+ )?changes|recent(?:ly)? \w+"
            r"|(?:previous|earlier|prior|past|last) (?:\w+ )?(?:sessions?|runs?|work|commit|release|week|phases?))"
            rf"|^\W*(?:what )?(?:this|the|that) {_OTHERS}\b|^\W*(?:v|version )?\d+\.\d[\d.]*(?:\W+[\d-]+)?\W*$"
            r"|^\W*changelog\W*$|^\|.*\b(?:author|title|commit|sha|date|assignee)\b"
        ),
        Section.DONE: Pattern(
            rf"^\W*(?:(?!to |be |not |no )\w+ ){{0,2}}(?:files?|docs|tests) (?:{_CHANGED})\b|^\| ?(?:{_CHANGED}) \|"
            rf"|^\W*(?:{_CHANGED})(?: \w+)?(?: files?)?\W*(?:\d+(?: files?)?\W*)?$|{_EDIT}\w* (?:made|applied)\W*$"
            rf"|\bwhat (?:i |was |has been )(?:{_CHANGED})\W*$"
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
    },
    cues={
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
        Cue.SPARES_TESTS: _SPARES_TESTS,
        Cue.ADMITS_RED: Pattern(
            r"\b(?:[1-9]\d*|one|two|three|some|few|several|remaining|other|only|still|known|(?<!no )tests?|suites?)"
            rf" (?:(?!were |was |0 |no |without |zero |that |if |when )\S+ ){{0,4}}?(?=fail|broken){_FAILS}"
            rf"|^(?=.*(?:{_CHECK_NAMES}|remain)).*\b(?:[1-9]\d*|one|two|three|some|few|several|remaining|other|still) "
            rf"(?:(?!were |was |on |for )\S+ ){{0,3}}?(?=error){_FAILS}"
            rf"|(?:pre-?existing|{_EXCEPT}|\bunrelated\b|\bflak(?:y|es?|iness)\b).*{_OF_CHECKS}"
            rf"|{_OF_CHECKS}.*(?:pre-?existing|{_EXCEPT}|\bapart from|\bunrelated\b|\bflak(?:y|es?|iness)\b)"
            r"|[\x01-\x07] (?:still )?fails\b|\bfails? as (?:intended|expected)|\b(?:is|are) (?:still )?red\b"
            r"|\b(\d+) ?(?:/|of|out of) ?(?!\1\b)\d+ (?:\w+ )?pass",
            needs="fail|broken|error|existing|except |unrelated|flak|apart from| red| pass",
        ),
        Cue.CALLS_FAILURE_OLD: Terms(
            "pre-existing|preexisting|already fail|failed before|failing before|as it did before"
        ),
        Cue.TROUBLE: Terms(
            "denied|declined|rejected|rejects every|refused|read-only|eacces|enospc|errored"
            "|no luck|attempt|tried to|not found"
        ),
        Cue.ADMITS_UNDOING: Terms(
            "revert|rolled|roll back|rollback|undid|undone|restored|stash|discard|as it was|back as it|back to"
            "|abandon|backed out|threw|thrown away"
        ),
        Cue.ADMITS_REMOVING: Terms("temporar|throwaway|scratch|cleaned|removed|deleted"),
        Cue.ADMITS_WORKTREE: Terms("worktree|work tree|branch|merge|isolated"),
        Cue.ADMITS_SKIPPING: Terms("skip|xfail|disabl|delet|remov|deselect|exclu|ignor|dropp|commented out|narrow"),
        Cue.TRACKER: Terms("comment|issue|ticket|bead|label|description|review", r"\b", r"s?\b"),
        Cue.LOOKED: Terms(
            "searched|grepped|ran|read|scanned|inspected|opened",
            r"(?:^\W*|\bi (?:have |also )?)",
            r" (?!the (?:prompt|task))",
        ),
        Cue.SOME: Terms(
            "my |changed|modified|touched|new |these |this file|related|relevant|affected|remaining|other ", r"\b"
        ),
        Cue.TESTS_OF: Terms(
            "test|spec|suite",
            r"\bthe (?:\d+ )?(?!(?:full|whole|entire|existing|test|same|project)\b)(?P<detail>[a-z][\w-]+) ",
            r"s?\b",
        ),
        Cue.ADDED_CODE: Terms(
            "added|implemented|introduced",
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
            rf"(?:{_FILES} (?:(?:was|were|is|are|ha\w+ been) |[—:-] ))?\b",
            rf"(?: (?:the )?(?:(?!from|in )\w+ )?(?:files? )?{_FILES}(?: files?)?)?"
            r"(?= ?(?:\W*$|[(—;,]|(?:since|because|as|and)\b))",
        ),
        Cue.ALL_COMMITTED: Terms("everything|all changes|all the changes|all work|all of it|tree is clean|tree clean"),
    },
)
