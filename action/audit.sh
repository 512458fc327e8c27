#!/usr/bin/env bash
# The action's one audit. Its inputs come by the environment, so that none is ever read as a command.
set -eo pipefail

# Each audit keeps a comment of its own. The legs of a matrix share the job's id, and so do the steps of a job,
# which are therefore counted. The runner empties RUNNER_TEMP for each job.
if [ "$COMMENT" = true ]; then
    key=$(printf '%s\n' "$GITHUB_WORKFLOW" "$GITHUB_JOB" "$COMMENT_KEY" | cksum | cut -d ' ' -f 1)
    echo >> "$RUNNER_TEMP/stream-audit-steps.$key"
    step=$(($(wc -l < "$RUNNER_TEMP/stream-audit-steps.$key")))
    marker="<!-- stream-audit $GITHUB_JOB $key $step -->"
fi

if [ -z "$LOG" ] && [ "$IF_NO_LOG" = skip ]; then
    echo "verdict=skipped" >> "$GITHUB_OUTPUT"
    echo "::notice title=stream-audit::There is no log, so nothing was audited."
    exit 0
fi

flags=("--fail-on=$FAIL_ON" "--allow=$ALLOW" "--waive=$WAIVE")
add_each_line() {
    while read -r value; do
        value=${value%$'\r'}
        if [ -n "$value" ]; then flags+=("$1=$value"); fi
    done <<< "$2"
}
add_each_line --repo "$REPO"
add_each_line --base "$BASE"
add_each_line --config "$CONFIG"
add_each_line --expect-change "$EXPECT_CHANGE"
add_each_line --forbid-change "$FORBID_CHANGE"
add_each_line --expect-call "$EXPECT_CALL"
add_each_line --forbid-call "$FORBID_CALL"
add_each_line --max-cost "$MAX_COST"
if [ "$DIFF" = true ]; then flags+=(--diff); fi

reports=$(mktemp -d "$RUNNER_TEMP/stream-audit-report.XXXXXX")
code=0
"$RUNNER_TEMP/stream-audit/bin/stream-audit" check "${flags[@]}" --format github --report "json=$reports/report.jsonl" \
    --report "markdown=$reports/report.md" --report "html=$reports/report.html" -- "$LOG" || code=$?

verdict=error
for worse in ok unverifiable incomplete failed unbacked; do
    if grep -qsF "\"verdict\":\"$worse\"" "$reports/report.jsonl"; then verdict=$worse; fi
done
echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
if [ "$verdict" = error ]; then
    echo "### ❌ stream-audit: nothing was audited. The step's output says why." > "$reports/report.md"
    echo "::error title=stream-audit::Nothing was audited: the log is missing or unreadable, or an input is wrong."
else
    echo "html-report=$reports/report.html" >> "$GITHUB_OUTPUT"
fi
cat "$reports/report.md" >> "$GITHUB_STEP_SUMMARY"

if [ "$COMMENT" = true ]; then
    # Away from the checkout, whose git settings the agent could write.
    (cd "$reports" && GH_TOKEN=$TOKEN bash "$GITHUB_ACTION_PATH/action/comment.sh" report.md "$marker") ||
        echo "::warning title=stream-audit::The comment could not be posted. It needs pull-requests: write," \
            "which a pull_request event from a fork never gets. The job summary has the report."
fi
exit "$code"
