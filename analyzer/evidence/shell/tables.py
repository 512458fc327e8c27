"""What is known about programs by their names. To add a program, add one word or one row here."""

from typing import NamedTuple

from analyzer.common.work import Work
from analyzer.evidence.checks.catalogue import BY_COMMAND


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# These change no project file, whatever their arguments, unless their output is redirected.
READ_ONLY = _words(
    """: true false test [ echo printf cat tac head tail less more ls dir tree pwd wc grep egrep fgrep rg ag ack
    cut tr column paste join comm diff cmp sdiff nl rev fold expand seq expr bc date cal sleep wait which whereis
    type whoami id uname hostname printenv stat file du df basename dirname realpath readlink md5sum md5 sha1sum
    sha256sum shasum cksum xxd od hexdump strings jq bat eza cloc tokei ps pgrep top free uptime lsof ss netstat
    nproc lscpu ping dig nslookup man set unset export read local declare shift exit return break continue
    kill pkill killall disown jobs ulimit umask shopt alias hash history clear mktemp ldd nm objdump readelf
    journalctl getent locale zcat zgrep yes mapfile tput sw_vers arch
    radon pydoc pip-audit"""
)
# These print `name: reason` whenever they fail, so silence means that they worked.
ALWAYS_COMPLAIN = _words(
    """: true cd pushd popd echo printf cat head tail ls pwd wc sed gsed tee cp mv rm touch mkdir chmod ln sort
    truncate install export set sleep cut tr"""
)


class Wrapper(NamedTuple):
    """A program that runs the rest of its line."""

    value_flags: frozenset[str] = frozenset()
    own_operands: int = 0


WRAPPERS = {
    **dict.fromkeys(["time", "nohup", "exec", "builtin", "stdbuf", "setsid", "caffeinate", "xvfb-run"], Wrapper()),
    **dict.fromkeys(["cross-env", "unbuffer", "bundle exec", "pdm run", "hatch run", "rye run"], Wrapper()),
    **dict.fromkeys(["poetry run", "pipenv run", "composer exec", "corepack", "mise exec", "c8", "nyc"], Wrapper()),
    **dict.fromkeys(["rtk", "rtk proxy", "rtk test", "rtk err"], Wrapper()),
    **dict.fromkeys(["timeout", "gtimeout"], Wrapper(_words("-s -k --signal --kill-after"), 1)),
    **dict.fromkeys(["npx", "bunx", "npm exec", "pnpm exec", "pnpm dlx"], Wrapper(_words("-p --package"))),
    **dict.fromkeys(["yarn dlx", "yarn exec", "bun x"], Wrapper(_words("-p --package"))),
    **dict.fromkeys(
        ["uv run", "uvx", "pipx run"],
        Wrapper(_words("--with --from --python -p --extra --group --project --package --spec --env-file")),
    ),
    "command": Wrapper(),
    "env": Wrapper(_words("-u --unset")),
    "sudo": Wrapper(_words("-u -g")),
    "nice": Wrapper(_words("-n")),
    "doppler run": Wrapper(_words("-p --project -c --config")),
    "dotenv": Wrapper(_words("-e")),
    "conda run": Wrapper(_words("-n -p --name")),
    "coverage run": Wrapper(_words("--source --rcfile")),
}


class Formatter(NamedTuple):
    """A program that formats files.

    If it has `writes` flags, it writes only when it is given one. Otherwise it writes unless it is given a `checks`
    flag.
    """

    suffixes: str = ""  # The suffixes of the files that it changes. Empty means any file.
    writes: frozenset[str] = frozenset()
    checks: frozenset[str] = _words(
        "--check --check-only --diff --dry-run --test --verify-no-changes --list-different --help"
    )


_PYTHON = ".py .pyi .ipynb"
_SCRIPT = ".js .jsx .mjs .cjs .ts .tsx .mts .cts .vue .svelte"
_C = ".c .h .cc .cpp .hpp .m .java .proto"
FORMATTERS = {
    "black": Formatter(_PYTHON),
    "isort": Formatter(_PYTHON, checks=_words("--check --check-only -c --diff")),
    "pyupgrade": Formatter(_PYTHON),
    "ruff format": Formatter(_PYTHON),
    "ruff check": Formatter(_PYTHON, _words("--fix --fix-only --add-noqa")),
    "ruff": Formatter(_PYTHON, _words("--fix --fix-only")),
    **dict.fromkeys(["autopep8", "yapf", "autoflake", "docformatter"], Formatter(_PYTHON, _words("-i --in-place"))),
    "prettier": Formatter(writes=_words("--write -w"), checks=frozenset()),
    **dict.fromkeys(["eslint", "oxlint", "standard", "xo", "next lint"], Formatter(_SCRIPT, _words("--fix"))),
    **dict.fromkeys(["stylelint", "markdownlint", "markdownlint-cli2"], Formatter(writes=_words("--fix -f"))),
    **dict.fromkeys(
        ["biome check", "biome format", "biome lint", "biome ci"], Formatter(writes=_words("--write --apply --fix"))
    ),
    **dict.fromkeys(["deno fmt", "dprint fmt", "dart format", "mdformat"], Formatter()),
    **dict.fromkeys(["gofmt", "goimports", "gofumpt"], Formatter(".go", _words("-w"))),
    **dict.fromkeys(["go fmt", "go fix"], Formatter(".go")),
    "golangci-lint run": Formatter(".go", _words("--fix")),
    **dict.fromkeys(["cargo fmt", "rustfmt", "cargo fix"], Formatter(".rs")),
    "cargo clippy": Formatter(".rs", _words("--fix")),
    "clang-format": Formatter(_C, _words("-i")),
    "clang-tidy": Formatter(_C, _words("-fix --fix")),
    "google-java-format": Formatter(".java", _words("-i --replace -r")),
    "ktlint": Formatter(".kt .kts", _words("-F --format")),
    "dotnet format": Formatter(".cs .vb"),
    **dict.fromkeys(
        ["rubocop", "standardrb"],
        Formatter(".rb .rake", _words("-a -A --fix --autocorrect --autocorrect-all --auto-correct")),
    ),
    **dict.fromkeys(["pint", "php-cs-fixer fix", "phpcbf", "rector process", "rector"], Formatter(".php")),
    "shfmt": Formatter(writes=_words("-w --write")),
    "terraform fmt": Formatter(".tf .tfvars", checks=_words("-check -write=false")),
    "mix format": Formatter(".ex .exs", checks=_words("--check-formatted")),
    "swiftlint": Formatter(".swift", _words("--fix")),
    "codespell": Formatter(writes=_words("-w --write-changes")),
    "sqlfluff fix": Formatter(".sql"),
}

TEST_RUNNERS = frozenset(command for command, runner in BY_COMMAND.items() if runner.work is Work.TESTS)
# A runner given one of these rewrites snapshots, or only lists the tests.
SNAPSHOT_FLAGS = _words("-u --updateSnapshot --update --update-snapshots --snapshot-update -update")
LISTING_FLAGS = _words("--collect-only --co --listTests --list --no-run --list-tests -list --dry-run")
# These run code that they are given, so a summary in their output is a run.
RUNS_OTHER_CODE = _words("python node ruby php perl bash sh zsh tsx deno go cargo dotnet docker podman ssh nix")


def _doing(work: Work, programs: str) -> dict[str, Work]:
    return dict.fromkeys((name.strip() for name in programs.split(",")), work)


# Work other than checks that is known by the program, or by the program and its first argument.
WORKERS = {
    **_doing(Work.RELEASE, "cargo publish, twine upload, uv publish, poetry publish, gem push, docker push"),
    **_doing(
        Work.DEPLOYMENT,
        """kubectl apply, helm upgrade, helm install, terraform apply, pulumi up, vercel deploy, vercel --prod,
        fly deploy, flyctl deploy, netlify deploy, wrangler deploy, firebase deploy, serverless deploy,
        cdk deploy, railway up""",
    ),
}

# These run a task of the project's own, which is judged by its name.
TASK_RUNNERS = _words("npm pnpm yarn bun make gmake just task rake composer gradle gradlew mvn mvnw turbo nx poe mise")
TEST_TASKS = _words("test tests spec specs e2e pytest jest vitest unittest t")
CHECKING_TASKS = _words(
    """lint typecheck types type tsc check checkstyle vet audit help validate analyse analyze dependency dependencies
    tasks ls list view info show outdated why explain ping whoami root prefix config query search"""
)
TYPING_TASKS = _words("typecheck types type tsc mypy pyright")
LINTING_TASKS = _words("lint eslint clippy vet checkstyle ruff")
BUILDING_TASKS = _words("build compile clean package assemble bundle dist pack classes jar all")
FIXING_TASKS = _words("fix format fmt prettier write apply update gen generate codegen")
INSTALLING_TASKS = _words("install i ci add remove rm uninstall update up upgrade require dedupe version init")

_OUTPUT_GLOBS = "*/dist/* */build/* */target/* */out/* */bin/* */obj/* */.next/*"
_NODE_MANIFESTS = "*/package.json */*lock*"
_PYTHON_MANIFESTS = "*/pyproject.toml */*.lock */Pipfile"
BUILD_OUTPUT = tuple(_OUTPUT_GLOBS.split())
LOCK_FILES = {
    "npm": "package-lock.json",
    "pnpm": "pnpm-lock.yaml",
    "yarn": "yarn.lock",
    "go": "go.sum",
    "uv": "uv.lock",
}
TASK_MANIFESTS = {
    **dict.fromkeys(["npm", "pnpm", "yarn", "bun"], _NODE_MANIFESTS),
    "composer": "*/composer.json */composer.lock",
}


def _each(program: str, subcommands: str, touches: str = "") -> dict[str, str]:
    return {f"{program} {subcommand}": touches for subcommand in subcommands.split()}


# The only files that a command may write, as globs. Empty means none.
TOUCHES_ONLY = {
    **_each("pip", "install uninstall list show freeze check config index download cache"),
    **_each("uv", "pip venv tree python"),
    **_each("uv", "add remove lock sync", _PYTHON_MANIFESTS),
    **_each("poetry", "show check env"),
    **_each("poetry", "add remove lock install update version", _PYTHON_MANIFESTS),
    **_each("coverage", "report html xml json erase combine"),
    **_each("go", "vet list version env doc"),
    **_each("go", "get mod", "*/go.mod */go.sum */vendor/*"),
    **_each("go", "build install", _OUTPUT_GLOBS),
    **_each("cargo", "check tree metadata audit search doc bench clean"),
    **_each("cargo", "add remove update", "*/Cargo.toml */Cargo.lock"),
    **_each("cargo", "build", f"*/Cargo.lock {_OUTPUT_GLOBS}"),
    **_each("dotnet", "build restore list clean", _OUTPUT_GLOBS),
    **_each("dotnet", "add remove", "*.csproj *.sln *.props"),
    **_each("bundle", "install add update remove", "*/Gemfile */Gemfile.lock"),
    **_each("bundle", "list show check outdated info"),
    **_each("deno", "check lint info"),
    **_each("docker", "ps images logs inspect info version pull build rm rmi stop stats top port"),
    **_each("kubectl", "get describe logs top version explain"),
    **_each("terraform", "validate plan show version output"),
    **_each("helm", "lint template list status"),
    **_each("artisan", "list about route:list migrate:status config:show"),
    **_each("manage.py", "check showmigrations"),
    **_each("rails", "routes about"),
    **{f"{tool} build": _OUTPUT_GLOBS for tool in ("vite", "next", "swift", "meson", "ng")},
    **dict.fromkeys(["gcc", "g++", "cc", "clang", "rustc", "javac", "ninja", "webpack", "build"], _OUTPUT_GLOBS),
    **dict.fromkeys(["apt", "apt-get", "brew", "dpkg", "gem", "venv", "rustup", "nvm", "pyenv"], ""),
    **dict.fromkeys(["cd", "pushd", "popd", "rmdir", "chown", "http.server"], ""),
}
