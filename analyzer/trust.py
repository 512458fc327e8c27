"""Settings that the audited run may have written cannot loosen its gate. The committed ones apply instead."""

import os
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from analyzer import paths
from analyzer.errors import AuditError
from analyzer.evidence.effects import Fact, Outcome, Write
from analyzer.run.model import Run
from analyzer.settings import Settings, parse_settings, pyproject_places

if TYPE_CHECKING:
    from analyzer.disk.checkout import Checkout

_STRICTER = ("fail_on", "expect_change", "forbid_change", "expect_call", "claim_phrases")


class SettingsFiles(NamedTuple):
    """Where the settings were looked for, the nearest first."""

    places: tuple[str, ...] = ()
    is_asked_for: bool = False

    @classmethod
    def of(cls, config: str | None) -> "SettingsFiles":
        return cls(tuple(map(os.path.abspath, [config] if config else pyproject_places())), config is not None)

    def trusted(self, read: Settings, run: Run, facts: list[Fact], checkout: "Checkout | None") -> Settings | None:
        """What applies instead of the settings as they were read, or None if those stand."""
        writes = (fact.effect for fact in facts if isinstance(fact.effect, Write))
        is_written = any(self._may_be(one.path, run.cwd) and one.outcome is not Outcome.FAILED for one in writes)
        if not (is_written or (checkout and self.places and checkout.holds(self.places[0]))):
            return None
        committed = self._committed(run, facts, checkout.base if checkout else None)
        stricter = {key: tuple(dict.fromkeys(getattr(committed, key) + getattr(read, key))) for key in _STRICTER}
        allowed = tuple(name for name in committed.allow if name in read.allow)
        trusted = replace(committed, allow=allowed, source=read.source or committed.source, **stricter)
        return None if trusted == read else trusted

    def _may_be(self, path: str, cwd: str | None) -> bool:
        """The log may come from another machine, so only the end of a path can be compared."""
        tail = paths.relative(path, cwd)
        tail = tail if self.is_asked_for and cwd and not paths.is_absolute(tail) else paths.basename(path)
        return any(paths.ends_with(paths.resolve(place), tail) for place in self.places)

    def _committed(self, run: Run, facts: list[Fact], base: str | None) -> Settings:
        from analyzer.disk.commits import Commits
        from analyzer.disk.git import Git

        try:
            git = Git(os.path.dirname(self.places[0]))
        except AuditError:
            return Settings()
        revision = Commits(git, base and git.commit(base), run, facts).last_before()
        for place in self.places if revision else ():
            real = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
            name = paths.resolve(os.path.relpath(real, git.root))
            if (content := git.content(revision or "", name)) is not None:
                return parse_settings(content, name, is_asked_for=self.is_asked_for)
        return Settings()
