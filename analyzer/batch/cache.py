"""Keeps each file's audit, so that a batch does not audit an unchanged log twice.

An entry is used only if nothing that a report depends on has changed. Its key covers what is known before the audit:
this package's files, Python and the installed libraries, the flags and settings, and the log's path, both the real one
and the one that is shown. Its trace (`traces.py`) covers what the audit then read: the log, the subagents' files and
the state of the settings in git.
"""

import io
import os
import pickle
import sys
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from hashlib import sha256
from pathlib import Path

from analyzer.auditing.auditor import Auditor
from analyzer.auditing.trust import Exposure
from analyzer.batch.store import Store
from analyzer.batch.traces import Question, Reading, Trace
from analyzer.batch.work import Audited, Skip
from analyzer.common.paths import printable
from analyzer.masking import mask
from analyzer.reports import model as report

_PACKAGE = Path(__file__).parent.parent
_REPORT_TYPES = [
    kind for kind in vars(report).values() if isinstance(kind, type) and kind.__module__ == report.__name__
]
_STORED_TYPES = {
    (kind.__module__, kind.__name__): kind
    for kind in (*_REPORT_TYPES, Audited, Skip, Trace, Reading, Question, Exposure)
}


def through_the_cache(
    paths: list[str], auditor: Auditor, audit: Callable[[list[str]], Iterator[Audited]]
) -> Iterator[tuple[str, Audited]]:
    """Yield each path with its audit: first those that are known, and then those that `audit` had to do.

    A pipe or a URL is never cached, since checking it would use it up or download it twice.
    """
    setting = ascii(
        (_installation(), auditor.options, auditor.settings_files.places, auditor.settings_files.is_asked_for)
    )

    def key_of(path: str) -> bytes:
        return sha256(ascii((setting, path, os.path.abspath(path))).encode()).digest()

    unknown = []
    with closing(Store()) as store:
        for path in paths:
            known = _unpacked(store.get(key_of(path))) if os.path.isfile(path) else None
            if known and known.trace and known.trace.holds(path, auditor.settings_files, auditor.options.settings):
                yield path, known._replace(path=printable(path))
            else:
                unknown.append(path)
        for path, audited in zip(unknown, audit(unknown), strict=True):
            if os.path.isfile(path) and audited.trace and all(mask(name) == name for name in audited.trace.names()):
                store.put(key_of(path), pickle.dumps(audited._replace(path="", reason=mask(audited.reason))))
            yield path, audited


def _installation() -> str:
    """A digest of this package's own files, of Python's version, and of the name and version of every library."""
    digest = sha256(sys.version.encode())
    for file in sorted(_PACKAGE.rglob("*")):
        if "__pycache__" not in file.parts and file.is_file():
            digest.update(os.fsencode(file.relative_to(_PACKAGE)) + sha256(file.read_bytes()).digest())
    for folder in sys.path:
        with suppress(OSError):  # Reading each library's metadata would take longer than a small batch does.
            libraries = sorted(name for name in os.listdir(folder) if name.endswith((".dist-info", ".egg-info")))
            digest.update(os.fsencode("".join(libraries)))
    return digest.hexdigest()


class _PlainUnpickler(pickle.Unpickler):
    """Loads only the types of a report, so that a cache that was restored from elsewhere cannot run code."""

    def find_class(self, module: str, name: str) -> type:
        return _STORED_TYPES[module, name]


def _unpacked(value: bytes | None) -> Audited | None:
    try:
        entry = value and _PlainUnpickler(io.BytesIO(value)).load()
    except Exception:  # Bad data can raise nearly anything here.
        return None
    return entry if isinstance(entry, Audited) else None
