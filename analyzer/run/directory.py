"""Infers where a run worked, for the logs that do not say.

Such a log mixes absolute paths, from the agent's file tools, with relative ones, from its commands. The two name the
same files only once the directory is known. If a patch changes /home/dev/calc/src/mean.py and a command reads
src/mean.py, the directory is /home/dev/calc.
"""

import os
import posixpath
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial

from analyzer.common import paths
from analyzer.common.lazy import Pattern
from analyzer.run.conversation import CallObserver
from analyzer.run.model import Run, ToolCall
from analyzer.sources.calls import Command, Edit, Read
from analyzer.sources.events import TaskEnded, ToolResult, ToolUse

_MOST_HELD_CHARS = 4_000_000
_MOST_HELD_CALLS = 2000
_SEARCHED_CHARS = 4000  # The limit applies to each command, and to its output.
_WORD = Pattern(r"""[^\s'"`;:,|&<>()=]++""")
_CHANGES_DIRECTORY = Pattern(r"\b(?:cd|pushd) | -C ")
_PRINTS_DIRECTORY = Pattern(r"\s*pwd\s*(?:$|&&|;)")
_TEMPORARY = Pattern(r"(?:/private)?/(?:tmp|var/tmp|var/folders)/|.:/.{0,80}/Temp/")


class DirectoryFinder:
    """Holds the run's first calls back from the observers until the working directory is known."""

    def __init__(self, run: Run, observers: Sequence[CallObserver], given: str | None) -> None:
        """`given` is a local folder that the user named. It is the directory if the run's files lie in it."""
        self._given = [paths.resolve(form(given)) for form in (os.path.realpath, os.path.abspath)] if given else []
        self._run = run
        self._observers = observers
        self._held: list[Callable[[], None]] | None = []
        self._held_chars = 0
        self._edited: set[str] = set()  # These two hold absolute paths.
        self._read: set[str] = set()
        self._printed: set[str] = set()  # The folders that `pwd` printed.
        self._relative: set[str] = set()  # Words that may be paths relative to the directory.

    def on_call(self, call: ToolCall, use: ToolUse, result: ToolResult | None, at: int) -> None:
        if self._held is not None:
            self._learn(use, result)
            self._held_chars += len(str(use.input)) + (len(result.text) if result else 0)
        for observer in self._observers:
            self._pass_on(partial(observer.on_call, call, use, result, at))

    def on_task_end(self, event: TaskEnded) -> None:
        for observer in self._observers:
            self._pass_on(partial(observer.on_task_end, event))

    def on_text(self, source: str, text: str, line: int, at: int) -> None:
        for observer in self._observers:  # It names no path, so it need not wait.
            observer.on_text(source, text, line, at)

    def settle(self) -> None:
        held, self._held = self._held or [], None
        if held:
            self._run.cwd = self._run.cwd or self._directory()
        for notify in held:
            notify()
        self._relative.clear()

    def _pass_on(self, notify: Callable[[], None]) -> None:
        if self._held is None:
            notify()
            return
        self._held.append(notify)
        if self._run.cwd or self._held_chars > _MOST_HELD_CHARS or len(self._held) > _MOST_HELD_CALLS:
            self.settle()

    def _learn(self, use: ToolUse, result: ToolResult | None) -> None:
        action, output = (result.action, result.text[:_SEARCHED_CHARS]) if result else (use.action, "")
        if isinstance(action, Edit | Read):
            named = [file.path for file in action.files] if isinstance(action, Edit) else [action.path]
            for path in map(paths.resolve, named):
                absolute = self._edited if isinstance(action, Edit) else self._read
                (absolute if paths.is_absolute(path) else self._relative).add(path)
        elif isinstance(action, Command) and not action.directory:
            text, first_line = action.text[:_SEARCHED_CHARS], paths.resolve(output.partition("\n")[0].strip())
            if _PRINTS_DIRECTORY.match(text) and paths.is_absolute(first_line):
                self._printed.add(first_line)
            if not _CHANGES_DIRECTORY.search(text):
                # A bare name in an output may come from the listing of any folder.
                listed = [word for word in _WORD.findall(output) if "/" in word]
                self._relative.update(word.removeprefix("./") for word in [*_WORD.findall(text), *listed])

    def _directory(self) -> str | None:
        """Pick the most likely directory.

        A command may have run elsewhere without the log saying so, so a candidate that holds the edited files wins.
        """
        votes = self._votes()
        holding = {folder for path in self._edited or self._read for folder in paths.folders_above(path)}
        if given := next((folder for folder in self._given if folder in holding), None):
            return given
        best = min(votes, key=lambda root: (root not in holding, -votes[root], len(root), root), default=None)
        return best or self._temporary_project()

    def _votes(self) -> Counter[str]:
        """Each absolute path votes for the directory from which the longest relative path leads to it."""
        files = self._edited | self._read
        # On macOS, `pwd` prints /private/tmp where the agent writes /tmp.
        is_short = any(path.startswith(("/tmp/", "/var/")) for path in files)
        printed = (folder.removeprefix("/private") if is_short else folder for folder in self._printed)
        votes = Counter(dict.fromkeys(filter(None, printed), len(files) + 1))
        for path in files:
            folder = posixpath.dirname(path)
            tails = [(tail, path) for tail in paths.tails(path)]
            tails += [(tail, folder) for tail in paths.tails(folder) if "/" in tail]  # One word could be anything.
            roots = [whole[: -len(tail) - 1] for tail, whole in tails if tail in self._relative and tail != whole]
            if root := min(filter(None, roots), key=len, default=None):
                votes[root] += 1
        return votes

    def _temporary_project(self) -> str | None:
        """Return the project's folder if all the edited files are in a temporary folder.

        Such edits are scratch work, unless the project itself lies there.
        """
        edited = self._edited or self._read
        prefixes = [_TEMPORARY.match(path) for path in edited]
        if not edited or not all(prefixes):
            return None
        inside = [path for path, prefix in zip(edited, prefixes, strict=True) if prefix and "/" in path[prefix.end() :]]
        common = posixpath.commonprefix([*inside, *filter(_TEMPORARY.match, self._read)]).rpartition("/")[0]
        return common if inside and _TEMPORARY.match(common) else None
