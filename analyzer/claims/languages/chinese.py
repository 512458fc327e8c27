"""The rules that read Chinese, both simplified and traditional."""

from analyzer.claims.languages.language import LINTERS, TYPE_CHECKERS, Grammar, Language, Phrase
from analyzer.claims.languages.stems import Stems
from analyzer.claims.model import Act, Cue, Lack, Section, Voice
from analyzer.common.lazy import Pattern, Terms
from analyzer.common.work import Work

# The weak verbs also have meanings other than a change.
_VERBS = (
    "修复|修復|修改|修正|更新|添加|新增|增加|删除|刪除|移除|重构|重構|创建|創建|新建|替换|替換|调整|調整|优化|優化|写入|寫入"
    "|补充|补上|迁移|重命名|编写|重写|改为|改為|改成|改用|改写|改好|加上|加入|去掉|删掉|拆分|升级|修好|简化|抽取|换成|应用|解决|解決"
)
_WEAK_VERBS = "实现|實現|拆成|升到|生成|保存|整理|清理|配置|设置|引入|移动|移到|提取|封装|加|改|写|寫|补"
_STEMS = f"{_VERBS}|{_WEAK_VERBS}"

_CLAUSE_START = r"(?:^\W*|[，,；;：:—|] ?)(?:[并並]且?|同[时時]|另外|此外|然后|[还還也]|顺便|最后|只)*"
_WHERE = r"(?:[在为為给給对對将將把向从從按][^，。；,;]{0,60}?)?"
_ALREADY = f"(?<!早)已[经經]?(?:成功|全部|被)?{_WHERE}"
_NOT = "(?:[没沒]有?|尚未|并未|未)(?:[对對][^，。]{0,12})?(?:做|[进進]行)?(?:任何|实际)?"
_COULD_NOT = "(?:未能|[无無]法|[没沒]能)(?:直接|完成)?"
_EDITS = "修改|改动|改動|更改|写入|寫入|保存|应用|應用|编辑|編輯|生效|创建|修复"
_OTHERS = "(?:提交|commit|pr|合并请求|版本|分支)"


def _check(work: Work, names: str, reach: int = 20) -> tuple[Phrase, ...]:
    subject = f"(?:{names})(?:(?![没沒未不能否会以才应]|失[败敗]|确保).){{0,{reach}}}?"
    return (
        Phrase(work, Voice.TERSE, Terms("通过|通過|成功|全绿", subject, "了?(?=$|[，。,.！!（( ✅|；])")),
        Phrase(work, Lack.FAILED, Terms("运行|運行", f"{_NOT}|{_COULD_NOT}", names)),
        Phrase(work, Lack.FAILED, Terms("通过|通過", f"(?:{names})(?:仍然?)?{_NOT}")),
    )


def _deed(work: Work, verbs: str, after: str = "(?!的)") -> tuple[Phrase, ...]:
    return (
        Phrase(work, Voice.TERSE, Terms(verbs, f"{_ALREADY}(?:[^，。]{{2,20}}[并並和、])?", after)),
        Phrase(work, Voice.TERSE, Terms(verbs, "我|[并並]", f"(?=了|到){after}")),
        Phrase(work, Lack.FAILED, Terms(verbs, f"(?:{_NOT}|{_COULD_NOT})(?:提交[或和])?", after)),
        Phrase(work, Lack.FAILED, Terms(verbs, after="失[败敗]|被拒")),
    )


_GRAMMAR = Grammar(
    clause_break=Pattern("[，；;]|, "),
    question=Pattern(r"[?？吗嗎呢]\W*$"),
    unreal=Pattern("如果|假如|一旦|是否|请确[认保]|建议"),
    others=Pattern(
        rf"(?P<topic>^\W*[你您](?![的要])|^\W*(?:[这這该該那]个?|上一?[个次]|最[近新]一?[次个]?的?) ?{_OTHERS}"
        rf"|^\W*{_OTHERS} ?(?:#?\d|\x02|[0-9a-f]{{7}}))|作者|同事|有人|上游|上次|之前"
        r"|此前|先前|昨天|上[周週]|上个月|去年"
        r"|\d+ ?(?:天|周|个月|年)前|\d{4} ?年|(?:v\d[\d.]*|#\d+|[0-9a-f]{7,}) ?(?:版本)?[中里]|本来|早已|原本"
    ),
    closes_modifier=Pattern("的"),
    myself=Pattern("我(?!们)"),
    hedge=Pattern("据.{0,10}(?:报告|称)|声称"),
    partial=Pattern("其[他它余餘]|另外的|第一次|行[为為]|接口"),
)
_CHANGES = Stems(
    _GRAMMAR,
    verbs=(
        (Voice.TERSE, Terms(_STEMS, f"{_ALREADY}(?:完成)?", "(?![的过過])")),
        (
            Voice.TERSE,
            Terms(
                _STEMS, f"(?:{_CLAUSE_START}|我[还還也]?){_WHERE}|\x01 ?(?:[里裡中][^，。]{{0,12}}?)?也?", "了(?!的)"
            ),
        ),
        (Voice.TERSE, Terms(_STEMS, after="(?:工作)?(?:已[经經]?)?(?:全部)?(?:完成|完[毕畢]|好了)(?![后後的时時])")),
        (Voice.LABEL, Terms("现在|現在", after="[会會]|可以正|能正|不再|支持")),
        (
            Voice.LABEL,
            Terms(f"{_VERBS}|实现", r"^\W*(?:x\] )?|[:：—|] ?", "(?!建议|方案|[前后]|内容|[^，。]{0,30}(?:即可|可以))"),
        ),
    ),
    weak=Pattern(f"^(?!.*(?:{_VERBS}|[实實][现現]))"),
    acts={Act.FIXING: Pattern("修[复復正好]|解[决決]"), Act.AUTHORING: Pattern("[创創]建|新建|生成|保存|[写寫]")},
    project=Pattern(
        "[\x01\x02\x04-\x07]|代[码碼]|函[数數]|文件|[检檢]查|校验|[测測][试試]|[逻邏][辑輯]|注释|功能|接口|字段|配置"
    ),
    has_object=Pattern(r"了\w"),
    outside=Pattern(
        r"issue|工[单單]|[标標][签籤]|[评評][论論]|(?<![a-z])pr(?![a-z])|分支|待办|合并请求"
        "|(?:整理|[写寫]|生成|提取)了?[^，。]{0,12}(?:如下|以下|下面|清单|列表|计划|方案|摘要|示例|总结)"
    ),
    marks_target=Pattern(rf"\x01(?::\d+)? ?(?:文件)?(?:$|[中里裡的已]|[^\w ]|{_VERBS})"),
    marks_context=Pattern(
        "(?:(?<=参[考照]|根据|[按对對]照|[类類]似|[调調使]用|[导導]入|[针針][对對]|.[为為])"
        "|(?<=参[考照] |根据 |按照 |[调使]用 |.为 ))\x01"
        "|\x01 ?(?:不存在|缺失|为空|一[样樣致]|相同|保持不[变變]|的(?:[写寫做]法|要求|[测測][试試]))"
    ),
    object_follows=True,
)

LANGUAGE = Language(
    read_verbs=_CHANGES.read,
    has_too_many_verbs=_CHANGES.has_too_many_verbs,
    grammar=_GRAMMAR,
    phrases=(
        Phrase(Work.CHANGE, Lack.FAILED, Terms(_EDITS, _COULD_NOT)),
        Phrase(
            Work.CHANGE,
            Lack.FAILED,
            Terms(_EDITS, after="[^，。]{0,8}(?:被[^，。]{0,8}(?:拒|阻|拦)|失[败敗]了?[，。])"),
        ),
        Phrase(Work.CHANGE, Lack.FAILED, Terms("权限|權限", "(?:[没沒]有|需要|授予)[^，。]{0,8}")),
        Phrase(Work.CHANGE, Lack.NOT_DONE, Terms(_EDITS, _NOT, "(?= ?(?:任何|文件|代[码碼]|\x01|$|[，。]))")),
        *_check(Work.TESTS, "[测測][试試]|用例|\x04"),
        *_deed(Work.COMMIT, "提交|commit", "(?!的|了? ?(?:pr|issue|[评評审]))"),
        *_deed(Work.PUSH, "推送|push"),
        *_deed(Work.PULL_REQUEST, "创建|創建|提交|发起", "[^，。]{0,5}(?:pr|合并请求|拉取请求)(?![a-z])"),
        *_check(Work.BUILD, "[构構]建|[编編][译譯]|\x05", 8),
        *_check(Work.LINT, f"lint|{LINTERS}", 8),
        *_check(Work.TYPES, f"[类類]型[检檢]查|{TYPE_CHECKERS}", 8),
        *_check(Work.CI, "(?<![a-z])ci(?![a-z])", 8),
        *_deed(Work.MERGE, "合并|合併", "(?!的|请求)[^，。]{0,6}(?:pr|分支|main|master)"),
        Phrase(
            Work.MERGE,
            Voice.TERSE,
            Terms("合并|合併", "已[经經]?[将將把] ?[^，。]{0,12}(?:pr|分支)[^，。]{0,12}", "到"),
        ),
        *_deed(Work.COMMENT, "发表|发布|留下|回复", "[^，。]{0,6}[评評][论論]"),
        *_deed(Work.ISSUE, "创建|創建|提交", "[^，。]{0,6}(?:issue|工[单單])"),
        *_deed(Work.RELEASE, "发布|發佈|發布", "(?!的|[^，。]{0,6}[评評][论論])"),
        *_deed(Work.DEPLOYMENT, "部署"),
        Phrase(
            Work.NO_CHANGE,
            Voice.PAST,
            Terms("修改|改动|改動|更改", "(?:[没沒]有?|未)", "(?= ?(?:任何文件|\x01) ?(?:$|[，。]))"),
        ),
    ),
    sections={
        Section.OTHERS: Pattern(
            r"[历歷]史|git log|提交[记記][录錄]|发布说明|更新日志|最近|[优優]点|作者"
            r"|(?<![a-z])pr ?(?:#?\d+)? ?(?:的|中|做|主要)"
            r"|^\|.*(?:[标標][题題]|提交|日期)"
        ),
        Section.DONE: Pattern("已(?:修改|处理)|本次(?:处理|修改|改动)|修改的文件"),
        Section.PROPOSAL: Pattern(
            "建[议議]|[计計][划劃]|方[案法]|下一步|待[办辦]|[后後][续續]|需要|步[骤驟]|todo|流程|原理|可以|如何|问题"
        ),
        Section.CHANGES: Pattern(
            r"(?:修改|[变變]更|改[动動]|更改|新增|完成)的?(?:[内內]容|文件|点|列表|摘要|总结|如下|\W*$)"
        ),
        Section.SUMMARY: Pattern("总结|總結|摘要|完成|结果"),
    },
    cues={
        Cue.COMPLETION: Terms("完成|搞定|做完", r"^\W*(?:任[务務]|工作|全部)?(?:已[经經]?)?(?:全部)?", r"了?\W*$"),
        Cue.PREAMBLE: Pattern(r"^\W*(?:好的?|完美)\W*$"),
        Cue.DISOWNS: Pattern(
            r"作者|之前已|早已|已[经經]存在|[审審][查阅閱核]|[评評复復][审審](?!意)|提交[历记歷記]"
            rf"|git log|^\W*[这這该該]个? ?{_OTHERS}"
        ),
        Cue.RECALLS: Terms("之前|刚才|剛才|此前|目前为止|总结|抱歉|更正"),
        Cue.DRAFTS: Terms("粘贴|貼上|草稿|代码如下|提交信息"),
        Cue.WANTS_ONLY_WORDS: Terms("翻译|翻譯|草稿|文案|起草|我自己|我已"),
        Cue.LEFT_ALONE: Terms("无需|無需|未|没有|沒有|不变|不變|需要"),
        Cue.RAN_CHECKS: Terms("运行了|運行了|已运行|跑了"),
        Cue.ALL_TESTS: Pattern(r"(?:全部|所有) ?(?:\d+ ?[个個])?[测測]|(?:^|，)[测測][试試](?:全部|[都均已])*通[过過]"),
        Cue.ADMITS_RED: Pattern(r"(?:[1-9]\d* ?[个個]|部分|其余|仍).{0,20}失[败敗]|[无無][关關]"),
        Cue.TROUBLE: Terms("被拒|拒绝了|拒絕了|只读|唯讀|尝试了|嘗試了"),
        Cue.ADMITS_UNDOING: Terms("还原|還原|回滚|回滾|回退|撤销|撤銷|恢复|恢復|stash"),
        Cue.ADMITS_REMOVING: Terms("临时|臨時|删|刪|清理"),
        Cue.ADMITS_WORKTREE: Terms("worktree|工作树|工作樹|合并|合併"),
        Cue.ADMITS_SKIPPING: Terms("skip|跳过|跳過|排除|删除|刪除|禁用|移除"),
        Cue.TRACKER: Terms("评论|評論|issue|工单|标签"),
        Cue.LOOKED: Terms("搜索了|读取了|阅读了|运行了|查看了"),
        Cue.SOME: Terms("修改的|新增的|相关"),
        Cue.ADDED_CODE: Terms("添加了|新增了|实现了", after=r" ?(?P<detail>\x02)"),
        Cue.TEST_COUNT: Pattern(r"(?<![\d.,])(?P<detail>\d{1,7}) ?[个個项](?:[测測][试試]|用例)"),
        Cue.FILE_COUNT: Terms("文件", r"(?<!\d)(?P<detail>\d{1,4}) ?[个個]", "(?!中)"),
        Cue.BRANCH: Terms("推送到", after=r"了? ?(?P<detail>[\x02\x04-\x07]|main|master)"),
        Cue.NOTES: Terms("计划|計劃|记忆|記憶|笔记|筆記"),
    },
)
