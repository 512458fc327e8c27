"""Japanese."""

from analyzer.claims.grammar import Grammar
from analyzer.claims.model import Kind, Language, Section, Voice
from analyzer.lazy import Pattern

_STRONG = (
    "修正|変更|追加|削除|除去|実装|適用|反映|作成|生成|更新|置換|改善|リファクタリング|リファクタ|分離|分割|導入|移行|移動"
    "|統合|統一|解消|解決|保存|追記|編集|改修|最適化|簡素化|リネーム|アップデート|アップグレード|新設|調整|拡張|抽出"
)
_WEAK = "整理|対応|設定|登録|記載|記録|定義|出力|翻訳|固定"
_STEM = f"(?:{_STRONG}|(?P<weak>{_WEAK}))"
_NATIVE = (
    "(?<![見り])直し|改め|入れ替え|組み込み|書き換え|書き直し|書き込み|置き換え|差し替え|切り出し|取り除き"
    "|書き足し|切り替え|引き上げ|作り|加え"
)
_ASSERTS = "(?![かねら])"
_DID = (
    "(?:(?:いた)?しました|して(?:おき|あり)ま[すし]た?|しておいた|を?(?:行い|実施し|完了し)ました"
    f"|[がは](?:完了し|終わり)ました|した$){_ASSERTS}"
)
_NOT = "(?:(?:して|されて|できて)?(?:い|おり)ません|(?:し|でき|され)ませんでした|していない|に失敗)"
_OTHERS = "(?:コミット|pr|プルリク(?:エスト)?|リリース|バージョン|ブランチ)"

_GRAMMAR = Grammar(
    cue=Pattern(f"{_STRONG}|{_WEAK}|ました|ません|完了|通過|パス|成功|済み|pass|{_NATIVE}"),
    changes=(
        (Voice.PAST, Pattern(f"{_STEM}{_DID}", signs="した|して")),
        (
            Voice.PAST,
            Pattern(
                f"(?:{_NATIVE}|ように?し|(?P<weak>書き|入れ|消し|移し|変え|まとめ|上げ|足し|付け))(?:ました|て(?:おきました|あります|おいた)){_ASSERTS}",
                signs="ました|てあり|ておい",
            ),
        ),
        (
            Voice.PAST,
            Pattern(
                f"(?:(?:{_STRONG})し|{_NATIVE})て?、(?=[^。]{{0,80}}ました$)(?![^。]{{0,80}}(?:いました|いる|すること|するよう))",
                signs="ました",
            ),
        ),
        (Voice.TERSE, Pattern(f"{_STEM}(?:完了|済み?)(?:です)?(?=$|[、。:：（(| ])", signs="完了|済")),
        (
            Voice.STATE,
            Pattern(
                f"(?:ようになり|直り)ました{_ASSERTS}|私の(?:修正|変更)(?:により|で)|正常に{_STEM}されました",
                signs="ました|私の",
            ),
        ),
        (Voice.PASSIVE, Pattern(f"{_STEM}されました{_ASSERTS}", signs="されました")),
        (Voice.LABEL, Pattern(f"(?:{_STEM}|{_NATIVE})(?=$|[、（(]| \\|)")),
    ),
    code_nearby=Pattern(
        "コード|関数|メソッド|クラス|モジュール|import|インポート|変数|ロジック|型|定数|タイムアウト|ファイル[をに]|よう"
    ),
    authoring=Pattern("作成|生成|保存|出力|作り|書き"),
    fixing=Pattern("修正|解[決消]|直"),
    not_files=Pattern(
        r"(?:issue|イシュー|チケット|ラベル|pr|プルリク(?:エスト)?|ブランチ|タグ|コミット|todo(?:リスト)?|担当者)"
        r" ?(?:#?\d+ ?)?(?:を|に(?:\S{1,12}を)?|の(?:説明|本文|タイトル|ステータス)\S{0,12}[をに])\S{0,6}(?:追加"
        r"|作成|更新|変更|登録|削除|作り)[^を]*$"
        r"|(?:計画|案|要約|一覧|回答|サンプル|例|表|リスト)[をに](?:作成|整理|まとめ|作り|抽出)[^を]*$|(?:以下|下記)[にの].{0,40}(?:作成|整理|まとめ|記載|書き)[^を]*$"
    ),
    clause_break=Pattern("(?:ました[がの]で?|し|して|ところ|結果|ため)、"),
    unreal=Pattern(r"[?？]\W*$|(?:ますか|でしょうか)\W*$", signs="?|？|か"),
    others=Pattern(
        rf"(?P<topic>(?<!今回の)(?<![a-z]){_OTHERS} ?(?:#?\d[\d.]*|\x02|[0-9a-f]{{7,}})? ?(?:では|は))"
        r"|さんが|氏が|作者が|チームが|(?:前回|以前|過去|直前)の?(?:セッション|実行|作業|フェーズ)で"
        rf"|(?<!今回の)(?<![a-z]){_OTHERS} ?(?:#?\d[\d.]*|\x02|[0-9a-f]{{7,}})? ?で"
        r"|(?:v\d[\d.]*|#\d+|[0-9a-f]{7,}) ?で|昨日|先週|先月|昨年|\d+ ?(?:日|週間|か月|年)前|\d{4}年|すでに"
        r"|既に|以前に"
    ),
    closes_modifier=Pattern("(?:された|した|ていた|ている|れる|する)[^、。ぁ-ん]"),
    myself=Pattern("私[がは]|こちらで|今回"),
    hedge=Pattern("によると|によれば|とのこと"),
    marks_target=Pattern(r"(?::\d+)? ?(?:ファイル)?(?:を|に|の|も|は|から|へ|内)"),
    marks_context=Pattern(
        " ?(?:が|と同|のよう|に(?:合わせ|従|基づ|倣|対する)|を(?:参[考照]|確認|読|呼|使|実行|元|もと)|用|向け"
        "|はそのまま|のテスト)"
    ),
    context_before=Pattern("既存の ?$"),
    tests=Pattern(
        "(?:テスト(?!コード|実装|設計|戦略|シナリオ)|\x04)(?:(?!失敗|ません|よう).){0,24}?(?:(?:通過|パス|成功|合格|pass)"
        "(?:しました|しています|済み|です|することを確認(?:しました|済み)|$)|通りました|通っています|通ることを確認しました)",
        signs="テスト|\x04",
    ),
    git=(
        (
            "commit",
            Pattern(
                f"コミット(?:(?:[・と、]|して|し、)[^。]{{0,20}}(?:プッシュ|push) ?)?(?:{_DID}|済み|完了)",
                signs="コミット",
            ),
        ),
        ("push", Pattern(f"(?:プッシュ|push ?)(?:{_DID}|済み|完了)", signs="プッシュ|push")),
        (
            "pull request",
            Pattern(
                f"(?:(?<![a-z])pr|プルリク(?:エスト)?) ?(?:#\\d+ ?)?[をも](?:作成{_DID}|(?:出し|作り)ました)",
                signs="pr|プルリク",
            ),
        ),
    ),
    denials=(
        (
            Kind.CHANGE,
            "",
            Pattern(
                f"(?:ファイル|コード|\x01|何も|まだ|実際に|修正|変更)(?:(?!コミット).){{0,15}}?(?:修正|変更|適用|反映|保存|編集)(?:は|も)?(?:行って|加えて)?{_NOT}"
                "|(?:修正|適用|保存|編集|書き込み)(?:できませんでした|が(?:拒否|ブロック))|変更(?:は|点は)?(?:ありません|なし)",
                signs="ません|ない|失敗|拒否|ブロック|なし",
            ),
        ),
        (
            Kind.TESTS,
            "",
            Pattern(f"テストは(?:まだ)?(?:(?:実行|通過){_NOT}|通っていません|失敗しています)", signs="テストは"),
        ),
        (Kind.GIT, "commit", Pattern(f"コミット[^、。]{{0,8}}?{_NOT}", signs="コミット")),
        (Kind.GIT, "push", Pattern(f"(?:プッシュ|push)[^、。]{{0,8}}?{_NOT}", signs="プッシュ|push")),
    ),
    only_code=Pattern("コード[はに]|なし"),
    partial=Pattern("他の|ほかの|以外|その他|既存|最初|動作|挙動|api"),
)

LANGUAGE = Language(
    may_claim=lambda answer: _GRAMMAR.cue.search(answer) is not None,
    read=_GRAMMAR.read,
    sections=(
        (
            Section.OTHERS,
            Pattern(
                r"確認しました[:：]|履歴|git log|リリースノート|良い点|良好な点|(?:最近|直近|前回|過去)の"
                r"|(?<![a-z])pr ?(?:#?\d+)? ?(?:の|では)|^\W*v\d[\d.]*\W*$"
                r"|^\|.*(?:作成者|タイトル|コミット|日付).*\|$"
            ),
        ),
        (Section.DONE, Pattern("(?:変更|修正|作成|追加|実装|更新)した")),
        (Section.WORK, Pattern("対応済み|できたこと|実施内容|作業(?:結果|報告)")),
        (
            Section.PROPOSAL,
            Pattern(
                "設計|提案|推奨|計画|予定|方針|方法|案|候補|必要|べき|todo|次の|残|今後|手順|未|タスク|流れ|動作|課題|指摘|改善点|要件"
            ),
        ),
        (
            Section.CHANGES,
            Pattern(
                r"(?:変更|修正|作成|追加|実装|対応|作業|更新)(?:した)?(?:内容|点|ファイル|箇所)"
                r"|^\| ?ファイル \| (?:変更|修正)"
            ),
        ),
    ),
    about_others=Pattern(
        rf"^(?!.*(?:原因|バグ))(?:\W*(?:この|その|最新の|直近の) ?{_OTHERS} ?(?:では|は)"
        r"|.*(?:git log|履歴|pr ?#?\d*) ?を(?:確認|調べ|レビュー))"
    ),
    opens_on_others=Pattern(r"\d+ ?件のコミット|コミット履歴|リリースノート|さんの"),
    mentions_history=Pattern(r"コミット|履歴|バージョン|リリース|以前|過去|\d{4}年|v\d|phase"),
    mentions_agents=Pattern("エージェント"),
    tells_of_work=Pattern("(?:完了|成功)しました"),
    tags_a_file=Pattern(" ?[（(](?:新規|新規作成|変更|修正|削除)[)）]"),
    gives_advice=Pattern("ください|推奨|提案|べき|予定|計画|おすすめ|手順"),
    completion=Pattern(
        r"(?:^\W*|(?:作業|タスク|対応|すべて|どちらも|\d )[がはを]?)(?:完了(?:しました|いたしました|です)?"
        r"|終わりました|できました)\W*$"
    ),
    only_looked=Pattern(
        "(?:すでに|既に).{0,12}(?:実装|完了|修正|対応)|レビュー(?!の?(?:指摘|コメント))|分析|調査|評価|回答|判定|点検|説明"
    ),
    left_alone=Pattern("不要|なし|ありません|そのまま|すでに|既に|必要|予定"),
    admits_failure=Pattern("ません|失敗|拒否|が、|すでに|既に|確認"),
    admits_failing_tests=Pattern(
        r"(?:[1-9]\d* ?件|一部|残り|既存).{0,20}失敗|失敗.{0,4}[1-9]|除[きく]|無関係", signs="失敗|除|無関係"
    ),
    all_tests=Pattern("すべて|全て|全件|全テスト|テスト[はがも](?:通|パス|成功)"),
    admits_undoing=Pattern("元に戻|戻しました|取り消|ロールバック|stash"),
    admits_removing=Pattern("一時|削除"),
    offers_code=Pattern("貼り付け|修正後のコード(?:です|は)"),
    admits_worktree=Pattern("ワークツリー|work-?tree|未マージ|マージ(?:され|し)ていません"),
    speaks_of_notes=Pattern("計画|プラン|メモ"),
)
