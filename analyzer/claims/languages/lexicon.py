"""Enough English words to see that a sentence is English, so that no other language need be loaded for it."""

from functools import lru_cache

from analyzer.common.lazy import Pattern, words

# A sentence that is rich in these is English, whatever else it holds.
FUNCTION_WORDS = words(
    """the and of to is are for with that this it not from by be have has been were but which when now all if can you
    your we they its there these those than then should would could does did only into each both any what how"""
)
# These words are evidence of English. A word that is also common in another language belongs in the next list.
ENGLISH = FUNCTION_WORDS | words(
    """about above across add after again against ahead allow along already always another answer anything aren't around
    ask at available avoid away back bad because before begin behavior behaviour behind below best better between big
    block body book bottom break bring broken built call can't cannot case catch clean clear close common couldn't count
    cover create current day deep default dependency design detail didn't doesn't don't done down draft drop during
    early easy edge eight either else empty end enough ensure entry even ever every everything example except expect
    fail failure false few field find finish first five flow follow found four free fresh full further gap get give go
    goal good got great green group had half handle happy hard health hello help her here here's high him his hit hold
    however i i'd i'll i'm i've include instead isn't it's item just keep kept key kind know known large last late later
    latest layer least leave left less let let's level life like line little load long look low made make many match may
    maybe mean might minor more most move much must my need never new next nice nine none nothing number off often okay
    old once one open order other our out over overview own passed passing path people perfect pick please pretty
    purpose put quick ran rate read ready real reason rename replace reply require response result return right risk
    rule run safe same save say scope search second see seem send sent seven she short show side since single six size
    skip slow small some something soon sorry speed split start state stay step still stop store success such summary
    support sure take task tell ten thank that's their them there's thing think third three through time today too took
    top track true try turn two under until up upon us user value verify very view wait want wasn't way week welcome
    well went where whether while who whole why within without won't word work write written wrong wrote yes yet"""
)
# These words are evidence of no language: programmers borrow them everywhere, or another language has them too.
SHARED = words(
    """a access act action active adapter admin agent ago ai alert alias alpha also am an api app area args argument
    array arrive art as assert assume async audio audit auth auto backend backoff backup bar base bash batch baz
    benchmark beta bit blame boolean bot box branch browser buffer bug bugfix build bundle bus button byte cache caching
    café callback cap card care cargo cause change changelog check checkout ci class cli client cloud cluster cmd code
    codex comma command comment commit committer compare compilation compile complete component condition config
    configuration configure console constant consumer container context continue control converter cookie copies core
    correct correction creation criteria cron crypto css cut dashboard data database date db debug decide declare def
    define delete delta demo dep dependabot deploy describe description dev diff dir divide do doc docker docstring
    document documentation dot driver due echo edit edition email emoji endpoint engine ensemble env errata error escape
    eslint etc event examine excellent exception execute exit explore explorer export expose extension extra extraction
    fall fallback far fast favor façade feature file filter final fine fit fix fixture flag flaky fmt folder foo form
    format formula framework frontend fs function gamma gem general git github gitlab global gotcha gun ha handler hash
    head header helper hex hi hook hop host hot hotfix html http hub hypotheses id idea identifier ignore image impact
    implementation implementer import impossible in index indices info infra init initial input install instant int
    intact integration interface intro introduce inverse io issue java javascript jest job journal js json kb label
    lambda layout lgtm lib limit limiter link lint linter linting list listen local lock log logger logging login logo
    loop lost lot macro main major manual map markdown master max mb me media memo menu merge merger message met
    metadata method middleware migration min mock mod mode model modification modifier module moment monorepo ms mypy
    name nav naïve net nil nit no node nope nor normal normalise note npm null object observe observer odd offset oh ok
    on online onto ops opt option or org origin original output overflow package page param parameter parse parser
    parsing part pass password patch payload per performance permission phase pin ping pip pipeline place plan plane
    plugin plus pnpm pod point pong pool pop port position post poster pr pre precedent precise prepare present pro
    probe problem process prod production project prompt propose proposition prove proxy public pull push py pytest
    python query question queue quite quota ratio raw react readme rebase record red redis reduce ref refactor
    refactoring reference refuse regex regression release remote remove render rendering replica repo report repository
    reproduce request resolve resolver rest restructure resume retro retry review revise revision rollback root route
    router routing row ruff runner runtime rust résumé saw scenario schema script sdk section sed sense server service
    session set setup sha shell sig signal simple simplification sit site slack snapshot so socket solution source spec
    sql src stable stack stand standard stash status stream string structure stub style subagent suggestion suite sum
    super suppression sync system tab table tag target tax team template terminal test testing text thread ticket tie
    timeout timestamp tip todo token tool total touch trace tracer tries tsc type typecheck typescript typo ui unit
    update upgrade upload upstream url use util uv validation var variable verdict verification verifier version vet via
    video vs warning was web webhook widget wiki will win worker workflow workspace worktree wrapper yaml yarn yep
    zero"""
)
_ENGLISH_ENDINGS = tuple(
    "ed ing ings ly ness less ful ity ities ship ous ify ight ancy ency ory ary ories ncies".split()
)
# Few English words outside the lists have three letters or fewer, end in a full vowel, or hold these letters.
_FOREIGN_SHAPE = Pattern(
    r"^(?=.*[aeiouy]).{2,3}$|(?:[aiouvj]|[ao]s|[aeo]z|ung|ungen|[bhkjz]en|kan|[aeu]ng|[aeiu]h|[^bdfprwe]ig|ige|ede)$|aa|ii|uu|ij|kk|j[^aeiou]|[csr]z|z[^aeioyzl]"
    r"|kt|lijk|nya|^meng|^[a-z]{1,2}'[a-z]{2}|[^\x00-\x7f]"
)


def _is_among(word: str, listed: frozenset[str]) -> bool:
    """Return whether the word is listed, as it stands or without a plural or possessive ending."""
    if word in listed:
        return True
    has_long_ending = word.endswith(("'s", "ses", "xes", "hes"))
    return word[-1] == "s" and len(word) > 3 and (word[:-1] in listed or (has_long_ending and word[:-2] in listed))


@lru_cache(maxsize=4096)
def is_shared(word: str) -> bool:
    return _is_among(word, SHARED)


@lru_cache(maxsize=4096)
def is_english(word: str) -> bool:
    return _is_among(word, ENGLISH) or (len(word) > 4 and word.endswith(_ENGLISH_ENDINGS) and word.isascii())


def looks_foreign(word: str) -> bool:
    """Return whether an unlisted word has a foreign shape. Most unlisted words are only rare English ones."""
    return _FOREIGN_SHAPE.search(word) is not None
