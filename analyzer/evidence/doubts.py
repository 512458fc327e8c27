"""The doubts so far, indexed so that a question about one file need not go through them all."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from heapq import merge
from itertools import groupby, takewhile

from analyzer.common import paths
from analyzer.evidence.effects import Doubt, Fact, Reach
from analyzer.evidence.files import covers
from analyzer.evidence.places import Place, place_of

Doubted = tuple[Fact, Doubt]
_DEEPEST = 32  # Patterns are indexed by at most this many of their folders.
EVER = -1  # A moment before all facts, even those of a part of the session that the log lacks.


class Doubts:
    """An index of doubts. Every query returns the latest first."""

    def __init__(self, root: str | None) -> None:
        self._root = root
        self._by_reach: dict[Reach, list[Doubted]] = defaultdict(list)
        self._unscoped: list[Doubted] = []
        self._in_project: list[Doubted] = []
        # The outer key is the folder that the pattern cannot leave.
        self._by_pattern: dict[str, dict[str, list[Doubted]]] = {}
        self._by_name: dict[str, list[Doubted]] = defaultdict(list)  # Those in the project, by their last part.
        self._by_name_glob: dict[str, list[Doubted]] = defaultdict(list)

    def add(self, fact: Fact, doubt: Doubt, *, only_by_name: bool = False) -> None:
        """With `only_by_name`, a doubt about some files is found only by a question about one of them."""
        doubted = fact, doubt
        self._by_reach[doubt.reach].append(doubted)
        if doubt.reach & Reach.FILES and doubt.scope is None:
            self._unscoped.append(doubted)
        for pattern in doubt.scope or () if doubt.reach & Reach.FILES else ():
            self._by_pattern.setdefault(_anchor(pattern), {}).setdefault(pattern, []).append(doubted)
            is_output = pattern.startswith("*/") and pattern.endswith("/*")
            if not is_output and place_of(pattern, self._root) is Place.PROJECT:
                self._in_project += [] if only_by_name else [doubted]
                name = paths.basename(pattern)
                (self._by_name_glob if paths.is_glob(name) or name == "." else self._by_name)[name].append(doubted)

    def add_signs(self, fact: Fact, doubt: Doubt) -> None:
        """Index the doubt only under the kinds of work that it gives a sign of."""
        if signs := doubt.reach & doubt.signs:
            self.add(fact, doubt._replace(reach=signs), only_by_name=not doubt.is_edit)
        if doubt.named and not signs & Reach.FILES:
            self.add(fact, doubt._replace(reach=Reach.FILES, scope=doubt.named), only_by_name=True)

    def reaching(self, reach: Reach, since: int) -> Iterator[Doubted]:
        return _latest_first((found for own, found in self._by_reach.items() if own & reach), since)

    def about_the_project(self, since: int) -> Iterator[Doubted]:
        return _latest_first([self._unscoped, self._in_project], since)

    def about(self, name: str, known: list[str], since: int) -> Iterator[Doubted]:
        """`known` are the paths that the name may mean."""
        groups = [self._unscoped]
        for path in (known or [paths.resolve(name, self._root or "/")]) if self._by_pattern else ():
            for folder in ("", *paths.folders_above(path.lower()), path.lower()):
                patterns = self._by_pattern.get(folder, {})
                groups += (found for pattern, found in patterns.items() if covers(pattern, path))
        if not known and "/" not in name:  # Nothing says where a bare name lives, so it may be in any such folder.
            groups += (found for glob, found in self._by_name_glob.items() if covers(glob, name))
            groups.append(self._by_name.get(name, []))
        return _latest_first({id(group): group for group in groups}.values(), since)


def _anchor(pattern: str) -> str:
    if not paths.is_absolute(pattern):
        return ""
    return "/".join(takewhile(lambda part: not paths.is_glob(part), pattern.lower().split("/")[:_DEEPEST])).rstrip("/")


def _latest_first(groups: Iterable[list[Doubted]], since: int) -> Iterator[Doubted]:
    """Merge groups of doubts, the latest first. A doubt that is in several groups is yielded once."""
    merged = merge(*map(reversed, groups), key=lambda doubted: -doubted[0].at)
    for _, same_call in groupby(takewhile(lambda doubted: doubted[0].at >= since, merged), lambda one: one[0].at):
        yield from {id(doubted): doubted for doubted in same_call}.values()
