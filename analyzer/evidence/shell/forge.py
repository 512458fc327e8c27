"""What the commands of gh and glab do: pull requests, comments, issues, releases and CI."""

from collections.abc import Iterator

from analyzer.common.work import Work
from analyzer.evidence.effects import Attempt, Doubt, Effect, Outcome, Posted, Reach
from analyzer.evidence.shell.arguments import Invocation
from analyzer.evidence.shell.steps import UNKNOWN

_READS = frozenset("view list status diff checks watch search browse token get clone checkout".split())
_CI_CURE = "have the run execute the tests, or gate on the CI job itself"
_WORK = {
    **dict.fromkeys(["pr create", "pr new"], Work.PULL_REQUEST),
    **dict.fromkeys(["pr comment", "pr review", "pr note", "issue comment", "issue note"], Work.COMMENT),
    **dict.fromkeys(["issue create", "issue new"], Work.ISSUE),
    "pr merge": Work.MERGE,
    "release create": Work.RELEASE,
}
_BY_ENDPOINT = {"/comments": Work.COMMENT, "/reviews": Work.COMMENT, "/issues": Work.ISSUE, "/merge": Work.MERGE}


def forge(call: Invocation) -> Iterator[Effect]:
    noun, verb, *_ = [*call.operands(("-R", "--repo", "-X", "--method", "-H")), "", ""]
    noun = "pr" if noun == "mr" else noun
    if call.has("--dry-run"):
        return
    if work := _WORK.get(f"{noun} {verb}"):
        yield Attempt(work, call.label, Outcome.UNKNOWN if call.has("--auto") else Outcome.DONE)
        body = call.value("--body", "-b", "--description", "--message") or call.stdin
        if body and work in (Work.PULL_REQUEST, Work.COMMENT):
            yield Posted(body.replace(UNKNOWN, "…"))
    elif noun == "repo" and call.has("--push"):
        yield Attempt(Work.PUSH, call.label)
    elif verb == "download":
        yield call.doubt(Reach.FILES, (call.below(call.value("-D", "--dir") or "."),))
    elif noun in ("run", "ci", "workflow") or verb == "checks" or _asks_for_ci(call, verb):
        yield Attempt(Work.CI, call.label)
        yield Doubt(f"CI results read with `{call.label}`", Reach.TESTS, cure=_CI_CURE)
    elif noun == "api":
        yield from _api(call, verb)
    elif noun == "pr" and verb in ("view", "list", "status"):
        yield Attempt(Work.MERGE, call.label, is_probe=True, is_inferred=True)
    elif noun not in ("search", "auth", "status", "help", "") and verb not in _READS:
        yield Attempt(Work.ERRAND, call.label)


def _asks_for_ci(call: Invocation, endpoint: str) -> bool:
    return "statusCheck" in call.label or any(part in endpoint for part in ("/actions/", "/check-runs", "/status"))


def _api(call: Invocation, endpoint: str) -> Iterator[Effect]:
    has_fields = call.has("-f", "-F", "--field", "--raw-field", "--input")
    method = call.value("-X", "--method") or ("POST" if has_fields else "GET")
    is_query = endpoint == "graphql" and not any("mutation" in word for word in call.arguments)
    if method.upper() != "GET" and not is_query:
        work = next((work for end, work in _BY_ENDPOINT.items() if endpoint.endswith(end)), Work.ERRAND)
        yield Attempt(work, call.label)
        if endpoint == "graphql" or endpoint.endswith("/pulls") or "/git/" in endpoint or "/contents/" in endpoint:
            yield call.doubt(Reach.GIT | Reach.FILES)
