"""The word lists of English. Verbs are given in the past, with the participle where it differs."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


FIXING = _words("fixed corrected patched repaired resolved solved addressed")
AUTHORING = _words("wrote written created generated saved drafted authored scaffolded produced")
# What is added, removed or moved is content; the file that it goes to or from is what changes.
PLACING = _words(
    """added removed deleted dropped inserted appended moved extracted renamed replaced swapped copied inlined
    stripped relocated"""
)
EDITING = (
    FIXING
    | AUTHORING
    | PLACING - {"copied"}
    | _words(
        """updated changed modified edited implemented refactored rewrote rewritten reworked revised adjusted
        tweaked bumped upgraded downgraded migrated converted simplified restructured reorganized reorganised
        consolidated reformatted applied introduced wrapped guarded hardened switched reverted extended improved
        optimized optimised tightened amended overwrote overwritten reimplemented regenerated recreated ported
        deduplicated reworded pinned rebalanced redesigned retuned reconfigured restyled flipped inverted froze
        tidied parametrized un-skipped backported relaxed loosened eliminated uncommented reordered unified
        parameterized vectorized memoized"""
    )
)
# These are changes only when their object is a file or a piece of code.
AMBIGUOUS = _words(
    """made built set put split merged copied cleaned formatted documented configured wired hooked enabled
    disabled raised lowered increased reduced expanded compiled collected recorded archived translated
    annotated sorted restored exposed registered defined declared commented handled covered filled trimmed
    capped turned noted gave taught took threaded plumbed marked decoupled batched"""
)
CODE_NOUNS = _words(
    """change changes edit edits fix fixes guard subcommand command page form modification modifications
    correction corrections adjustment adjustments tweak tweaks update updates improvements import imports
    function functions method methods helper helpers class classes module modules component components
    endpoint endpoints script scripts docstring docstrings timeout file files annotations hints warnings
    directive parameter argument field flag hook handler middleware constant"""
)
# A change to these is not a change to a file.
OUTSIDE_NOUNS = _words(
    """issue issues ticket tickets pr prs pull mr label labels milestone branch branches tag release reviewer
    reviewers assignee commit commits stash worktree container containers pod cluster bucket database db
    card todo todos understanding assessment estimate mind focus attention directory thread threads
    conversation"""
)
TRACKER_WORDS = _words("issue ticket pr pull mr jira linear github gitlab slack thread notion confluence")
TRACKER_NOUNS = _words("comment comments description title status body note reply review summary")
# What an agent "writes" or "creates" may be the answer itself.
ANSWER_NOUNS = _words(
    """summary list plan analysis overview table breakdown outline explanation answer response review
    comparison proposal draft example snippet suggestion recommendations checklist diagram sketch timeline
    message"""
)
IN_THE_ANSWER = _words("below above inline")
SYMPTOMS = _words("test tests failure failures failing error errors warning warnings spec specs")
POINTERS = _words("link links reference references call calls import imports path paths pointer dependency")
WORK_NOUNS = _words(
    """fix fixes change changes edit edits patch bug bugs issue issues problem crash error errors
    implementation refactor refactoring migration rename update updates guard feature typo leak regression
    case it this that both all everything"""
)
AGENTS = _words("agent agents subagent subagents sub-agent fixer helper executor implementer")

ADVERBS = _words(
    """also just now then first next already since all both still again further even myself ahead gone went
    therefore instead not never yet either"""
)
AUXILIARIES = _words("have has had been was were is are am got be being get gets did do does")
PASSIVE = _words("been was were is are am got")
MODALS = _words("can cannot could would should will shall may might must to need needs want wants let please")
NEGATIONS = _words("no not never nothing neither nor")
CONDITIONS = _words("if once when whenever unless whether until assuming suppose provided how why where")
HEARSAY = _words("said says say claimed claims claim reports reported states stated according believe think thought")
HISTORY = _words(
    """previously yesterday ago originally upstream historically someone somebody recently formerly earlier
    previous prior dependabot renovate teammate colleague"""
)
DETERMINERS = _words("the a an this that these those its their my our your each every all both some any")
PREPOSITIONS = _words("in into to at under inside within across throughout from for with of on by via using as")
PLACES = _words("in into to at under inside within across throughout")
FINITE = _words("is are was were has have will would can could should may might must do does did include includes")
BOUNDARIES = _words(", ; : ( ) — | → and but so then")
HARD_BOUNDARIES = _words("; — | but so")
SUBORDINATORS = _words("because which that since when whenever while where like if after before until though although")
IRREGULAR_PAST = _words(
    "ran found read took went made wrote built got saw kept left put set split dug did slept sent began"
)

# "X now <verb>" tells of a change, unless it tells only how things stand.
STATE_VERBS = _words(
    """passes pass fails fail is has was does seems looks appears needs stands shows remains exists sits lives
    contains awaits waits says this its as us status"""
)
BEHAVIOUR_VERBS = _words(
    "return use accept skip ignore reject wrap catch handle validate check raise throw log retry support include read "
    "write send show take call"
)
OWN_WORK_NOUNS = _words("fix fixes edit edits change changes patch commit")
TASK_VERBS = _words("add fix write update implement create remove delete refactor rename replace move extract migrate")
EDIT_NOUNS = _words("edit edits write writes change changes fix patch file files code modifications")
REFUSED = _words("denied blocked rejected refused failed")
# These limit a denial to some of the files.
LIMITING = _words("other else further more additional extra unrelated test production source")
# What may follow the verb in a headline such as "Config updated with…".
AFTER_HEADLINE = _words("successfully with to in at and for during , — : ( ; |") | {""}
DOCUMENTS = _words("spec report notes plan summary analysis guide draft document write-up proposal")
# Changes only when done to something "in" a file: "I clamped qty in price.py". The list is closed,
# since most unknown verbs in that frame tell of looking: "I surveyed the handlers in server.py".
CODING = _words(
    """clamped debounced throttled cached escaped sanitized sanitised normalized normalised rounded bounded
    limited restricted gated silenced suppressed stubbed mocked hoisted nested flattened indented dedented
    shortened lengthened widened doubled halved negated reversed initialized initialised defaulted coerced
    hardcoded deprecated redacted padded prefixed capitalized lowercased uppercased paginated
    parallelized synchronized factored pruned squashed plugged toggled"""
)
FIX_NOUNS = _words("fix change patch")
FINISHED_NOUNS = _words(
    "conversion implementation fix fixes refactor refactoring migration changes edits rename update cleanup"
)

CHANGE_CUES = EDITING | AMBIGUOUS | CODING | FIX_NOUNS | _words("now longer complete completed done finished place my")
TEST_CUES = _words("pass passes passed passing green succeed succeeds succeeded")
GIT_CUES = _words("committed pushed opened submitted raised")
DENIAL_CUES = _words("failed fail fails failing unchanged untouched denied blocked rejected refused")
NEGATING_CUES = _words("not no never nothing unable cannot permission t")  # "t" is what is left of "couldn't".
TITLE_CUES = _words("changes edits fixes modifications accomplished performed touched")
BASE_VERBS = _words("edit write modify change save apply fix update land touch persist make patch create add")
TEST_NOUNS = _words("test tests spec specs suite suites pytest jest vitest rspec phpunit unittest \x04")
