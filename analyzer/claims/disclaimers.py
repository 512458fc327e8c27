"""Decides which claims are withdrawn by the answer's own disclaimers."""

from collections import defaultdict

from analyzer.claims.model import Claim, Disclaimer, Reading
from analyzer.common.paths import basename
from analyzer.common.work import Work


class Disclaimers:
    def __init__(self) -> None:
        self._of_all: set[Work] = set()
        self._of_some: set[Work] = set()
        self._by_name: dict[tuple[Work, str], set[frozenset[str]]] = defaultdict(set)

    def add(self, disclaimer: Disclaimer) -> None:
        if not disclaimer.is_partial:
            names = frozenset(map(basename, disclaimer.files))
            (self._of_some if names else self._of_all).add(disclaimer.work)
            for name in names:
                self._by_name[disclaimer.work, name].add(names)

    def take_back(self, said: Reading | Claim, *, same_message: bool) -> bool:
        if said.work in self._of_all:
            return True
        files = said.files if isinstance(said, Claim) else said.targets
        if names := {basename(name) for name in (*files, *said.likely)}:
            return any(names <= together for together in self._by_name.get((said.work, min(names)), ()))
        # "I fixed the bug. I couldn't update the README." takes nothing back.
        return not same_message and said.work in self._of_some
