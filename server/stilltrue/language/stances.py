"""Whether a clause takes up or rules out each of its phrases. No other module decides that."""

from stilltrue.language.clause import Clause, Modality, Phrase, Role, Stance

_INSTRUMENTS = (Role.MEANS, Role.AGENT, Role.PLACE)


def settle_stances(clause: Clause) -> None:
    is_embedded = False  # past a second verb, whose own polarity is not known: "solve it without building with X"
    for phrase in clause.phrases:
        stance = _negative(clause, phrase) if clause.negated else _positive(clause, phrase)
        if is_embedded and stance and stance.uses:
            stance = None
        opening = phrase.words[0] if phrase.words else None
        is_an_act = opening is not None and (
            (opening.has("base", "gerund") and phrase.role in (Role.GOAL, Role.SOURCE))
            or (opening.has("gerund") and len(phrase.words) == 1 and phrase.first == clause.first and clause.passive)
        )
        is_embedded |= is_an_act or phrase.absent or phrase.role is Role.WITHOUT
        phrase.stance = stance


def _positive(clause: Clause, phrase: Phrase) -> Stance | None:
    role = phrase.role
    if role is Role.PASSED_OVER:
        return Stance.PASSED_OVER
    if role is Role.FAVOURED:
        return Stance.ADOPTED
    if phrase.absent:
        return Stance.ABSENT if role in (Role.OBJECT, Role.MEANS, Role.COMPLEMENT) else None
    if clause.verb is None:
        return Stance.LISTED if role in (Role.OBJECT, Role.MEANS) else None
    if clause.modality in (Modality.MAY, Modality.NEED_NOT):
        return None
    if _is_kept_out(clause):
        return Stance.BANNED if role is Role.OBJECT else None
    return _of_change(clause, phrase) if clause.does("move", "replace", "drop") else _of_use(clause, phrase)


def _of_change(clause: Clause, phrase: Phrase) -> Stance | None:
    role = phrase.role
    if clause.does("move"):
        has_goal = any(clause.having(Role.GOAL))
        return Stance.ADOPTED if role is Role.GOAL else Stance.DROPPED if role is Role.SOURCE and has_goal else None
    if role is Role.OBJECT:
        return Stance.DROPPED
    is_successor = role in (Role.SUBJECT, Role.MEANS, Role.AGENT) and clause.does("replace")
    return Stance.ADOPTED if is_successor or role is Role.GOAL else None


def _of_use(clause: Clause, phrase: Phrase) -> Stance | None:
    role, link = phrase.role, phrase.preposition
    if clause.is_copula:
        is_named_as = any(each.follows("the", "our") for each in clause.having(Role.OBJECT))
        if role is Role.OBJECT or (role is Role.SUBJECT and is_named_as):
            return Stance.LISTED
        is_ours = all(each.is_everybody or each.link for each in clause.phrases)  # "we are on X"
        return Stance.USED if link == "on" and is_ours else None
    if role is Role.OBJECT:
        is_held = clause.does("hold") and clause.lemma not in ("keep", "leave", "hold")
        return Stance.ADOPTED if clause.does("choose") else Stance.USED if clause.does("use") or is_held else None
    if role is Role.SUBJECT:
        return Stance.USED if clause.lemma in ("handle", "power") else None
    if clause.does("rest") and (role in _INSTRUMENTS or (role is Role.GOAL and clause.does("settle"))):
        return Stance.USED
    if role is Role.MEANS and clause.does("use", "choose"):
        return Stance.INVOLVED
    is_instrument = role in _INSTRUMENTS and link in ("with", "by", "via", "through", "in", "on", "using")
    is_instrument = is_instrument or (role is Role.GOAL and clause.does("settle"))
    return Stance.INVOLVED if is_instrument and not clause.does("relate", "use", "choose", "defer", "need") else None


def _negative(clause: Clause, phrase: Phrase) -> Stance | None:
    role = phrase.role
    if role is Role.OBJECT:
        is_barred = clause.verb is None or clause.does("use", "write", "choose", "ban", "allow")
    elif role is Role.GOAL and clause.does("move"):
        is_barred = not any(map(_is_one_thing, clause.having(Role.OBJECT)))
    else:
        is_its_base = clause.does("rest") and role in (*_INSTRUMENTS, Role.GOAL)
        is_imported = role is Role.SOURCE and clause.lemma == "import"
        is_barred = (is_its_base or is_imported) and not any(clause.having(Role.OBJECT))
    if not is_barred:
        return None
    was_in_use = clause.says("no longer", "any more", "anymore") or clause.has("to drop")
    return Stance.DROPPED if was_in_use else Stance.BANNED


def _is_one_thing(phrase: Phrase) -> bool:
    """ "Do not move it to X" and "do not move the wiki to X" leave X to everything else."""
    return phrase.keys == ("it",) or not phrase.is_everybody


def _is_kept_out(clause: Clause) -> bool:
    """ "Keep X out of this project"."""
    is_out = any(each.preposition == "out of" or each.keys[-1:] == ("out",) for each in clause.phrases)
    return is_out and clause.lemma == "keep"
