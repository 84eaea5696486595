"""Plans a review against the code, and carries it from round to round."""

from collections.abc import Iterator, Sequence
from typing import Any

from stilltrue.claims.related import Related
from stilltrue.engine.code_verdicts import anchors_of
from stilltrue.engine.codebase import is_within
from stilltrue.engine.privacy import private_notes
from stilltrue.engine.snapshot import Snapshot
from stilltrue.engine.verdicts import capped_line
from stilltrue.features.decision.listing import decisions
from stilltrue.features.review.answer import Answer, NoReviewError
from stilltrue.features.review.code.change import Diff, Hunk
from stilltrue.features.review.code.questions import ROUNDS, Asked, CodeQuestion, CodeQuestions, Material, Round, said
from stilltrue.features.review.code.taking import Open, Sent, Tally, Withdrawn, take
from stilltrue.features.review.questions import Question
from stilltrue.features.review.reviews import Outcome, Review
from stilltrue.features.review.verifying import Drop
from stilltrue.notes.model import Entry, Progress
from stilltrue.store.cache import Cache
from stilltrue.text.edits import Edit
from stilltrue.text.errors import StilltrueError
from stilltrue.text.plurals import counted

_DIFF_SHARE, _MOST_DIFF = 0.3, 24_000
_ENTRIES_SHARE, _MOST_FOR_ENTRIES = 0.2, 9_000
_MOST_RELATED = 12  # to one hunk
_FILES_LISTED = 12


class CodeReview(Review):
    """Asks about the entries that are new or due. With `since`, about those that the change could bear on.

    `resume` goes on with a chat: its look-ups are answered first, and a change is not asked about twice.
    """

    def __init__(
        self,
        snapshot: Snapshot,
        asked_as: str,
        tokens: int,
        *,
        everything: bool = False,
        include: Sequence[str] = (),
        since: str | None = None,
        resume: bool = False,
        waiting: Sequence[Open] | None = None,
    ) -> None:
        self._open(snapshot, asked_as, include)
        self._tokens, self._include, self._private = tokens, list(include), set(private_notes(snapshot))
        self._material = material = Material(self._view, since)
        if reason := material.verdicts.files.read_only:
            raise StilltrueError(reason)
        self._base = material.diff.base if material.diff else None
        chat = _Chat(snapshot, self._base)
        self.questions = self._later(chat.waiting if resume and waiting is None else waiting or [])
        self._focus = [entry for question in self.questions for entry in question.batch.focus]
        if waiting is not None:
            return
        if material.diff:
            asked = [each for part in self._parts(material.diff) for each in part]
            self.questions += [each for each in asked if everything or not resume or each.id not in chat.answered]
        else:
            taken, verdicts = set(map(material.verdicts.key, self._focus)), material.verdicts
            new = [entry for entry in self._view.ledger.live if everything or not verdicts.standing(entry)]
            once = {verdicts.key(entry): entry for entry in new if verdicts.key(entry) not in taken}
            self._focus += once.values()
            self.questions += self._questions(list(once.values()), Round())

    @property
    def files(self) -> list[str]:
        shown = (path for each in self.questions if isinstance(each, CodeQuestion) for path in each.files)
        return [*self.notes, *sorted(set(shown))]

    def hand_out(self) -> list[Question]:
        for question in self.questions:
            sent = self._sent(question).model_dump(mode="json", by_alias=True)
            Cache(self._snapshot.tree.root).put(f"code question {question.id}", sent)
        return self.questions

    def _sending(self) -> list[str]:
        code = self.files[len(self.notes) :]
        more = f" and {len(code) - _FILES_LISTED} more" if code[_FILES_LISTED:] else ""
        return [
            f"Code: the names of files, and excerpts of {', '.join(code[:_FILES_LISTED]) or 'none so far'}{more}.",
            f"The model may look up more, {counted(ROUNDS - 1, 'time')}, in any file that git does not ignore. "
            "That can double the tokens.",
        ]

    def _take(
        self, snapshot: Snapshot, outcome: Outcome, question: Question, answer: Answer, name: str | None
    ) -> list[Edit]:
        return _take(snapshot, outcome, self._sent(question), answer, name)

    def _follow_up(self, outcome: Outcome) -> list[Question]:
        if outcome.code is None:
            return []
        waiting, outcome.code.waiting = outcome.code.waiting, []
        return self._later(waiting)

    def _later(self, waiting: Sequence[Open]) -> list[Question]:
        rounds: dict[tuple[int, tuple[Hunk, ...] | None], dict[Entry, Asked]] = {}
        for each in waiting:
            for entry in self._material.verdicts.entries(*each.key)[:1]:
                rounds.setdefault((each.round, each.part), {})[entry] = Asked(
                    tuple(each.looks), each.remark, each.is_false
                )
        return [
            question
            for (number, part), asked in rounds.items()
            for question in self._questions(list(asked), Round(number, asked, part))
        ]

    def _questions(self, entries: list[Entry], round_: Round) -> list[Question]:
        """Private entries go apart: a reason that is shared may not come from a model that saw them."""
        ordered = sorted(entries, key=lambda entry: (entry.note.path, entry.span))
        shared = [entry for entry in ordered if entry.note.path not in self._private]
        private = [entry for entry in ordered if entry.note.path in self._private]
        apart = Round(round_.number, round_.asked, round_.part)
        return [
            *CodeQuestions(self._material, self._tokens, round_).about(shared),
            *CodeQuestions(self._material, self._tokens, apart).about(private),
        ]

    def _parts(self, diff: Diff) -> Iterator[list[Question]]:
        withdrawn = tuple(diff.withdrawn)
        for part in diff.parts(min(_MOST_DIFF, int(self._tokens * _DIFF_SHARE))):
            if part or withdrawn:
                entries = self._bearing_on(diff, part, withdrawn)
                self._focus += entries
                yield self._questions(entries, Round(part=tuple(part), withdrawn=withdrawn))
            withdrawn = ()

    def _bearing_on(self, diff: Diff, part: list[Hunk], withdrawn: Sequence[Entry]) -> list[Entry]:
        """All that rest on or name a changed file. Then, while there is room, the related, the rules and the rest."""
        verdicts, sheet, paths = self._material.verdicts, self._material.sheet, {path for path, _ in part}
        live = [entry for entry in self._view.ledger.live if entry.progress is not Progress.DONE]
        texts = {entry: entry.document.slice(entry.span) for entry in live}

        def is_touched(entry: Entry) -> bool:
            sorting = verdicts.sorting(entry)
            rests_on = {str(each.get("path")) for record in verdicts.earlier(entry) for each in anchors_of(record)}
            governs = sorting.paths if sorting else ()
            return any(
                path in rests_on
                or path.rpartition("/")[2] in texts[entry]
                or any(is_within(path, place) for place in governs)
                for path in paths
            ) or bool(verdicts.lapsed_anchors(entry))

        related = Related(live, texts.__getitem__)
        queries = [*(diff.text([hunk]) for hunk in part), *map(said, withdrawn)]
        ranked = sorted(
            ((rank, entry) for text in queries for rank, entry in enumerate(related.to(text, _MOST_RELATED))),
            key=lambda pair: pair[0],
        )
        rules = [each.entry for each in decisions(self._view) if each.entry in texts]
        chosen = dict.fromkeys([*filter(is_touched, live), *(rules if part else ())])
        room = min(_MOST_FOR_ENTRIES, int(self._tokens * _ENTRIES_SHARE))
        lines = {line for entry in chosen for line in sheet.lines(entry)}
        room = max(room - sheet.tokens(lines), room // 3)
        for entry in [*(entry for _, entry in ranked), *(live if part else ())]:
            if (cost := sheet.tokens(sheet.lines(entry) - lines)) <= room:
                chosen[entry], room = None, room - cost
                lines |= sheet.lines(entry)
        return list(chosen)

    def _sent(self, question: Question) -> Sent:
        assert isinstance(question, CodeQuestion)
        round_, key = question.round, self._material.verdicts.key
        asked = ((entry, round_.asked.get(entry, Asked())) for entry in question.batch.focus)
        return Sent(
            id=question.id,
            asked_as=self._asked_as,
            tokens=self._tokens,
            include=self._include,
            base=self._base,
            entries=[
                Open(
                    key=key(entry),
                    round=round_.number,
                    looks=list(each.looks),
                    is_false=each.is_false,
                    part=round_.part,
                )
                for entry, each in asked
            ],
            withdrawn=[
                Withdrawn(path=each.note.path, line=each.location.line, quote=capped_line(said(each), 200))
                for each in round_.withdrawn
            ],
            files=question.files,
        )


class _Chat:
    """Where a review by way of a chat stands, between one command and the next."""

    def __init__(self, snapshot: Snapshot, base: str | None) -> None:
        self._cache, self._name = Cache(snapshot.tree.root), f"code review since {base}"
        held: dict[str, Any] = self._cache.get(self._name) or {"waiting": [], "answered": []}
        self.waiting = [Open.model_validate(each) for each in held["waiting"]]
        self.answered: list[str] = held["answered"]

    def move_on(self, sent: Sent, waiting: list[Open]) -> None:
        asked = {(each.key, each.part) for each in sent.entries}
        self.waiting = [each for each in self.waiting if (each.key, each.part) not in asked] + waiting
        held = [each.model_dump(mode="json", by_alias=True) for each in self.waiting]
        self._cache.put(self._name, {"waiting": held, "answered": [*self.answered, sent.id] if sent.base else []})


def take_from_chat(snapshot: Snapshot, outcome: Outcome, answer: Answer, model: str | None) -> list[Edit]:
    held = Cache(snapshot.tree.root).get(f"code question {answer.question}")
    if held is None:
        raise StilltrueError(
            "The answer's `question` is none that was asked in this checkout, so its ids mean nothing here. "
            "Ask for the question again."
        )
    sent = Sent.model_validate(held)
    edits = _take(snapshot, outcome, sent, answer, model)
    assert outcome.code is not None
    _Chat(snapshot, sent.base).move_on(sent, outcome.code.waiting)
    return edits


def next_round(snapshot: Snapshot, outcome: Outcome) -> list[Question]:
    """After a chat's answer, the questions that answer its look-ups."""
    if outcome.code is None or not outcome.code.waiting:
        return []
    sent, waiting = outcome.code.last, outcome.code.waiting
    review = CodeReview(snapshot, sent.asked_as, sent.tokens, include=sent.include, since=sent.base, waiting=waiting)
    return review.hand_out()


def _take(snapshot: Snapshot, outcome: Outcome, sent: Sent, answer: Answer, model: str | None) -> list[Edit]:
    if answer.code is None:
        raise NoReviewError('it has "findings" where the question asks for "entries"')
    outcome.model = capped_line(model or sent.asked_as, 80)
    outcome.code = outcome.code or Tally(sent)
    edits, dropped = take(snapshot, sent, answer.code, outcome.model, outcome.code)
    outcome.answers += 1
    outcome.dropped += dropped
    outcome.dropped[Drop.MALFORMED] += answer.malformed
    return edits
