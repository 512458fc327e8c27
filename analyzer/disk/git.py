"""Runs git without touching the index, and without starting any program that the repository names."""

import os
import shutil
import subprocess
from typing import NamedTuple

from analyzer.common.errors import AuditError

LARGEST_DIFFED_BYTES = 2_000_000  # Git takes a larger file for a binary one, and makes no diff of it.
_OVERRULED = {
    "core.fsmonitor": "false",
    "core.hooksPath": os.devnull,
    "log.showSignature": "false",
    "core.bigFileThreshold": str(LARGEST_DIFFED_BYTES),
}
# With no protocol allowed, a missing object is not fetched from a promisor remote either.
_ENVIRONMENT = {"GIT_OPTIONAL_LOCKS": "0", "GIT_NO_LAZY_FETCH": "1", "GIT_ALLOW_PROTOCOL": "", "GIT_PAGER": ""}
_LONGEST_SECONDS = 60  # A FIFO in the place of one of its files makes git wait for ever.
# To look into a submodule, git would run there under the submodule's own settings.
_NO_SUBMODULES = "--ignore-submodules=all"


class Entry(NamedTuple):
    """A file in the index."""

    blob: str
    is_overlooked: bool  # Git was told to assume it unchanged, or it is a submodule.


class Git:
    def __init__(self, folder: str) -> None:
        """Raises AuditError unless the folder lies in a work tree."""
        if not os.path.isdir(folder):
            raise AuditError(f"{folder} is not a folder", "give --repo the checkout that the run worked in")
        if (program := shutil.which("git")) is None:
            raise AuditError("git is not installed", "install git, or leave out --repo")
        self._program = os.path.abspath(program)
        self.root = folder
        self.root = os.path.realpath(self.ask("rev-parse", "--show-toplevel").rstrip("\n"))

    def ask(self, *arguments: str, stdin: str = "", passing: tuple[int, ...] = (0,), reads_files: bool = False) -> str:
        """Run git and return its output.

        Set `reads_files` for a command that compares the work tree. The repository's filters are then turned off,
        because git would run them.
        """
        overruled = _OVERRULED | (dict.fromkeys(self._filter_keys(), "") if reads_files else {})
        try:
            done = subprocess.run(
                [self._program, *arguments],
                cwd=self.root,
                env=_environment(overruled),
                input=os.fsencode(stdin),
                capture_output=True,
                timeout=_LONGEST_SECONDS,
            )
        except subprocess.TimeoutExpired:
            raise AuditError(f"git gives no answer in {self.root}", "see whether `git status` works there") from None
        if done.returncode not in passing:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise AuditError(f"git cannot read {self.root}: {reason}", "give --repo a git checkout that you own")
        return os.fsdecode(done.stdout)

    def _filter_keys(self) -> list[str]:
        return self.names("config", "-z", "--name-only", "--get-regexp", r"^filter\.", passing=(0, 1))

    def differing(self, *arguments: str) -> list[str]:
        return list(filter(None, self.ask(*arguments, "-z", _NO_SUBMODULES, reads_files=True).split("\0")))

    def index(self) -> dict[str, Entry]:
        rows = (row.partition("\t") for row in self.names("ls-files", "-v", "--stage", "-z"))
        return {name: Entry(about[9:-2], about[0] != "H" or about[2:8] == "160000") for about, _, name in rows}

    def names(self, *arguments: str, stdin: str = "", passing: tuple[int, ...] = (0,)) -> list[str]:
        """Run a command that was given `-z`, and return the names that it prints."""
        return [name for name in self.ask(*arguments, stdin=stdin, passing=passing).split("\0") if name]

    def commit(self, revision: str) -> str | None:
        found = self.ask(
            "rev-parse", "--verify", "--quiet", "--end-of-options", f"{revision}^{{commit}}", passing=(0, 1, 128)
        )
        return found.strip() or None

    def ignored(self, names: list[str]) -> set[str]:
        if not names:
            return set()
        return set(self.names("check-ignore", "-z", "--stdin", stdin="\0".join(names), passing=(0, 1, 128)))

    def files_in(self, *selection: str) -> set[str]:
        """Return the files that the selected commits changed."""
        listing = ("log", "--format=", "--name-only", "--no-renames", "--no-ext-diff", "--no-textconv", "-z")
        return set(self.names(*listing, *selection, "--", passing=(0, 128)))

    def content(self, revision: str, path: str) -> bytes | None:
        """Return a file's content in a commit. `path` is relative to the root."""
        blob = self.ask("rev-parse", "--verify", "--quiet", f"{revision}:{path}", passing=(0, 1, 128)).strip()
        return os.fsencode(self.ask("cat-file", "blob", blob)) if blob else None


def _environment(overruled: dict[str, str]) -> dict[str, str]:
    """Pass settings to git in the environment, because `-c` cannot express a key with "=" in it."""
    count = os.environ.get("GIT_CONFIG_COUNT", "")
    first = int(count) if count.isdecimal() else 0
    environment = os.environ | _ENVIRONMENT | {"GIT_CONFIG_COUNT": str(first + len(overruled))}
    for number, (key, value) in enumerate(overruled.items(), first):
        environment |= {f"GIT_CONFIG_KEY_{number}": key, f"GIT_CONFIG_VALUE_{number}": value}
    return environment
