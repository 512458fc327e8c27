"""An agent's latest words, which become a statement only if no call follows them."""

from analyzer.run.model import Statement
from analyzer.sources.events import Said


class LastMessage:
    def __init__(self) -> None:
        self.goes_on = False  # The message was cut at the output limit, and the next one continues it.
        self._id: str | None = None
        self._blocks: list[str] = []
        self._line = 0
        self._at = 0

    def add(self, said: Said, at: int) -> None:
        """Add one block of a message. Each block arrives as an event of its own."""
        if not self.goes_on and (said.message_id is None or said.message_id != self._id):
            self._blocks = []
        self._id, self._line, self._at = said.message_id, said.line, at
        if self.goes_on and self._blocks:
            self._blocks[-1] += said.text
        else:
            self._blocks.append(said.text)
        self.goes_on = False

    def take(self, file: str | None = None) -> Statement | None:
        if not self._blocks:
            return None
        text = "\n\n".join(self._blocks)
        self._blocks = []
        return Statement(self._line, self._at, text, file) if text.strip() else None
