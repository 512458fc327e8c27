"""Keeps a run from loosening its own gate. If it may have written the settings, the committed ones apply instead."""

import os
from dataclasses import replace
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from analyzer.common import paths
from analyzer.common.errors import AuditError
from analyzer.common.settings import Settings, parse_settings, pyproject_places
from analyzer.common.times import seconds_of
from analyzer.evidence.effects import Attempt, Doubt, Fact, Outcome, Write
from analyzer.run.model import NEVER_RAN, Run

if TYPE_CHECKING:
    from analyzer.disk.checkout import Checkout
    from analyzer.disk.git import Git

_STRICTER = ("fail_on", "expect_change", "forbid_change", "expect_call", "forbid_call", "claim_phrases")
_RECENT_COMMITS = 200


class Exposure(NamedTuple):
    """The time in which a log's runs started a program that could write any file."""

    start: float | None
    end: float | None

    @classmethod
    def of(cls, runs: list[Run], facts: list[Fact]) -> "Exposure | None":
        if any(isinstance(fact.effect, Doubt | Attempt) and _ran(fact) for fact in facts):
            return cls(seconds_of(runs[0].started_at), seconds_of(runs[-1].ended_at))
        return None


class SettingsFiles:
    """The files in which the settings were looked for, the nearest first. Git's answers are kept for the next log."""

    def __init__(self, places: tuple[str, ...] = (), *, is_asked_for: bool = False) -> None:
        self.places, self.is_asked_for = places, is_asked_for
        self._by_revision: dict[str | None, Settings] = {None: Settings()}

    @classmethod
    def of(cls, config: str | None) -> "SettingsFiles":
        places = tuple(map(os.path.abspath, [config] if config else pyproject_places()))
        return cls(places, is_asked_for=config is not None)

    def trusted(
        self, read: Settings, runs: list[Run], facts: list[Fact], checkout: "Checkout | None"
    ) -> Settings | None:
        """Return the settings that apply instead of those that were read, or None if those stand."""
        if not self.places:
            return None
        if self.is_written(runs[0], facts) or (checkout and checkout.holds(self.places[0])):
            earlier = self._at(self._last_commit_before(runs[0], facts, checkout.base if checkout else None))
            return self._strictest(read, earlier)
        return self.trusted_after(read, Exposure.of(runs, facts))

    def trusted_after(self, read: Settings, exposure: Exposure | None) -> Settings | None:
        """As `trusted`, for runs whose log shows no write to the settings."""
        return self._strictest(read, self._before_a_script(read, *exposure)) if exposure and self.places else None

    def _strictest(self, read: Settings, earlier: Settings) -> Settings | None:
        stricter = {key: tuple(dict.fromkeys(getattr(read, key) + getattr(earlier, key))) for key in _STRICTER}
        allowed = tuple(name for name in read.allow if name in earlier.allow)
        budget = min((one.max_cost for one in (read, earlier) if one.max_cost is not None), default=None)
        trusted = replace(earlier, allow=allowed, max_cost=budget, source=read.source or earlier.source, **stricter)
        return None if trusted == read else trusted

    def is_written(self, run: Run, facts: list[Fact]) -> bool:
        writes = (fact.effect for fact in facts if isinstance(fact.effect, Write))
        return any(self._may_be(write.path, run.cwd) and write.outcome is not Outcome.FAILED for write in writes)

    def _may_be(self, path: str, cwd: str | None) -> bool:
        """Return whether a path may be a settings file.

        Only its end is compared, as the log may be from another machine.
        """
        tail = paths.relative(path, cwd)
        tail = tail if self.is_asked_for and cwd and not paths.is_absolute(tail) else paths.basename(path)
        return any(paths.ends_with(paths.resolve(place), tail) for place in self.places)

    def _before_a_script(self, read: Settings, start: float | None, end: float | None) -> Settings:
        """Return the settings from before a program that could write any file. Git and file times show if it did."""
        changed_at = [os.stat(place).st_ctime for place in self.places if os.path.isfile(place)]
        if not self._commits:
            is_changed_meanwhile = start and end and any(start <= time <= end for time in changed_at)
            return Settings() if is_changed_meanwhile else read
        if start and end:
            before = next((name for time, name in self._commits if time < int(start)), None)
            last_meanwhile = next((name for time, name in self._commits if int(start) <= time <= end), None)
            if last_meanwhile and before and self._at(last_meanwhile) != self._at(before):
                return self._at(before)
        committed = self._at(self._commits[0][1])
        is_removed = committed.source is not None and not os.path.isfile(committed.source)
        is_older_than_the_run = start and all(time < start for time in changed_at)
        return read if is_older_than_the_run and not is_removed else committed

    @cached_property
    def _git(self) -> "Git | None":
        folder = os.path.dirname(self.places[0])
        if not any(os.path.exists(os.path.join(above, ".git")) for above in _folders_up(folder)):
            return None
        from analyzer.disk.git import Git

        try:
            return Git(folder)
        except AuditError:
            return None

    @cached_property
    def _commits(self) -> list[tuple[int, str]]:
        """The time and the hash of each recent commit, from HEAD back."""
        listing = ("rev-list", "--timestamp", "--first-parent", f"-{_RECENT_COMMITS}", "HEAD", "--")
        rows = self._git.ask(*listing, passing=(0, 128)).splitlines() if self._git else []
        return [(int(time), name) for time, name in map(str.split, rows)]

    def _last_commit_before(self, run: Run, facts: list[Fact], base: str | None) -> str | None:
        from analyzer.disk.commits import Commits

        return Commits(self._git, base and self._git.commit(base), run, facts).last_before() if self._git else None

    def _at(self, revision: str | None) -> Settings:
        if revision not in self._by_revision:
            found = (self._committed(place, revision or "") for place in self.places)
            self._by_revision[revision] = next((settings for settings in found if settings.source), Settings())
        return self._by_revision[revision]

    def _committed(self, place: str, revision: str) -> Settings:
        assert self._git is not None
        # A link is followed as far as it stays in the repository, since git holds only the name that it points to.
        real = os.path.realpath(place)
        if not paths.is_inside(paths.resolve(real), paths.resolve(self._git.root)):
            real = os.path.join(os.path.realpath(os.path.dirname(place)), os.path.basename(place))
        content = self._git.content(revision, paths.resolve(os.path.relpath(real, self._git.root)))
        return parse_settings(content or b"", os.path.relpath(place), is_asked_for=self.is_asked_for)


def _ran(fact: Fact) -> bool:
    return fact.call is None or fact.call.status not in NEVER_RAN


def _folders_up(folder: str) -> list[str]:
    parent = os.path.dirname(folder)
    return [folder] if parent == folder else [folder, *_folders_up(parent)]
