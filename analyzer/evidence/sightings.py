"""What later output shows of a file: that the text of a blind write is in it, or that it is not there at all."""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern
from analyzer.common.paths import basename
from analyzer.evidence.effects import Listing, Write

_MOST_AWAITED = 20
_ERROR_CHARS = 2000
_MISSING = Pattern(r"[ '‘]([^\s'‘’:]{1,300})['’]?: No such file")


class Sightings:
    def __init__(self) -> None:
        self._awaited: dict[tuple[str, str], None] = {}  # Each file, with the text that it should now hold.

    def expect(self, write: Write) -> None:
        if write.is_blind and write.text:
            self._awaited[write.path, write.text] = None
            if len(self._awaited) > _MOST_AWAITED:
                del self._awaited[next(iter(self._awaited))]

    def seen_in(self, asked: str, output: str) -> Iterator[Listing]:
        """`asked` is the command or the path that the output answers. Either must name the file."""
        if "No such file" in output and (missing := _MISSING.findall(output[:_ERROR_CHARS])):
            yield Listing(missing=tuple(missing))
        for path, text in list(self._awaited):
            if text in output and (basename(path) in asked or basename(path) in output):
                del self._awaited[path, text]
                yield Listing(changed=(path,))
