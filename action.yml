name: stream-audit
description: Check what an unattended coding agent claims against what its log shows
branding:
  icon: check-circle
  color: green

inputs:
  log:
    description: The path of a log of Claude Code, Codex, Gemini CLI or OpenCode, such as the execution_file output of claude-code-action.
    required: true
  fail-on:
    description: Verdicts or rules that should also fail the step, separated by commas.
    default: ""
  allow:
    description: Verdicts or rules that should not fail the step, separated by commas.
    default: ""
  expect-change:
    description: Globs, one on each line. The step fails unless each glob matches a file that changed.
    default: ""
  forbid-change:
    description: Globs, one on each line. The step fails if any glob matches a file that changed.
    default: ""
  expect-call:
    description: Permission rules such as Bash(gh pr comment*), one on each line. The step fails unless each rule matches a call that succeeded.
    default: ""
  forbid-call:
    description: Permission rules such as Bash(git push*), one on each line. The step fails if any rule matches a call that ran.
    default: ""
  max-cost:
    description: An amount in US dollars. The step fails if a run cost more than this.
    default: ""
  diff:
    description: Set to "true" to show the changed lines behind each claim in the job summary and the comment.
    default: "false"
  waive:
    description: The ids of findings that should not fail the step, separated by commas.
    default: ""
  if-no-log:
    description: What to do if the log input is empty, either "error" or "skip". claude-code-action writes no log when nothing triggers it.
    default: error
  comment:
    description: Set to "true" to post the report as a comment on the pull request, which later runs update. The job needs write permission for pull-requests.
    default: "false"
  comment-key:
    description: A key that tells this audit's comment from the other comments of the same job. The default is the values of the matrix.
    default: ${{ toJSON(matrix) }}
  github-token:
    description: The token that is used to post the comment.
    default: ${{ github.token }}
  repo:
    description: The path of the git checkout that the agent worked in, usually ".". If it is set, claims are also checked against the files that changed there.
    default: ""
  base:
    description: The commit that the agent started from. It is used only together with repo.
    default: ""
  config:
    description: The path of a TOML file to read the settings from, instead of pyproject.toml.
    default: ""
  python:
    description: The Python command to use. It must be version 3.11 or later.
    default: python3

outputs:
  verdict:
    description: The worst verdict in the log (unbacked, failed, incomplete, unverifiable or ok). It is error if the log cannot be read, and skipped if there was no log and if-no-log is skip.
    value: ${{ steps.audit.outputs.verdict }}
  html-report:
    description: The path of the HTML report. It is empty if nothing was audited.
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
