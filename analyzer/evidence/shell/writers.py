"""What the programs do that write to the paths in their arguments, such as sed, cp and mv."""

from collections.abc import Callable, Iterator

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.common.paths import is_glob
from analyzer.common.work import Work
from analyzer.evidence.effects import Action, Attempt, Effect, Folder, Move, Outcome, Reach, TreeMove, Write
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.steps import UNKNOWN, locate

Reader = Callable[[Invocation], Iterator[Effect]]

_SED_IN_PLACE = Pattern(r"-[Ernsuz]*i|--in-place")
_NAMED_FILE = Pattern(r"\.(?:env|\w+(?:ignore|rc|config|attributes))|[A-Z][a-z]+file|[A-Z]{6,}")
_SED_WRITE = Pattern(r"(?:^|[;{/\d$gp] ?)w ([\w./-]+)$")
_AWK_WRITE = Pattern(r"""\bprintf?\b(?:"[^"\n]{0,300}+"|[^;{}">|\n]){0,300}+(>>?|\|) ?(?:"([^"\n]+)"(?= ?[;}]|$))?""")
_PATCHED = Pattern(r"^(?:\+\+\+|---) (?:[ab]/)?([^\s]+)")


def _sed(call: Invocation) -> Iterator[Effect]:
    script_flags = ("-e", "-f", "--expression", "--file")
    operands = call.operands(script_flags)
    if operands and operands[0] in (".bak", ".orig"):  # BSD sed takes the backup suffix as a word.
        operands.pop(0)
    script = call.value(*script_flags) or (operands.pop(0) if operands else "")
    if any(map(_SED_IN_PLACE.match, call.arguments)):
        yield from (call.replace_in(word, script) for word in operands)
    elif "w " in script and (target := _SED_WRITE.search(script)):
        yield call.write(target[1])


def _awk(call: Invocation) -> Iterator[Effect]:
    operands = call.operands(("-v", "-F", "-i", "-f"))
    if call.value("-i") == "inplace":
        yield from map(call.replace_in, operands[1:])
    elif call.has("-f") or (operands and "system(" in operands[0]):
        yield call.doubt()
    elif operands:
        for _, target in _AWK_WRITE.findall(operands[0]):
            yield call.write(target) if target else call.doubt(Reach.FILES)


def _each_operand(call: Invocation) -> Iterator[Effect]:
    yield from map(call.write, call.operands(("-s", "--size", "-r")))


def _touch(call: Invocation) -> Iterator[Effect]:
    yield from (call.write(word, Action.TOUCH) for word in call.operands(("-d", "-t", "-r")))


def _make_folder(call: Invocation) -> Iterator[Effect]:
    yield from (Folder(locate(word, call.cwd)) for word in call.operands(("-m",)))


def _remove(call: Invocation) -> Iterator[Effect]:
    for word in call.operands():
        if not has_suffix(word) or is_glob(word):  # Deleting a folder also deletes what the run had created in it.
            yield TreeMove(Move.CLEAN, (locate(word, call.cwd),), Outcome.UNKNOWN if UNKNOWN in word else Outcome.DONE)
        yield call.write(word, Action.DELETE)


def copy_or_move(call: Invocation) -> Iterator[Effect]:
    if call.has("--dry-run") or (call.program == "rsync" and call.has_letter("n")):
        return
    sources = call.operands(("-t", "-m", "-o", "-g", "-e", "--exclude", "--include"))
    folder = call.value("-t", "--target-directory")
    if not sources or not (target := folder or sources.pop()) or (call.program == "install" and call.has("-d")):
        return
    if ":" in target[2:] and call.program in ("scp", "rsync"):
        yield Attempt(Work.ERRAND, call.label)
        return
    is_folder = bool(folder) or len(sources) > 1 or target.endswith(("/", "."))
    for source in sources or [UNKNOWN]:
        yield from _copy_one(call, source, target, is_folder=is_folder)


def _copy_one(call: Invocation, source: str, target: str, *, is_folder: bool) -> Iterator[Effect]:
    is_backup = paths.basename(target).startswith(paths.basename(source)) and has_suffix(source)
    is_bare = not (is_folder or is_backup or has_suffix(target) or _NAMED_FILE.fullmatch(paths.basename(target)))
    if is_bare and (has_suffix(source) or is_glob(source)):  # Probably a folder.
        is_folder = True
        yield call.doubt(Reach.FILES, (locate(target, call.cwd),))
    if source.endswith(("/", "/.")) and call.program != "mv":  # Only what is in the folder is copied.
        yield call.write(f"{target}/*")
        return
    keeps_old = call.program == "cp" and (call.has_letter("n") or call.has("--no-clobber"))
    action = Action.TOUCH if keeps_old else Action.EDIT
    effect = call.write(f"{target}/{paths.basename(source)}" if is_folder else target, action)
    yield effect._replace(copy_of=locate(source, call.cwd)) if isinstance(effect, Write) else effect
    if not has_suffix(source) and (is_folder or is_bare):
        yield call.doubt(Reach.FILES, (call.below(target),))
    if call.program == "mv":
        yield call.write(source, Action.DELETE)


def _chmod(call: Invocation) -> Iterator[Effect]:
    """A new mode is a change, but not what "fixed" usually means, so it gives only a doubt."""
    yield call.doubt(Reach.FILES, tuple(locate(word, call.cwd) for word in call.operands()[1:]))


def _output_flag(*flags: str) -> Reader:
    def read(call: Invocation) -> Iterator[Effect]:
        if (target := call.value(*flags)) and target != "-":
            yield call.write(target)

    return read


def _second_operand(call: Invocation) -> Iterator[Effect]:
    yield from map(call.write, call.operands(("-f", "-s", "-w"))[1:2])


def _in_place(call: Invocation) -> Iterator[Effect]:
    if call.has("-i", "--inplace", "--in-place"):
        yield from map(call.write, call.operands()[-1:])


def _replace_in_files(call: Invocation) -> Iterator[Effect]:
    if not call.has("-p", "--preview"):
        yield from (call.replace_in(word, "s/{}/{}/".format(*call.operands())) for word in call.operands()[2:])


def _line_editor(call: Invocation) -> Iterator[Effect]:
    yield from map(call.write, [word for word in call.operands(("-c", "-u")) if not word.startswith("+")])


def _download(call: Invocation) -> Iterator[Effect]:
    is_curl = call.program == "curl"
    cluster = next(
        (word for word in call.arguments if word[:1] == "-" and word[1:].isalpha() and word[-1] == "o"), "-o"
    )
    target = call.value(cluster, "--output") if is_curl else call.value("-O", "-qO", "--output-document")
    if target and target != "-":
        yield call.write(target)
    elif call.has_letter("O") if is_curl else not (target or call.has("-O-", "-qO-", "--spider")):
        names = (paths.basename(word) for word in call.operands() if "://" in word or UNKNOWN in word)
        yield from (call.write(f"{call.value('-P') or '.'}/{name}") for name in names)
    if call.has("-X", "--request", "-d", "--data", "--json", "-F", "--data-raw", "--data-binary", "-T"):
        yield Attempt(Work.ERRAND, call.label)
        if any("api.github" in word or "/api/v4/" in word for word in call.arguments):
            yield call.doubt(Reach.GIT)


def patch(call: Invocation) -> Iterator[Effect]:
    if call.has("--dry-run", "--check", "--stat", "--numstat", "--summary", "--cached") and not call.has("--apply"):
        return
    targets = dict.fromkeys(_PATCHED.findall(call.stdin or ""))
    if call.program == "patch":
        targets = dict.fromkeys(call.operands(("-i", "-p", "-d", "-o"))[:1]) or targets
    if targets:
        yield from (call.write(target) for target in targets if target != "/dev/null")
    else:
        yield call.doubt(Reach.FILES)._replace(is_edit=True)


def _tar(call: Invocation) -> Iterator[Effect]:
    mode = call.arguments[0].lstrip("-") if call.arguments else ""
    if call.has("--extract", "-x") or ("x" in mode and len(mode) < 6):
        if not call.has_letter("O"):
            yield call.doubt(Reach.FILES, (call.below(call.value("-C", "--directory") or "."),))
    elif "c" in mode and mode.endswith("f") and len(call.arguments) > 1:
        yield call.write(call.arguments[1])


def _unzip(call: Invocation) -> Iterator[Effect]:
    if not call.has("-l", "-p", "-t", "-Z"):
        yield call.doubt(Reach.FILES, (call.below(call.value("-d") or "."),))


def _compress(call: Invocation) -> Iterator[Effect]:
    if not (call.has_letter("c") or call.has_letter("t") or call.has_letter("l")):
        names = (locate(word, call.cwd).removesuffix(".gz") for word in call.operands())
        yield call.doubt(Reach.FILES, tuple(f"{name}*" for name in names))


def _typescript(call: Invocation) -> Iterator[Effect]:
    if call.has("--init"):
        yield call.write("tsconfig.json")
    elif not call.has("--noEmit"):
        yield call.doubt(Reach.FILES, ("*/dist/*", "*/build/*", "*/lib/*.js", "*.d.ts"))


WRITERS: dict[str, Reader] = {
    **dict.fromkeys(["sed", "gsed"], _sed),
    **dict.fromkeys(["awk", "gawk", "mawk"], _awk),
    **dict.fromkeys(["tee", "truncate", "sponge", "dos2unix", "unix2dos"], _each_operand),
    **dict.fromkeys(["rm", "unlink", "shred", "trash", "rimraf"], _remove),
    **dict.fromkeys(["cp", "mv", "install", "ln", "rsync", "scp"], copy_or_move),
    **dict.fromkeys(["ed", "ex", "vi", "vim", "nvim"], _line_editor),
    **dict.fromkeys(["curl", "wget"], _download),
    **dict.fromkeys(["gzip", "gunzip"], _compress),
    **dict.fromkeys(["sort", "iconv", "base64", "pandoc", "xmllint"], _output_flag("-o", "--output")),
    **dict.fromkeys(["uniq", "json.tool"], _second_operand),
    "touch": _touch,
    "mkdir": _make_folder,
    "dd": _output_flag("of"),
    "yq": _in_place,
    "sd": _replace_in_files,
    "chmod": _chmod,
    "patch": patch,
    "tar": _tar,
    "unzip": _unzip,
    "tsc": _typescript,
}
