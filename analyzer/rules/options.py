"""What an audit knows besides the log."""

from dataclasses import replace
from typing import NamedTuple

from analyzer.common.settings import Settings
from analyzer.evidence.payloads import Keep
from analyzer.evidence.witness import Witness
from analyzer.judge.evidence import Advisor

_ADDING = ("expect_change", "forbid_change", "expect_call", "forbid_call")


class Options(NamedTuple):
    settings: Settings = Settings()
    flags: Settings = Settings()  # What the command line or the caller asks for. It beats the settings.
    exit_zero: bool = False
    # `result` sets this to False, and only warns unless a flag or a setting asks for more.
    unbacked_fails_by_default: bool = True
    disk: Witness | None = None
    advisor: Advisor | None = None
    command_failure: str | None = None  # How the command that `run` started ended, if badly.
    doubted_settings: str | None = None  # A settings file that was set aside, since the run may have written it.
    estimates_cost: bool = True  # Loading the prices takes time, which a command that shows no cost can save.
    explain: bool = False
    lists_calls: bool = False  # For the HTML page, which has every call with its input and result, and every diff.
    shows_diffs: bool = False

    @property
    def keep(self) -> Keep:
        """What the reading must keep for the report."""
        return Keep.DIFFS_AND_CALLS if self.lists_calls else Keep.DIFFS if self.shows_diffs else Keep.NOTHING

    @property
    def max_cost(self) -> float | None:
        return self.settings.max_cost if self.flags.max_cost is None else self.flags.max_cost

    @property
    def combined(self) -> Settings:
        """The settings, with the flags' expectations beside their own."""
        if not any(getattr(self.flags, key) for key in _ADDING):
            return self.settings
        both = {key: tuple(dict.fromkeys(getattr(self.flags, key) + getattr(self.settings, key))) for key in _ADDING}
        return replace(self.settings, **both)  # type: ignore[arg-type]
