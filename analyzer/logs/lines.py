"""Turns bytes into UTF-8 lines, however they were packed or encoded."""

import codecs
import io
import itertools
import json
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from functools import partial

from analyzer.common.errors import AuditError, NoEventsError

MAX_LINE_BYTES = 64 * 1024 * 1024
CHUNK_BYTES = 128 * 1024
_GZIP_MAGIC = b"\x1f\x8b"
_ARCHIVE_MAGIC = (b"PK\x03\x04", b"7z\xbc\xaf", b"Rar!\x1a", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"BZh9")
_HEAD_BYTES = 262  # This is enough to include the mark of a tar archive.
_GZIP_WINDOW = 16 + zlib.MAX_WBITS


class BrokenArchiveError(Exception):
    """A gzip file is truncated or corrupt. The data before the fault has already been yielded."""


def chunks_of(read: Callable[[int], bytes]) -> Iterator[bytes]:
    return iter(partial(read, CHUNK_BYTES), b"")


def too_long(line: int) -> AuditError:
    return AuditError(
        f"line {line} starts an event of over {MAX_LINE_BYTES >> 20} MiB, which is the limit",
        "check that this is a log; split a one-line array with jq -c '.[]'",
    )


def read_lines(chunks: Iterable[bytes]) -> Iterator[bytes]:
    """Split on "\\n" alone, since a raw U+2028 may stand inside a JSON string. Each line keeps its ending."""
    return itertools.chain.from_iterable(_line_batches(_as_utf8(iter(chunks))))


def _line_batches(chunks: Iterator[bytes]) -> Iterator[list[bytes]]:
    unfinished: list[bytes] = []
    size = count = 0
    for chunk in chunks:
        lines = io.BytesIO(chunk).readlines()  # This is three times as fast as `split`.
        if not lines or chunk.endswith(b"\n"):
            lines.append(b"")
        unfinished.append(lines[0])
        size += len(lines[0]) - (len(lines) > 1)
        if size > MAX_LINE_BYTES:
            raise too_long(count + 1)
        if len(lines) > 1:
            lines[0] = b"".join(unfinished)
            unfinished = [lines.pop()]
            size = len(unfinished[0])
            count += len(lines)
            yield lines
    if size:
        yield [b"".join(unfinished)]


def _as_utf8(chunks: Iterator[bytes]) -> Iterator[bytes]:
    head, chunks = _peek(chunks)
    if head.startswith(_GZIP_MAGIC):
        head, chunks = _peek(_unpacked(chunks))
    if head.startswith(_ARCHIVE_MAGIC) or head[257:262] == b"ustar":
        raise NoEventsError("it is an archive, or packed other than by gzip", "unpack it, and audit what it holds")
    encoding = json.detect_encoding(head) if any(head[:4]) else "utf-8"  # A truncated log may open with NULs.
    if encoding == "utf-8":
        return chunks
    return (text.encode() for text in codecs.iterdecode(chunks, encoding, "replace"))


def _peek(chunks: Iterator[bytes]) -> tuple[bytes, Iterator[bytes]]:
    head = b""
    try:
        for chunk in chunks:
            head += chunk
            if len(head) >= _HEAD_BYTES:
                break
    except BrokenArchiveError as error:
        chunks = _raising(error)
    return head[:_HEAD_BYTES], itertools.chain([head], chunks)


def _raising(error: Exception) -> Iterator[bytes]:
    yield b""
    raise error


def _unpacked(chunks: Iterator[bytes]) -> Iterator[bytes]:
    """Unpack in bounded pieces, so that a small archive cannot fill the memory."""
    member = zlib.decompressobj(_GZIP_WINDOW)
    for chunk in chunks:
        while chunk:
            if member.eof:  # `gzip >> log.gz` appends one member per run.
                member = zlib.decompressobj(_GZIP_WINDOW)
            intact = member.copy()
            try:
                yield member.decompress(chunk, CHUNK_BYTES)
            except zlib.error as error:
                with suppress(zlib.error):  # The failed call returned no output, so unpack again up to the fault.
                    yield from (intact.decompress(chunk[at : at + 1]) for at in range(len(chunk)))
                raise BrokenArchiveError("the gzip is corrupt from here on") from error
            chunk = member.unused_data.lstrip(b"\0") if member.eof else member.unconsumed_tail
    yield member.flush()
    if not member.eof:
        raise BrokenArchiveError("the gzip is cut off here")
