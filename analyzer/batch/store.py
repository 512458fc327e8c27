"""The cache's file: an SQLite table from keys to bytes, which only its user can read.

No fault of the file is an error. Whatever cannot be read or written is simply worked out again.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from hashlib import sha256

import platformdirs

MOST_DAYS = 30
MOST_BYTES = 500_000_000
_LOCK_SECONDS = 1
# Committing this often lets an interrupted batch keep most of its work, and holds the lock only briefly.
_BYTES_A_COMMIT = 2_000_000
_SCHEMA = """
    PRAGMA auto_vacuum = FULL;
    PRAGMA secure_delete = FAST;
    PRAGMA synchronous = OFF;
    CREATE TABLE IF NOT EXISTS audits (key BLOB PRIMARY KEY, used INTEGER, checksum BLOB, value BLOB);
"""
_DROP_THE_LEAST_USED = """
    DELETE FROM audits WHERE rowid IN (
        SELECT rowid FROM (SELECT rowid, sum(length(value)) OVER (ORDER BY used DESC, rowid DESC) AS total FROM audits)
        WHERE total > ?
    )
"""


def store_path() -> str:
    return os.path.join(platformdirs.user_cache_dir("stream-audit", appauthor=False), "audits.sqlite")


class Store:
    def __init__(self) -> None:
        self._path = store_path()
        self._today = int(time.time() // 86_400)
        self._connection: sqlite3.Connection | None = None
        self._new: list[tuple[bytes, int, bytes, bytes]] = []
        self._new_bytes = 0
        self._used: list[tuple[int, bytes]] = []
        if not os.path.isabs(self._path):  # A container's user may have no home, which leaves a "~" in the path.
            return
        with self._giving_up_on_a_fault():
            os.makedirs(os.path.dirname(self._path), mode=0o700, exist_ok=True)
            os.close(os.open(self._path, os.O_CREAT | os.O_RDWR, 0o600))
            os.chmod(self._path, 0o600)  # A restored copy may have lost its mode. SQLite gives its journal the same.
            self._connection = sqlite3.connect(self._path, timeout=_LOCK_SECONDS)
            self._connection.executescript(_SCHEMA)

    def get(self, key: bytes) -> bytes | None:
        with self._giving_up_on_a_fault():
            query = "SELECT used, checksum, value FROM audits WHERE key = ?"
            for used, checksum, value in self._connection.execute(query, (key,)).fetchall() if self._connection else ():
                if type(value) is bytes and checksum == _checksum(key, value):
                    self._used += [(self._today, key)] if used != self._today else []
                    return value
        return None

    def put(self, key: bytes, value: bytes) -> None:
        self._new.append((key, self._today, _checksum(key, value), value))
        self._new_bytes += len(value)
        if self._new_bytes >= _BYTES_A_COMMIT:
            self._commit()

    def close(self) -> None:
        """Write what is new, and drop what is old."""
        self._commit()
        if connection := self._connection:
            with self._giving_up_on_a_fault(), connection:
                connection.execute("DELETE FROM audits WHERE used < ?", (self._today - MOST_DAYS,))
                connection.execute(_DROP_THE_LEAST_USED, (MOST_BYTES,))
            connection.close()

    def _commit(self) -> None:
        if connection := self._connection:
            with self._giving_up_on_a_fault(), connection:
                connection.executemany("UPDATE audits SET used = ? WHERE key = ?", self._used)
                connection.executemany("INSERT OR REPLACE INTO audits VALUES (?, ?, ?, ?)", self._new)
        self._new, self._new_bytes, self._used = [], 0, []

    @contextmanager
    def _giving_up_on_a_fault(self) -> Iterator[None]:
        """Stop using the cache after an error. A damaged file is deleted, so that the next batch starts a sound one."""
        try:
            yield
        except (sqlite3.Error, OSError) as error:
            if self._connection:
                self._connection.close()
            self._connection = None
            if getattr(error, "sqlite_errorname", "").startswith(("SQLITE_CORRUPT", "SQLITE_NOTADB", "SQLITE_ERROR")):
                with suppress(OSError):
                    os.unlink(self._path)


def _checksum(key: bytes, value: bytes) -> bytes:
    """Return a checksum of an entry, because SQLite does not notice a changed byte within a value."""
    return sha256(key + value).digest()
