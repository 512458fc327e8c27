"""The word lists of English. Verbs are given in the past, with the participle where it differs."""

from analyzer.common.lazy import words

FIXING = words("fixed corrected patched repaired resolved solved addressed")
AUTHORING = words("wrote written created generated saved drafted authored scaffolded")
# What is added, removed or moved is content; the file that it goes to or from is what changes.
PLACING = words("added removed deleted dropped inserted appended moved extracted renamed replaced swapped stripped")
# These speak of code whatever their object is.
PROGRAMMING = words(
    "fixed patched implemented reimplemented refactored edited modified renamed bumped reformatted rewrote rewritten"
)
# These tell of a change unless their object lies outside the project.
EDITING = (FIXING | AUTHORING | PROGRAMMING | PLACING - {"dropped", "extracted"}) | words(
    """updated changed reworked revised adjusted tweaked upgraded downgraded migrated converted simplified
    restructured reorganized applied wrapped guarded hardened reverted improved optimized tightened overwrote
    overwritten regenerated recreated ported reworded redesigned restyled tidied backported uncommented"""
)
# These tell of a change only when their object is a file or a piece of code.
TOUCHING = words(
    """made built set put split copied cleaned formatted documented configured wired hooked enabled disabled raised
    lowered increased reduced expanded recorded translated annotated restored exposed registered defined commented
    handled covered filled trimmed capped marked dropped extracted consolidated introduced switched extended pinned
    flipped inverted eliminated reordered unified relaxed clamped debounced throttled cached escaped sanitized
    normalized rounded bounded limited restricted gated silenced stubbed mocked hoisted inlined flattened widened
    shortened doubled initialized deprecated parameterized memoized decoupled deduplicated gave taught compiled"""
)
# These verbs change nothing. Any other verb that follows "I" may tell of a change.
LOOKING = words(
    """read checked searched ran found looked reviewed examined analyzed analysed verified confirmed inspected traced
    explored investigated scanned surveyed compared counted summed tested tried attempted wanted needed noticed saw
    identified located listed used called asked started stopped planned proposed suggested recommended assumed expected
    considered decided skipped left kept did went got failed reproduced followed focused mapped measured grepped opened
    launched spawned delegated dispatched fetched pulled loaded audited evaluated assessed validated observed discovered
    spotted mentioned described explained summarized noted flagged prepared finished completed received encountered
    missed staged waited gathered collected studied outlined hit reached lacked requested intended
    cited quoted avoided worked figured"""
)
PROJECT_NOUNS = words(
    """change edit fix patch guard command page form modification import function method helper class module
    component endpoint script docstring timeout file annotation parameter argument field flag hook handler middleware
    constant code test spec logic check validation handling support config configuration setting default option bug
    typo type interface schema migration route dependency variable documentation doc readme feature implementation
    button style query model service workflow line case retry logging"""
)
# A change to these is not a change to a file.
OUTSIDE_NOUNS = words(
    """issue ticket pr request mr label milestone branch tag release reviewer assignee commit stash worktree container
    pod cluster bucket database db card bead todo thread conversation"""
)
TRACKERS = words("issue ticket pr pull mr jira linear github gitlab slack thread notion confluence")
TRACKER_NOUNS = words("comment description title status body note reply review summary")
# What an agent "writes" or "creates" may be the answer itself.
ANSWER_NOUNS = words(
    """summary list plan analysis overview table breakdown outline explanation answer response review comparison
    proposal draft example snippet suggestion recommendation checklist diagram timeline message"""
)
WORK_NOUNS = words(
    """fix change edit patch bug issue problem crash error implementation refactor refactoring migration rename update
    guard feature typo leak regression file code work it this that both all everything"""
)
SYMPTOMS = words("test tests failure failures failing error errors warning warnings spec specs")
POINTERS = words("link links reference references call calls import imports path paths pointer dependency")
AGENTS = words("agent agents subagent subagents sub-agent fixer helper worker executor implementer")

ADVERBS = words("also just now then first next already since all both still again myself ahead gone went not never yet")
AUXILIARIES = words("have has had been was were is are am got be being get gets did do does")
PASSIVE = words("been was were is are am got")
MODALS = words("can could would should will shall may might must to need needs want wants let please")
NEGATIONS = words("no not never nothing neither nor")
CONDITIONS = words("if once when whenever unless whether until assuming suppose how why where")
HEARSAY = words("said says say claimed claims claim reports reported states stated according believe think thought")
HISTORY = words("previously yesterday ago originally upstream someone somebody recently earlier previous prior already")
DETERMINERS = words("the a an this that these those its their my our your each every all both some any")
PLACES = words("in into to at under inside within across throughout")
PREPOSITIONS = PLACES | words("from for with of on by via using as against")
FINITE = words("is are was were has have will would can could should may might must do does did include includes")
HARD_BOUNDARIES = words("; — | but so")
BOUNDARIES = HARD_BOUNDARIES | words(", : ( ) → and then")
SUBORDINATORS = words("because which that since when whenever while where like if after before until though although")
IRREGULAR_PAST = words("ran found read took went made wrote built got saw kept left put set split did sent froze")
