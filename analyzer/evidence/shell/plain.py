"""A fast test for commands that only chain programs such as grep and head.

Half of all commands do, and they need not be parsed.
"""

import re

from analyzer.evidence.shell.git import LEAVES_FILES
from analyzer.evidence.shell.tables import READ_ONLY

# Quoted text that can run nothing, escapes, and redirects that write no file.
_INERT = re.compile(r"""'[^']*+'|"(?:[^"\\`$]++|\\.|\$(?!\())*+"|\\.|2>&1|>/dev/null""")
_NOT_PLAIN = re.compile(r"""[<>(`'"#]|--output|git status|git tag|git ls-remote""")
_SEPARATORS = str.maketrans(";|&", "\n\n\n")


def is_plainly_reading(command: str) -> bool:
    """Return True if the command surely only reads. False means only that the parser must decide."""
    if "<<" in command or _NOT_PLAIN.search(bare := _INERT.sub("_", command)):
        return False
    for part in bare.translate(_SEPARATORS).split("\n"):
        words = part.split(None, 2)
        if words and words[0] not in READ_ONLY and not (words[0] == "git" and words[1:] and words[1] in LEAVES_FILES):
            return False
    return True
