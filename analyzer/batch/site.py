"""`--site`: a folder with the overview as `index.html`, and a page for each run under `runs/`.

Each file ends in a comment with a digest of its name and content. Only a file whose digest still fits is ever
replaced or deleted, so a page that somebody has edited or copied is as safe as any other file of theirs.
"""

import os
import re
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from hashlib import sha256
from pathlib import Path

from analyzer.batch.overview import overview_page
from analyzer.batch.summary import Summary
from analyzer.common.errors import AuditError
from analyzer.common.whole_files import replacing
from analyzer.reports.model import Report

INDEX = "index.html"
_RUNS = "runs"
_SEAL = b"<!-- Written by stream-audit batch --site: %s -->\n"
_SEAL_BYTES = len(_SEAL % sha256().hexdigest().encode())
_CURE = "give --site another folder"


class Site:
    def __init__(self, folder: str) -> None:
        """Raises AuditError at once if the index cannot be written, so that no work is lost."""
        self._folder = Path(folder)
        self._written: set[str] = set()
        with self._explaining_errors():
            self._refuse_to_overwrite(self._folder / INDEX)
            (self._folder / _RUNS).mkdir(parents=True, exist_ok=True)

    def owns(self, path: str) -> bool:
        """Return whether a path is one of the site's pages.

        A site may be among the logs, and its pages are not input.
        """
        file, top = Path(os.path.abspath(path)), Path(os.path.abspath(self._folder))
        return file.suffix == ".html" and (file == top / INDEX or file.parent == top / _RUNS)

    def add_run(self, report: Report, page: bytes) -> None:
        self._write(_link_to(report), zlib.decompress(page))

    def finish(self, summary: Summary) -> None:
        """Write the index, and delete the pages of earlier batches that it no longer links to."""
        self._write(INDEX, overview_page(summary, _link_to).encode())
        with self._explaining_errors():
            for page in (self._folder / _RUNS).glob("*.html"):
                if f"{_RUNS}/{page.name}" not in self._written and _is_sealed(page):
                    page.unlink()

    def _write(self, link: str, content: bytes) -> None:
        path = self._folder / link
        with self._explaining_errors():
            self._refuse_to_overwrite(path)
            with replacing(str(path)) as draft:
                Path(draft).write_bytes(content + _seal(path, content))
        self._written.add(link)

    def _refuse_to_overwrite(self, path: Path) -> None:
        if os.path.lexists(path) and not _is_sealed(path):
            message = f"--site would overwrite {path}, which it did not write or which was edited since"
            raise AuditError(message, f"move that file, or {_CURE}")

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except OSError as error:
            raise AuditError(f"--site cannot write to {self._folder}: {error.strerror or error}", _CURE) from error


def _link_to(report: Report) -> str:
    """Return the address of a run's page, which stays the same from one batch to the next.

    The path alone is not enough, because two masked paths can be alike.
    """
    stem = re.sub(r"[^A-Za-z0-9]+", "-", os.path.basename(report.source).partition(".")[0])[:40].strip("-")
    identity = ascii((report.source, report.session_id, report.started_at, report.agents[0].line))
    return f"{_RUNS}/{stem or 'run'}-{sha256(identity.encode()).hexdigest()[:12]}.html"


def _seal(path: Path, content: bytes) -> bytes:
    return _SEAL % sha256(os.fsencode(path.name) + content).hexdigest().encode()


def _is_sealed(path: Path) -> bool:
    if path.is_symlink() or not path.is_file():
        return False
    content = path.read_bytes()
    return content[-_SEAL_BYTES:] == _seal(path, content[:-_SEAL_BYTES])
