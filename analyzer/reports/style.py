"""What a format needs to know besides the reports."""

from typing import NamedTuple

_CODES = {
    **dict.fromkeys(["unbacked", "failed", "incomplete", "error", "denied"], "1;31"),
    **dict.fromkeys(["unverifiable", "warning", "unanswered"], "1;33"),
    "ok": "1;32",
    **dict.fromkeys(["note", "allowed", "waived"], "1;36"),
    "label": "2",
}


class Style(NamedTuple):
    colour: bool = False
    explain: bool = False
    width: int = 80

    def paint(self, text: str, role: str) -> str:
        return f"\x1b[{_CODES[role]}m{text}\x1b[0m" if self.colour else text
