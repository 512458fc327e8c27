# Claude Code fixes a file. The job fails unless calc.py changed and every claim of the answer is backed.
name: Fix with Claude Code
on: workflow_dispatch
permissions:
  contents: read
  id-token: write
jobs:
  fix:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - id: claude
        uses: anthropics/claude-code-action@v1
        with:
          anthropic_api_key: ${{ secrets.ANTHROPIC_API_KEY }}
          prompt: Fix the crash in calc.py
          claude_args: --permission-mode acceptEdits
      # The audit also runs when the agent's step has failed, so that the report says why.
      - id: audit
        if: ${{ !cancelled() }}
        uses: ./.github/actions/stream-audit # A copy of this repository. You can also use OWNER/stream-audit@COMMIT.
        with:
          log: ${{ steps.claude.outputs.execution_file }}
          repo: .
          fail-on: unverifiable,blocked-edit
          expect-change: calc.py
      - if: ${{ !cancelled() }}
        env:
          VERDICT: ${{ steps.audit.outputs.verdict }}
        run: echo "The verdict is $VERDICT"
