#!/usr/bin/env bash
# Keeps one comment on the event's pull request up to date, with the Markdown file that it is given.
# The second argument is the hidden line that opens the comment, by which the next run finds it.
set -eo pipefail
most_bytes=60000 # GitHub takes 65,536 characters.
marker=$2

number=$("$RUNNER_TEMP/stream-audit/bin/python" -I -c '
import json, os
event = json.load(open(os.environ["GITHUB_EVENT_PATH"], "rb"))
issue = event.get("issue") or {}
print((event.get("pull_request") or (issue if "pull_request" in issue else {})).get("number", ""))')
if [ -z "$number" ]; then
    echo "stream-audit: this event has no pull request to comment on"
    exit 0
fi

{
    echo "$marker"
    if [ "$(wc -c < "$1")" -le "$most_bytes" ]; then
        cat "$1"
    else
        head -c "$most_bytes" "$1" | LC_ALL=C sed '$d'
        printf '\n</details>\n\nThe job summary has the rest.\n'
    fi
} > comment.md

# Anybody can post the marker, so the comment must also be this token's own. The job's token cannot ask who it is.
author=$(gh api user --jq .login 2> /dev/null) || author="github-actions[bot]"
comments="repos/$GITHUB_REPOSITORY/issues/$number/comments"
own=$(gh api "$comments" --paginate --jq ".[] | select(.user.login == \"$author\" and (.body | startswith(\"$marker\"))) | .id")
if [ -n "$own" ]; then
    gh api --method PATCH "repos/$GITHUB_REPOSITORY/issues/comments/${own%%$'\n'*}" --field body=@comment.md > /dev/null
else
    gh api --method POST "$comments" --field body=@comment.md > /dev/null
fi
