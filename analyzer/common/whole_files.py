"""Writes a file whole or not at all, so that a failure leaves the old one."""

import os
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress


@contextmanager
def replacing(path: str) -> Iterator[str]:
    """Yield the name of a draft to write to, which then replaces `path`. A device or a pipe is written directly."""
    if os.path.exists(path) and not os.path.isfile(path):
        yield path
        return
    path = os.path.realpath(path)
    draft = os.path.join(os.path.dirname(path), f".stream-audit-{os.urandom(6).hex()}")
    try:
        yield draft
        if os.path.exists(path):
            shutil.copymode(path, draft)
        os.replace(draft, path)
    finally:
        with suppress(FileNotFoundError):
            os.unlink(draft)
