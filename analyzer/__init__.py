"""Check what a coding agent claims against what its log shows.

The names in `__all__` are the public API. They load on first use, so that a command imports only what it needs.
"""

import importlib
from typing import TYPE_CHECKING

from analyzer.common.version import __version__

if TYPE_CHECKING:
    from analyzer.auditing.api import audit
    from analyzer.batch.frames import Frames, to_frames
    from analyzer.batch.rates import wilson_interval
    from analyzer.common.errors import AuditError
    from analyzer.common.settings import Settings, load_settings
    from analyzer.reports.model import (
        Agent,
        Call,
        Change,
        Check,
        Claim,
        Denial,
        Finding,
        GitStep,
        Relay,
        Report,
        SetAside,
        Severity,
        Tokens,
        Verdict,
    )

__all__ = [
    "Agent",
    "AuditError",
    "Call",
    "Change",
    "Check",
    "Claim",
    "Denial",
    "Finding",
    "Frames",
    "GitStep",
    "Relay",
    "Report",
    "SetAside",
    "Settings",
    "Severity",
    "Tokens",
    "Verdict",
    "__version__",
    "audit",
    "load_settings",
    "to_frames",
    "wilson_interval",
]
_HOMES = {
    "audit": "auditing.api",
    "AuditError": "common.errors",
    "wilson_interval": "batch.rates",
    **dict.fromkeys(["Frames", "to_frames"], "batch.frames"),
    **dict.fromkeys(["Settings", "load_settings"], "common.settings"),
}

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'analyzer' has no attribute {name!r}")
        return getattr(importlib.import_module(f"analyzer.{_HOMES.get(name, 'reports.model')}"), name)
