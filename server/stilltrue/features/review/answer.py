"""The shape of a model's answer. It is text from outside: nothing in it is trusted until it is verified."""

import json
import re
from typing import Annotated, Any, Generic, Literal, NamedTuple, TypeVar

from pydantic import BaseModel, BeforeValidator, Field, ValidationError, model_validator

from stilltrue.engine.verdicts import Confidence, capped_line
from stilltrue.features.review.sheet import INERT_AT
from stilltrue.text.errors import StilltrueError

M = TypeVar("M", bound=BaseModel)

# A server may leave out the opening tag, which is part of its prompt's template.
_THINKING_START = re.compile(r"\s*(?:<(?:think|thinking|reasoning|thought)>|\[THINK\])")
_THINKING_END = re.compile(r"</(?:think|thinking|reasoning|thought)>|\[/THINK\]")
_QUESTION_END = re.compile(r"^END [0-9a-f]{12}\r?$", re.MULTILINE)
_OBJECT_START = re.compile(r'\{\s*"(?:question|findings|opinions|checks|model|entries|skip|rules)"\s*:')
_INERT_AT = re.compile(rf"{INERT_AT}|\\u{ord(INERT_AT):x}", re.IGNORECASE)  # JSON may escape it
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
    """A decision, and beside it the members of a check comment. Reading that comment tells whether they are valid."""

    decision: Citation
    members: dict[Annotated[str, Field(pattern=r"^\w{1,40}$")], _Strings] = Field(min_length=1)

    @model_validator(mode="before")
    @classmethod
    def _gathered(cls, item: Any) -> Any:
        if not isinstance(item, dict):
            return item
        members = {key: value for key, value in item.items() if key not in ("decision", "reason")}
        return {"decision": item.get("decision"), "members": members}


_Path = Annotated[str, Field(max_length=400)]
_Sought = Annotated[str, Field(min_length=2, max_length=200)]
_Label = Annotated[int, BeforeValidator(lambda value: value.lstrip("#") if isinstance(value, str) else value)]


class Search(BaseModel):
    search: _Sought
    within: _Path = Field("", alias="in")


class Absent(BaseModel):
    absent: _Sought
    within: _Path = Field("", alias="in")


class Read(BaseModel):
    read: _Path
    first: int = Field(1, alias="from")
    last: int | None = Field(None, alias="to")


class Folder(BaseModel):
    folder: _Path = Field(alias="list")


class CodeQuote(NamedTuple):
    path: _Path
    line: int
    quote: Annotated[str, Field(max_length=4000)]


LookUp = Search | Read | Folder


def _plain_verdict(value: object) -> object:
    return str(value).strip().lower().replace("_", " ").replace("-", " ")


class Judgement(BaseModel):
    """On one entry, against the code: a verdict, or the look-ups that the model needs for one."""

    id: _Label
    verdict: Annotated[Literal["holds", "false", "cannot tell"], BeforeValidator(_plain_verdict)] | None = None
    look: list[LookUp] = []
    on: list[CodeQuote | Absent | Search | Folder] = []
    wrong: str = Field(default="", max_length=4000)
    line: int = 0
    reason: _Text = ""
    fix: str = Field(default="", max_length=4000)
    change: Annotated[Literal["note", "code"], _LOWER_CASE] = "note"
    sure: bool = False
    says: str = Field(default="", max_length=4000)
    kind: Annotated[str, _LOWER_CASE] = "other"
    weight: int = 1
    paths: list[_Path] = []

    @model_validator(mode="before")
    @classmethod
    def _without_nulls(cls, item: Any) -> Any:
        return {key: value for key, value in item.items() if value is not None} if isinstance(item, dict) else item


class RuleChange(BaseModel):
    id: _Label
    reason: _Text = Field(min_length=1)


class _CodeEnvelope(BaseModel):
    question: str | None = None
    entries: list[Any]
    skip: list[_Label] | None = None
    rules: list[Any] | None = None


class CodeAnswer(NamedTuple):
    entries: list[Judgement]
    skipped: list[int]
    rules: list[RuleChange]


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
    code: CodeAnswer | None = None  # in place of the three lists, if the question was about the code


def read_answer(text: str) -> Answer:
    """Raises NoReviewError. The object may stand in a code fence or among prose; the last one counts."""
    found = _last_object(_INERT_AT.sub("@", text))
    try:
        if isinstance(found, dict) and "findings" not in found and found.keys() & {"entries", "skip"}:
            return _on_code(_CodeEnvelope.model_validate({"entries": [], **found}))
        envelope = _Envelope.model_validate(found)
    except ValidationError as error:
        raise NoReviewError(_first_problem(error)) from None
    findings = _Items(Conflict, envelope.findings)
    opinions, checks = _Items(SecondOpinion, envelope.opinions), _Items(Check, envelope.checks)
    if findings.problems and not findings.valid:
        raise NoReviewError(f"none of its findings has the right shape ({findings.problems[0]})")
    malformed = len(findings.problems + opinions.problems + checks.problems)
    return Answer(envelope.question, findings.valid, opinions.valid, checks.valid, malformed)


def _on_code(envelope: _CodeEnvelope) -> Answer:
    entries, rules = _Items(Judgement, envelope.entries), _Items(RuleChange, envelope.rules)
    if entries.problems and not entries.valid:
        raise NoReviewError(f"none of its entries has the right shape ({entries.problems[0]})")
    code = CodeAnswer(entries.valid, envelope.skip or [], rules.valid)
    return Answer(envelope.question, [], [], [], len(entries.problems + rules.problems), code)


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
