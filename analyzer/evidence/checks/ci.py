"""Reads the state of a CI run from what a forge's client printed."""

from analyzer.common.lazy import Pattern, Terms
from analyzer.evidence.checks.marks import plain
from analyzer.evidence.effects import Attempt, Outcome

_PASSED = Terms("\tpass\t|success|checks were successful", after=r"(?!ful)")
_NOT_PASSED = Terms("fail|pending|in_progress|queued|cancel", after=r'(?!\w*": 0)')
_RED = Terms("\tfail\t|checks were not successful|completed with 'failure'|x process completed with exit code")
_CONCLUSION = Pattern(r'"(?:conclusion|state|bucket)": ?(?:"(\w*)"|null)')
_ROW = Pattern(r"^([^\t\n]+)\t(pass|fail|pending|cancel|skipping)\t")
# A row of `gh run list` gives the status and the conclusion, a title, and then the workflow and the branch.
_LISTED_RUN = Pattern(r"^(\w+\t\w*)\t[^\t\n]+\t([^\t\n]+\t[^\t\n]+)\t")
_MOST_NAMES = 50
_LONGEST_SUMMARY = 200


def result_of_ci(run: Attempt, output: str) -> Attempt:
    """A list of runs holds old failures too, so only the checks of one pull request, or one run, can be red."""
    text = plain(output).lower()
    if states := dict(_ROW.findall(text)):  # `--watch` prints each check again as it goes on.
        text = "".join(f"\t{state}\t" for state in states.values())
        failed = [name for name, state in states.items() if state == "fail"]
        waiting = next((f"{name} {state}" for name, state in states.items() if state in ("pending", "cancel")), "")
        run = run._replace(failed_in=tuple(failed[:_MOST_NAMES]), summary=waiting[:_LONGEST_SUMMARY])
    elif " list" in run.command and (runs := _LISTED_RUN.findall(text)):  # The latest run of a workflow comes first.
        text = " ".join({workflow: state for state, workflow in reversed(runs)}.values())
        run = run._replace(names=tuple(workflow.partition("\t")[2] for _, workflow in runs[:_MOST_NAMES]))
    elif states := dict.fromkeys(_CONCLUSION.findall(text)):  # The same JSON may hold commit messages and comments.
        text = " ".join(state or "pending" for state in states)
    if _PASSED.find(text) and not _NOT_PASSED.find(text):
        return run._replace(outcome=Outcome.DONE)
    is_red = _RED.find(text) and (" checks" in run.command or " watch" in run.command)
    return run._replace(outcome=Outcome.FAILED if is_red else Outcome.UNKNOWN)
