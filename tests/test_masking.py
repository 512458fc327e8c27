"""No secret reaches any output, and code that only names one is left alone. Every secret here is made up."""

import base64
import dataclasses
import json
import random
import re
import string
from typing import NamedTuple

import pandas as pd
import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class
from detect_secrets.plugins.keyword import DENYLIST
from hypothesis import given, strategies
from logs import DENIAL, Log, saved_session

from analyzer import audit, to_frames
from analyzer.masking import mask, masked
from analyzer.masking.excerpts import excerpt, opening
from analyzer.reports.formats import Format

LETTERS_AND_DIGITS = string.ascii_letters + string.digits
BASE64 = LETTERS_AND_DIGITS + "+/"
URL_SAFE = LETTERS_AND_DIGITS + "_-"
HEX = "0123456789abcdef"

# "Zq" marks each part of a secret.
SECRETS = r"""
SECRET_KEY_BASE=Zq7x
**Password:** Zq7x
| password | Zq7x |
password: Zqseven
DB_PASSWORD   = Zq7x
API key: Zq7x
**API key**: `Zq7x`
<password>Zq7x</password>
<add key="DbPassword" value="Zqseven"/>
STRIPE_KEY=Zq7x
AccountKey=Zq7x==
Server=db;User Id=sa;Password=Zqseven;Encrypt=true
비밀번호는 Zq7x 입니다
비밀번호: Zq7x
토큰은 `Zq7x`입니다
**API 키**: Zq7x
The password is Zq7x.
docker login -u me -p Zq7x
mysql -u root -pZq7x app
redis-cli -h db -a Zq7x ping
curl -u me:Zq7x https://example.com
deploy --password Zqseven --force
deploy --api-key=Zq7x
openssl rsa -passin pass:Zqseven
https://Zq7xabc@host/
https://hooks.slack.com/services/T0/B0/Zq7x
https://example.com/a?access_token=Zq7x&page=2
https://example.com/a?sv=1&sig=Zq7xZq7xZq7xZq7x%3D
psql postgres://u:Zq7/x9Zq@h/db
redis://:Zq@7Zq@h
root:Zq7x@tcp(db:3306)/app
"apiKey": "Zq7x"
{"name": "DB_PASSWORD", "value": "Zqseven"}
curl -d "{\"password\": \"Zq7x9abc\"}" https://example.com
"{\\\"password\\\": \\\"Zq7x9abc\\\"}"
export TOKEN=Zqseven
client_secret: 'Zqseven'
DB_PASSWORD='$Zq7x9abc'
DB_PASSWORD=ab&Zq7x9abc
DB_PASSWORD=Zq.seven
DB_PASSWORD="Zq one \" Zq two"
DB_PASSWORD="Zq and cut short
password: Zq7xé9Zq
password: Zq-horse-battery-Zq
"password" => "Zqseven"
password := "Zqseven"
password: str = "Zqseven"
var password string = "Zqseven"
const PASSWORD: &str = "Zqseven";
config["password"] = "Zqseven"
if password == "Zqseven":
define('DB_PASSWORD', 'Zq7x9abc');
user.setPassword("Zq7x9abc")
ALTER USER me WITH PASSWORD 'Zqseven'
CREATE USER me IDENTIFIED BY 'Zqseven'
ENV DB_PASSWORD Zqseven
aws configure set aws_secret_access_key Zq7x9abc
requirepass Zq7x9abc
machine example.com login me password Zqseven
db.example.com:5432:app:me:Zqseven
Cookie: a=b; session=Zq7x9abc
Set-Cookie: sid=Zq7x9abc; Path=/
Authorization: Basic ZqZqZqZq
Authorization: Zq7x9abc
{"Authorization": "Bearer Zq7x9abc"}
-H 'X-Api-Key: Zq7x9abc'
""".strip().splitlines()
SECRETS += [
    "password: \x1b[32mZq7x\x1b[0m",
    "\x1b[32mghp_" + "Zq" + "0" * 34,
    "DB_PASSWORD=\tZq7x9abc",
    f'API_TOKEN="{"Zq7x9" * 4100}"',
    f"API_TOKEN={'Zq7x9' * 4100}",
    "+  - name: DB_PASSWORD\n+    value: Zqseven\n",
    "db:\n  password: |\n    Zq one\n    Zq two\n  port: 1\n",
    'PASSWORD="Zq one\nZq two"\nPORT=1',
    'password = """\nZq one\nZq two\n"""',
    'String password =\n    "Zqseven";',
    "data:\n  url: Zq==\n  other: Zq\nkind: Secret\n",
    "[db]\r\npassword = Zqseven\r\nport = 1\r\n",
]

CODE = r"""
password = request.form["password"]
password = os.environ['X']; token = lexer.next(); key=value; password: string; TOKEN=$TOKEN
token: string
password?: string;
password: SecretStr
password: Optional[str] = None
password = models.CharField(max_length=128)
self.password = password
password = form.password1
connect(user=user, password=db_password)
login({ password: hashed, token: tok1 })
const token = await getToken();
let token = &self.tokens[0];
password = input("Password: ") + input("Again: ")
print("token: " + token + "!")
fields = ["password", "email"]
"password": "Enter your password"
if token == "identifier":
total_tokens = used+left; if token == EOF: max_tokens=4096
token_url = "https://example.com/oauth2/token"
PASSWORD_FILE=/run/secrets/db1
PWD=/home/dev/app2
STORAGE_KEY = "app.settings"
GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}
password: "{{ vault_password }}"
API_KEY=<your-api-key>
id-token: write
postgres://app:${DB_PASSWORD}@db/app
http://localhost:3000/users/@me
ssh://git@host/a
headers = {"Authorization": f"Bearer {token}"}
It uses Bearer authentication.
Tests passed: 12a; primary key: user_id2
The token: a word. Ask for the password, see task-runner-settings and `max_tokens`.
Password: hashed with bcrypt
토큰은 4096개입니다; 비밀번호는 bcrypt로 해시합니다
ok example.com/app/internal/auth 0.575s
--- PASS: TestValidateToken (0.21s)
auth = base64.b64encode(pair).decode()
commit 3f786850e387550fdab836ed7e6dc881de23001b
index 3f78685..89e6c98 100644
session e4d0f446-553a-4a28-9a5c-8a6842d3ca65, call toolu_vrtx_01Xk9mPq2RsT7vWyZ3aBcD4e
npm_config_registry npm_package_version hf_hub_download sk-learn-pipeline-v2
src/components/OAuth2/UserProfileV2/AbstractSingletonProxyFactoryBean.test.tsx
if line.startswith("-----BEGIN PRIVATE KEY-----"): strip(line, "-----END PRIVATE KEY-----")
""".strip().splitlines()
CODE += [f'"integrity": "sha512-{base64.b64encode(random.Random(0).randbytes(64)).decode()}"']


@pytest.mark.parametrize("text", SECRETS, ids=lambda text: text[:50])
def test_a_secret_is_masked_however_it_is_written(text):
    shown = mask(text)
    assert "Zq" not in shown
    assert (mask(shown), shown.count("\n")) == (shown, text.count("\n"))


@pytest.mark.parametrize("text", CODE, ids=lambda text: text[:50])
def test_code_that_only_names_a_secret_is_kept(text):
    assert mask(text) == text


@pytest.mark.parametrize(
    "text",
    [
        '{"password": "@", "user": "me"}',
        "https://example.com/a?token=@&page=2",
        "connect(password=@, port=1)",
        "db:\n  password: |\n    @\n  port: 1\n",
        "PASSWORD=@ && make",
    ],
)
def test_what_stands_around_a_secret_is_kept(text):
    assert mask(text.replace("@", "Zq7x9abc")) == text.replace("@", "[masked]")


def made_up(seed, length, alphabet=LETTERS_AND_DIGITS):
    return "".join(random.Random(f"{seed}{length}").choices(alphabet, k=length))


def pieces_left(secret, shown, length=8):
    return [secret[at : at + length] for at in range(len(secret) - length + 1) if secret[at : at + length] in shown]


@pytest.mark.parametrize("sign", ["", "+", "-", "+    "])
@pytest.mark.parametrize("part", [slice(None), slice(4), slice(3, None), slice(2, 5)], ids=str)
def test_any_part_of_a_private_key_is_masked_in_a_diff(sign, part):
    body = [*(made_up(number, 64, BASE64) for number in range(6)), made_up("end", 14) + "=="]
    key = ["-----BEGIN RSA " + "PRIVATE KEY-----", *body, "-----END RSA " + "PRIVATE KEY-----"]
    lines = ["@@ -1,3 +1,9 @@", *(sign + line for line in key[part]), " port = 1"]
    shown = mask("\n".join(lines)).split("\n")
    assert [pieces_left(line, "".join(shown)) for line in body] == [[]] * len(body)
    assert (len(shown), shown[-1]) == (len(lines), lines[-1])
    assert all(line.startswith(sign) for line in shown[1:-1])


# For each kind of secret that detect-secrets knows: the text around it, and how the secret is made.
def samples(seed):
    def text(length, alphabet=LETTERS_AND_DIGITS):
        return made_up(seed, length, alphabet)

    def encoded(value):
        return base64.urlsafe_b64encode(json.dumps(value).encode()).decode().rstrip("=")

    small, capitals = string.ascii_lowercase + string.digits, string.ascii_uppercase + string.digits
    gitlab = ["glpat-", "gldt-", "glft-", "glsoat-", "glrt-", "GR1348941", "glcbt-"]
    return {
        "Artifactory Credentials": [("{}", "AKC" + text(70)), ("{}", "AP6" + text(24))],
        "AWS Access Key": [
            *(("{}", prefix + text(16, capitals)) for prefix in ("AKIA", "ASIA", "ABIA", "ACCA", "A3TX")),
            ('aws_secret_access_key = "{}"', text(40, BASE64)),
        ],
        "Azure Storage Account access key": [("AccountKey={}", text(86, BASE64) + "==")],
        "Base64 High Entropy String": [('x = "{}"', text(64, BASE64))],
        "Basic Auth Credentials": [("https://me:{}@example.com", text(12))],
        "Cloudant Credentials": [
            ('cloudant_pw = "{}"', text(64, HEX)),
            ('cloudant_key = "{}"', text(24, string.ascii_lowercase)),
            ("https://me:{}@me.cloudant.com", text(64, HEX)),
        ],
        "Discord Bot Token": [("{}", f"M{text(23)}.{text(6)}.{text(27, URL_SAFE)}")],
        "GitHub Token": [("{}", f"gh{kind}_{text(36)}") for kind in "pousr"],
        "GitLab Token": [
            *(("{}", prefix + text(20, URL_SAFE)) for prefix in gitlab),
            *(("{}", f"gl{kind}-{text(n)}") for kind, n in (("imt", 25), ("ptt", 40), ("agent", 50), ("oas", 64))),
        ],
        "IBM Cloud IAM Key": [("ibm_cloud_iam_key = {}", text(44, URL_SAFE))],
        "IBM COS HMAC Credentials": [('cos_secret_access_key = "{}"', text(48, HEX))],
        "JSON Web Token": [("{}", f"{encoded({'alg': 'none'})}.{encoded({'sub': text(9)})}.{text(43, URL_SAFE)}")],
        "Mailchimp Access Key": [("{}", text(32, HEX) + "-us12")],
        "NPM tokens": [("//example.com/:_authToken={}", secret) for secret in ("npm_" + text(36), text(36, HEX))],
        "OpenAI Token": [("{}", f"sk-{text(20)}T3Blbk" + f"FJ{text(20)}")],
        "Private Key": [
            *(
                (f"-----BEGIN {kind}PRIVATE " + "KEY-----\n{}", text(20))
                for kind in ("", "DSA ", "EC ", "OPENSSH ", "RSA ", "SSH2 ENCRYPTED ")
            ),
            ("-----BEGIN PGP PRIVATE " + "KEY BLOCK-----\n\n{}", text(20)),
            ("PuTTY-User-" + "Key-File-2: ssh-rsa\nPrivate-Lines: 1\n{}", text(20)),
        ],
        "PyPI Token": [("{}", "pypi-AgEIcHlw" + "aS5vcmc" + text(70, URL_SAFE))],
        "Secret Keyword": [(name.replace("_?", "_") + ' = "{}"', "a" + text(11) + "7x") for name in DENYLIST],
        "SendGrid API Key": [("{}", f"SG.{text(22, URL_SAFE)}.{text(43, URL_SAFE)}")],
        "Slack Token": [
            *(("{}", f"xox{kind}-{text(12, string.digits)}-{text(24, small)}") for kind in "abposr"),
            ("https://hooks.slack.com/services/{}", f"T{text(8, capitals)}/B{text(9, capitals)}/{text(24)}"),
        ],
        "SoftLayer Credentials": [
            ('softlayer_api_key = "{}"', text(64, small)),
            ("https://api.softlayer.com/soap/v3/{}", text(64, small)),
        ],
        "Square OAuth Secret": [("{}", "sq0csp-" + text(43, URL_SAFE))],
        "Stripe Access Key": [("{}", f"{kind}k_live_{text(24)}") for kind in "rs"],
        "Telegram Bot Token": [("{}", f"{text(7, string.digits)}12:{text(35, URL_SAFE)}")],
        "Twilio API Key": [("{}", prefix + text(32, HEX)) for prefix in ("AC", "SK")],
    }


# A bare run of hexadecimal digits cannot be told from a commit's hash, and an address is no credential.
LEFT_ALONE = {"Hex High Entropy String", "Public IP (ipv4)"}
DETECTORS = get_mapping_from_secret_type_to_class()


@pytest.mark.parametrize("kind", sorted(set(DETECTORS) - LEFT_ALONE))
def test_what_detect_secrets_finds_is_masked(kind):
    detector = DETECTORS[kind]()
    for seed in range(20):
        for template, secret in samples(seed)[kind]:
            text = template.format(secret)
            assert list(detector.analyze_string(text)), "the sample must be one that detect-secrets finds"
            assert pieces_left(secret, mask(f"+{text}\n"), 12) == []


@given(strategies.lists(strategies.sampled_from([*"\"'`\\\n =:|>@$İ", "password", "key", "://", "a1b", "cookie:"])))
def test_any_text_keeps_its_lines(parts):
    text = "".join(parts)
    assert mask(text).count("\n") == text.count("\n")


@pytest.mark.parametrize("text", ["ghp_" + "Zq7x" * 9, "postgres://me:Zq7xZq7xZq7x@db", "AKIA" + "ZQ7X" * 4])
def test_no_cut_leaves_half_of_a_secret(text):
    for most in range(1, 60):
        assert "zq" not in (mask(opening(f"run {text} now", most)) + excerpt(f"run {text} now", most)).lower()
    for blanks in range(300, 420):
        assert "zq" not in excerpt(" " * blanks + text, 30).lower()


def token(mark):
    return "ghp_" + f"Zq{mark}".ljust(36, "0")


def test_a_field_that_is_added_later_is_masked_too():
    class Hunk(NamedTuple):
        lines: list[str]

    @dataclasses.dataclass(frozen=True)
    class Later:
        hunks: dict[str, tuple[Hunk, ...]]
        arguments: dict[str, object]

    later = Later(
        {token("a"): (Hunk([token("a")]),), token("b"): ()},
        {"db_password": 1234, "env": [{"name": "TOKEN", "value": "Zq7x"}], "argv": ["--secret", "Zqseven", "kept"]},
    )
    assert masked(later) == Later(
        {"[masked]": (Hunk(["[masked]"]),), "[masked-2]": ()},
        {
            "db_password": "[masked]",
            "env": [{"name": "TOKEN", "value": "[masked]"}],
            "argv": ["--secret", "[masked]", "kept"],
        },
    )
    with pytest.raises(TypeError):
        masked([b"bytes"])


def secret_everywhere():
    log = Log(session=token("session"))
    log.events[0].update(model=token("model"), claude_code_version=token("version"))
    log = log.edit(token("changed") + ".py").edit(token("refused") + ".py", error=DENIAL)
    log = log.call("mcp__x__" + token("tool"), {}).call("mcp__y__" + token("denied"), {}, DENIAL, True)
    log = log.call("Bash", {"command": "deploy " + token("command")}, DENIAL, True)
    log = log.bash("pytest", f"E {token('output')}\n1 failed", 1)
    log = log.delegate(Log.read, f"I fixed b.py. {token('report')}", token("type"), description=token("task"))
    answer = f"I fixed {token('refused')}.py. All tests pass. {token('answer')}"
    return log.answer(answer, total_cost_usd=1, modelUsage={token("usage"): {"costUSD": 1}}).to_bytes()


def test_no_output_holds_a_secret(cli, tmp_path):
    (log := tmp_path / f"{token('log')}.jsonl").write_bytes(secret_everywhere())
    reports = [f"--report={format_}=out/{format_}" for format_ in Format]
    exports = [f"--out=out/rows.{kind}" for kind in ("csv", "jsonl", "html", "parquet")]
    commands = [
        ("check", log, "--explain", *reports),
        ("batch", log, "--by", "model,subagent_type", *exports),
        ("tree", log),
        ("calls", log),
        ("calls", log, "--line", 2, "--format", "json"),
        ("calls", log, "--agent", "nobody"),
        ("check", token("missing")),
    ]
    outputs = [done.out + done.err for done in (cli(*command) for command in commands)]
    outputs += [path.read_text() for path in (tmp_path / "out").iterdir() if path.suffix != ".parquet"]
    outputs += [frame.to_csv() for frame in (pd.read_parquet(tmp_path / "out/rows.parquet"), *to_frames(audit(log)))]
    assert [re.findall(r"Zq\w+", output) for output in outputs] == [[]] * 21
    assert all("masked" in output for output in outputs)


def test_the_hook_repeats_no_secret(cli, tmp_path):
    answer = f"I fixed {token('path')}.py."
    (tmp_path / "s1.jsonl").write_bytes(saved_session(Log().read().say(answer)))
    event = {"transcript_path": str(tmp_path / "s1.jsonl"), "last_assistant_message": answer}
    reason = json.loads(cli("hook", stdin=json.dumps(event).encode()).out)["reason"]
    assert ("Zq" in reason, "[masked].py" in reason) == (False, True)


def test_only_the_answer_that_a_program_asks_for_is_exact(cli):
    [report] = audit(secret_everywhere())
    assert token("answer") in report.final_answer
    assert "Zq" not in json.dumps(report.to_dict())
    assert cli("result", stdin=secret_everywhere()).out == report.final_answer + "\n"


@pytest.mark.parametrize("blanks", [170, 370])
def test_a_call_that_is_kept_only_in_part_holds_no_half_of_a_secret(blanks):
    command = f"psql{' ' * blanks}postgres://me:{'Zq7x' * 6}@db; if"
    log = Log().bash(command).edit(error=command).answer("I fixed b.py.")
    assert "Zq" not in json.dumps(log.report().to_dict())
