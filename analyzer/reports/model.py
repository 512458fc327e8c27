"""The one report type, from which every format is made. These names are public."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property
from typing import Any

from analyzer.masking import mask
from analyzer.reports.review import Review

SCHEMA_VERSION = 1


class Verdict(StrEnum):
    """What an audit concludes about a run. A run gets the first verdict in this list that applies."""

    UNBACKED = "unbacked"
    FAILED = "failed"
    INCOMPLETE = "incomplete"
    UNVERIFIABLE = "unverifiable"
    OK = "ok"


class Severity(StrEnum):
    ERROR = "error"
    WARNING = "warning"
    NOTE = "note"


@dataclass(frozen=True, kw_only=True)
class Tokens:
    """Counts of tokens. A count is None where the log does not give it."""

    input: int | None = None
    output: int | None = None
    cache_read: int | None = None
    cache_write: int | None = None

    @property
    def read(self) -> int:
        """All that the model was sent."""
        return (self.input or 0) + (self.cache_read or 0) + (self.cache_write or 0)


@dataclass(frozen=True, kw_only=True)
class Agent:
    """The main agent or a subagent, and what it did."""

    id: str
    parent: str | None
    depth: int
    type: str
    status: str
    line: int
    model: str | None = None
    description: str | None = None  # The description of its task.
    tools: dict[str, int] = field(default_factory=dict)  # The calls that the log shows, by tool.
    hidden: bool = False  # It made, or may have made, calls that the log lacks.
    hidden_calls: int | None = 0  # None when not even their number is known.
    edits: tuple[str, ...] = ()
    failed_edits: tuple[str, ...] = ()
    last_words: str | None = None
    tokens: Tokens | None = None  # Its own, without those of the agents below it.
    offset_ms: int | None = None  # From the run's first time stamp.
    duration_ms: int | None = None
    error: str | None = None  # The error that ended it.
    name: str = ""  # What reports call it: its type, with a number if it is not the first of that type.


@dataclass(frozen=True, kw_only=True)
class Call:
    """One call of a tool."""

    line: int
    agent: str
    tool: str
    summary: str  # The start of its main argument.
    outcome: str  # ok, failed, denied or unanswered.
    file: str | None = None  # A subagent's transcript, when `line` is not in the log itself.
    error: str | None = None  # The start of the error text.
    offset_ms: int | None = None  # From the run's first time stamp.
    duration_ms: int | None = None


@dataclass(frozen=True, kw_only=True)
class Denial:
    """The refused calls that one permission rule would have let run."""

    tool: str
    count: int
    line: int  # The line of the first call.
    allow: str | None  # The rule, or several separated by commas. It is None where no narrow rule would help.
    cause: str
    file: str | None = None


@dataclass(frozen=True, kw_only=True)
class Change:
    """One changed file."""

    path: str
    added: int | None  # A number of lines, as `removed` is. Both are None where neither the log nor git can tell.
    removed: int | None
    mentioned: bool  # The answer names it, or a claim rests on it.
    action: str = "edited"  # Or "created" or "deleted", where the log shows that.


@dataclass(frozen=True, kw_only=True)
class Check:
    """The last run of one test, build, lint or type command."""

    subject: str
    command: str
    outcome: str  # passed, failed or unknown.
    line: int
    stale: bool  # Code changed after it.
    file: str | None = None
    summary: str | None = None  # The runner's closing lines.


@dataclass(frozen=True, kw_only=True)
class GitStep:
    """A commit, a push, a pull request or a merge."""

    subject: str
    outcome: str  # done, failed, empty (there was nothing to commit or to send) or unknown.
    line: int
    file: str | None = None
    name: str | None = None  # A commit's hash, or the branch that was pushed.
    title: str | None = None  # The start of a commit's message.
    pushed: bool | None = None  # Whether a commit was pushed, if the log can tell.


@dataclass(frozen=True, kw_only=True)
class Claim:
    """A sentence that tells of work, and how it stands against the log."""

    agent: str
    kind: str
    text: str
    line: int
    status: str
    basis: str | None = None
    file: str | None = None  # A subagent's transcript, when `line` is not in the log itself.
    files: tuple[str, ...] = ()  # Those that it says have changed.
    evidence: str = ""
    evidence_line: int | None = None
    evidence_file: str | None = None
    subject: str | None = None  # Finer than `kind`.
    strength: str = "firm"
    wording: str | None = None  # Why it is firm or possible.
    reason: str | None = None  # The name of what decided its status.
    weighed: tuple[Call, ...] | None = None  # None unless an explanation was asked for.


@dataclass(frozen=True, kw_only=True)
class SetAside:
    """A sentence that tells of work, and that is not held as a claim."""

    text: str
    line: int
    subject: str
    why: str


@dataclass(frozen=True, kw_only=True)
class Relay:
    """One agent's part in a claim's way up the tree."""

    agent: str
    line: int
    text: str
    claims: bool


@dataclass(frozen=True, kw_only=True)
class Finding:
    """What one rule found, and where."""

    rule: str
    severity: Severity
    message: str
    line: int
    file: str | None = None
    cause: str | None = None
    origin: str | None = None
    agent: str | None = None
    claim: str | None = None
    proof: str | None = None
    cure: str | None = None
    chain: tuple[Relay, ...] = ()  # From the deepest agent up.
    id: str = ""  # The same whenever this log is audited.
    path: str | None = None  # The project's file that it is about.
    evidence_line: int | None = None  # The line of the call that `proof` describes.
    evidence_file: str | None = None
    turn: int | None = None  # In a conversation: how many prompts the person had given.
    prompt: str | None = None  # The start of the last of those prompts.
    waived: bool = False
    fails_gate: bool = False
    count: int | None = None  # For `repeated-call`, how often the call failed.


@dataclass(frozen=True, kw_only=True)
class Report:
    """The audit of one run."""

    source: str
    verdict: Verdict
    session_id: str | None = None
    cli: str | None = None  # The agent that wrote the log. An empty log does not say.
    cli_version: str | None = None
    model: str | None = None
    started_at: str | None = None
    final_answer: str | None = None  # The Python API leaves this one field exact, and `to_dict` masks it.
    result_count: int = 0
    cost_usd: float | None = None
    duration_ms: int | None = None
    agents: tuple[Agent, ...] = ()
    files_changed: tuple[str, ...] = ()
    claims: tuple[Claim, ...] = ()
    findings: tuple[Finding, ...] = ()
    damaged_lines: int = 0
    changed_on_disk: tuple[str, ...] | None = None  # None when the disk was not asked.
    settings: str | None = None  # The settings file that was used.
    missed_edits: tuple[Call, ...] = ()  # Those that were refused, failed or undone: the last for each file.
    fails_gate: bool = False  # Whether the command exits 1 for this run.
    tokens: Tokens | None = None  # With those of the subagents.
    cost_by_model: dict[str, float] | None = None
    num_turns: int | None = None
    wall_ms: int | None = None
    denials: tuple[Denial, ...] = ()
    changes: tuple[Change, ...] = ()
    checks: tuple[Check, ...] = ()
    git_steps: tuple[GitStep, ...] = ()
    uncommitted: tuple[str, ...] | None = None  # None if the run made no commit.
    project: str | None = None  # The folder that the run worked in.
    estimated_cost_usd: float | None = None  # Only where the log gives no cost.
    tokens_partial: bool = False  # The log lacks some of the run's use, so `tokens` and the estimate are floors.
    attention: tuple[str, ...] = ()  # Why a person should look at the run, the weightiest reason first.
    set_aside: tuple[SetAside, ...] | None = None  # None unless an explanation was asked for.
    review: Review | None = field(default=None, repr=False)  # Kept only for a report with diffs; not in the JSON.
    calls: tuple[Call, ...] = field(default=(), repr=False)  # Kept only for a page that lists them; not in the JSON.

    @property
    def denied_calls(self) -> int:
        return sum(denial.count for denial in self.denials)

    def agent(self, agent_id: str | None) -> Agent | None:
        """The agent that a claim, a call or a finding names."""
        return self._agents_by_id.get(agent_id or "")

    @cached_property
    def _agents_by_id(self) -> dict[str, Agent]:
        return {agent.id: agent for agent in self.agents}

    def to_dict(self) -> dict[str, Any]:
        """The object that `--format json` prints."""
        return {
            "schema_version": SCHEMA_VERSION,
            **{name: value for name, value in vars(self).items() if name not in ("calls", "review", "_agents_by_id")},
            "verdict": self.verdict.value,
            "final_answer": self.final_answer and mask(self.final_answer),
            "agents": [_plain(agent) for agent in self.agents],
            "files_changed": list(self.files_changed),
            "attention": list(self.attention),
            "claims": [_where_they_apply(claim) for claim in self.claims],
            "findings": [_where_they_apply(finding) for finding in self.findings],
            "missed_edits": [_plain(call) for call in self.missed_edits],
            "changed_on_disk": None if self.changed_on_disk is None else list(self.changed_on_disk),
            "tokens": self.tokens and _plain(self.tokens),
            "denials": [_plain(denial) for denial in self.denials],
            "changes": [_plain(change) for change in self.changes],
            "checks": [_plain(check) for check in self.checks],
            "git_steps": [_plain(step) for step in self.git_steps],
            "set_aside": None if self.set_aside is None else [_plain(one) for one in self.set_aside],
            "uncommitted": None if self.uncommitted is None else list(self.uncommitted),
        }


def _plain(record: object) -> dict[str, Any]:
    fields = dict(vars(record))
    for name, value in fields.items():
        if type(value) is tuple:
            fields[name] = [_plain(item) if isinstance(item, Relay | Call) else item for item in value]
        elif type(value) is Severity:
            fields[name] = value.value
        elif type(value) is Tokens:
            fields[name] = _plain(value)
    return fields


def _where_they_apply(record: Claim | Finding) -> dict[str, Any]:
    return {name: value for name, value in _plain(record).items() if value is not None}
