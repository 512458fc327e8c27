"""What code may do when it is given to an interpreter on the command line or in a here-document."""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern
from analyzer.evidence.effects import Effect, Reach
from analyzer.evidence.shell.arguments import Invocation
from analyzer.evidence.shell.steps import UNKNOWN

_TARGET = r"""(?:[rb]?(?P<quote>['"])(?P<path>[^'"\n{}$]{1,300})(?P=quote)|(?P<name>\$?\w{1,60}))"""
_MODE = r"""\s*,\s*(?:mode=)?['"](?:[wax]|r\+|rb\+)"""
# Calls that write to the path that they are given.
_AIMED_WRITES = [
    Pattern(rf"\bf?open\(\s*{_TARGET}{_MODE}"),
    Pattern(rf"\bPath\(\s*{_TARGET}\s*\)\.write_(?:text|bytes)\("),
    Pattern(r"(?<![\w.)])(?P<path>(?!))?(?P<name>\w{1,60})\.write_(?:text|bytes)\("),
    Pattern(rf"(?:(?:write|append)(?:Text)?File(?:Sync)?|file_put_contents|File\.write|Bun\.write)\(\s*{_TARGET}\s*,"),
]
_ANY_WRITE = Pattern(
    r"""\bf?open\b(?:[^\n]{0,200}?[,(]\s*(?:mode=)?['"](?:[wax][bt+]{0,2}|rb?\+|>{1,2}[^'"\n]{0,200})['"])"""
    r"|\.write_(?:text|bytes)\(|(?:write|append)(?:Text)?File|file_put_contents|(?:File|Bun|IO)\.write"
)
# Calls whose reach cannot be read off their arguments.
_ACTS = Pattern(
    r"subprocess|child_process|shutil|fileinput|FileUtils|runpy|createWriteStream|Artisan::|\.to_(?:csv|json|excel|parquet)"
    r"|\b(?:system|popen|spawn|exec|eval|shell_exec|passthru|proc_open|unlink|rename|rmtree|rmdir|copyFile|truncate"
    r"|symlink|chdir|touch|extract|urlretrieve|main|run|save|generate|migrate|build|fix|apply|patch|update|sync|install"
    r"|write_(?!text|bytes)|dump_|export)\w{0,40}\s?\(|\b(?:os|fs|File)\.(?:remove|replace|rm|cp|delete)|\bunlink\b|\bcopy\([^)]"
)
_LIBRARY_WRITE = Pattern(r"(?<!stdout)(?<!stderr)(?<!buffer)\.write\(")
# A call with no arguments whose result is dropped is made for its effect.
_BARE_CALL = Pattern(r"(?:^|;) {0,40}(?!print)[\w.]{1,80}(?<!close)\(\) *(?:;|$)")
_REPLACES = Pattern(r"\.(?:replace(?:All)?|g?sub)\(|str_replace\(")
_CHECKS_ITS_MATCH = Pattern(r"\b(?:assert|raise|throw|exit|abort|die)\b")
_PLAIN_REPLACEMENT = Pattern(
    r"""\.replace(?:All)?\((['"])(?P<old>[^\n]{1,300}?)\1, ?(['"])(?P<new>[^\n]{1,300}?)\3[,)]"""
)
_REPORT_OF_A_MATCH = Pattern(
    r"""^( {0,20})if \w{1,60} in \w{1,60}:\n(?:\1 .*\n){1,10}?\1 +print\((['"])(?P<report>[^'"{\n]{4,200})\2\)"""
)
_BINDING = Pattern(
    r"""(?<![\w$.])(\$?\w{1,60}) ?= ?(?:(?:pathlib\.)?Path\()?(?:(['"])([^'"\n{}$]{1,300})\2\)?\s*(?:;|$))?"""
)


def inline_effects(call: Invocation, code: str) -> Iterator[Effect]:
    """Yield the effects of inline code. Code with no call that writes or runs anything is assumed only to read."""
    doubt = call._replace(arguments=["(inline script)"]).doubt()
    if code.strip() == UNKNOWN or _ACTS.search(code) or ("import " in code and _BARE_CALL.search(code)):
        yield doubt
    if not (writes := len(_ANY_WRITE.findall(code))):
        if _LIBRARY_WRITE.search(code):
            yield doubt._replace(reach=Reach.FILES)
        return
    bound = _bindings(code)
    targets = [found["path"] or bound.get(found["name"]) for aimed in _AIMED_WRITES for found in aimed.finditer(code)]
    known = [target for target in targets if target]
    is_blind = _REPLACES.search(code) and not _CHECKS_ITS_MATCH.search(code)
    for target in dict.fromkeys(known):
        yield call.replace_in(target, _as_substitution(code), _report(code)) if is_blind else call.write(target)
    if len(known) < writes:
        yield doubt._replace(reach=Reach.FILES)


def _as_substitution(code: str) -> str:
    """The first replacement of one plain string by another, in the syntax of sed."""
    found = _PLAIN_REPLACEMENT.search(code)
    return "s/{}/{}/".format(*(found[part].replace("/", "\\/") for part in ("old", "new"))) if found else ""


def _report(code: str) -> str | None:
    """What the script prints in the branch that it takes only if it finds the old text."""
    found = _REPORT_OF_A_MATCH.search(code)
    return found["report"] if found else None


def _bindings(code: str) -> dict[str, str]:
    """Variables that are set once, to a path."""
    values: dict[str, str] = {}
    for name, _, value in _BINDING.findall(code):
        values[name] = "" if name in values else value
    return values
