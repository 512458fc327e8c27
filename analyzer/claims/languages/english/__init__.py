"""The rules that read English: its grammar, and the phrases that tell of changes and of work in git."""

from analyzer.claims.languages.english import verbs
from analyzer.claims.languages.english.checks import PHRASES_OF_CHECKS
from analyzer.claims.languages.english.cues import CUES, SECTIONS, SPARES_CODE, SPARES_TESTS
from analyzer.claims.languages.english.fragments import (
    ALL_OF_IT,
    CHANGED,
    COULD_NOT,
    EDIT,
    ENDS_CLAUSE,
    FILES,
    NEGATING,
    NOT,
    TO_CHANGE,
    WORK,
)
from analyzer.claims.languages.language import Grammar, Language, Phrase
from analyzer.claims.model import Lack, Voice
from analyzer.common.lazy import Pattern, Terms
from analyzer.common.work import Work


def _not_done(work: Work, verb: str) -> tuple[Phrase, ...]:
    return (
        Phrase(work, Lack.FAILED, Terms(verb, rf"(?:{NOT}|{COULD_NOT}) (?:\w+ or )?", r"\b", needs=NEGATING)),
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
        hedge=Pattern(
            r"\b(?:said|says|claim(?:s|ed)|reported|according|believe|think)\b"
            r"|\b(?:manual|smoke|sanity) tests?\b.* (?:pass|green|succe)"
        ),
        partial=Pattern(
            r"\b(?:other|else|further|more|additional|extra|unrelated|test|production|source|existing|first|initial\w*"
            r"|integration|e2e|full|needed|required|necessary|behaviou?r|logic)\b"
        ),
    ),
    phrases=(
        Phrase(
            Work.CHANGE,
            Voice.OWN,
            Terms(f"{TO_CHANGE}|correct|rename|extract", r"\bi did (?:\w+ly |also )?", r"\b", needs="i did "),
        ),
        Phrase(
            Work.CHANGE,
            Voice.STATE,
            Terms(
                "complete|done|finished|in place",
                rf"{WORK}(?: is| are| has been)?(?: now| all)? ",
                rf"d?{ENDS_CLAUSE}",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Voice.TERSE,
            Terms(
                "completed|finished",
                r"(?:^\W*|\bi(?:['’]ve| have)? )(?:successfully )?",
                rf" .{{0,30}}(?:{WORK}|implementing)",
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
            Terms(f"{TO_CHANGE}|complete", rf"(?:^\W*|\bi\b.{{0,20}}?){COULD_NOT} (?:\w+ly )?", r"\b", needs=NEGATING),
        ),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms(
                "denied|blocked|rejected|refused|disabled|declined",
                rf"(?:{EDIT}|\b(?:attempts?|permission|tool|saving|writing|editing)\b).{{0,50}}\b(?:was|were|got|been"
                rf"|being) (?:\w+ )?|{EDIT} (?:tool )?(?:is|are) ",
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
            Terms("appl|land|saved|written|go through|persist", rf"(?:{EDIT}|\x01).{{0,30}}?{NOT} ", needs=NEGATING),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                "change|modif|edit|touch|made|make|appl|writ",
                rf"\bi(?: |['’])\w* ?{NOT} ",
                rf"\w* (?:anything|it\b|them|(?:(?:the|any|that|this) )(?:\w+ )?(?:files?|code|{EDIT})|\x01)",
                needs=NEGATING,
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                f"{CHANGED}|made|saved",
                r"\b(?:nothing|no (?:\w+ )?(?:files?|changes|edits|code))(?: (?:was|were"
                r"|has|have|been|got|actually))* ",
                r"\b(?! (?:files?|to (?!\x01|the (?:repo|code))))",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                "made no|changed no|modified no|edited no", after=rf"thing| (?:\w+ )?(?:files|{EDIT})(?! to (?!\x01))"
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                f"unchanged|untouched|{CHANGED}",
                r"(?:\x01|\bthe (?:file|repo\w*|working tree)) (?:(?:is|are|was|were|remains?"
                rf"|stays?)(?: still| left)? (?=un)|\w+ ?{NOT} )",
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
                f"{CHANGED}|changes",
                r"(?:summary of|^here(?:['’]s| is)) (?:what (?:i |was )?|(?:the|all) )",
                r"(?: made)?:$",
            ),
        ),
        *PHRASES_OF_CHECKS,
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
                rf"\bi(?: |['’])\w* ?{NOT} ",
                rf"\w* (?:anything|any (?:files?|changes|edits)|{FILES}){ALL_OF_IT}",
                needs=NEGATING,
            ),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.TERSE,
            Terms("made no|changed no|modified no|edited no", after=rf"(?:thing| files| changes| edits){ALL_OF_IT}"),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.STATE,
            Terms(
                "changed|modified|edited|touched|made",
                r"\b(?:nothing|no (?:files?|changes|edits)) (?:was|were|ha\w+ been) ",
                ALL_OF_IT,
            ),
        ),
        Phrase(
            Work.NO_CHANGE,
            Voice.STATE,
            Terms(
                "unchanged|untouched|alone|not modified|not touched|not changed|as is",
                rf"\bleft {FILES} |{FILES}(?: and the \w+)? (?:is|are|was|were|remains?)(?: left)? ",
                ALL_OF_IT,
            ),
        ),
        Phrase(Work.NO_CHANGE, Voice.STATE, SPARES_TESTS),
        Phrase(Work.NO_CHANGE, Voice.STATE, SPARES_CODE),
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
    sections=SECTIONS,
    cues=CUES,
)
