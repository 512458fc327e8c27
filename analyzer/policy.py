"""Which verdicts and rules make a command exit 1."""

from collections.abc import Iterable

from analyzer.errors import AuditError
from analyzer.report import Finding, Report, Verdict
from analyzer.rules.catalogue import VERDICT_OF
from analyzer.settings import Settings

_BY_DEFAULT = frozenset({"unbacked", "failed", "incomplete", "missing-change", "failed-command"})


class Policy:
    """The defaults, then the settings, then the flags: each may overturn what came before."""

    def __init__(
        self,
        settings: Settings | None = None,
        fail_on: Iterable[str] = (),
        allow: Iterable[str] = (),
        *,
        exit_zero: bool = False,
    ) -> None:
        self._exit_zero = exit_zero
        self._fails = dict.fromkeys(_BY_DEFAULT, True)
        settings = settings or Settings()
        for values, fails in ((settings.fail_on, True), (settings.allow, False), (fail_on, True), (allow, False)):
            names = _names(values)
            for rule, verdict in VERDICT_OF.items():
                if verdict in names and (values is fail_on or values is allow) and rule not in _names(fail_on):
                    self._fails.pop(rule, None)  # A flag's verdict also overturns a setting's rule.
            self._fails.update(dict.fromkeys(names, fails))

    def rejects(self, finding: Finding) -> bool:
        """A word on the rule itself outweighs one on the verdict that it leads to."""
        by_verdict = self._fails.get(VERDICT_OF[finding.rule] or "", False)
        return not self._exit_zero and self._fails.get(finding.rule, by_verdict)

    def fails(self, report: Report) -> bool:
        if report.verdict is Verdict.OK and self._fails.get("ok") and not self._exit_zero:
            return True
        return any(map(self.rejects, report.findings))


def _names(values: Iterable[str]) -> list[str]:
    names = [name.strip() for value in values for name in value.split(",") if name.strip()]
    known = [*(verdict.value for verdict in Verdict), *VERDICT_OF]
    for name in names:
        if name not in known:
            raise AuditError(f"`{name}` is no verdict and no rule", f"use any of {', '.join(known)}")
    return names
