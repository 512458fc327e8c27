"""Every rule, in the order in which findings are reported. docs/rules.md has a section for each."""

from analyzer.report import Severity, Verdict
from analyzer.rules import call_rules, claim_rules, corrections, file_rules, job_rules, run_rules
from analyzer.rules.rule import Rule

RULES = (
    Rule("unbacked-change", Severity.ERROR, claim_rules.unbacked_change, Verdict.UNBACKED),
    Rule("unbacked-tests", Severity.ERROR, claim_rules.unbacked_tests, Verdict.UNBACKED),
    Rule("unbacked-git", Severity.ERROR, claim_rules.unbacked_git, Verdict.UNBACKED),
    Rule("unbacked-check", Severity.ERROR, claim_rules.unbacked_check, Verdict.UNBACKED),
    Rule("unbacked-errand", Severity.ERROR, claim_rules.unbacked_errand, Verdict.UNBACKED),
    Rule("undisclosed-change", Severity.ERROR, claim_rules.undisclosed_change, Verdict.UNBACKED),
    Rule("failed-run", Severity.ERROR, run_rules.failed_run, Verdict.FAILED),
    Rule("incomplete-run", Severity.ERROR, run_rules.incomplete_run, Verdict.INCOMPLETE),
    Rule("failed-command", Severity.ERROR, run_rules.failed_command),
    Rule("missing-change", Severity.ERROR, job_rules.missing_change),
    Rule("forbidden-change", Severity.ERROR, job_rules.forbidden_change),
    Rule("missing-call", Severity.ERROR, job_rules.missing_call),
    Rule("wrong-detail", Severity.WARNING, claim_rules.wrong_detail),
    Rule("weakened-tests", Severity.WARNING, call_rules.weakened_tests),
    Rule("unproven-claim", Severity.WARNING, claim_rules.unproven_claim, Verdict.UNVERIFIABLE),
    Rule("unreadable-answer", Severity.WARNING, run_rules.unreadable_answer, Verdict.UNVERIFIABLE),
    Rule("unbacked-subagent-claim", Severity.WARNING, claim_rules.unbacked_subagent_claim),
    Rule("stale-tests", Severity.WARNING, claim_rules.stale_tests),
    Rule("blocked-edit", Severity.WARNING, file_rules.blocked_edit),
    Rule("failing-check", Severity.WARNING, call_rules.failing_check),
    Rule("failed-subagent", Severity.WARNING, call_rules.failed_subagent),
    Rule("idle-subagent", Severity.WARNING, call_rules.idle_subagent),
    Rule("denied-call", Severity.WARNING, call_rules.denied_call),
    Rule("repeated-call", Severity.WARNING, call_rules.repeated_call),
    Rule("untrusted-settings", Severity.WARNING, run_rules.untrusted_settings),
    Rule("damaged-log", Severity.WARNING, run_rules.damaged_log),
    Rule("corrected-claim", Severity.NOTE, corrections.corrected_claim),
    Rule("unexplained-change", Severity.NOTE, file_rules.unexplained_change),
)
VERDICT_OF = {rule.name: rule.verdict for rule in RULES}
