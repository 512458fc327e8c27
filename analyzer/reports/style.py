"""What a format needs to know besides the reports."""

from typing import NamedTuple

_CODES = {
    **dict.fromkeys(["unbacked", "failed", "incomplete", "error", "denied"], "1;31"),
    **dict.fromkeys(["unverifiable", "warning", "unanswered"], "1;33"),
    **dict.fromkeys(["ok", "backed"], "1;32"),
    "+": "32",
    "-": "31",
    "@": "36",
    **dict.fromkeys(["note", "allowed", "waived"], "1;36"),
    "label": "2",
}


class Style(NamedTuple):
    colour: bool = False
    explain: bool = False
    width: int = 80
    diff: bool = False
    index_link: str | None = None  # For the HTML page: the address of an index that it links back to.

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour else text
