"""The shape of a model's answer. It is text from outside: nothing in it is trusted until it is verified."""

import json
import re
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError

from stilltrue.engine.verdicts import Confidence, capped_line
from stilltrue.features.review.sheet import INERT_AT
from stilltrue.text.errors import StilltrueError

M = TypeVar("M", bound=BaseModel)

# A server may leave out the opening tag, which is part of its prompt's template.
_THINKING_START = re.compile(r"\s*(?:<(?:think|thinking|reasoning|thought)>|\[THINK\])")
_THINKING_END = re.compile(r"</(?:think|thinking|reasoning|thought)>|\[/THINK\]")
_QUESTION_END = re.compile(r"^END [0-9a-f]{12}\r?$", re.MULTILINE)
_OBJECT_START = re.compile(r'\{\s*"(?:question|findings|opinions|checks|model)"\s*:')
_LOWER_CASE = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)
_Text = Annotated[str, BeforeValidator(lambda value: capped_line(value) if isinstance(value, str) else value)]
_Strings = Annotated[
    list[Annotated[str, Field(min_length=1, max_length=120)]],
    BeforeValidator(lambda value: [value] if isinstance(value, str) else value or []),
    Field(max_length=8),
]


class NoReviewError(StilltrueError):
    def __init__(self, reason: str) -> None:
        super().__init__(f"The answer is no review: {reason}.")


class CutOffError(NoReviewError):
    pass


class Citation(BaseModel):
    path: str
    line: int = 0
    quote: str = Field(max_length=4000)


class Conflict(BaseModel):
    a: Citation
    b: Citation
    rule: Annotated[Literal["contradiction", "unmarked-reversal", "status-conflict"], _LOWER_CASE]
    confidence: Annotated[Confidence, _LOWER_CASE]
    reason: _Text = Field(min_length=1)


class SecondOpinion(BaseModel):
    verdict: str
    conflict: bool
    confidence: Annotated[Confidence, _LOWER_CASE]
    reason: _Text


class Check(BaseModel):
    decision: Citation
    forbid: _Strings = Field(min_length=1)
    within: _Strings = Field([], alias="in")
    excepted: _Strings = Field([], alias="except")


class _Envelope(BaseModel):
    question: str | None = None
    findings: list[Any]
    opinions: list[Any] | None = None
    checks: list[Any] | None = None


class _Items(Generic[M]):
    """One malformed item does not cost the others."""

    def __init__(self, shape: type[M], items: list[Any] | None) -> None:
        self.valid: list[M] = []
        self.problems: list[str] = []
        for item in items or ():
            try:
                self.valid.append(shape.model_validate(item))
            except ValidationError as error:
                self.problems.append(_first_problem(error))


class Answer(NamedTuple):
    question: str | None
    findings: list[Conflict]
    opinions: list[SecondOpinion]
    checks: list[Check]
    malformed: int


def read_answer(text: str) -> Answer:
    """Raises NoReviewError. The object may stand in a code fence or among prose; the last one counts."""
    try:
        envelope = _Envelope.model_validate(_last_object(text.replace(INERT_AT, "@")))
    except ValidationError as error:
        raise NoReviewError(_first_problem(error)) from None
    findings = _Items(Conflict, envelope.findings)
    opinions, checks = _Items(SecondOpinion, envelope.opinions), _Items(Check, envelope.checks)
    if findings.problems and not findings.valid:
        raise NoReviewError(f"none of its findings has the right shape ({findings.problems[0]})")
    malformed = len(findings.problems + opinions.problems + checks.problems)
    return Answer(envelope.question, findings.valid, opinions.valid, checks.valid, malformed)


def _last_object(text: str) -> object:
    if not text.strip():
        raise NoReviewError("it is empty")
    found: object = NoReviewError(f'it holds no JSON object with "findings" (it starts "{capped_line(text, 60)}")')
    position = 0
    while start := _OBJECT_START.search(text, position):
        try:
            found, position = json.JSONDecoder(strict=False).raw_decode(text, start.start())
        except json.JSONDecodeError as error:
            ends_early = error.msg.startswith("Unterminated") or len(text[error.pos :].strip("` \r\n")) < len("false")
            broken = NoReviewError(f"its JSON is broken on line {error.lineno} ({error.msg.lower()})")
            found, position = CutOffError("it was cut off") if ends_early else broken, max(error.pos, start.end())
        except (ValueError, RecursionError):
            raise NoReviewError("its JSON cannot be read") from None
    # An object in the reasoning is a draft, and one in the question is an example.
    if _THINKING_END.search(text, position) or (_THINKING_START.match(text) and not _THINKING_END.search(text)):
        raise CutOffError("it ends with its reasoning")
    if _QUESTION_END.search(text, position):
        raise NoReviewError("it is the question")
    if isinstance(found, NoReviewError):
        raise found
    return found


def _first_problem(error: ValidationError) -> str:
    first = error.errors()[0]
    return f"{'.'.join(map(str, first['loc'])) or 'an item'}: {first['msg'].lower()}"
