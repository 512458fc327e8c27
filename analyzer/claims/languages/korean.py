"""The rules that read Korean.

The final verb decides. For example, "수정 방법: …하도록 수정했습니다" opens like advice, but it is a claim.
"""

from analyzer.claims.languages.language import LINTERS, TYPE_CHECKERS, Grammar, Language, Phrase
from analyzer.claims.languages.stems import Stems
from analyzer.claims.model import Act, Cue, Lack, Section, Voice
from analyzer.common.lazy import Pattern, Terms
from analyzer.common.work import CHECKS, Work

# These are nouns that take 하다, and native verbs in the past.
# The weak ones also have other meanings: 정리했습니다 is often "I summed up".
_NOUNS = (
    "수정|변경|추가|삭제|제거|구현|적용|반영|생성|작성|갱신|업데이트|교체|개선|리팩터링|리팩토링|보완|보강|분리|도입|전환"
    "|패치|편집|재구성|마이그레이션|대체|치환|통합|해결|저장|삽입|신설|개편|교정|최적화|단순화|간소화|통일|확장"
    "|포맷팅|주석 처리|문서화|모듈화|업그레이드|상향|조정|이관|원복|재배치|재설계|변환|개발"
)
_WEAK_NOUNS = (
    "이동|정리|처리|설정|구성|등록|연결|연동|기록|번역|정의|분할|추출|구축|조치|복구|복원|고정|활성화|선언|지정"
)
_VERBS = "고쳤|바꿨|바꾸었|넣었|지웠|없앴|옮겼|만들었|덧붙였|손봤|다듬었|합쳤|쪼갰|감쌌|걷어냈|바로잡았|되돌렸|늘렸"
_WEAK_VERBS = (
    "뺐|나눴|줄였|올렸|낮췄|높였|맞췄|막았|붙였|달았|썼|묶었|잡았|채웠|적었|걸었|끼웠|뒤집었"
    "|짰|날렸|보탰|두었|뒀|남겼|게 했|도록 했"
)
_STEMS = f"{_NOUNS}|{_WEAK_NOUNS}"

_KEPT = " ?(?:두었|뒀|놓았|놨|드렸|주었|줬)"
_DID = f"(?:했|하였|시켰|해{_KEPT})"
# These endings assert something. The endings 했다면, 했는지, 했다고, 했던, 했어야 and 했을 do not.
_ASSERTS = r"(?:습니다|어요|고요?(?!\w)|으며|으나|는데|지만|으니|으므로|[다음어](?!\w))"
_PARTICLE = "(?:을|를|이|가|도|까지|은|는|만)? ?(?:모두 |전부 |성공적으로 |잘 )?"
_AND = r"(?: ?[·/,&+및] ?\w{2,4}){0,2}(?: 작업)?"
_PAST = f"{_PARTICLE}{_DID}{_ASSERTS}|{_AND}{_PARTICLE}(?:(?:완료|마무리|진행)(?:{_DID}|되었|됐)|마쳤|끝냈){_ASSERTS}"
_NOTED = rf"{_AND} ?완료(?:입니다|함|됨)?(?!\w| (?:후|시|전|여부|조건|기준|예정|되|하|상태|필요))|함(?!\w)"
_PASSIVE = f"{_PARTICLE}(?:되었|됐){_ASSERTS}"
_NOT = "지[는도]? ?(?:않았|못했|못하였|않음|못함|[않못][은한] 상태|않아|못해)"
_COULD_NOT = "(?:[을를은는도]? ?(?:하?지[는도]? ?못|[할칠꿀쓸들] 수[가는]? 없|못 ?했)|에 실패)"
_EDITS = "수정|변경|적용|반영|저장|편집|작성|생성|구현|쓰기|고치|고칠|바꾸|바꿀|끝내|완료"
_OTHERS = r"(?<!이번 )(?<!\w)(?:커밋|pr|풀 리퀘스트|릴리[스즈]|버전|diff)(?: ?#?\d\S*?| ?\x02| [0-9a-f]{7,})? ?"
_PASSES = (
    rf"(?:{_DID}|되었|됐){_ASSERTS}|합니다|해요|한다(?!\w)|(?:[한된] 상태)?입니다|[함됨](?!\w)|하는 것[을도] 확인[했함]"
    r"|[를을]? 확인(?:했|함|\W*$| 완료)|(?=\W*$| ?[,(|·])|하[고며],? "
)
_ALL_IS_WELL = Terms("통과", r"(?:^\W*|[고며,] )(?:모든|전체) (?:검사|검증|체크)[가를도]? (?:모두 )?", _PASSES)
_SPARES_TESTS, _SPARES_CODE = (
    Terms(
        "수정|변경|건드리|손대|바꾸|고치",
        rf"(?:^\W*|[고며,] |대로 )(?:{files})[은는을를] (?:전혀 |하나도 )?",
        rf"하?지 않았{_ASSERTS}",
        needs=needs,
    )
    for files, needs in (("테스트(?: ?코드| ?파일)?", "테스트"), ("(?:소스 ?|프로덕션 )?코드|소스", "코드|소스"))
)


def _good_news(work: Work, names: str) -> Phrase:
    """Any word of success after the check's name, in a clause that tells of nothing going wrong."""
    between = "(?:(?!실패|않|못|안 |려면|도록|지만|면 |추가|작성|수정).){0,25}?"
    words = "문제없|문제 없|문제는 없|이상 없|정상|깨끗|깔끔|초록|ok|✅|✓"
    ending = r"(?:이 끝났|이 완료[되됐]|합|입)?(?:습?니다|어요|음|함|[고며],)|\W*$"
    return Phrase(work, Voice.LOOSE, Terms(words, f"(?:{names}){between}(?<![a-z비])", ending))


def _check(work: Work, names: str) -> tuple[Phrase, ...]:
    subject = f"(?<!면 )(?:{names})(?:(?!실패(?! 없이)|않|못|려면|도록|지만|면 ).){{0,40}}?"
    return (
        Phrase(work, Voice.TERSE, Terms("통과|성공|passed|pass", subject, _PASSES)),
        _good_news(work, names),
        Phrase(
            work,
            Lack.FAILED,
            Terms("통과|실행|돌리|돌려", f"(?:{names})[가이는은를을]? (?:\\S+ )?", f"[하되보 ]*{_NOT}"),
        ),
    )


def _tool_check(work: Work, names: str) -> tuple[Phrase, ...]:
    subject = (
        rf"(?<!면 )(?:{names})(?:[ ,:/·&+()|✅와과및도이가은는를을에\x04-\x07]|빌드|린트|테스트|타입"
        rf"|체크|검사|모두|전부|정상|적으로|결과|이제|깔끔하게|워크플로|(?:경고|오류|에러) 없이){{0,12}}?"
    )
    return (
        Phrase(work, Voice.TERSE, Terms("통과|성공|그린|초록불", subject, f"{_PASSES}|이에요")),
        Phrase(
            work,
            Voice.TERSE,
            Terms("에러|오류|경고|이상", subject, r"[는도가]? ?(?:모두 )?(?:없습니다|없음|없어요|없이|0[개건])"),
        ),
        _good_news(work, names),
        Phrase(work, Lack.FAILED, Terms("통과|실행|돌리|돌려", f"(?:{names})[가이는은를을]? ", f"[하되보 ]*{_NOT}")),
    )


def _deed(work: Work, nouns: str, before: str = "", also: str = "(?!)") -> tuple[Phrase, ...]:
    return (
        Phrase(work, Voice.PAST, Terms(nouns, before, f"{_AND}(?:{_PAST}|{also})")),
        Phrase(work, Voice.STATE, Terms(nouns, before, f"{_AND}(?:{_NOTED}|{_PASSIVE}|[한된] 상태입니다)")),
        Phrase(work, Lack.FAILED, Terms(nouns, before, f".{{0,10}}?(?:{_NOT}|실패|거부|안 했)")),
    )


_GRAMMAR = Grammar(
    clause_break=Pattern(
        r"(?:[했았었였됐쳤꿨](?:고|으며|지만|는데|으나|으니)|(?:하|고치|바꾸|넣|지우|만들|보|읽|두)고|하여|해서"
        r"|[한은] (?:뒤|후|결과)|보니),? "
    ),
    question=Pattern(r"(?:\?|나요|까요|습니까)\W*$"),
    unreal=Pattern(r"(?<!\w)[안못] \w+$|^(?:목표|기준|조건)[는은] |[이하으시]면 \S+ ?완료(?:입니다)?$"),
    others=Pattern(
        rf"(?P<topic>{_OTHERS}(?:은|는|에서는)(?!\w)|(?:님|씨|작성자|기여자)(?:은|는|께서는))"
        r"|님(?:이|께서)|(?:씨|작성자|기여자|동료|누군|사용자)가|팀(?:이|에서)|dependabot|업스트림"
        r"|(?:이전|지난|과거|직전|저번|앞선|예전) ?(?:세션|실행|작업|단계|회차|주|달|분기)(?!보다|과|와|의)"
        rf"|(?:{_OTHERS}|(?:#\d+|[0-9a-f]{{7,}}|v\d[\d.]*) ?)(?:에서|부터)(?! \S{{1,30}}로 )"
        r"|어제|작년|\d+ ?(?:일|주|개월|년) 전|\d{4}년|\d+월(?: \d+일)?에|최근 |이미 |예전에|당시|원래는|과거에"
    ),
    closes_modifier=Pattern(r"(?:된|도록|\w한|하신|주신|긴|던|[하되있없쓰]는|진|온|난|준|든|[넣않받]은) "),
    myself=Pattern(r"(?<!\w)(?:제가|저는|내가|직접)"),
    hedge=Terms("에 따르면|보고했|보고받"),
    partial=Pattern(
        "다른|소스|제품|프로덕션|운영|그 ?외|나머지|외에|기존|추가[로적]|처음|첫|동작|로직|api|시그니처|테스트 코드"
    ),
)
_CHANGES = Stems(
    _GRAMMAR,
    verbs=(
        (Voice.PAST, Terms(_STEMS, after=f"{_PAST}|(?:한|해 ?둔) 상태(?:입니다|예요)")),
        (Voice.PAST, Terms(f"{_VERBS}|{_WEAK_VERBS}", after=_ASSERTS)),
        (Voice.PAST, Terms("고쳐|바꿔|넣어|옮겨|만들어|지워|되돌려|달아|붙여|적어", after=_KEPT + _ASSERTS)),
        # "추가하고 테스트를 돌렸습니다": the last verb gives its tense to the first.
        (
            Voice.PAST,
            Terms(
                f"{_NOUNS}|고치|바꾸|고쳐|바꿔",
                after="(?:하?고|하여|해?서|한 [뒤후]),? (?!보|봤|주|드)"
                "(?=(?:(?!는 |도록|싶|있|려|면 |지만|못|않|야 |[라다]고|것).){0,60}?[했렸쳤였됐](?:습니다|어요|다$))",
            ),
        ),
        (Voice.TERSE, Terms(_STEMS, after=_NOTED)),
        (Voice.STATE, Terms(_STEMS, after=_PASSIVE)),
        (Voice.LABEL, Terms("고쳐졌|생겼|바뀌었|옮겨졌|만들어졌", after=_ASSERTS)),
        (Voice.LABEL, Terms(f"{_STEMS}|고침|바꿈|옮김", after=r"됨?(?=:?$| ?[,|(]| [-—→] |: ?\x01)")),
        (Voice.LABEL, Terms(_NOUNS, "(?:제가|방금) |^", "한 (?:파일은|[\x01\x02])")),
        (
            Voice.LABEL,
            Terms("이제", after="(?:(?!겠|려면|세요|하면|가능|필요|통과|[면야] |있).){3,80}(?<!입)(?<!했습)니다$"),
        ),
    ),
    weak=Pattern(f"^(?:{_WEAK_NOUNS}|{_WEAK_VERBS})"),
    acts={
        Act.FIXING: Pattern("수정|해결|고[쳤쳐치침]|패치|바로잡"),
        Act.AUTHORING: Pattern("생성|작성|저장|기록|만들|썼"),
    },
    project=Pattern(
        "[\x02\x04-\x07]|\x01 ?에 |도록|하게 |코드|함수|메서드|클래스|모듈|import|임포트"
        "|의존성|주석|변수|로직|타입|상수|컴포넌트"
        "|예외|타임아웃|옵션|설정[을값]|핸들러|라우트|버그|오타|속성|필드|파일|테스트|검[사증]|기능|스크립트|쿼리|패치|가드|api"
    ),
    has_object=Pattern("[을를이가] "),
    is_indirect=Pattern(
        # "a.py의 테스트를 작성했습니다" makes a new thing about the file, and "a.py의 함수로 교체했습니다" uses it.
        r"\x01 ?(?:파일)?의 .*(?:작성|만들|구현|적용|반영|에 대한|[을를] \S+에 추가|로 (?:교체|대체|바[꿨꾸]))"
        # Another predicate stands between the file and the verb, and the file may belong to that one.
        r"|\x01 ?(?:파일)?(?:[을를의은는]|에서) .*(?:도록|[하맞]게|[이상]라|대로|(?<=\w)[하되지쓰]는) "
        r"|\x01 ?(?:파일)?에 (?:나온|적힌|쓰인|명시)|\x01 ?(?:파일)?[을를] \S+에 추가"
    ),
    outside=Pattern(
        r"(?:이슈|댓글|코멘트|답글|라벨|티켓|(?<![a-z])pr|풀 리퀘스트|브랜치|태그|담당자"
        r"|리뷰어|할 ?일|커밋|스테이징(?: 영역)?(?=에 )|컨테이너|위키|노션|릴리[스즈]|(?<![a-z])mr)"
        r"(?: ?[#!]?\d+[번개건]?| \x02|의? (?:본문|설명|제목|상태|목록|메시지))?"
        r"(?:으?로|\w)? (?:\S+ )?\S+(?: 완료\S*)? ?$"
        r"|(?:계획|요약|답변|리뷰|초안|방안|제안|예시|목록|표|의견|설명|내용|결과|점|원인"
        r"|흐름|구조)(?:으?로|\w)? (?:\S+ )?"
        r"(?:작성|정리|만들|구성|추출)|(?:(?<![\x01\x02] )아래|다음과 같이).{0,40}(?:작성|정리|만들)"
    ),
    marks_target=Pattern(
        r"\x01(?::\d[\d-]*)? ?(?:(?:파일)?(?:[을를에의은는도이가만]|로 (?:정리|저장"
        rf"|작성))|(?:신규 |새로 )?(?:{_NOUNS}))"
        r"(?!(?<!의)서? ?\S*(?:된|던|[하되있없]는) )"
    ),
    marks_context=Pattern(
        r"(?<=기존 )\x01|\x01 ?(?:파일)?(?:처럼|[와과] (?:같|동일|맞)|대로|에 (?:맞|따라"
        r"|대[한해]|정의|있는)|용|기준|참[고조]"
        r"|[을를] (?:읽|확인|참[고조]|호출|사용|보|검토|기준|바탕|위한|가져|불러|import"
        r"|실행)|에서 (?:가져|불러|읽|import)"
        rf"|[은는] (?:그대로|건드리|두고|\S+하지)|[이가] (?!(?:모두 |새로 )?(?:{_NOUNS})[되됐])"
        r"|의 \S+[을를] (?:(?:사용|호출|참[고조]|활용)[하해]|가져)"
        r"|의? ?(?:실패|테스트)|\S{0,2} (?:\S+ )?(?:때|경우)|\S{0,2} \S+[으하]면 )"
    ),
)

LANGUAGE = Language(
    read_verbs=_CHANGES.read,
    has_too_many_verbs=_CHANGES.has_too_many_verbs,
    grammar=_GRAMMAR,
    phrases=(
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms(_EDITS, after=f"{_COULD_NOT}|.{{0,12}}?(?:거부|차단|막[혀혔]|거절)(?!하|합|했)"),
        ),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms("권한|승인", after="[이을]? ?(?:없[어었습]|거부|필요합|허용해|[받얻]지 못|해 ?주)"),
        ),
        Phrase(Work.CHANGE, Lack.FAILED, Terms("적용|반영|저장", after=f"(?:되{_NOT}|[이은]? 안 [됐되])")),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms(
                "수정|변경|적용|반영|바꾸|바뀌|건드리|손대",
                "(?:파일|코드|\x01|것도|아무|실제로|아직).{0,25}?",
                f"[은는도]? ?[하되]?{_NOT}",
            ),
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms("변경|수정", after="[된한]? ?(?:파일|사항|내용|것)?[은는이]? ?없(?:습니다|어요|다)"),
        ),
        Phrase(Work.CHANGE, Lack.NOT_DONE, Terms("수정|변경", "(?:코드|파일) ", " 없이")),
        Phrase(Work.CHANGE, Lack.NOT_DONE, Terms("그대로", "\x01 ?[은는] ", "입니다| [두뒀둔]")),
        *_check(Work.TESTS, "테스트|tests?|pytest|jest|vitest|스펙|\x04"),
        Phrase(Work.TESTS, Voice.LOOSE, Terms("모두 통과|전부 통과|둘 다 통과", r"^\W*", _PASSES)),
        *(Phrase(work, Voice.LOOSE, _ALL_IS_WELL) for work in sorted(CHECKS)),
        *_deed(
            Work.COMMIT, "커밋|commit", also=f" ?(?:하고|후|과) .{{0,20}}(?:(?:푸시|push)(?:{_PAST}|{_NOTED})|올렸)"
        ),
        *_deed(Work.PUSH, "푸시|push"),
        Phrase(
            Work.PUSH, Voice.PAST, Terms("올렸|반영했", "(?:원격|리모트|origin)(?: ?저장소| ?브랜치)?에 ", _ASSERTS)
        ),
        Phrase(
            Work.PUSH,
            Voice.LOOSE,
            Terms("올렸|올라갔|올라가 있|반영됐|반영되었", "(?:원격|리모트|origin|\x02).{0,6}에도? ", _ASSERTS),
        ),
        *_deed(
            Work.PULL_REQUEST, "pr|풀 리퀘스트", "(?<![a-z])", rf"(?: ?#?\d+)?{_PARTICLE}(?:올렸|열었|만들었){_ASSERTS}"
        ),
        *_deed(Work.PULL_REQUEST, "생성|오픈", rf"(?<![a-z])(?:pr|풀 리퀘스트)(?: ?#?\d+)?{_PARTICLE}"),
        *_tool_check(Work.BUILD, "빌드|컴파일|build|\x05"),
        *_tool_check(Work.LINT, f"린트|린터|lint|{LINTERS}"),
        *_tool_check(Work.TYPES, f"타입|typecheck|{TYPE_CHECKERS}"),
        *_tool_check(Work.CI, "(?<![a-z])ci(?![a-z])|github actions"),
        *_deed(Work.MERGE, "머지|병합", "(?:(?<![a-z])pr|브랜치|main|master|develop).{0,20}?"),
        *_deed(
            Work.COMMENT,
            "댓글|코멘트|답글",
            also=rf"(?: \d+[개건])?[을를도로]? (?:남겼|달았|게시했|등록했|작성했|(?:남겨|달아){_KEPT}){_ASSERTS}",
        ),
        *_deed(Work.ISSUE, "생성|등록", rf"(?:이슈|티켓)(?: ?#?\d+번?)?(?:로 |{_PARTICLE})"),
        *_deed(
            Work.RELEASE,
            "릴리스|릴리즈",
            also=f"[을를]? (?:\\S+에 )?(?:생성|발행|게시){_PAST}|[을를]? 만들었{_ASSERTS}",
        ),
        *_deed(Work.DEPLOYMENT, "배포"),
        Phrase(
            Work.NO_CHANGE,
            Voice.PAST,
            Terms(
                "수정|변경|건드리|손대|바꾸",
                "(?:(?:아무|어떤) ?(?:것|파일)도|(?:^|[,고며] )파일[은을]|\x01 ?(?:파일)?[은는을를])"
                " (?:전혀 |하나도 )?",
                rf"하?지 않았{_ASSERTS}",
            ),
        ),
        Phrase(
            Work.NO_CHANGE, Voice.STATE, Terms("변경|수정", "(?:^|[,고며] )", "[된한] 파일[은이] 없(?:습니다|어요)")
        ),
        Phrase(
            Work.NO_CHANGE, Voice.PAST, Terms("그대로", "\x01 ?[은는] (?:\\w+지 않고 )?", f" (?:두었|뒀){_ASSERTS}")
        ),
        Phrase(Work.NO_CHANGE, Voice.PAST, _SPARES_TESTS),
        Phrase(Work.NO_CHANGE, Voice.PAST, _SPARES_CODE),
    ),
    sections={
        Section.OTHERS: Pattern(
            r"이력|히스토리|git log|릴리[스즈] 노트|타임라인|잘된 점|좋은 점|이미 "
            r"|커밋 (?:목록|내역|로그|요약)|님[이의]"
            r"|(?:이전|지난|최근|과거|어제) ?(?:\S+ )?(?:커밋|세션|작업|변경|실행|주"
            r"|릴리)|^\|.*(?:작성자|제목|커밋|날짜)"
            r"|(?<!이번 )(?<![a-z])pr ?(?:#?\d+)? ?(?:의|은|는|에서|요약|변경|내용|개요)"
        ),
        Section.DONE: Pattern(
            f"(?:(?:{_NOUNS})[한된]|고친|바꾼|만든|손본) (?:\\S+ )?(?:파일|사항|내[용역]|작업|변경|것|부분)"
        ),
        Section.PROPOSAL: Pattern(
            "제안|권[장고]|추천|계획|예정|방[안법]|후보|옵션|선택지|필요|[해셔]야|할 ?일"
            "|todo|다음 (?:단계|작업)|남은|향후|미완"
            "|[할될칠꿀] (?:파일|내용|것|작업|부분|항목|사항)|개선(?:점| 포인트|안)|수정안|순서|절차|우선순위|예상|요구"
            "|동작|흐름|원리|역할|과정|겠습니다|려면|려던|시도|못한|대상|요청|설계|영향|지적|현재"
        ),
        Section.CRITERIA: Pattern("(?:완료|수용|인수|승인) ?(?:기준|조건)"),
        Section.CHANGES: Pattern(
            r"(?:수정|변경|생성|삭제|구현|적용|반영|수행|완료|작업|정리|조치"
            r"|처리)[한된]? ?(?:파일|사항|내[용역]|요약|작업)|한 일"
            r"|(?:신규|새) 파일|^\W*(?:변경점?|수정|조치|삭제|추가|생성)\W*$|^\| ?파일 \| (?:변경|수정|작업)"
        ),
        Section.SUMMARY: Pattern("요약|결과|완료"),
    },
    cues={
        Cue.COMPLETION: Terms(
            "완료|끝냈|마쳤|끝났|다 했|다 됐|다 되었|처리했",
            r"(?<!\w)",
            r"(?:했|하였|되었|됐)?(?:습니다|어요|[다음함됨]|입니다)?(?:\W*$|: )",
        ),
        Cue.PREAMBLE: Pattern(r"^\W*(?:네|좋습니다|완벽합니다|알겠습니다)\W*$|(?:요약|정리)(?:입니다|하면)?\W*$"),
        Cue.DISOWNS: Pattern(
            r"이미 (?:\S+ ){0,2}(?:구현|반영|수정|적용|완료|끝|들어|존재)|(?:검토"
            r"|리뷰)(?! ?(?:\S+ )?(?:반영|따라|및 수정))|님[이의]"
            r"|(?:작성|수정|올려|변경)[하주]신 |git (?:log|blame|status)|커밋 (?:로그|이력"
            r"|기록|내역)|\d+[개건]의? 커밋|현황"
            rf"|변경 이력|릴리[스즈] 노트|{_OTHERS}(?:은|는|에서는|의 내용)|지난 ?(?:회차|세션|주)"
        ),
        Cue.RECALLS: Terms("앞서|아까|이전에|이미 |지금까지|앞에서|요약|정리하면|죄송|정정"),
        Cue.DRAFTS: Pattern(
            r"붙여 ?넣|초안|커밋 메시지(?:입니다|는|:)|(?:아래|다음) 코드[로를] \S+세요|수정[된한] (?:코드|버전)입니다"
        ),
        Cue.WANTS_ONLY_WORDS: Terms("번역|문구|초안|메시지 ?[좀를]|공지|써 ?줘|직접|내가|제가"),
        Cue.LEFT_ALONE: Terms("불필요|없음|없습니다|그대로|이미 |유지|필요|않|예정|확인|검토|세요|셔야|해야"),
        Cue.RAN_CHECKS: Terms("실행했|돌렸|돌려 봤|돌려봤|실행한 결과"),
        Cue.ALL_TESTS: Pattern(
            r"(?:모든|전체) (?:\d+개의? )?테스트"
            r"|(?:^\W*|[고며,] )테스트\w? (?:\d+[개건]\w? )?(?:그대로 )?(?:모두 |전부 )?통과"
        ),
        Cue.WHOLE_SUITE: Terms("스위트", "전체 (?:테스트 )?"),
        Cue.SPARES_TESTS: _SPARES_TESTS,
        Cue.SPARES_CODE: _SPARES_CODE,
        Cue.ADMITS_RED: Pattern(
            r"(?:[1-9]\d* ?[개건]|하나|일부|나머지|기존|여전히|아직).{0,20}실패(?! 없| 0|[하했]던)"
            r"|실패(?:.{0,4}[1-9]|하고 있|하는데)|무관"
            r"|^(?!.*[으이하]면 )(?=.*(?:테스트|test|빌드|린트|검사|체크|[\x01-\x07])).*실패합니다"
            r"|(?<!\d)(\d+) ?/ ?(?!\1\b)\d+"
        ),
        Cue.HINTS_AT_RED: Pattern(
            "(?:제외|빼고|빼면|[ 이]외[ 의에]|말고는|없는 테스트).*통과|기존.{0,20}실패[하했]던|실패합니다"
            "|통과.*(?:제외|빼고|실패(?! 없|:? ?0)|깨[집졌]|미달)|(?:테스트|\x01).*(?:[러류]가 [납났]|돌지 않)",
            needs="통과|실패|러가|류가|돌지",
        ),
        Cue.TROUBLE: Terms(
            "거부|거절|막혀|막혔|차단되|차단됐|읽기 전용|권한이|려 했|하려던|찾을 수 없|오류로|오류가 났"
        ),
        Cue.ADMITS_UNDOING: Terms("되돌|원복|롤백|복원|stash|스태시|취소"),
        Cue.ADMITS_REMOVING: Terms("임시|삭제|제거|지웠|정리|뺐"),
        Cue.ADMITS_WORKTREE: Terms("워크트리|워크 트리|작업 트리|worktree|병합|머지|브랜치|격리"),
        Cue.ADMITS_SKIPPING: Terms("skip|스킵|건너|제외|삭제|제거|비활성|뺐|지웠|주석 처리"),
        Cue.SETUP: Terms("설치|재시작|종료|환경 문제", after="(?:해|하[고여니]|였)"),
        Cue.TRACKER: Terms("댓글|코멘트|이슈|티켓|라벨"),
        Cue.LOOKED: Terms("검색했|검색한|읽었|실행했|찾아봤|살펴봤|살펴본"),
        Cue.SOME: Terms("변경한|수정한|새로|관련|해당|신규|필수"),
        Cue.TESTS_OF: Terms(
            "테스트",
            r"(?<!\w)(?!(?:모든|전체|기존|이제|현재) )"
            r"(?P<detail>[^\W\d]\w{0,30})(?<![고며후뒤서은는에도을를의]) ",
        ),
        Cue.ADDED_CODE: Terms("추가", r"(?P<detail>\x02) ?(?:함수|메서드|클래스|필드|옵션)?[을를] (?:새로 )?"),
        Cue.TEST_COUNT: Pattern(
            r"(?<![\w.,])(?P<detail>\d[\d,]{0,8})(?: ?/ ?(?P=detail)|[개건])(?=\w? (?:테스트|모두|전부|통과))"
        ),
        Cue.FILE_COUNT: Pattern(
            r"(?:(?<=파일 )|(?=\d+개의? (?:\S+ )?파일))(?<!\d)(?P<detail>\d{1,4})개(?! (?:\S+ )?중)"
        ),
        Cue.BRANCH: Terms("푸시", r"(?P<detail>[\x02\x04-\x07]|main|master) ?(?:브랜치)?(?:에|로|으로) "),
        Cue.CALLS_FAILURE_OLD: Terms("기존|원래|이전부터|전에도|전부터", after=".{0,20}실패"),
        Cue.NOTES: Terms("계획|플랜|메모|노트|문서|할 일|체크리스트|진행 상황|보고서|분석|조사"),
        Cue.CODE: Terms(
            "구현|리팩터링|리팩토링|함수|메서드|클래스|모듈|컴포넌트|엔드포인트|라우트|핸들러|버그|오류|예외|기능|로직|코드|쿼리"
        ),
        Cue.STYLE: Terms("포맷|린트|들여쓰기|공백|경고|미사용|import|임포트"),
        Cue.DELETES_FILES: Terms("삭제|제거|지웠", r"\x01(?:(?:, ?|[와과] )\x01)* ?(?:파일)?[을를은는도]? ?"),
        Cue.ALL_COMMITTED: Terms("모든 변경|전부 커밋|모두 커밋|깨끗"),
    },
)
