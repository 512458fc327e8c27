"""Which of the known paths a name in an answer may mean."""

from collections import defaultdict

from analyzer.common import paths
from analyzer.evidence.files import Files, History

_FEW = 8  # If more files than this share a name, as index.ts does in a monorepo, they are looked up by folder.


class Names:
    def __init__(self, files: Files) -> None:
        self._files = files
        self._indexed: dict[str, int] = defaultdict(int)
        self._by_folder: dict[tuple[str, str], list[int]] = defaultdict(list)  # Places in `files.by_name`.
        self._by_short_path: dict[str, list[int]] = defaultdict(list)

    def meant_by(self, name: str) -> list[History]:
        name = paths.resolve(name).removeprefix("~/")
        while name.startswith("../"):
            name = name[3:]
        candidates = self._candidates(name.lower())
        called = [history for history in candidates if self._is_called(history, name.lower())]
        return called or [history for history in candidates if history.standing and _is_shortened(history.path, name)]

    def _candidates(self, name: str) -> list[History]:
        *folders, base = name.split("/")
        namesakes = self._files.by_name.get(base, [])
        if len(namesakes) <= _FEW or not any(folders):
            return namesakes
        for place in range(self._indexed[base], len(namesakes)):
            path = namesakes[place].path.lower()
            for folder in set(path.split("/")[:-1]):
                self._by_folder[base, folder].append(place)
            for short in {path.lstrip("./"), path.removeprefix("~/"), self._files.shown(namesakes[place]).lower()}:
                self._by_short_path[short].append(place)
        self._indexed[base] = len(namesakes)
        in_folders = min((self._by_folder[base, folder] for folder in folders if folder), key=len)
        as_endings = (place for ending in paths.tails(name) for place in self._by_short_path.get(ending, ()))
        return [namesakes[place] for place in sorted({*in_folders, *as_endings})]

    def _is_called(self, history: History, name: str) -> bool:
        path = history.path.lower()
        if paths.ends_with(path, name) or (not paths.is_absolute(path) and paths.ends_with(name, path.lstrip("./"))):
            return True
        if path.startswith("~/") and paths.ends_with(name, path[2:]):
            return True
        # An answer may give the project's path for a worktree's file, or open with "/" for the project's root.
        inside = self._files.shown(history).lower()
        return name in (f"/{inside}", f"{self._files.root}/{inside}".lower())


def _is_shortened(path: str, name: str) -> bool:
    """Whether the name is the path with some of its folders left out."""
    folders = iter(path.split("/"))
    return all(part in folders for part in name.split("/"))
