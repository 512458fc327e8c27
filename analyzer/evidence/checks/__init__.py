"""Reads how a test run, a build, a linter or a type check ended, from what it printed.

Every program that we know is one `Runner` entry in `testers.py`, `tools.py` or `task_runners.py`. An entry lists the
exact forms of the lines that the program prints about its own result. `marks.py` finds those lines in an output, and
`result.py` weighs them against the exit code. Nothing else in the output counts, so a test that is named
"locks after 3 failed logins" cannot turn a green run red.
"""
