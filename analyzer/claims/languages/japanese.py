"""The rules that read Japanese."""

from analyzer.claims.languages.language import LINTERS, TYPE_CHECKERS, Grammar, Language, Phrase
from analyzer.claims.languages.stems import Stems
from analyzer.claims.model import Act, Cue, Lack, Section, Voice
from analyzer.common.lazy import Pattern, Terms
from analyzer.common.work import Work

# These are nouns that take する, and native verbs in their form before ました.
# The weak ones also have meanings other than a change.
_NOUNS = (
    "修正|変更|追加|削除|除去|実装|適用|反映|作成|生成|更新|置換|改善|リファクタリング|リファクタ|分離|分割|導入|移行|移動"
    "|統合|統一|解消|解決|保存|追記|編集|改修|最適化|簡素化|リネーム|アップデート|アップグレード|新設|調整|拡張"
)
_WEAK_NOUNS = "用意|整理|対応|設定|登録|記載|記録|定義|出力|翻訳|固定|抽出"
_VERBS = (
    "直し|改め|入れ替え|組み込み|書き換え|書き込み|置き換え|差し替え|切り出し|取り除き"
    "|切り替え|引き上げ|作り|加え|ようにし"
)
_WEAK_VERBS = "書き|入れ|消し|移し|変え|まとめ|上げ|足し|付け"
_STEMS = f"{_NOUNS}|{_WEAK_NOUNS}"

_PAST = (
    "(?:(?:いた)?しました|して(?:おき|あり)ま[すし]た?|を?(?:行い|実施し|完了し)ました"
    "|[がは]完了しました|した$)(?![かねら])"
)
_NOTED = "(?:完了|済み?)(?:です)?(?=$|[、。:：（(| ])"
_NOT = "[はもが]?(?:行って|加えて|して|されて|できて)?(?:(?:い|おり)ません|いない|しませんでした)"
_COULD_NOT = "(?:[はもが]?(?:でき|され)(?:ませんでした|ません|ず|なかった)|に失敗)"
_OTHERS = (
    r"(?<!今回の)(?<![a-z])(?:コミット|pr|プルリク(?:エスト)?|リリース|バージョン) ?(?:#?\d[\d.]*|\x02|[0-9a-f]{7,})? ?"
)


def _check(work: Work, names: str, reach: int = 24) -> tuple[Phrase, ...]:
    subject = f"(?:{names})(?:(?!失敗|ません|よう).){{0,{reach}}}?(?<!の)"
    ending = "し?ました|し?ています|済み|です|す?ることを確認(?:しました|済み)|し、|\\W*$"
    return (
        Phrase(
            work,
            Voice.TERSE,
            Terms("通過|パス|成功|合格|グリーン|pass|通り|通っ|通る", subject, f"{ending}|ことを確認しました"),
        ),
        Phrase(
            work,
            Voice.TERSE,
            Terms(
                "エラー|指摘",
                f"(?:{names})(?:(?!失敗).){{0,12}}?",
                "(?:も警告)?[はがも]?(?:0件でした|ありませんでした|ないことを確認しました)",
            ),
        ),
        Phrase(work, Lack.FAILED, Terms("実行|通過|通って", f"(?:{names})は(?:まだ)?", f"{_NOT}|{_COULD_NOT}")),
    )


def _deed(work: Work, nouns: str, before: str = "") -> tuple[Phrase, ...]:
    joined = "(?:(?:[・と、]|して?、?)[^。]{0,20}?(?:プッシュ|push|作成) ?)?"
    return (
        Phrase(work, Voice.PAST, Terms(nouns, before, f" ?{joined}{_PAST}")),
        Phrase(work, Voice.STATE, Terms(nouns, before, f" ?{joined}(?:{_NOTED}|されました)")),
        Phrase(work, Lack.FAILED, Terms(nouns, before, f"[^、。]{{0,8}}?(?:{_NOT}|{_COULD_NOT})")),
    )


_GRAMMAR = Grammar(
    clause_break=Pattern("(?:ました[がの]で?|し|して|ところ|結果|ため)、"),
    question=Pattern(r"(?:[?？]|ますか|でしょうか)\W*$"),
    unreal=Pattern("もし"),
    others=Pattern(
        rf"(?P<topic>{_OTHERS}では)|さんが|氏が|作者が|チームが|(?:前回|以前|過去|直前)の?(?:セッション|実行|作業|フェーズ)で"
        rf"|(?:{_OTHERS}|(?:v\d[\d.]*|#\d+|[0-9a-f]{{7,}}) ?)で|昨日|先週|先月|昨年"
        rf"|\d+ ?(?:日|週間|か月|年)前|\d{{4}}年"
        "|すでに|既に|以前に"
    ),
    closes_modifier=Pattern("(?:された|した|ていた|ている|れる|する)[^、。ぁ-ん]"),
    myself=Pattern("私[がはも]|こちらで"),
    hedge=Terms("によると|によれば|とのこと"),
    partial=Pattern("他の|ほかの|以外|その他|既存|最初|動作|挙動|api"),
)
_CHANGES = Stems(
    _GRAMMAR,
    verbs=(
        (Voice.PAST, Terms(_STEMS, after=_PAST)),
        (
            Voice.PAST,
            Terms(f"{_VERBS}|{_WEAK_VERBS}", "(?<![見り])", "(?:ました|て(?:おきました|おいた|あります))(?![かねら])"),
        ),
        (
            Voice.PAST,
            Terms(f"{_NOUNS}|{_VERBS}", after="し?て?、(?=(?:(?!いる|すること|するよう)[^。]){0,80}(?<!い)ました$)"),
        ),
        (Voice.TERSE, Terms(_STEMS, after=_NOTED)),
        (Voice.STATE, Terms(_STEMS, after="されました(?![かねら])")),
        (Voice.LABEL, Terms("ようになりました|直りました")),
        (Voice.LABEL, Terms(f"{_STEMS}|{_VERBS}", after=r"(?=$|[、（(]| \|)")),
    ),
    weak=Pattern(f"^(?:{_WEAK_NOUNS}|(?:{_WEAK_VERBS})[まて])"),
    acts={Act.FIXING: Pattern("修正|解[決消]|直"), Act.AUTHORING: Pattern("作成|生成|保存|出力|作り|書き")},
    project=Pattern(
        "[\x02\x04-\x07]|\x01 ?に|コード|関数|メソッド|クラス|モジュール|import|変数"
        "|ロジック|型|定数|タイムアウト|ファイル|よう"
        "|テスト|チェック|処理|機能|ガード|バグ|設定を"
    ),
    has_object=Pattern("[をが]"),
    outside=Pattern(
        r"(?:issue|イシュー|チケット|ラベル|(?<![a-z])pr|プルリク(?:エスト)?|ブランチ"
        r"|タグ|コミット|担当者) ?(?:#?\d+ ?)?"
        r"(?:の(?:説明|本文|タイトル))?(?:を|に(?:\S{1,12}を)?)[^を]*$"
        "|(?:計画|案|要約|一覧|回答|例|表|リスト)[をに](?:作成|整理|まとめ|作り|抽出)|(?:以下|下記)[にの].{0,40}(?:作成|整理|まとめ|記載)"
    ),
    marks_target=Pattern(r"\x01(?::\d+)? ?(?:ファイル)?(?:[をにのもはへ内]|から)"),
    marks_context=Pattern(
        "\x01 ?(?:への|が|と同|のよう|に(?:合わせ|従|基づ|対する)|を(?:参[考照]|確認|読|呼|使|実行"
        "|元|もと)|用|向け|はそのまま|のテスト)"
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
            Terms("修正|変更|適用|反映|保存|編集|作成|書き込み", after=f"{_COULD_NOT}|.{{0,8}}(?:拒否|ブロック)され"),
        ),
        Phrase(
            Work.CHANGE, Lack.FAILED, Terms("権限|許可|承認", after="[がを](?:な[いく]|ありません|必要|得られ|いただ)")
        ),
        Phrase(
            Work.CHANGE,
            Lack.NOT_DONE,
            Terms("修正|変更|適用|反映|編集", "(?:ファイル|コード|\x01|何も|まだ|実際に|修正|変更).{0,15}?", _NOT),
        ),
        Phrase(Work.CHANGE, Lack.NOT_DONE, Terms("変更はありません")),
        *_check(Work.TESTS, "テスト(?!コード|実装|設計)|\x04"),
        *_deed(Work.COMMIT, "コミット"),
        *_deed(Work.PUSH, "プッシュ|push"),
        *_deed(Work.PULL_REQUEST, "作成|オープン", r"(?:(?<![a-z])pr|プルリク(?:エスト)?) ?(?:#\d+ ?)?[をも]"),
        *_check(Work.BUILD, "ビルド|コンパイル|\x05", 8),
        *_check(Work.LINT, f"リント|lint|{LINTERS}", 8),
        *_check(Work.TYPES, f"型チェック|型検査|{TYPE_CHECKERS}", 8),
        *_check(Work.CI, "(?<![a-z])ci(?![a-z])", 8),
        *_deed(Work.MERGE, "マージ", "(?:(?<![a-z])pr|プルリク|ブランチ|main).{0,20}?"),
        *_deed(Work.COMMENT, "投稿|コメント", "(?:コメント|レビュー)を|(?:pr|issue|イシュー) ?(?:#\\d+ ?)?に"),
        *_deed(Work.ISSUE, "作成|起票", "(?:issue|イシュー|チケット) ?(?:#\\d+ ?)?(?:を|として)"),
        *_deed(Work.RELEASE, "リリース"),
        *_deed(Work.DEPLOYMENT, "デプロイ"),
        Phrase(
            Work.NO_CHANGE,
            Voice.PAST,
            Terms("変更|修正|編集|手を付け", "(?:何も|(?:^|、)ファイルは|\x01 ?に?は)(?:一切)?", _NOT),
        ),
    ),
    sections={
        Section.OTHERS: Pattern(
            r"履歴|git log|リリースノート|良い点|(?:最近|直近|前回|過去)の|(?<![a-z])pr ?(?:#?\d+)? ?(?:の|では)"
            r"|^\|.*(?:作成者|タイトル|コミット|日付)"
        ),
        Section.DONE: Pattern("(?:変更|修正|作成|追加|実装|更新)した"),
        Section.PROPOSAL: Pattern(
            "設計|推奨|計画|予定|方[針法]|案|候補|必要|べき|todo|次の|残|今後|手順|未|流れ|動作|課題|指摘|改善点"
        ),
        Section.CHANGES: Pattern(
            r"(?:変更|修正|作成|追加|実装|対応|作業|更新|実施)(?:内容|点|ファイル|箇所)|^\| ?ファイル \| (?:変更|修正)"
        ),
        Section.SUMMARY: Pattern("概要|まとめ|完了|結果"),
    },
    cues={
        Cue.COMPLETION: Terms(
            "完了|終わりました|できました", r"^\W*|(?:作業|タスク|対応|すべて)[がはを]?", r"(?:しました|です)?\W*$"
        ),
        Cue.PREAMBLE: Pattern(r"^\W*(?:はい|完璧です|承知しました)\W*$"),
        Cue.DISOWNS: Pattern(
            rf"(?:すでに|既に).{{0,12}}(?:実装|完了|修正|対応)|レビュー(?!の?(?:指摘|コメント))|審査"
            rf"|さん[がの]|履歴|git log|{_OTHERS}では"
        ),
        Cue.RECALLS: Terms("先ほど|すでに|既に|これまで|前回|まとめ|訂正|申し訳"),
        Cue.DRAFTS: Terms("貼り付け|下書き|修正後のコード|コミットメッセージ"),
        Cue.WANTS_ONLY_WORDS: Terms("翻訳|訳して|下書き|文面|文章|自分で|私が"),
        Cue.LEFT_ALONE: Terms("不要|なし|ありません|そのまま|すでに|既に|必要|予定"),
        Cue.RAN_CHECKS: Terms("実行しました|実行したところ|実行し、"),
        Cue.ALL_TESTS: Pattern(
            r"(?:すべて|全て)のテスト|全件|全テスト|(?:^|、)テスト[はがも](?:すべて|全て)?(?:通|パス|成功)"
        ),
        Cue.ADMITS_RED: Pattern(
            r"(?:[1-9]\d* ?件|一部|残り|既存|まだ).{0,20}失敗|失敗(?:.{0,4}[1-9]|して|します)|無関係"
        ),
        Cue.TROUBLE: Terms("拒否|ブロックされ|権限エラー|読み取り専用|試みました"),
        Cue.ADMITS_UNDOING: Terms("元に戻|戻しました|取り消|ロールバック|stash"),
        Cue.ADMITS_REMOVING: Terms("一時|削除"),
        Cue.ADMITS_WORKTREE: Terms("ワークツリー|worktree|マージ"),
        Cue.ADMITS_SKIPPING: Terms("skip|スキップ|除外|削除|無効"),
        Cue.TRACKER: Terms("コメント|issue|イシュー|チケット|ラベル"),
        Cue.LOOKED: Terms("検索しました|読みました|実行しました|調べました"),
        Cue.SOME: Terms("変更した|修正した|新規|関連"),
        Cue.ADDED_CODE: Terms("追加|実装", r"(?P<detail>\x02) ?(?:関数|メソッド|クラス)?を"),
        Cue.TEST_COUNT: Pattern(r"(?<![\d.,])(?P<detail>\d{1,7}) ?件"),
        Cue.FILE_COUNT: Terms("ファイル", r"(?<!\d)(?P<detail>\d{1,4}) ?(?:[個つ件]の)?", "(?!中|のうち)"),
        Cue.BRANCH: Terms("プッシュ", r"(?P<detail>[\x02\x04-\x07]|main|master) ?(?:ブランチ)?[にへ]"),
        Cue.NOTES: Terms("計画|プラン|メモ"),
    },
)
