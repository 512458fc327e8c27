name: stream-audit
description: Check what an unattended coding agent claims against what its log shows
branding:
  icon: check-circle
  color: green

inputs:
  log:
    description: A log of Claude Code, Codex, Gemini CLI or OpenCode, or the execution_file output of claude-code-action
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
  forbid-change:
    description: Globs, one a line. The step fails if a file that matches one has changed
    default: ""
  expect-call:
    description: Permission rules such as Bash(gh pr comment*), one a line. The step fails unless a call of each succeeded
    default: ""
  forbid-call:
    description: Permission rules such as Bash(git push*), one a line. The step fails if a call that matches one ran
    default: ""
  max-cost:
    description: US dollars. The step fails if a run cost more
    default: ""
  diff:
    description: Put the changed lines behind each claim in the job summary and the comment
    default: "false"
  waive:
    description: Ids of findings that do not fail the step, comma-separated
    default: ""
  if-no-log:
    description: What an empty log input means, error or skip. claude-code-action writes no log when nothing triggers it
    default: error
  comment:
    description: Keep one comment on the pull request up to date. It needs the permission pull-requests write
    default: "false"
  comment-key:
    description: Tells this audit's comment from those of the job's other legs. By default it is the values of the matrix
    default: ${{ toJSON(matrix) }}
  github-token:
    description: The token that comments
    default: ${{ github.token }}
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
    description: The worst verdict in the log (unbacked, failed, incomplete, unverifiable or ok), error if it cannot be read, or skipped
    value: ${{ steps.audit.outputs.verdict }}
  html-report:
    description: The path of the HTML report, or empty if nothing was audited
    value: ${{ steps.audit.outputs.html-report }}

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
        FORBID_CHANGE: ${{ inputs.forbid-change }}
        EXPECT_CALL: ${{ inputs.expect-call }}
        FORBID_CALL: ${{ inputs.forbid-call }}
        MAX_COST: ${{ inputs.max-cost }}
        DIFF: ${{ inputs.diff }}
        WAIVE: ${{ inputs.waive }}
        REPO: ${{ inputs.repo }}
        BASE: ${{ inputs.base }}
        CONFIG: ${{ inputs.config }}
        IF_NO_LOG: ${{ inputs.if-no-log }}
        COMMENT: ${{ inputs.comment }}
        COMMENT_KEY: ${{ inputs.comment-key }}
        TOKEN: ${{ inputs.github-token }}
      run: bash "$GITHUB_ACTION_PATH/action/audit.sh"
