"""Makes a log's text harmless on a terminal and in a CI runner's output."""

from analyzer.common.lazy import Pattern

# Control codes, line breaks that only some programs honour, and marks that reorder text.
_CONTROL = Pattern("[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")
# GitHub, Azure and TeamCity act on ##[…], ##vso[…] and ##teamcity[…] anywhere in a line.
RUNNER_COMMAND = Pattern(r"##(?=\w{0,20}\[)")
_LINE_COMMAND = Pattern(r"^([^\S\n]*+):(?=:)")


def visible(text: str) -> str:
    """Several lines, with every control code spelt out and no runner command."""
    if not text.isprintable():
        text = _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))
    if "##" in text:
        text = RUNNER_COMMAND.sub("## ", text)
    return _LINE_COMMAND.sub(r"\1: ", text) if "::" in text else text


def line(text: str) -> str:
    return visible(text.replace("\n", " ").replace("\t", " "))
