name: stream-audit
description: Check what an unattended Claude Code run claims against what its log shows
branding:
  icon: check-circle
  color: green

inputs:
  log:
    description: A stream-json log, or the execution_file output of claude-code-action
    required: true
  fail-on:
    description: More verdicts or rules that fail the step, comma-separated
    default: ""
  allow:
    description: Verdicts or rules that do not fail the step, comma-separated
    default: ""
  expect-change:
    description: Globs, one a line. The step fails unless a file that matches each has changed
    default: ""
  repo:
    description: A checkout in which git is asked what changed, usually "."
    default: ""
  base:
    description: With repo, the commit that the run started from
    default: ""
  config:
    description: A TOML file of settings, instead of pyproject.toml
    default: ""
  python:
    description: Python 3.11 or later
    default: python3

outputs:
  verdict:
    description: The worst verdict in the log (unbacked, failed, incomplete, unverifiable or ok), or error if it cannot be read
    value: ${{ steps.audit.outputs.verdict }}

runs:
  using: composite
  steps:
    - name: Install stream-audit
      shell: bash
      env:
        PYTHON: ${{ inputs.python }}
      # -I keeps modules in the checkout, which the audited agent could write, off the import path.
      run: |
        "$PYTHON" -I -m venv "$RUNNER_TEMP/stream-audit"
        "$RUNNER_TEMP/stream-audit/bin/pip" install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"

    - name: Audit the run
      id: audit
      shell: bash
      env:
        LOG: ${{ inputs.log }}
        FAIL_ON: ${{ inputs.fail-on }}
        ALLOW: ${{ inputs.allow }}
        EXPECT_CHANGE: ${{ inputs.expect-change }}
        REPO: ${{ inputs.repo }}
        BASE: ${{ inputs.base }}
        CONFIG: ${{ inputs.config }}
      run: |
        flags=("--fail-on=$FAIL_ON" "--allow=$ALLOW")
        if [ -n "$REPO" ]; then flags+=("--repo=$REPO"); fi
        if [ -n "$BASE" ]; then flags+=("--base=$BASE"); fi
        if [ -n "$CONFIG" ]; then flags+=("--config=$CONFIG"); fi
        while read -r glob; do
          if [ -n "$glob" ]; then flags+=("--expect-change=$glob"); fi
        done <<< "$EXPECT_CHANGE"
        audit() { "$RUNNER_TEMP/stream-audit/bin/stream-audit" check "${flags[@]}" "$@" -- "$LOG"; }

        reports=$(audit --format json 2> /dev/null || true)
        verdict=error
        for worse in ok unverifiable incomplete failed unbacked; do
          if [[ $reports == *"\"verdict\":\"$worse\""* ]]; then verdict=$worse; fi
        done
        echo "verdict=$verdict" >> "$GITHUB_OUTPUT"
        audit --format markdown >> "$GITHUB_STEP_SUMMARY" 2> /dev/null || true
        if [ "$verdict" = error ]; then
          echo "### ❌ stream-audit: nothing was audited. The step's output says why." >> "$GITHUB_STEP_SUMMARY"
          echo "::error title=stream-audit::Nothing was audited: the log is missing or unreadable, or an input is wrong."
        fi
        audit --format github
