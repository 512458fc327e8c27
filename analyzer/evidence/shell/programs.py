"""Finds what one simple command does if it works.

Wrappers such as `timeout` are removed first, and the program is then passed to the module that knows it.
"""

import re
from collections.abc import Iterator
from fnmatch import fnmatchcase

from analyzer.common.settings import Settings
from analyzer.common.work import Work
from analyzer.evidence.checks.catalogue import BY_COMMAND
from analyzer.evidence.effects import Action, Attempt, Effect, Outcome, Reach
from analyzer.evidence.shell import tables
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.bash import parse_bash
from analyzer.evidence.shell.fates import Fate, fates_of
from analyzer.evidence.shell.forge import forge
from analyzer.evidence.shell.git import git, push_wrapper
from analyzer.evidence.shell.inline import inline_effects
from analyzer.evidence.shell.plain import is_plainly_reading
from analyzer.evidence.shell.risks import risks_of
from analyzer.evidence.shell.steps import UNKNOWN, Step, UnreadableError
from analyzer.evidence.shell.tasks import formatting, manifest_edit, project_tasks, test_run, tool_run, work_named
from analyzer.evidence.shell.writers import WRITERS

SHELLS = frozenset({"bash", "sh", "zsh", "dash"})
# Each interpreter, with its flags that take code.
_INTERPRETERS = {
    "python": ("-c",),
    **dict.fromkeys(["node", "tsx", "ts-node", "bun"], ("-e", "--eval", "-p", "--print")),
    **dict.fromkeys(["perl", "ruby"], ("-e", "-E", "-pe", "-ne", "-lne", "-lane", "-ane", "-0pe", "-0777pe", "-pie")),
    "php": ("-r",),
}
_ALIASES = {"py": "python", "pypy": "python", "nodejs": "node"}
_DECORATION = re.compile(r"(?:(?<=python)|(?<=pip))[\d.]+$|(?<=.)@.*|\.(?:exe|cmd|bat|phar)$")
_ASSIGNMENT = re.compile(r"\w+=")
_TEST_SCRIPT = re.compile(r"(?:^|[/_.-])(?:tests?|specs?)(?:[/_.-]|$)")
_WHOLE_SUITE_SCRIPT = re.compile(r"(?:^|/)(?:run[_-]?)?(?:all[_-])?tests?(?:\.sh)?$")
_EDITING_NAME = re.compile(r"fix|gen|update|patch|migrat|format|write")
_IN_PLACE = re.compile(r"-[0-9plnaw]*i")
_XCODE_TESTS = ("test", "test-without-building")
_DEEPEST = 12


class Programs:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._has_own = bool(settings.read_only_commands or settings.writing_commands or settings.test_commands)

    def only_looks(self, command: str) -> bool:
        return not self._has_own and is_plainly_reading(command)

    def effects(self, step: Step, piped: str | None = None, depth: int = 0) -> list[Effect]:
        """`piped` is a here-document that an earlier step passes on."""
        if step.words and step.words[0] in tables.READ_ONLY and not self._has_own:  # Most steps end here.
            return []
        return list(self._run(step.words, step.cwd, step.stdin or piped, depth))

    def _run(self, words: list[str], cwd: str | None, stdin: str | None, depth: int) -> Iterator[Effect]:
        while words and _ASSIGNMENT.match(words[0]):
            words = words[1:]
        if not words:
            return
        if depth > _DEEPEST:
            raise UnreadableError
        name = _DECORATION.sub("", words[0][-200:].replace("\\", "/").rpartition("/")[2])
        call = Invocation(_ALIASES.get(name, name), words[1:], cwd, stdin)
        if self._has_own and (own := self._own_command(words, call)) is not None:
            yield from own
        elif call.program not in tables.READ_ONLY and not _only_asks(call):
            yield from self._known(call, words[0], depth + 1)
            yield from risks_of(call)

    def _known(self, call: Invocation, typed: str, depth: int) -> Iterator[Effect]:
        program, arguments = call.program, call.arguments
        work = tables.WORKERS.get(f"{program} {''.join(arguments[:1])}") or tables.WORKERS.get(program)
        if work and not call.has("--dry-run", "--init"):
            yield Attempt(work, call.label, is_task=True)
        if program == "xcodebuild" and (action := next(filter(_XCODE_TESTS.__contains__, arguments), None)):
            arguments = [action, *(word for word in arguments if word != action)]  # Its action may stand anywhere.
            call = call._replace(arguments=arguments)
        if check := tool_run(call):
            yield check
        if reader := WRITERS.get(program) or _VERSION_CONTROL.get(program):
            yield from reader(call)
            return
        names = [(f"{program} {arguments[0]}", arguments[1:])] if arguments else []
        for name, rest in [*names, (program, arguments)]:
            named = call._replace(program=name, arguments=rest)
            if wrapper := tables.WRAPPERS.get(name):
                yield from self._run(_unwrapped(named, wrapper), call.cwd, call.stdin, depth)
            elif name in tables.TEST_RUNNERS:
                yield from test_run(named)
            elif formatter := tables.FORMATTERS.get(name):
                yield from formatting(named, formatter)
            elif (touches := tables.TOUCHES_ONLY.get(name)) is not None:
                if touches:
                    is_edit = name.endswith((" add", " remove", " get")) or rest[:1] in (["tidy"], ["init"], ["edit"])
                    yield from manifest_edit(call, touches, names_package=is_edit)
            else:
                continue
            return
        if not check:
            yield from self._running(call, typed, depth)

    def _running(self, call: Invocation, typed: str, depth: int) -> Iterator[Effect]:
        """Yield the effects of a program that runs something else, such as a shell."""
        program = call.program
        operands = call.operands(("--filter", "-F"))
        if program in SHELLS:
            yield from self._shell(call, depth)
        elif program == "trap":
            yield from self._inner_script(call, "".join(call.arguments[:1]).replace(UNKNOWN, "${_}").lstrip("-"), depth)
        elif program == "xargs":
            yield from self._run(_xargs_command(call), call.cwd, None, depth)
        elif program in ("find", "fd"):
            yield from self._find(call, depth)
        elif program in ("source", "."):
            if not (operands and operands[0].endswith(("activate", "env", "rc", "profile", "nvm.sh"))):
                yield call.doubt()
        elif program in ("yarn", "pnpm", "bun") and operands and _is_tool(operands[0]):
            yield from self._run(call.arguments[call.arguments.index(operands[0]) :], call.cwd, call.stdin, depth)
        elif program in tables.TASK_RUNNERS and not (program == "bun" and _is_code(call, operands)):
            yield from project_tasks(call)
        elif program in _INTERPRETERS:
            yield from self._interpreter(call, depth)
        else:
            yield from _script(call, typed)

    def _shell(self, call: Invocation, depth: int) -> Iterator[Effect]:
        operands = call.operands(("-o", "-euo", "-eo"))
        if call.has("-n"):
            return
        if operands and not call.has_letter("c"):
            yield from self._run(call.arguments[call.arguments.index(operands[0]) :], call.cwd, None, depth)
        elif (code := operands[0] if operands else call.stdin) is None:
            yield call.doubt()
        else:
            yield from self._inner_script(call, code.replace(UNKNOWN, "${_}"), depth)

    def _inner_script(self, call: Invocation, code: str, depth: int) -> Iterator[Effect]:
        """Yield the effects of a script inside a command, as in `bash -c`.

        The outer exit code vouches only for the inner steps that the script's own exit code would vouch for.
        """
        steps, _ = parse_bash(code, call.cwd, None)
        for step, fate in zip(steps, fates_of(steps, True, {}), strict=True):
            inner = call._replace(cwd=step.cwd)
            yield from (inner.write(word) for word in step.outputs if not word.startswith("/dev/"))
            for effect in self.effects(step, depth=depth):
                if fate is not Fate.WORKED and isinstance(effect, Attempt):
                    effect = effect._replace(outcome=Outcome.UNKNOWN)
                yield effect

    def _interpreter(self, call: Invocation, depth: int) -> Iterator[Effect]:
        code_flags = _INTERPRETERS[call.program]
        value_flags = (*code_flags, "-m", "-W", "-X", "-d", "-r", "-I", "--require", "--import", "--loader")
        operands = call.operands(value_flags)
        # Flags after the script's name are the script's own.
        own = call._replace(
            arguments=call.arguments[: call.arguments.index(operands[0])] if operands else call.arguments
        )
        if call.program == "python" and "-m" in own.arguments:
            yield from self._run(call.arguments[call.arguments.index("-m") + 1 :], call.cwd, call.stdin, depth)
        elif call.program in ("perl", "ruby") and any(map(_IN_PLACE.match, own.arguments)):
            script = own.value(*code_flags) or "".join(operands[:1])
            yield from (call.replace_in(word, script) for word in (operands if own.has(*code_flags) else operands[1:]))
        elif (code := own.value(*code_flags)) is not None:
            yield from inline_effects(call, code)
        elif own.has("--test"):
            yield from test_run(
                call._replace(arguments=[word for word in call.arguments if word != "--test"], program="node --test")
            )
        elif own.has("--check", "-c", "-l", "-i", "-m", "-v", "-wc"):
            return
        elif operands and "-" not in own.arguments:
            yield from self._run(call.arguments[call.arguments.index(operands[0]) :], call.cwd, None, depth)
        else:
            yield from inline_effects(call, call.stdin or UNKNOWN)

    def _find(self, call: Invocation, depth: int) -> Iterator[Effect]:
        arguments = call.arguments
        top = arguments[0] if call.program == "find" and arguments and arguments[0][:1] not in "-(!" else "."
        is_sole_name = arguments.count("-name") == 1 and not call.has("-o", "-or")
        name = (
            call.value("-name")
            if is_sole_name and arguments[arguments.index("-name") - 1] not in ("-not", "!")
            else None
        )
        found = f"{top}/{UNKNOWN}{(name or '').lstrip('*')}"
        if "-delete" in arguments:
            yield call.write(found, Action.DELETE)
        for index, word in enumerate(arguments[:200]):
            if word in ("-exec", "-execdir", "-ok", "-x", "-X", "--exec"):
                rest = arguments[index + 1 :]
                end = next((at for at, word in enumerate(rest) if word in (";", "+")), None)
                command = [word.replace("{}", found) for word in rest[:end]]
                yield from self._run(command + [found] * (call.program == "fd"), call.cwd, None, depth)

    def _own_command(self, words: list[str], call: Invocation) -> list[Effect] | None:
        """The effects that the settings give the command, if they name it."""
        spellings = (" ".join(words).removeprefix("./"), " ".join([call.program, *call.arguments]))

        def listed(patterns: tuple[str, ...]) -> bool:
            bare = [pattern.removeprefix("./") for pattern in patterns]
            return any(fnmatchcase(f"{line} ", f"{pattern} *") for line in spellings for pattern in bare)

        if listed(self._settings.test_commands):
            return [Attempt(Work.TESTS, call.label)]
        if listed(self._settings.writing_commands):
            named = [call.write(word) for word in call.operands() if has_suffix(word)]
            return [*named, call.doubt(Reach.FILES)._replace(is_edit=True)]
        return [] if listed(self._settings.read_only_commands) else None


_VERSION_CONTROL = {"git": git, "gh": forge, "glab": forge, "git-push.sh": push_wrapper}


def _only_asks(call: Invocation) -> bool:
    asks_version = call.arguments in (["--version"], ["-v"], ["-V"], ["-version"], ["version"])
    is_lookup = call.program == "command" and call.arguments[:1] == ["-v"]
    return (asks_version and call.program not in tables.TEST_RUNNERS) or is_lookup or call.has("--help", "--version")


def _unwrapped(call: Invocation, wrapper: tables.Wrapper) -> list[str]:
    words, index = call.arguments, 0
    while index < len(words) and words[index].startswith("-"):
        if words[index] == "-m":
            return words[index + 1 :]
        index += 2 if words[index] in wrapper.value_flags else 1
    return words[index + wrapper.own_operands :]


def _xargs_command(call: Invocation) -> list[str]:
    words = _unwrapped(call, tables.Wrapper(frozenset({"-I", "-n", "-P", "-d", "-L", "-a"})))
    if any("{}" in word for word in words):
        return [word.replace("{}", UNKNOWN) for word in words]
    return [*words, UNKNOWN] if words else []


def _is_tool(name: str) -> bool:
    return (
        name in tables.TEST_RUNNERS
        or (name in BY_COMMAND and name != "build")
        or name in tables.FORMATTERS
        or name in ("tsc", "playwright", "biome", "exec", "turbo", "nx", "wrangler")
    )


def _is_code(call: Invocation, operands: list[str]) -> bool:
    return call.has("-e", "--eval") or any(word.endswith((".js", ".ts", ".mjs", ".tsx")) for word in operands[:2])


def _script(call: Invocation, typed: str) -> Iterator[Effect]:
    """Yield the effects of an unknown program, which may do anything. One that is named like a test counts as one."""
    name = typed[-200:].lower()
    if _TEST_SCRIPT.search(name) and not name.startswith("/tmp/") and not _EDITING_NAME.search(name):
        yield Attempt(
            Work.TESTS, call.label, scope=() if _WHOLE_SUITE_SCRIPT.search(name) else (typed[-200:],), is_inferred=True
        )
        if call.program.startswith("test_") or ".test." in name or "_test." in name:
            return
    elif work := work_named(name.rpartition("/")[2]):
        yield Attempt(work, call.label, is_inferred=True, is_task=True)
    yield call._replace(program=typed[-100:]).doubt()
