"""Asking git, without touching the index and without starting the repository's own helpers."""

import os
import subprocess

from analyzer.errors import AuditError

_SAFE = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "log.showSignature=false")


class Git:
    def __init__(self, folder: str) -> None:
        """Raises AuditError unless the folder lies in a work tree."""
        if not os.path.isdir(folder):
            raise AuditError(f"{folder} is no folder", "give --repo the checkout that the run worked in")
        self.root = folder
        self.root = os.path.realpath(self.ask("rev-parse", "--show-toplevel").rstrip("\n"))

    def ask(self, *arguments: str, stdin: str = "", passing: tuple[int, ...] = (0,)) -> str:
        try:
            done = subprocess.run(
                ["git", *_SAFE, *arguments], cwd=self.root, input=os.fsencode(stdin), capture_output=True
            )
        except FileNotFoundError:
            raise AuditError("git is not installed", "install git, or leave out --repo") from None
        if done.returncode not in passing:
            reason = done.stderr.decode(errors="replace").strip().partition("\n")[0].removeprefix("fatal: ")
            raise AuditError(f"git cannot read {self.root}: {reason}", "give --repo a git checkout that you own")
        return os.fsdecode(done.stdout)

    def names(self, *arguments: str, stdin: str = "", passing: tuple[int, ...] = (0,)) -> list[str]:
        """For a command that was given -z."""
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
        """The files that these commits changed."""
        return set(
            self.names("log", "--format=", "--name-only", "--no-renames", "-z", *selection, "--", passing=(0, 128))
        )
