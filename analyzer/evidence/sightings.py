"""What later output shows of a file: that a blind replacement matched in it, or that it is not there at all."""

from collections.abc import Iterator

from analyzer.common.lazy import Pattern
from analyzer.common.paths import basename, is_glob
from analyzer.evidence.effects import Doubt, Effect, Listing, Replacement, Write

_MOST_AWAITED = 20
_MOST_SEARCHES = 5
_ERROR_CHARS = 2000
_SEARCH_CHARS = 20_000
_TELLING_TEXT = 8  # With no file to go by, a shorter text may be there by chance.
_MISSING = Pattern(r"[ '‘]([^\s'‘’:]{1,300})['’]?: No such file")
_SEARCHED_FOR = Pattern(r"""\b(?:e?grep|rg)(?: -\S+)* (?:(['"])(?P<quoted>[^\n]{2,200}?)\1|(?P<bare>[^\s'"]{2,200}))""")
_RECURSIVE = Pattern(r"grep -\w*[rR]\w* (?:\S+ ){1,8}?\.(?: |$)|git grep(?: -\S+)* \S+$")
_LISTS_FILES = Pattern(r"(?:grep|rg)(?: -\S+)* -[a-z]*l")
_ONLY_PATHS = Pattern(r"(?:[\w@./-]++\n?)++")
_ONLY_COUNTS = Pattern(r" -\w*[clLq]\w* |\bwc\b|(?<!2)> ?\S")


class Sightings:
    def __init__(self) -> None:
        self._awaited: dict[tuple[str, Replacement], bool] = {}  # Whether a search had shown the old text in the file.
        self._found: list[tuple[str, str]] = []  # What each of the latest searches found, and its command and output.

    def expect(self, effect: Effect) -> None:
        if isinstance(effect, Write | Doubt) and effect.blind:
            path, old = effect.path if isinstance(effect, Write) else (effect.scope or ("*",))[0], effect.blind.old
            name = "" if isinstance(effect, Doubt) else basename(path)
            searches = (text for text, where in self._found if name in where)
            self._awaited[path, effect.blind] = bool(old) and any(str(old) in text for text in searches)
            if len(self._awaited) > _MOST_AWAITED:
                del self._awaited[next(iter(self._awaited))]

    def seen_in(self, asked: str, output: str) -> Iterator[Listing]:
        """`asked` is the command or the path that the output answers."""
        if "No such file" in output and (missing := _MISSING.findall(output[:_ERROR_CHARS])):
            yield Listing(missing=tuple(missing))
        for (path, blind), was_there in list(self._awaited.items()):
            if _shows_a_match(path, blind, asked, output) or (was_there and _shows_it_gone(path, blind, asked, output)):
                del self._awaited[path, blind]
                yield Listing(changed=(path,))
        if "grep " in asked or "rg " in asked:
            shown = output[:_SEARCH_CHARS]
            self._found = [*self._found[1 - _MOST_SEARCHES :], (_found_by(asked, shown), asked[:_ERROR_CHARS] + shown)]


def _found_by(asked: str, output: str) -> str:
    """The text that a search found. If it only listed files, that is the text which it was given."""
    lists_files = _LISTS_FILES.search(asked[:_ERROR_CHARS]) and "." in output and _ONLY_PATHS.fullmatch(output)
    return _wanted_by(asked) if lists_files else output


def _wanted_by(asked: str) -> str:
    search = _SEARCHED_FOR.search(asked[:_ERROR_CHARS])
    return (search["quoted"] or search["bare"]).replace("\\", "") if search else ""


def _shows_a_match(path: str, blind: Replacement, asked: str, output: str) -> bool:
    if blind.report and blind.report in output:
        return True
    if not (blind.new and blind.new in output):
        return False
    if is_glob(path):
        return len(blind.new) >= _TELLING_TEXT and not asked.startswith("echo ")
    return basename(path) in asked or basename(path) in output


def _shows_it_gone(path: str, blind: Replacement, asked: str, output: str) -> bool:
    """Whether the call searched for the old text, or for a part of it, and found none."""
    wanted = _wanted_by(asked)
    covers_file = basename(path) in asked or _RECURSIVE.search(asked[:_ERROR_CHARS])
    prints_matches = not _ONLY_COUNTS.search(asked[:_ERROR_CHARS]) and "No such file" not in output
    return bool(wanted and covers_file) and wanted in (blind.old or "") and prints_matches and wanted not in output
