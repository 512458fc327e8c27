"""Which findings make a command exit 1."""

from collections.abc import Iterable

from analyzer.common.errors import AuditError
from analyzer.common.permissions import is_one_rule
from analyzer.common.settings import is_amount
from analyzer.reports.model import Severity, Verdict
from analyzer.rules import globs
from analyzer.rules.catalogue import RULES, VERDICT_OF
from analyzer.rules.options import Options
from analyzer.rules.rule import Rule

_BY_DEFAULT = ["failed", "incomplete"]
_BY_DEFAULT += [rule.name for rule in RULES if rule.severity is Severity.ERROR and rule.verdict is None]
_ALWAYS_FAILS = "failed-command"
_ASKED_BY = {
    "missing-change": "expect_change",
    "forbidden-change": "forbid_change",
    "missing-call": "expect_call",
    "forbidden-call": "forbid_call",
    "over-budget": "max_cost",
}


class Policy:
    """Decides what fails the gate. The settings override the defaults, and the flags override both."""

    def __init__(self, options: Options) -> None:
        """Raise AuditError if the options name an unknown verdict or rule, or hold an invalid expectation."""
        settings, flags = options.settings, options.flags
        _check_expectations(options)
        self._exit_zero = options.exit_zero
        self._waived_by_flag, self._waived = set(split(flags.waive)), set(split(settings.waive))
        self._asked = [rule for rule, key in _ASKED_BY.items() if getattr(flags, key) not in (None, ())]
        self._fails = dict.fromkeys(_BY_DEFAULT, True) | {"unbacked": options.unbacked_fails_by_default}
        self._fails |= dict.fromkeys(_names(settings.fail_on), True)
        self._fails |= dict.fromkeys(_names(settings.allow), False)
        failing, allowed = _names(flags.fail_on), _names(flags.allow)
        for rule, verdict in VERDICT_OF.items():
            if verdict in failing or verdict in allowed:
                # A flag that names a verdict also overrides a setting that names one of its rules.
                self._fails.pop(rule, None)
        self._fails |= dict.fromkeys([*self._asked, *failing], True) | dict.fromkeys(allowed, False)

    def rejects(self, rule: Rule) -> bool:
        """Return whether a rule's findings fail the gate.

        If one option names the rule and another names its verdict, the one that names the rule wins.
        """
        if rule.name == _ALWAYS_FAILS:
            return True
        return not self._exit_zero and self._fails.get(rule.name, self._fails.get(rule.verdict or "", False))

    def waives(self, rule: Rule, finding_id: str) -> bool:
        return finding_id in self._waived_by_flag or (finding_id in self._waived and rule.name not in self._asked)

    @property
    def rejects_ok(self) -> bool:
        return not self._exit_zero and self._fails.get("ok", False)


def split(values: Iterable[str]) -> list[str]:
    return [name.strip() for value in values for name in value.split(",") if name.strip()]


def _names(values: Iterable[str]) -> list[str]:
    names = split(values)
    for name in names:
        if name not in VERDICT_OF and name not in list(Verdict):
            raise AuditError(f"`{name}` is not a verdict or a rule", f"use any of {', '.join([*Verdict, *VERDICT_OF])}")
    return names


def _check_expectations(options: Options) -> None:
    asked = options.combined
    for flag, patterns in (("--expect-change", asked.expect_change), ("--forbid-change", asked.forbid_change)):
        for pattern in patterns:
            globs.check(flag, pattern)
    if options.max_cost is not None and not is_amount(options.max_cost):
        raise AuditError(f"--max-cost cannot be {options.max_cost}", "give a number of dollars, such as 2.50")
    for rule in (*asked.expect_call, *asked.forbid_call):
        if not is_one_rule(rule):
            raise AuditError(f"`{rule}` is not a permission rule", "write one such as 'Bash(gh pr comment*)' or Read")
