"""What test runners and formatters do, and the project's own tasks when a program such as npm or make runs them."""

import re
from collections.abc import Iterator
from itertools import takewhile

from analyzer.common.paths import is_glob
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.checks.catalogue import BY_COMMAND, BY_TASK_COMMAND
from analyzer.evidence.effects import Attempt, Effect, Reach
from analyzer.evidence.shell import tables
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.scopes import scope_of
from analyzer.evidence.shell.steps import locate

_WORD = re.compile(r"[A-Z]?[a-z][a-z0-9]*")
_TASK_VALUE_FLAGS = frozenset("-C -f -j -w -x -p -pl --filter -F --prefix --workspace --cwd --dir --tests".split())
_FORMAT_VALUE_FLAGS = frozenset(
    """--config -c --line-length --select --ignore --exclude --ext --ignore-path --profile --rule --parser
    --target-version --edition -p --manifest-path --style --include""".split()
)
# These words in a task's name say how it runs, and not which part it runs.
_MANNERS = frozenset("all ci run cov coverage watch fix check verbose quiet race no once prod release debug".split())
_NOT_SELECTING = ("run", "run-script", "workspace")
_SESSION_FLAGS = {"tox": ("-e",), "nox": ("-s", "--session", "--sessions")}
_JVM_TASKS = ("verify", "install", "package", "build", "check")
_KINDS = tables.TEST_TASKS - {"e2e"} | tables.CHECKING_TASKS | tables.BUILDING_TASKS | _MANNERS | set(_JVM_TASKS)
_WORK_BY_WORDS = (
    ({"deploy"}, Work.DEPLOYMENT),
    ({"publish", "release"}, Work.RELEASE),
    (tables.TYPING_TASKS, Work.TYPES),
    (tables.LINTING_TASKS, Work.LINT),
    (tables.BUILDING_TASKS - {"clean"}, Work.BUILD),
)


def test_run(call: Invocation) -> Iterator[Effect]:
    runner = BY_COMMAND.get(call.program)
    if call.program in _SESSION_FLAGS:
        yield from _sessions(call)
        return
    if call.has(*tables.LISTING_FLAGS, *(runner.runs_nothing.split() if runner else ())):
        return
    if call.has(*tables.SNAPSHOT_FLAGS):
        yield call.doubt(Reach.FILES, ("*snap*", "*.golden", "*/testdata/*"))
    scope = scope_of(call, runner or BY_TASK_COMMAND.get(call.program), runs_tests=True)
    yield Attempt(Work.TESTS, call.label, runner=runner.name if runner else None, scope=scope)


def _sessions(call: Invocation) -> Iterator[Effect]:
    """tox and nox run the project's own sessions, which are taken for tests unless their names say otherwise."""
    names = (call.value(*_SESSION_FLAGS[call.program]) or "").split(",")
    for work in () if call.has("-l", *tables.LISTING_FLAGS) else dict.fromkeys(map(_work_of_session, names)):
        scope = scope_of(call, None, runs_tests=True) if work is Work.TESTS else ()
        yield Attempt(work, call.label, is_task=True, scope=scope) if work in CHECKS else call.doubt(Reach.FILES)


def _work_of_session(name: str) -> Work | None:
    """Return None for a session that writes files and checks nothing in particular."""
    if name in ("docs", "pre-commit", "pre_commit", *tables.FIXING_TASKS):
        return None
    return work_named(name) or (name in BY_COMMAND and BY_COMMAND[name].work) or Work.TESTS


def tool_run(call: Invocation) -> Attempt | None:
    """Return the build, lint or type check that the command is. A formatter is one only when it is told to check."""
    name = next(
        (name for name in (f"{call.program} {''.join(call.arguments[:1])}", call.program) if name in BY_COMMAND), ""
    )
    runner = BY_COMMAND.get(name)
    if runner is None or runner.work in (None, Work.TESTS) or _is_formatter(name) or call.has("--dry-run", "--init"):
        return None
    selecting = call._replace(arguments=call.arguments[" " in name :])
    return Attempt(runner.work, call.label, runner=runner.name, scope=scope_of(selecting, runner, runs_tests=False))


def _is_formatter(name: str) -> bool:
    formatter = tables.FORMATTERS.get(name)
    return formatter is not None and (not formatter.writes or name == "prettier")


def formatting(call: Invocation, formatter: tables.Formatter) -> Iterator[Effect]:
    is_checking = any(word in formatter.checks for word in call.arguments)
    if is_checking or (call.program == "prettier" and call.has("--check", "-c")):
        runner = BY_COMMAND.get(call.program)
        scope = ("format", *scope_of(call, runner, runs_tests=False))
        yield Attempt(Work.LINT, call.label, runner=runner.name if runner else call.program, scope=scope)
    if is_checking or "-" in call.arguments or (formatter.writes and not call.has(*formatter.writes)):
        return
    for word in call.operands(_FORMAT_VALUE_FLAGS) or ["."]:
        word = "." if word.endswith((".sln", ".csproj")) else word
        if has_suffix(word) and not is_glob(word):
            yield call.write(word)
        else:
            path = locate(word, call.cwd)
            globs = [path] if is_glob(path) else [call.below(word) + end for end in formatter.suffixes.split() or [""]]
            yield call.doubt(Reach.FILES, tuple(globs))


def manifest_edit(call: Invocation, globs: str, *, names_package: bool) -> Iterator[Effect]:
    """A package manager that is told to add or remove a package edits its manifest, the first of `globs`."""
    if call.has("--dry-run", "-g", "--global"):
        return
    scope = tuple(globs.split())
    is_edit = names_package and not call.has("--no-save")
    if is_edit and scope[0].startswith("*/") and not call.has("-w", "--workspace", "--filter", "-p", "--package"):
        yield call.write(scope[0].removeprefix("*/"))
        if lock := tables.LOCK_FILES.get(call.program):
            yield call.write(lock)
    yield call.doubt(Reach.FILES, scope)._replace(is_edit=is_edit)


def project_tasks(call: Invocation) -> Iterator[Effect]:
    """Yield the effects of a project's tasks.

    A task with a usual name does what its name says, and any other task may do anything.
    """
    dry_run_flag = {"make": "-n", "gmake": "-n", "gradle": "-m", "gradlew": "-m"}.get(call.program, "--dry-run")
    if call.has("--dry-run", dry_run_flag):
        return
    own = call._replace(arguments=list(takewhile("--".__ne__, call.arguments)))  # The rest is passed on to the task.
    names = [word for word in own.operands(_TASK_VALUE_FLAGS) or call.operands(_TASK_VALUE_FLAGS) if "=" not in word]
    if manifests := tables.TASK_MANIFESTS.get(call.program):
        if names[:1] == ["workspace"]:
            names = names[2:]
        if names[:2] == ["audit", "fix"]:
            names = ["update"]
        is_own_script = names[:1] == ["ci"] and call.program != "npm"
        if not names or (names[0] in tables.INSTALLING_TASKS | {"pkg"} and not is_own_script):
            yield from manifest_edit(call, manifests, names_package=len(names) > 1 and names[1] != "get")
            yield Attempt(Work.ERRAND, call.label)
            if names[:1] == ["version"]:  # It commits and tags too.
                yield call.doubt(Reach.GIT)
            return
    if names[:1] in (["run"], ["run-script"]):
        names = names[1:] or ["list"]
    tasks = names[:1] if manifests else names or ["?"]
    rest = call._replace(arguments=[word for word in call.arguments if word not in (*tasks, *_NOT_SELECTING)])
    for name in tasks:
        yield from _task(call, name, rest)


def work_named(name: str) -> Work | None:
    """Return the work that the name of a task or a script stands for. "?" is a runner's default task."""
    words = {word.lower() for word in _WORD.findall(name[:200])}
    return Work.BUILD if name == "?" else next((work for signs, work in _WORK_BY_WORDS if words & signs), None)


def _task(call: Invocation, name: str, rest: Invocation) -> Iterator[Effect]:
    """`rest` is the call without the names of its tasks."""
    spelt = [word.lower() for word in _WORD.findall(name[:200])]
    words = set(spelt)
    is_jvm = call.program in ("mvn", "mvnw", "gradle", "gradlew")
    qualifier = tuple(word for word in spelt if word not in _KINDS) if len(spelt) > 1 or name == "e2e" else ()
    if (work := work_named(name)) and not (words & tables.TEST_TASKS):
        scope = qualifier + scope_of(rest, BY_TASK_COMMAND.get(call.program), runs_tests=False)
        yield Attempt(work, call.label, is_task=True, scope=scope if work in CHECKS else ())
    if call.has("--fix", "--write") or (words & tables.FIXING_TASKS and not (words & {"check"} or call.has("--check"))):
        yield call.doubt(Reach.FILES)
    elif words & tables.TEST_TASKS or (is_jvm and name in _JVM_TASKS):
        for effect in () if _skips_tests(call) else test_run(rest):
            if isinstance(effect, Attempt):
                effect = effect._replace(command=call.label, is_task=True, scope=qualifier + effect.scope)
            yield effect
    elif name in ("check", "check:all", "validate", "all"):  # Such a task may or may not run the tests.
        yield call.doubt(Reach.TESTS)
    elif words & tables.BUILDING_TASKS:
        yield call.doubt(Reach.FILES, tables.BUILD_OUTPUT)
    elif not words & tables.CHECKING_TASKS:
        yield call.doubt()


def _skips_tests(call: Invocation) -> bool:
    skipping = (word.partition("=") for word in call.arguments if word.startswith(("-DskipTests", "-Dmaven.test.skip")))
    return any(value != "false" for _, _, value in skipping) or call.value("-x") == "test"
