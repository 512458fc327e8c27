"""The builders, linters and type checkers. fixtures/runners has samples of what they print."""

from analyzer.common.work import Work
from analyzer.evidence.checks.model import Runner, Says, detail, summary, trailer

RUST_ERRORS = (
    detail("error", r"error(?:\[E\d+\])?: .*\n *--> (?P<name>[^\s:]+):\d+", Says.FAILED),
    detail("error[E", r"error\[E\d+\]: ", Says.FAILED),
    trailer("error: ", r"error: (?:could not compile|failed to run custom build|aborting due to) .*", Says.FAILED),
)
_CARGO = (summary("Finished ", r" *Finished \S+ (?:profile )?\[.*\] target\(s\) in .*", Says.PASSED), *RUST_ERRORS)
_CARGO_RED = "error: could not compile"
_GO_ERROR = detail(".go:", r"(?P<name>\S+\.go):\d+:\d+: .*[^)\n]$|\S+\.go:\d+:\d+: .*\([^)\n]* [^)\n]*\)$", Says.FAILED)
_GO_PACKAGE_ERROR = detail("# ", r"# [\w./-]+\n(?P<name>\S+\.go):\d+:\d+: .*", Says.FAILED)
_PYTHON_CODE = detail(".py:", r"(?P<name>\S+\.py):\d+:\d+: [A-Z]+\d+ ", Says.FAILED)
_COMPILER_ERROR = detail(
    "error: ", r"(?P<name>\S+\.(?:c|cc|cpp|cxx|h|hpp|m|java|swift|zig)):\d+(?::\d+)?: (?:fatal )?error: ", Says.FAILED
)
_TYPESCRIPT = (
    summary("tsc --noEmit", r"[$>] tsc --noEmit$", Says.NEWS),  # A task runner's echo is all that a pass leaves.
    summary("TS18003", r"error TS18003: No inputs were found", Says.NOTHING_RAN),
    detail("error TS", r"(?:(?P<name>[^\s(:]+)(?:\([\d,]+\):|:\d+:\d+ -) )?error TS\d+: ", Says.FAILED),
    summary("Found ", r"Found [1-9]\d* errors? in (?:\d+ files\.|the same file, .*|\S+:\d+)$", Says.FAILED),
)
_WOULD_REFORMAT = (
    summary(" would be reformatted", r"\d+ files? would be reformatted.*", Says.FAILED),
    detail("ould reformat", r"[Ww]ould reformat:? (?P<name>\S+)", Says.FAILED),
)
_FOUND_ERRORS = summary("Found ", r"Found [1-9]\d* errors?(?: \(\d+ fixed, [1-9]\d* remaining\))?\.$", Says.FAILED)
_CODE_LINTER = r"\b(?:(?:es|py|ox|kt|swift)?lint|ruff(?![ -]format)|clippy|flake8|rubocop|biome)\b"
_LINT_HOOK = rf"[^\w\n]{{0,8}}(?P<name>[^.\n]{{0,60}}{_CODE_LINTER}[^.\n]{{0,60}})\.{{3,200}}"

TOOLS = (
    Runner(
        "mypy",
        Work.TYPES,
        "mypy",
        (
            summary("Success: no issues", r"Success: no issues found.*", Says.PASSED),
            summary("Found ", r"Found \d+ errors? in \d+ files? \(.*", Says.FAILED),
            summary("There are no .py", r"There are no \.py\[i\] files .*", Says.NOTHING_RAN),
            detail(": error: ", r"(?P<name>\S+\.pyi?):\d+(?::\d+)?: error: ", Says.FAILED),
        ),
        red_line=":1: error: Found 1 error in 1 file",
    ),
    Runner(
        "pyright",
        Work.TYPES,
        "pyright, basedpyright",
        (
            summary("0 errors, ", r"0 errors, \d+ warnings?, \d+ (?:information|note).*", Says.PASSED),
            summary(" information| note", r"\d+ errors?, \d+ warnings?, \d+ (?:information|note).*", Says.FAILED),
            detail(" - error: ", r" *(?P<name>\S+\.pyi?):\d+:\d+ - error: ", Says.FAILED),
        ),
    ),
    Runner("tsc", Work.TYPES, "tsc, tsgo, vue-tsc", _TYPESCRIPT, red_line="): error TS", is_silent=True),
    Runner("cargo check", Work.TYPES, "cargo check", _CARGO, takes_value="-F", red_line=_CARGO_RED),
    Runner(
        "svelte-check",
        Work.TYPES,
        "svelte-check",
        (
            summary("svelte-check found", r"svelte-check found 0 errors.*", Says.PASSED),
            summary("svelte-check found", r"svelte-check found \d+ error.*", Says.FAILED),
        ),
    ),
    Runner(
        "phpstan",
        Work.TYPES,
        "phpstan",
        (
            summary("[OK] No errors", r" *\[OK\] No errors", Says.PASSED),
            summary("[ERROR] Found", r" *\[ERROR\] Found \d+ errors?", Says.FAILED),
        ),
    ),
    Runner(
        "ruff",
        Work.LINT,
        "ruff, ruff check",
        (
            summary("All checks passed!", r"All checks passed!$", Says.NO_FAULT),
            summary(" 0 remaining", r"Found \d+ errors? \(\d+ fixed, 0 remaining\)\.", Says.PASSED),
            _FOUND_ERRORS,
            detail("No Python files", r"warning: No Python files found", Says.NOTHING_RAN),
            detail("--> ", r" *--> (?P<name>\S+\.py):\d+:\d+$", Says.FAILED),
            trailer("fixable with", r"\[\*\] \d+ fixable with ", Says.FAILED),
            _PYTHON_CODE,
        ),
    ),
    Runner(
        "ruff format",
        Work.LINT,
        "ruff format",
        (*_WOULD_REFORMAT, summary("already formatted", r"\d+ files? already formatted$", Says.PASSED)),
    ),
    Runner(
        "black",
        Work.LINT,
        "black",
        (
            *_WOULD_REFORMAT,
            summary("left unchanged", r"\d+ files? would be left unchanged\.$", Says.PASSED),
            summary("No Python files", r"No Python files are present .*", Says.NOTHING_RAN),
        ),
    ),
    Runner("flake8", Work.LINT, "flake8, pycodestyle", (_PYTHON_CODE,), is_silent=True),
    Runner(
        "pylint",
        Work.LINT,
        "pylint",
        (
            summary("rated at 10.00", r"Your code has been rated at 10\.00/10.*", Says.NO_FAULT),
            detail(".py:", r"(?P<name>\S+\.py):\d+:\d+: [CRWEF]\d{4}: ", Says.FAILED),
        ),
    ),
    Runner(
        "eslint",
        Work.LINT,
        "eslint, next lint",
        (
            summary("(0 errors, ", r"✖ \d+ problems? \(0 errors, .*", Says.PASSED),
            summary(" problem", r"✖ \d+ problems? \(\d+ errors?, .*", Says.FAILED),
            summary("No ESLint warnings", r"✔ No ESLint warnings or errors", Says.PASSED),
            trailer("too many warnings", r"ESLint found too many warnings.*", Says.FAILED),
            trailer("Oops! ", r"Oops! Something went wrong!", Says.FAILED),
            detail(".js|.ts|.vue|.mjs", r"(?P<name>/\S+)\n(?: +\d+:\d+ +warning .*\n)* +\d+:\d+ +error ", Says.FAILED),
            detail("  error  ", r" +\d+:\d+ +error  ", Says.FAILED),
        ),
        red_line="  1:1  error  ✖ 1 problem (1 error, 0 warnings)",
        is_silent=True,
    ),
    Runner(
        "biome",
        Work.LINT,
        "biome check, biome lint, biome ci",
        (
            summary("Checked 0 files", r"Checked 0 files in .*(?:\nFound .*)*", Says.NOTHING_RAN),
            summary("Checked ", r"Checked \d+ files? in .*\nFound \d+ errors?\.", Says.FAILED),
            summary("Checked ", r"Checked \d+ files? in [\d.]+\w+\..*", Says.PASSED),
            trailer(" were emitted", r" *× Some (?:errors|warnings) were emitted .*", Says.FAILED),
            detail(" ━━━", r"(?P<name>[^\s:]+\.\w+)\S* \S+ .*━\n+ *× ", Says.FAILED),
        ),
        red_line="Found 1 error.",
    ),
    Runner(
        "oxlint",
        Work.LINT,
        "oxlint",
        (
            summary(" and 0 errors", r"Found \d+ warnings? and 0 errors\.", Says.PASSED),
            summary("Found ", r"Found \d+ warnings? and \d+ errors?\.", Says.FAILED),
        ),
    ),
    Runner(
        "prettier",
        Work.LINT,
        "prettier",
        (
            summary("Prettier code style", r"All matched files use Prettier code style!", Says.PASSED),
            summary("Code style issues", r"\[warn\] Code style issues found .*", Says.FAILED),
            detail("[warn] ", r"\[warn\] (?P<name>\S+\.\w+)$", Says.FAILED),
        ),
    ),
    Runner(
        "go vet",
        Work.LINT,
        "go vet, staticcheck",
        (
            detail("# ", r"(?:# [\w./-]+\n)?# \[.*\]\n(?:vet: )?(?P<name>\S+\.go):\d+:\d+: ", Says.FAILED),
            detail("vet: ", r"vet: (?P<name>\S+\.go):\d+:\d+: ", Says.FAILED),
            _GO_PACKAGE_ERROR,
            _GO_ERROR,
        ),
        is_silent=True,
    ),
    Runner(
        "golangci-lint",
        Work.LINT,
        "golangci-lint run",
        (
            summary("0 issues.", r"0 issues\.$", Says.PASSED),
            summary(" issues:", r"\d+ issues:(?:\n\* \w+: \d+)*$", Says.FAILED),
            detail(".go:", r"(?P<name>\S+\.go):\d+(?::\d+)?: .* \(\w+\)$", Says.FAILED),
            trailer("* ", r"\* [a-z\d]+: \d+$", Says.NEWS),
        ),
        is_silent=True,
    ),
    Runner("clippy", Work.LINT, "cargo clippy", _CARGO, takes_value="-F", red_line=_CARGO_RED),
    Runner(
        "rustfmt",
        Work.LINT,
        "cargo fmt, rustfmt",
        (detail("Diff in ", r"Diff in (?P<name>\S+\.rs)", Says.FAILED),),
        is_silent=True,
    ),
    Runner(
        "shellcheck",
        Work.LINT,
        "shellcheck",
        (
            detail(" line ", r"In (?P<name>\S+) line \d+:$", Says.FAILED),
            trailer("shellcheck.net/wiki", r" +https://www\.shellcheck\.net/wiki/SC\d+", Says.FAILED),
        ),
        is_silent=True,
    ),
    Runner(
        "rubocop",
        Work.LINT,
        "rubocop, standardrb",
        (
            summary(" inspected, ", r"0 files inspected, .*", Says.NOTHING_RAN),
            summary(" inspected, ", r"\d+ files? inspected, no offenses detected", Says.PASSED),
            summary(" inspected, ", r".*, (\d+) offenses? detected, \1 offenses? corrected", Says.PASSED),
            summary(" inspected, ", r"\d+ files? inspected, \d+ offenses? detected.*", Says.FAILED),
        ),
    ),
    Runner(
        "pre-commit",
        Work.LINT,
        "",  # Its hooks may do anything, so the command stays unknown, and only the lines of linters are read.
        (
            summary("...Passed", rf"{_LINT_HOOK}Passed$", Says.PASSED),
            # A hook also fails if it only fixed something, so the linter's own lines must show the failure.
            summary("...Failed", rf"{_LINT_HOOK}Failed$", Says.STOPPED),
            summary("...Failed", r"(?P<name>[^.\n]{0,60}lint[^.\n]{0,60})\.{3,200}Failed$", Says.STOPPED),
        ),
    ),
    Runner("go build", Work.BUILD, "go build", (_GO_PACKAGE_ERROR,), takes_value="-p", is_silent=True),
    Runner(
        "cargo build", Work.BUILD, "cargo build, rustc", _CARGO, selects="--bin", takes_value="-F", red_line=_CARGO_RED
    ),
    Runner(
        "dotnet build",
        Work.BUILD,
        "dotnet build",
        (
            summary("Build succeeded", r"Build succeeded(?:\.| in .*| with .*)$", Says.PASSED),
            summary("Build FAILED|Build failed with", r"Build (?:FAILED\.|failed with .*)$", Says.FAILED),
            detail(": error ", r" *(?P<name>\S+\.(?:cs|fs|vb))\(\d+,\d+\): error \w+: ", Says.FAILED),
            trailer(" 0 Error(s)", r" +0 Error\(s\)$", Says.NO_FAULT),
            trailer(" Error(s)", r" +\d+ Error\(s\)$", Says.FAILED),
        ),
        takes_value="-f -v",
    ),
    Runner(
        "vite",
        Work.BUILD,
        "vite build",
        (
            summary("built in ", r"(?:[\d:]+ \[vite\] )?✓ built in .*", Says.PASSED),
            summary("Build failed in |error during build", r"[✗x] Build failed in .*|error during build:", Says.FAILED),
        ),
    ),
    Runner(
        "next",
        Work.BUILD,
        "next build",
        (
            # "Compiled successfully" is printed before the types are checked, so only the last table's key counts.
            summary("(Static)|(Dynamic)", r"[○ƒλ] +\((?:Static|Dynamic)\) .*", Says.PASSED),
            summary(
                "Failed to compile|> Build ",
                r"Failed to compile\.|> Build (?:error occurred|failed because .*)",
                Says.FAILED,
            ),
        ),
    ),
    Runner(
        "astro",
        Work.BUILD,
        "astro build",
        (
            summary("[build] Complete!", r"[\d:]+ \[build\] Complete!", Says.PASSED),
            summary("Build failed in", r"[\d:]+ \[ERROR\] \[vite\] [✗x] Build failed in .*", Says.FAILED),
        ),
    ),
    Runner(
        "nuxt",
        Work.BUILD,
        "nuxt build, nuxi build",
        (
            summary(
                "preview this build|✨ Build complete",
                r"(?:\[\w+\])?\W*(?:\[\w+\] )?(?:You can preview this build|Build complete!)",
                Says.PASSED,
            ),
            summary(
                "Nuxt Build Error|Nuxt build error", r"\W*(?:ERROR +|error\] +)?Nuxt [Bb]uild [Ee]rror.*", Says.FAILED
            ),
        ),
    ),
    Runner(
        "tsup",
        Work.BUILD,
        "tsup",
        (
            summary("Build success in", r"[A-Z]{3,4} \S+ Build success in .*", Says.PASSED),
            summary("Build failed|Build error", r"[A-Z]{3,4} Build (?:failed|error)$", Says.FAILED),
        ),
        in_parts=True,
    ),
    Runner(
        "webpack",
        Work.BUILD,
        "webpack",
        (
            summary(" compiled ", r"webpack (?:\S+ )?compiled with \d+ errors?.*", Says.FAILED),
            summary(" compiled ", r"webpack (?:\S+ )?compiled (?:successfully|with \d+ warning).*", Says.PASSED),
        ),
    ),
    Runner(
        "compiler",
        Work.BUILD,
        "gcc, g++, cc, clang, clang++, javac",
        (
            _COMPILER_ERROR,
            trailer("ld returned|linker command", r"\S+: error: (?:ld returned|linker command failed) .*", Says.FAILED),
        ),
        red_line=": error: ",
        is_silent=True,
    ),
    Runner(
        "swift build",
        Work.BUILD,
        "swift build",
        (summary("Build complete!", r"Build complete!.*", Says.PASSED), _COMPILER_ERROR),
    ),
    Runner(
        "xcodebuild build",
        Work.BUILD,
        "xcodebuild",
        (
            summary(" SUCCEEDED **", r"\*\* (?:BUILD|ARCHIVE) SUCCEEDED \*\*", Says.PASSED),
            summary(" FAILED **", r"\*\* (?:BUILD|ARCHIVE) FAILED \*\*", Says.FAILED),
            _COMPILER_ERROR,
        ),
    ),
    Runner(
        "cmake",
        Work.BUILD,
        "cmake --build, ninja, meson build",
        (
            summary("[100%] Built|no work to do", r"\[100%\] Built target .*|ninja: no work to do\.", Says.PASSED),
            summary("ninja: build stopped", r"ninja: build stopped: .*", Says.FAILED),
            _COMPILER_ERROR,
        ),
    ),
)

# These have no forms of their own. They are read by their exit code, and pass if they print nothing.
OTHER_TOOLS = {
    Work.TYPES: "ty check, pyre, flow check, psalm, deno check",
    Work.LINT: """pydocstyle, pyflakes, bandit, vulture, jshint, standard, xo, stylelint, markdownlint,
        markdownlint-cli2, deno lint, golint, govulncheck, clang-tidy, cppcheck, brakeman, phpcs, phpmd, checkstyle,
        ktlint, swiftlint, yamllint, actionlint, hadolint, helm lint""",
    Work.BUILD: "ng build, docker build, build, py_compile, compileall, mkdocs build, flutter build, zig build, "
    "mix compile",
}
