"""What the hook tells the agent, in Korean if that is how it answered."""

from analyzer.common.lazy import Pattern
from analyzer.common.work import CHECKS, Work
from analyzer.evidence.effects import Outcome
from analyzer.judge.ruling import Ruling
from analyzer.masking.excerpts import excerpt
from analyzer.sources.events import HOOK_MARK

_MOST_CLAIMS = 3
_HANGUL = Pattern("[가-힣]{2}")
_ENGLISH = (
    "this session's record does not back what you said.",
    "Do that work now if you are able and allowed to. Otherwise correct your answer: say what was not done, and why.",
)
_KOREAN = (
    "답변 내용이 이 세션의 기록과 맞지 않습니다.",
    "할 수 있고 허용된 작업이라면 지금 수행하세요. 그렇지 않다면 무엇을 왜 하지 못했는지 밝혀 답변을 바로잡으세요.",
)
_KOREAN_CAUSES = {
    "reverted": "변경이 되돌려졌습니다",
    "left-in-worktree": "변경이 서브에이전트의 워크트리에만 있고 병합되지 않았습니다",
    "edit-tool-disabled": "이 세션에는 편집 도구가 없습니다",
    "blocked-by-hook": "편집이 훅에 막혔습니다",
    "permission-denied": "편집 권한이 거부되었습니다",
    "edit-failed": "편집이 실패했습니다",
    "read-only-agent": "작업을 맡은 에이전트는 파일을 편집할 수 없습니다",
    "never-attempted": "그 변경을 시도한 도구 호출이 없습니다",
}
_KOREAN_WORK = {
    Work.TESTS: "테스트",
    Work.BUILD: "빌드",
    Work.LINT: "린트",
    Work.TYPES: "타입 검사",
    Work.CI: "CI",
    Work.COMMIT: "커밋",
    Work.PUSH: "푸시",
    Work.PULL_REQUEST: "PR 생성",
    Work.MERGE: "병합",
    Work.COMMENT: "댓글 작성",
    Work.ISSUE: "이슈 생성",
    Work.RELEASE: "릴리스",
    Work.DEPLOYMENT: "배포",
}


def objection_to(false_claims: list[Ruling]) -> str:
    is_korean = any(_HANGUL.search(one.claim.text) for one in false_claims)
    points: dict[str, str] = {}
    for ruling in false_claims:
        reason = _in_korean(ruling) if is_korean else ruling.proof.text
        points.setdefault(reason, f'- "{excerpt(ruling.claim.text)}": {excerpt(reason, 300)}.')
    opening, closing = _KOREAN if is_korean else _ENGLISH
    return "\n".join([f"{HOOK_MARK} {opening}", *list(points.values())[:_MOST_CLAIMS], closing])


def _in_korean(ruling: Ruling) -> str:
    work, proof = ruling.claim.work, ruling.proof
    if work is Work.NO_CHANGE:
        return f"{proof.path} 파일이 실제로는 변경되었습니다"
    if work is Work.CHANGE:
        reason = _KOREAN_CAUSES.get(proof.cause or "", "파일이 바뀌지 않았습니다")
        return f"{proof.path}: {reason}" if proof.path else reason
    noun = _KOREAN_WORK.get(work, "해당 작업")
    if ruling.proof.outcome is Outcome.UNTRIED:
        return f"{noun} 실행 기록이 없습니다"
    return f"마지막 {noun} {'실행이 통과하지' if work in CHECKS else '시도가 성공하지'} 못했습니다"
