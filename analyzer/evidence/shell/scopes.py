"""Which tests, files or packages a check's command selects."""

from analyzer.common.lazy import words
from analyzer.evidence.checks.model import Runner
from analyzer.evidence.shell.arguments import Invocation
from analyzer.evidence.shell.steps import UNKNOWN

_SELECTING = words("-k -p -F -run --package --filter --grep --tests --project --testNamePattern --manifest-path")
_SELECTING_ALONE = words("--lf --last-failed --lib --doc --bins --onlyChanged --changed -short")
_EXCLUDING = words(
    """--deselect --ignore --exclude --skip -skip --testPathIgnorePatterns --grep-invert -skip-testing
    --exclude-tags --exclude-pattern --filter-out"""
)
_TAKING_VALUES = words(
    """-c -j -n -o -r -x -D -A -W -I -L --config --reporter --cov --cov-report --cov-config --tb --color --timeout
    --features --target --target-dir --profile --format --output-format --out-format --rootdir --require --import
    --maxWorkers --workers --pool --environment --configuration --framework --logger --verbosity --ext --select
    --config-file --python-version --junitxml --outputFile --message-format --edition --dist --test-reporter --env
    -tags -count -timeout -coverprofile -covermode -coverpkg -ldflags -bench -scheme -destination -project -workspace
    -configuration -sdk -derivedDataPath -resultBundlePath --outDir --mode --ignore-path --cache-location"""
)
_EVERYTHING = words(". ... * all run check discover nextest analyse analyze tsconfig.json Cargo.toml")
_ALL_TESTS = words("test tests spec build clean test-without-building")
_MOST_SELECTED = 50
_LONGEST_SELECTION = 200


def scope_of(call: Invocation, runner: Runner | None, *, runs_tests: bool) -> tuple[str, ...]:
    """Return what a check selects, which is empty if it runs everything. An excluded part is given as "not PART"."""
    own_values = runner.takes_value.split() if runner else []
    selecting = _SELECTING.union(runner.selects.split() if runner else ()).difference(own_values)
    found: list[str] = []
    arguments = iter(call.arguments)
    for word in arguments:
        flag, separator, value = word.partition(":" if word.startswith(("-only-testing", "-skip-testing")) else "=")
        if flag in selecting or flag in _EXCLUDING:
            value = _tidied(value if separator else next(arguments, ""), call.cwd)
            found.append(f"not {value}" if flag in _EXCLUDING else value)
        elif word in _TAKING_VALUES or word in own_values:
            next(arguments, None)
        elif word in _SELECTING_ALONE:
            found.append(word)
        elif not (word.startswith(("-", "+")) or separator or word in ("true", "false") or word[:1].isdigit()):
            found.append(_tidied(word, call.cwd))
    kept = (one for one in found if one and one not in _EVERYTHING and not (runs_tests and one in _ALL_TESTS))
    return tuple(dict.fromkeys(kept))[:_MOST_SELECTED]


def _tidied(word: str, cwd: str | None) -> str:
    word = f"{word[:_LONGEST_SELECTION]}/".removeprefix(f"{cwd}/").removeprefix("./").rstrip("/")
    return word.removesuffix("/...").removesuffix("/tsconfig.json").removesuffix("/Cargo.toml").replace(UNKNOWN, "*")
