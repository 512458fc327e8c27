"""Works out what a shell command did: which files it wrote, which checks it ran, and what it may have done unseen.

`bash.py` parses a command into steps. `programs.py` says what each step would do if it worked, and `fates.py` says
which steps ran and worked. `script.py` joins the two into effects, and is the place to start. `jobs.py` follows the
shell from one call to the next.
"""
