"""However a ban is worded, it is never read as a use."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from stilltrue.claims.model import Bans, Uses
from stilltrue.engine.project import Project

NAMES = ["lodash", "`axios`", "Moment.js", "MongoDB", "Redux Toolkit", "jQuery"]
VERBS = {
    "use": ("using", "used"),
    "import": ("importing", "imported"),
    "add": ("adding", "added"),
    "install": ("installing", "installed"),
    "depend on": ("depending on", "depended on"),
    "bring in": ("bringing in", "brought in"),
    "switch to": ("switching to", "switched to"),
    "build with": ("building with", "built with"),
    "pick": ("picking", "picked"),
}
BEFORE_A_VERB = """
    Never | Never, ever | Do not | Don't | Do NOT ever | Please don't | You must not | We don't | We never | We won't
    Agents may not | The project MUST NOT | You cannot | You should never | Under no circumstances | Nobody may
    No module should | We decided not to | We agreed never to | It is forbidden to | You are not allowed to | Try not to
    It is not OK to | It's a mistake to | There is no reason to | Under no circumstances should you | We no longer
    Do not, for any reason, | Let's not | We refuse to | Remember not to | Make sure you never | Be careful not to
    It would be wrong to | Not once should we | We'd rather not | Neither agents nor people may | On no account
    Do not add jQuery or | Never touch the build, edit the lock file, or | Don't go ahead and | Resist the urge to
"""
BEFORE_A_GERUND = """
    Avoid | Stop | Refrain from | We avoid | We stopped | We decided against | No | No more | Stay away from
    We forbid | Don't even think about | Solve it without | The linter prevents you from | Quit | We are not
"""
VERDICTS = """
    is not allowed | is forbidden | is banned | is off limits | isn't permitted | is never acceptable | is prohibited
    is a bad idea | is discouraged | is not an option | is a no-go | breaks the build | will be rejected | is wrong
    must be avoided | is strictly forbidden | is out of the question | is not recommended | fails review
"""
DENIALS = "must not be | should never be | is not to be | may not be | is never | isn't | is no longer | cannot be"
FRAMES = [
    "# Notes\n\n- {ban}\n",
    "# Stack\n\n{ban}\n",
    "# Notes\n\n## Dependencies\n\n- **Libraries:** {ban}\n",
    "# Notes\n\n| Rule | Why |\n|---|---|\n| {ban} | size |\n",
    "# Decisions\n\n## D-1: {ban}\n",
]
HEADINGS = [
    "Don't",
    "Never",
    "Do NOT",
    "Things to avoid",
    "Banned",
    "What not to do",
    "❌ Don'ts",
    "Forbidden libraries",
]
TAILS = [
    "",
    ".",
    " for new code.",
    " in `src/`.",
    " anywhere!",
    ", it is too big.",
    " (see D-4).",
    " because of its size.",
]


def one_of(phrases):
    return st.sampled_from([each.strip() for each in phrases.replace("\n", "|").split("|") if each.strip()])


@st.composite
def bans(draw):
    name, verb, tail = (draw(st.sampled_from(list(each))) for each in (NAMES, VERBS, TAILS))
    gerund, participle = VERBS[verb]
    wordings = [
        one_of(BEFORE_A_VERB).map(lambda words: f"{words} {verb} {name}"),
        one_of(BEFORE_A_GERUND).map(lambda words: f"{words} {gerund} {name}"),
        one_of(VERDICTS).map(lambda words: f"{gerund.capitalize()} {name} {words}"),
        one_of(VERDICTS).map(lambda words: f"{name} {words}"),
        one_of(VERDICTS).map(lambda words: f"The use of {name} {words}"),
        one_of(DENIALS).map(lambda words: f"{name} {words} {participle}"),
    ]
    sentence = draw(st.one_of(wordings)) + tail
    if draw(st.integers(0, 6)):
        return draw(st.sampled_from(FRAMES)).format(ban=sentence)
    item = draw(st.sampled_from([name, f"{verb.capitalize()} {name}", f"{gerund.capitalize()} {name}"]))
    return f"# Notes\n\n## {draw(st.sampled_from(HEADINGS))}\n\n- {item}{tail}\n"


def ledger_of(root, text):
    return Project(root).snapshot(unsaved={"DECISIONS.md" if "D-1" in text else "CLAUDE.md": text}).ledger


@settings(max_examples=2500)
@given(text=bans())
def test_no_ban_is_read_as_a_use(tmp_path_factory, text):
    assert [claim.summary for claim in ledger_of(tmp_path_factory.getbasetemp() / "none", text).claims(Uses)] == []


@pytest.mark.parametrize(
    "sentence",
    [
        "Using lodash is not allowed.",
        "Never, ever use lodash.",
        "It is forbidden to import lodash.",
        "We decided not to use lodash.",
        "lodash must never be imported.",
        "Under no circumstances use lodash.",
        "Do not add jQuery or import lodash.",
        "lodash is too big; don't use it.",
    ],
)
def test_a_plain_ban_is_read_as_one(tmp_path, sentence):
    assert "rules out Lodash" in [claim.summary for claim in ledger_of(tmp_path, f"- {sentence}\n").claims(Bans)]
