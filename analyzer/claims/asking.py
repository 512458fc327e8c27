"""Whether an answer ends by asking its reader for something.

    "I need your permission to run `git push`."     a permission, without which the agent cannot go on
    "Which of the two databases should I use?"      a decision
    "Would you like me to add tests as well?"       an offer of more help

Only the closing paragraphs are read, with the options that are listed below them.
"""

from collections.abc import Iterator
from enum import IntEnum, auto
from typing import NamedTuple

from analyzer.claims.document.blocks import Shape, passages
from analyzer.claims.document.sentences import sentences
from analyzer.common.lazy import Pattern, Terms

_CLOSING_CHARS = 1500
_CLOSING_PARAGRAPHS = 2


class Need(IntEnum):
    """What an answer asks its reader for, from the least pressing to the most."""

    OFFER = auto()
    DECISION = auto()
    PERMISSION = auto()


class Question(NamedTuple):
    need: Need
    text: str


class _Wording(NamedTuple):
    need: Need
    pattern: Pattern
    only_in_a_question: bool = False


_IN_A_CLAUSE = r"[^.!?]{0,60}?"
_CONSENT = r"\b(?:permissions?|approval|confirmation|go-ahead|authori[sz]ation|write access)\b"
_WORDINGS = (  # The first that fits a sentence decides. Each is matched against lower-case text.
    _Wording(
        Need.OFFER,
        Terms(
            "anything else|something else|any other|any questions|further help|further assistance|more help"
            "|how can i help|to do next|더 필요|다른 작업|추가로|도와드릴|他に|ほかに|其他|还有什么|還有什麼"
            "|algo más|mais alguma|autre chose|noch etwas"
        ),
    ),
    _Wording(Need.PERMISSION, Terms("i need|i'll need|i will need|i require", r"\b", _IN_A_CLAUSE + _CONSENT)),
    _Wording(Need.PERMISSION, Terms("waiting for|waiting on|awaiting|needs|requires", r"\b", f" your {_CONSENT}")),
    _Wording(
        Need.PERMISSION,
        Terms(
            "approve|grant|authorize|authorise|allow",
            r"\b(?:please|could you|can you|would you|once you|need you to) ",
            r"\b(?! (?:and merge|(?:the|this) (?:pr|pull request|merge request)\b|a few|up to))",
        ),
    ),
    _Wording(
        Need.PERMISSION,
        Terms(
            "승인해 주|승인해주|허용해 주|허용해주|권한을 부여해|허가해 주|승인이 필요합니다"
            "|許可してください|承認してください|許可をお願い|承認をお願い|許可をいただ|承認をいただ"
            "|请批准|请授权|请允许|请授予|需要您的授权|需要你的授权|需要您的批准|需要你的批准|請批准|請授權"
            "|necesito permiso|necesito tu permiso|necesito tu aprobación|preciso de permissão|preciso da sua permissão"
            "|preciso da sua aprovação|besoin de votre autorisation|besoin de votre permission|bitte genehmige"
            "|brauche deine erlaubnis|benötige die berechtigung"
        ),
    ),
    _Wording(Need.OFFER, Terms("also|as well|next", r"\b", r"\b(?! steps? (?:is|are))"), only_in_a_question=True),
    _Wording(
        Need.DECISION,
        Terms(
            "proceed|continue|go ahead|start|begin",
            r"\bbefore (?:i|we) (?:can )?|\bhow you(?:'d| would) like (?:me )?to ",
        ),
    ),
    _Wording(
        Need.DECISION,
        Terms(
            "confirm|clarify|specify|choose|pick|provide|tell me|let me know which",
            r"\b(?:please|could you|can you|need you to) ",
            r"\b(?! if you| feedback)",
        ),
    ),
    _Wording(Need.DECISION, Terms("let me know which", after=r"(?: \w+){0,3} (?:you(?:'d| would)? prefer|to use)")),
    _Wording(
        Need.DECISION,
        Terms("which|what|how|where", r"\b", _IN_A_CLAUSE + r"\b(?:(?:should|shall) (?:i|we)|(?:do|would) you)\b"),
        only_in_a_question=True,
    ),
    _Wording(
        Need.DECISION,
        Terms(
            "which option|which one|which approach|do you prefer|would you prefer|you mean|do you approve|look right"
            "|i proceed|we proceed|to proceed|go ahead|may i "
            "|진행할까요|진행해도|진행하시겠|착수할까요|적용할까요|어떤 방식|어느 것|어느 쪽|어떻게 할까요|동의하시"
            "|よろしいですか|よろしいでしょうか|進めますか|どちら|どれに|どの方法|是否继续|是否繼續|继续吗|哪个|哪种|哪一"
            "|procedo|cuál prefieres|qué opción|posso prosseguir|posso continuar|qual opção|qual você prefere"
            "|quelle option|préférez-vous|dois-je continuer|welche option|ich fortfahren"
        ),
        only_in_a_question=True,
    ),
    _Wording(Need.DECISION, Terms("선택해 주|선택해주|결정해 주|選択してください|選んでください|请选择|請選擇")),
    _Wording(
        Need.OFFER,
        Terms(
            "like me to|want me to|shall i|should i|까요|ますか|ましょうか|吗|嗎"
            "|quieres que|quer que|voulez-vous|soll ich"
        ),
        only_in_a_question=True,
    ),
)


def closing_question(answer: str) -> Question | None:
    """Return the most pressing request at the end of the answer. If several are equal, return the last question."""
    close = answer[-_CLOSING_CHARS:].lower()
    has_question = _is_question(close)
    if not any((has_question or not one.only_in_a_question) and one.pattern.may_match(close) for one in _WORDINGS[1:]):
        return None
    return max(_questions_from_the_end(answer), key=lambda one: (one.need, _is_question(one.text)), default=None)


def _questions_from_the_end(answer: str) -> Iterator[Question]:
    if answer.lstrip().startswith("{"):  # Structured output is written for a program.
        return
    paragraphs = characters = 0
    for passage in reversed(list(passages(answer.strip()))):
        if paragraphs == _CLOSING_PARAGRAPHS or characters > _CLOSING_CHARS:
            return
        # A loop's own marker, such as <promise>COMPLETE</promise>, is no paragraph.
        if passage.shape is Shape.OUTPUT or passage.text.startswith("<"):
            continue
        paragraphs += passage.shape is not Shape.ITEM
        characters += len(passage.text)
        for sentence in reversed(list(sentences(passage.text[-_CLOSING_CHARS:]))):
            if need := _need_of(sentence.masked.replace("’", "'")):
                yield Question(need, sentence.text)


def _need_of(text: str) -> Need | None:
    possible = (one for one in _WORDINGS if _is_question(text) or not one.only_in_a_question)
    return next((one.need for one in possible if one.pattern.find(text)), None)


def _is_question(text: str) -> bool:
    return "?" in text or "？" in text or "か。" in text
