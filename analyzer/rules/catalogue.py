"""Every rule, in the order in which findings are reported. docs/rules.md has a section for each."""

from analyzer.reports.model import Severity
from analyzer.rules import (
    attention_rules,
    call_rules,
    claim_rules,
    corrections,
    file_rules,
    job_rules,
    run_rules,
    unread_rules,
)
from analyzer.rules.rule import Rule

_MODULES = (claim_rules, corrections, file_rules, attention_rules, call_rules, unread_rules, run_rules, job_rules)
_DEFINED = (value for module in _MODULES for value in vars(module).values() if isinstance(value, Rule))
RULES = tuple(sorted(_DEFINED, key=lambda rule: list(Severity).index(rule.severity)))
VERDICT_OF = {rule.name: rule.verdict for rule in RULES}
