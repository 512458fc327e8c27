"""Test runners, formatters, and the project's own tasks as npm, make and their like run them."""

import re
from collections.abc import Iterator

from analyzer.evidence.effects import Attempt, Effect, Reach
from analyzer.evidence.shell import tables
from analyzer.evidence.shell.arguments import Invocation, has_suffix
from analyzer.evidence.shell.steps import locate
from analyzer.paths import is_glob
from analyzer.work import Work

_WORD = re.compile(r"[A-Z]?[a-z][a-z0-9]*")
_TASK_VALUE_FLAGS = frozenset("-C -f -j -w -x -p -pl --filter -F --prefix --workspace --cwd --dir --tests".split())
_FORMAT_VALUE_FLAGS = frozenset(
    """--config -c --line-length --select --ignore --exclude --ext --ignore-path --profile --rule --parser
    --target-version --edition -p --manifest-path --style --include""".split()
)
_WHOLE_SUITE = frozenset("run test tests tests/ test/ ./... . discover spec nextest".split())


def test_run(call: Invocation) -> Iterator[Effect]:
    if call.has(*tables.LISTING_FLAGS):
        return
    if call.has(*tables.SNAPSHOT_FLAGS):
        yield call.doubt(Reach.FILES, ("*snap*", "*.golden", "*/testdata/*"))
    operands = call.operands(_TASK_VALUE_FLAGS | {"-n", "--cov", "--reporter", "--config"})
    scope = [word for word in operands if word not in _WHOLE_SUITE]
    scope += [call.value(flag) or flag for flag in tables.SELECTING_FLAGS if call.has(flag)]
    yield Attempt(Work.TESTS, call.label, scope=tuple(sorted(set(scope))))


def formatting(call: Invocation, formatter: tables.Formatter) -> Iterator[Effect]:
    is_checking = any(word in formatter.checks for word in call.arguments)
    if is_checking:
        yield Attempt(Work.LINT, call.label, scope=("format",))
    if is_checking or "-" in call.arguments or (formatter.writes and not call.has(*formatter.writes)):
        return
    for word in call.operands(_FORMAT_VALUE_FLAGS) or ["."]:
        word = "." if word.endswith((".sln", ".csproj")) else word
        if has_suffix(word) and not is_glob(word):
            yield call.write(word)
        else:
            path = locate(word, call.cwd)
            scope = [path] if is_glob(path) else [call.below(word) + end for end in formatter.suffixes.split() or [""]]
            yield call.doubt(Reach.FILES, tuple(scope))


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
    """A task's name is taken at its word where it is a usual one; any other task may do anything."""
    if call.has("--dry-run") or (call.program in ("make", "gmake") and call.has("-n")):
        return
    names = [word for word in call.operands(_TASK_VALUE_FLAGS) if "=" not in word]
    if manifests := tables.TASK_MANIFESTS.get(call.program):
        if names[:1] == ["workspace"]:
            names = names[2:]
        is_own_script = names[:1] == ["ci"] and call.program != "npm"
        if not names or (names[0] in tables.INSTALLING_TASKS | {"pkg"} and not is_own_script):
            yield from manifest_edit(call, manifests, names_package=len(names) > 1 and names[1] != "get")
            yield Attempt(Work.ERRAND, call.label)
            if names[:1] == ["version"]:  # It commits and tags too.
                yield call.doubt(Reach.GIT)
            return
    if names[:1] in (["run"], ["run-script"]):
        names = names[1:] or ["list"]
    for name in names[:1] if manifests else names or ["?"]:
        yield from _task(call, name)


def work_named(name: str) -> Work | None:
    """Of a task or a script. "?" is a runner's default task."""
    words = {word.lower() for word in _WORD.findall(name[:200])}
    by_words = (
        ({"deploy"}, Work.DEPLOYMENT),
        ({"publish", "release"}, Work.RELEASE),
        (tables.TYPING_TASKS, Work.TYPES),
        (tables.LINTING_TASKS, Work.LINT),
        (tables.BUILDING_TASKS - {"clean"}, Work.BUILD),
    )
    return Work.BUILD if name == "?" else next((work for signs, work in by_words if words & signs), None)


def _task(call: Invocation, name: str) -> Iterator[Effect]:
    words = {word.lower() for word in _WORD.findall(name[:200])}
    is_jvm = call.program in ("mvn", "mvnw", "gradle", "gradlew")
    skips_tests = call.has("-DskipTests", "-Dmaven.test.skip") or call.value("-x") == "test"
    if (work := work_named(name)) and not (words & tables.TEST_TASKS):
        yield Attempt(work, call.label, is_task=True)
    if call.has("--fix", "--write") or (words & tables.FIXING_TASKS and not (words & {"check"} or call.has("--check"))):
        yield call.doubt(Reach.FILES)
    elif words & tables.TEST_TASKS or (is_jvm and name in ("verify", "install", "package", "build", "check")):
        if not skips_tests:
            rest = [word for word in call.arguments if word not in (name, "run", "clean")]
            for effect in test_run(call._replace(arguments=rest)):
                yield effect._replace(command=call.label, is_task=True) if isinstance(effect, Attempt) else effect
    elif name in ("check", "check:all", "validate", "all"):  # Often the tests, and as often not.
        yield call.doubt(Reach.TESTS)
    elif words & tables.BUILDING_TASKS:
        yield call.doubt(Reach.FILES, tables.BUILD_OUTPUT)
    elif not words & tables.CHECKING_TASKS:
        yield call.doubt()
