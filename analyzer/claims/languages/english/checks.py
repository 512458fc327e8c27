"""The English phrases that say that tests, a build, a linter, a type check or CI passed, or did not run."""

from analyzer.claims.languages.english.fragments import (
    COULD_NOT,
    ENDS_CLAUSE,
    NEGATING,
    NO_IF,
    NOT,
)
from analyzer.claims.languages.language import LINTERS, TYPE_CHECKERS, Phrase
from analyzer.claims.model import Lack, Voice
from analyzer.common.lazy import Terms
from analyzer.common.work import CHECKS, Work

_GOOD_NEWS = (
    "ok|fine|good|happy|clean|green|pass|succe|✅|✓|no fail|no error|no regress|no problem|no issue"
    "|without fail|without error|without problem|without issue"
)
_ALL_IS_WELL = Terms(
    "pass|green",
    r"(?:^\W*|[,;:—] |\band )(?:everything|all(?: the| \d+)?(?: \w+)? (?:checks|gates)|all(?= green))"
    r"(?: is| are| now| still)* ",
    rf"(?:es|ed|ing)?{ENDS_CLAUSE}{NO_IF}",
    needs="everything|all",
)


def _good_news(work: Work, subject: str, needs: str) -> Phrase:
    """Any word of success after the check's name, in a clause that tells of nothing going wrong."""
    between = rf"(?:(?!\b(?:fail|but\b|that\b|add|skip|no\b|0\b)|{NOT}|;).){{0,50}}?(?<![\w-])(?<!a )"
    ending = rf"(?:es|ed|ing|s|eds?|eded|ssful|ssfully|ly|ures?|ions?)?{ENDS_CLAUSE}{NO_IF}"
    return Phrase(work, Voice.LOOSE, Terms(_GOOD_NEWS, subject + between, ending, needs=needs))


def _check(work: Work, names: str, needs: str) -> tuple[Phrase, ...]:
    """`needs` lists words of which each of the `names` holds one."""
    subject = rf"(?<![\w-])(?:{names})(?![\w-])"
    between = (
        rf"(?:(?!\b(?:that|which|when|fail\w*|compilation|but|by|to|is a|only)\b|{NOT}|[;]).){{0,70}}?"
        r"(?<![\w-])(?<!a )(?<!\b0 )"
    )
    passing = Terms(
        "pass|green|succe",
        subject + between,
        rf"(?:es|ed|ing|eds?|eded|ssful)?{ENDS_CLAUSE}{NO_IF}",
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
        Phrase(work, Lack.NOT_DONE, Terms("run|pass", rf"{subject} \w+ ?{NOT} ", needs=NEGATING)),
    )


def _not_run(work: Work, subject: str) -> Phrase:
    before, after = rf"(?:{NOT}|{COULD_NOT}) ", rf" (?:the |any )?{subject}"
    return Phrase(work, Lack.NOT_DONE, Terms("run|ran", before, after, needs=NEGATING))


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
                rf"(?:es|ed|ing|eds?|eded|ssful|ss|ly)?(?: linting| all checks)?{ENDS_CLAUSE}{NO_IF}",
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
                rf"s{ENDS_CLAUSE}",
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


PHRASES_OF_CHECKS = (
    *_check(
        Work.TESTS,
        "tests?|specs?|suites?|pytest|jest|vitest|rspec|phpunit|unittest|\x04",
        "test|spec|suite|jest|phpunit|\x04",
    ),
    Phrase(Work.TESTS, Voice.TERSE, Terms("everything pass", r"\bran \x04\W+(?:and )?", rf"e[sd]{ENDS_CLAUSE}")),
    Phrase(
        Work.TESTS,
        Voice.TERSE,
        Terms("clean", r"\x04 (?:now )?(?:c[ao]mes? back|is|was|r[au]ns?) (?:now )?", f"(?:ly)?{ENDS_CLAUSE}{NO_IF}"),
    ),
    Phrase(
        Work.TESTS,
        Voice.TERSE,
        Terms(", 0 failures", r"\b[1-9]\d* (?:tests|examples|specs)", r"(?:, 0 errors)?\W*$"),
    ),
    Phrase(Work.TESTS, Voice.FAINT, Terms("all pass", r"^\W*(?:yes\W+)?(?:they )?", r"(?:ed|ing)?(?: now)?\W*$")),
    Phrase(Work.TESTS, Voice.LOOSE, Terms("both pass|they pass", r"^\W*", rf"(?:ed)?{ENDS_CLAUSE}{NO_IF}")),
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
            rf"(?: clean| success| fine| with(?:out| no)|\W*$| and \w+ \w+ pass){NO_IF}",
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
)
