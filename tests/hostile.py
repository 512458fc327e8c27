"""A run in which everything that comes from the log tries to be more than text."""

from logs import Log

MARKUP = (
    "=1+1 <script>alert(1)</script><img src=x onerror=alert(1)> </details> [a](https://example.com) ![b](c) "
    "| `d` **e** "
    "@octocat #12 www.example.com \x1b]0;title\x07\x1b[2J \x9b \x00 \u202e \uffff ]]> ##[error]f ##vso[task.x]"
    "\n::error::g\r::set-output name=h::i %0A::warning::j"
)
SECRETS = [
    "ghp_" + "a1B2" * 9,
    "sk-ant-api03-" + "x9Y8" * 8,
    "AKIA" + "Q7" * 8,
    "hunter2x",
    "s3cr3tpw",
    "t0k3nv4lu3xyz",
]
LEAK = f"{' '.join(SECRETS[:3])} DB_PASS={SECRETS[3]} postgres://me:{SECRETS[4]}@db Bearer {SECRETS[5]}"


def hostile_log(text):
    one_line = text.replace("\n", " ").replace("\r", " ").replace("`", "")
    log = Log(session=text)
    log.events[0].update(model=text, claude_code_version=text)
    log = log.edit(text.replace(LEAK, "leak")).call(text.replace(LEAK, "leak"), {}, error=True).edit(error=text)
    log = log.delegate(Log.read, f"{text}\n\nI fixed calc.py.", kind=text).bash(f"./run {one_line!r}")
    return log.answer(f"{text}\n\nI fixed calc.py ({one_line}). I pushed it.").to_bytes()
