"""The errors that a user can act on."""


class AuditError(Exception):
    """Input or settings that cannot be used. `cure` says what to do about it."""

    def __init__(self, message: str, cure: str = "") -> None:
        super().__init__(message, cure)
        self.message = message
        self.cure = cure

    def __str__(self) -> str:
        return self.message


class NoEventsError(AuditError):
    """The input was read to its end, and it is not a log."""


class EmptyLogError(NoEventsError):
    """The input holds nothing at all, as when a run dies before its first event."""


class OtherAgentError(NoEventsError):
    """The input is the log of an agent that no source reads."""

    def __init__(self, agent: str) -> None:
        super().__init__(
            f"it is a log of {agent}, which cannot be audited",
            "audit a log of Claude Code, Codex, Gemini CLI or OpenCode",
        )
        self.agent = agent
        self.args = (agent,)  # Pickle needs this to send the error to another process.


def missing_extra(extra: str, job: str) -> AuditError:
    return AuditError(f"{job} needs the `{extra}` extra", f'run pip install ".[{extra}]" in a clone of stream-audit')
