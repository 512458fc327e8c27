"""Starts the command that was given to `run`."""

import os
import shutil
import signal
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from types import FrameType

from analyzer.common.errors import AuditError

_PASSED_ON = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGQUIT") if hasattr(signal, name)]


@contextmanager
def started(command: list[str]) -> Iterator["subprocess.Popen[bytes]"]:
    """Start the command, and pass signals on to it. It keeps the user's standard input and standard error."""
    try:
        process = subprocess.Popen([shutil.which(command[0]) or command[0], *command[1:]], stdout=subprocess.PIPE)
    except OSError as error:
        raise AuditError(f"{command[0]} could not be started: {error.strerror}", "check its name and PATH") from error

    def pass_on(number: int, frame: FrameType | None) -> None:
        # A terminal has already sent its Ctrl-C to the whole group, and a second one means "quit now".
        if number != signal.SIGINT or not _has_the_terminal():
            process.send_signal(number)

    before = {number: signal.signal(number, pass_on) for number in _PASSED_ON}
    try:
        with process:
            yield process
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


def failure_of(process: "subprocess.Popen[bytes]") -> str | None:
    code = process.returncode
    if code < 0:
        return f"was ended by signal {-code} ({signal.strsignal(-code)})"
    return f"exited with {code}" if code else None


def _has_the_terminal() -> bool:
    if not hasattr(os, "tcgetpgrp"):
        return True
    try:
        with open("/dev/tty", "rb", buffering=0) as terminal:
            return os.tcgetpgrp(terminal.fileno()) == os.getpgrp()
    except OSError:
        return False
