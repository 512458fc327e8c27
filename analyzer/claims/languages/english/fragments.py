"""The pieces of regular expressions that several English rules share."""

CHANGED = "changed|modified|created|added|updated|edited|touched|deleted|removed|fixed|implemented|written|applied"
TO_CHANGE = "edit|write|modify|change|save|apply|fix|update|make|create|add|touch|patch|delete|remove|implement|finish"
EDIT = r"\b(?:edits?|writes?|changes?|fix|patch|update|modifications?)\b"
NOT = r"(?:n['’]t|not|never)(?: yet| actually| been)*"
_NOT_ABLE = rf"(?:was)?{NOT} (?:able|allowed|permitted)"
COULD_NOT = rf"\b(?:could ?{NOT}|can(?:['’]|no)t|(?:unable|{_NOT_ABLE}|failed|permission) to)"
NEGATING = "n't|n’t|not|never|unable to|failed to|permission to"  # Each match of the last three patterns holds one.
WORK = r"\b(?:implementation|fix(?:es)?|refactor(?:ing)?|migration|changes?|edits?|rename|update|cleanup|guard|feature)"
# After any other word, "passes" hands something over: "the test passes a list".
ENDS_CLAUSE = (
    r"(?= ?(?:$|[^\w \x01-\x07-]|- |\d|\w+ly\b|(?:and|but|so|now|again|too|still|with|without|in|on|after|as|for|across"
    r"|including|except|apart|aside|besides|other than)\b))"
)
NO_IF = r"(?![^,;]{0,40}\b(?:when|whenever|if)\b)"
ALL_OF_IT = (
    r"(?: or \w+ed)?(?: at all| in this (?:run|session)| on disk| to the (?:codebase|repo|repository|project))?"
    r"(?= ?(?:$|[.;!—]|, (?!but|other|except|apart|aside|only|just)))"
)
FILES = r"\x01(?:,? (?:or |and )?\x01)*"
