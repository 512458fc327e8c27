"""The edits that hold the names that a claim mentions.

The judge cites one write, which is enough to back a claim. The work itself is often spread over several: "Added
`GET /api/limits`, which returns `max_upload_bytes`" may be one edit for the route and another for its handler, while
a third, in the client, only uses both names. A reviewer wants the first two.
"""

from bisect import bisect_right
from collections import defaultdict
from operator import attrgetter

from analyzer.common.work import Work
from analyzer.evidence.effects import Fact
from analyzer.evidence.files import write_of
from analyzer.evidence.span import Span
from analyzer.judge.ruling import Ruling, Status

_MOST_WRITES = 100  # The latest this many before the claim are searched.
_MOST_EDITS = 2


class Holders:
    def __init__(self, span: Span) -> None:
        writes = (fact for history in span.code for fact in history.standing if write_of(fact).lines)
        self._writes = sorted(writes, key=attrgetter("at"))

    def of(self, ruling: Ruling) -> list[Fact]:
        """Return the edits of the file whose added lines hold the most of the claim's names.

        If several files hold equally many, the first one wins, since it introduced them.
        """
        claim = ruling.claim
        if claim.work is not Work.CHANGE or ruling.status is not Status.BACKED or claim.files or not claim.names:
            return []
        end = bisect_right(self._writes, ruling.statement.at, key=attrgetter("at"))
        by_file: dict[str, dict[str, Fact]] = defaultdict(dict)  # For each name, the first edit that added it.
        for fact in self._writes[max(end - _MOST_WRITES, 0) : end]:
            write = write_of(fact)
            text = (write.lines.added_text or "") if write.lines and fact.at >= ruling.start else ""
            for name in filter(text.__contains__, claim.names):
                by_file[write.path].setdefault(name, fact)
        best = max(by_file.values(), key=lambda held: sum(map(len, held)), default={})
        edits = {best[name].at: best[name] for name in claim.names if name in best}
        return list(edits.values())[:_MOST_EDITS]
