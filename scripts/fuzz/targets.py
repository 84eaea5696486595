"""One generator a reader. It sets up a project in the current folder, and yields after each input."""

import io
import json
import os
import re
import sys
import textwrap
from collections.abc import Callable, Iterator
from contextlib import redirect_stderr, redirect_stdout, suppress
from functools import cache
from pathlib import Path
from random import Random

import httpx2

from scripts.fuzz import mutations
from stilltrue.claims.chat import decision_in, proposals_in, sentences_of
from stilltrue.claims.check_comments import KEYS
from stilltrue.claims.lexicon import load_lexicon
from stilltrue.cli import group
from stilltrue.features.review.models.completions import Completion
from stilltrue.hooks.answering import Answerer
from stilltrue.hooks.status_line import status_line
from stilltrue.language.grammar import dictionary
from stilltrue.repo.manifests import is_manifest, parse_manifest
from stilltrue.text.document import Document
from stilltrue.text.errors import StilltrueError
from tests.repo.test_manifests import SAMPLES
from tests.support import code_reviews, hooking, reviews, transcripts
from tests.support.repos import build

TESTS = Path(__file__).parents[2] / "tests"
# One for all commands: click never lets go of a stream, so its own runner keeps all that was ever printed.
NOWHERE = Path(os.devnull).open("w", encoding="utf-8", errors="replace")  # noqa: SIM115
NOTE_PATHS = ("CLAUDE.md", "DECISIONS.md", "PLAN.md", "TODO.md", "HANDOFF.md", "MEMORY.md", ".cursor/rules/a.mdc")
NOTE_PATHS += (".claude/skills/a/SKILL.md", "docs/plans/a.md", "specs/001-a/spec.md", "docs/adr/README.md")
COMMANDS = (["brief"], ["decisions"], ["settle", "--list"], ["settle", "--all"], ["check", "--fix"], ["checkpoint"])
COMMANDS += (["handoff"], ["decide", "Use pnpm"], ["plan", "--split", "--yes"], ["review", "--prompt"])
CHECK_VALUES = (
    "fetch()",
    "src/",
    "src/**/*.{ts,js}",
    "tests",
    "axios",
    "$X.then($$$)",
    "kebab-case",
    "*.test.ts",
    "A4",
)
PATCH = "*** Begin Patch\n*** Update File: src/money.js\n@@\n-  return cents / 100;\n+  return axios(1);\n*** End Patch"
EDIT = {"file_path": "src/money.js", "old_string": "cents / 100", "new_string": hooking.BANNED}
TOOLS = (("Edit", EDIT), ("MultiEdit", EDIT | {"edits": [EDIT]}), ("apply_patch", {"command": PATCH}))
TOOLS += (("Write", {"file_path": "a.js", "content": hooking.BANNED}), ("Bash", {"command": "mv src/money.js a.js"}))
EVENTS = ("SessionStart", "SubagentStart", "UserPromptSubmit", "PreToolUse", "PostToolUse", "PreCompact", "Stop")


@cache
def cases(pattern: str = "") -> list[str]:
    texts = (path.read_text(encoding="utf-8") for path in sorted(TESTS.rglob("*.case")))
    return [text for text in texts if re.search(pattern, text, re.M)]


@cache
def sentences() -> list[str]:
    return sorted({line for case in cases() for line in re.findall(r"^(?:- )?([A-Z][^⟦\n]{15,200}\.)", case, re.M)})


def run(*args: str, stdin: bytes | None = None) -> None:
    """A message for the user is a fine answer to bad input. Anything else is raised."""
    sys.stdin = io.TextIOWrapper(io.BytesIO(stdin or b""), encoding="utf-8")
    with redirect_stdout(NOWHERE), redirect_stderr(NOWHERE):
        group.run(list(args))


def put(path: str | Path, text: str) -> None:
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(text.encode(errors="replace"))


def check(rng: Random) -> None:
    run("check", "--all", f"--format={rng.choice(('json', 'text', 'sarif'))}")
    if rng.random() < 0.3:
        run(*rng.choice(COMMANDS))


def files_of(rng: Random, pattern: str) -> dict[Path, str]:
    """Builds a case that has such files."""
    build(Path.cwd(), rng.choice(cases(rf"^--- .*(?:{pattern})$")))
    paths = (path for path in sorted(Path().rglob("*")) if re.search(rf"(?:{pattern})$", path.name))
    return {path: path.read_text(encoding="utf-8") for path in paths if path.is_file()}


def markdown(rng: Random) -> Iterator[None]:
    for path, text in rng.choices(list(files_of(rng, r"\.mdc?").items()) or [(Path("CLAUDE.md"), "")], k=10):
        put(path if rng.random() < 0.7 else rng.choice(NOTE_PATHS), mutations.text(rng, text, cases()))
        yield check(rng)


def structured_notes(rng: Random) -> Iterator[None]:
    """Checkpoints, settings and the records in .stilltrue/."""
    for path, text in rng.choices(list(files_of(rng, r"\.checkpoint\.\w+|\.jsonl|stilltrue\.toml").items()), k=20):
        mutated = mutations.text(rng, text)
        with suppress(ValueError):
            values = map(json.loads, text.splitlines() if path.suffix == ".jsonl" else [text])
            mutated = "".join(f"{mutations.json_text(rng, each)}\n" for each in values)
        put(path, mutated)
        yield check(rng)
        put(path, text)


def check_comments(rng: Random) -> Iterator[None]:
    build(Path.cwd(), hooking.NOTES)

    def comment() -> str:
        keys = [*rng.choice([*zip(KEYS), ("allow", "only_in"), ("subject", "value")]), *rng.choice([(), ("in",)])]
        values = (rng.choice(CHECK_VALUES) for _ in keys)
        members = (json.dumps(mutations.text(rng, each) if rng.random() < 0.5 else each) for each in values)
        body = ", ".join(f"{key}: {member}" for key, member in zip(keys, members, strict=True))
        return f"<!-- check: {{{mutations.text(rng, body) if rng.random() < 0.3 else body}}} -->"

    for _ in range(10):
        put("CLAUDE.md", "".join(f"- Rule {n}. {comment()}\n" for n in range(5)))
        check(rng)
        yield from [None] * 5


def manifests(rng: Random) -> Iterator[None]:
    texts = {name: textwrap.dedent(text) for name, (text, _) in SAMPLES.items()}
    texts |= {path.name: text for path, text in files_of(rng, r"\.json|\.toml|file").items() if is_manifest(path.name)}
    for name, text in rng.choices(list(texts.items()), k=200):
        mutated = mutations.text(rng, text)
        if parse_manifest(Document(name, mutated)).parsed and rng.random() < 0.05:
            put(name, mutated)
            check(rng)
        yield


def clauses(rng: Random) -> Iterator[None]:
    vocabulary = sorted(dictionary()) + " ".join(rng.sample(sentences(), 200)).split()  # common words, commonly
    for _ in range(5):
        # Several versions of one sentence, so that the rules have something to compare.
        lines = [mutations.words(rng, each, vocabulary, sentences()) for each in rng.sample(sentences(), 10) * 3]
        put("DECISIONS.md", "".join(f"- {line}\n" for line in lines[::2]))
        heading = rng.choice(("Stack", "Don't", "Out of scope", "Names"))
        put("CLAUDE.md", f"## {heading}\n\n" + "".join(f"- {line}\n" for line in lines[1::2]))
        check(rng)
        for line in lines:
            for sentence in sentences_of(line):
                decision_in(sentence, load_lexicon())
                list(proposals_in(sentence))
            yield


def chat(rng: Random) -> Path:
    session = rng.choice(transcripts.ALL)(Path.home(), Path.cwd())
    session.prompt(rng.choice(sentences())).read("a.py").edit("a.py", "x = 1", "x = 2").run("pytest")
    session.reply(rng.choice(sentences()), 190_000)
    if hasattr(session, "compact") and rng.random() < 0.5:
        session.compact().turn(rng.choice(sentences()), 21_000)
    return Path(session.path)


def sessions(rng: Random) -> Iterator[None]:
    build(Path.cwd(), hooking.NOTES)
    path = chat(rng)
    records = [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines()]
    for _ in range(30):
        put(path, "".join(json.dumps(mutations.value(rng, r) if rng.random() < 0.3 else r) + "\n" for r in records))
        run(*rng.choices((["budget"], ["replay"], ["handoff"], ["checkpoint"]), (5, 3, 1, 1))[0])
        yield
    exported = [{"role": role, "content": rng.choice(sentences())} for role in ("user", "assistant") * 2]
    put("chat.json", mutations.json_text(rng, exported))
    put("chat.md", mutations.text(rng, "".join(f"{each['role']}: {each['content']}\n" for each in exported)))
    for name in ("chat.json", "chat.md"):
        yield run("budget", "--transcript", name)


def hook_payloads(rng: Random) -> Iterator[None]:
    build(Path.cwd(), f"{hooking.NOTES}--- stilltrue.toml\n[hooks]\ndeny = true\n")
    transcript, answerer = chat(rng).rename("session.jsonl"), Answerer()
    always = {"cwd": ".", "session_id": "s1", "transcript_path": str(transcript), "workspace_roots": ["."]}
    always |= {"context_window": {"context_window_size": 200_000}, "duration_ms": 5, "source": "compact"}
    for _ in range(100):
        tool, arguments = rng.choice(TOOLS)
        spellings = (
            {"hook_event_name": rng.choice(EVENTS), "tool_name": tool, "tool_input": arguments, "tool_response": {}},
            {"sessionId": "s2", "toolName": tool, "toolArgs": json.dumps(arguments), "toolResult": {}},
        )
        payload = always | rng.choices(spellings, (4, 1))[0] | {"prompt": rng.choice(sentences())}
        data = json.dumps(mutations.value(rng, payload)).encode()
        agent = rng.choice((b"claude", b"codex", b"gemini", b"copilot", b"cursor"))
        answerer.answer(b"\0".join((agent, bytes(Path.cwd()), data)), lambda _reply: None)
        with suppress(StilltrueError):
            status_line(data)
        yield


def review_answers(rng: Random) -> Iterator[None]:
    of_code = rng.random() < 0.5
    build(Path.cwd(), code_reviews.SHOP if of_code else reviews.NOTES)
    looks = [{"search": "limit", "in": "src"}, {"read": "src/basket.py", "from": 1, "to": 2}, {"list": "src"}]
    for _ in range(20):
        if not of_code:
            answer = reviews.answer(reviews.conflict(), checks=[{"decision": reviews.LOGS, "forbid": "console.log"}])
        elif questions := code_reviews.questions("--code", "--all"):
            answer = code_reviews.reply(questions[0], code_reviews.ALL | rng.choice(({}, {"kind": {"look": looks}})))
        mutated = mutations.json_text(rng, json.loads(answer))
        run("review", "--answer", "-", stdin=mutated.encode(errors="replace"))
        yield check(rng)
        body = rng.choice((reviews.completion(answer, usage={"prompt_tokens": 9})[2], {"error": {"code": 429}}))
        sent = mutations.json_text(rng, body).encode(errors="replace")
        with suppress(StilltrueError):
            Completion(httpx2.Response(rng.choice((200, 200, 400))), sent, "the endpoint", "", "").reply("Question")
        yield


TARGETS: dict[str, Callable[[Random], Iterator[None]]] = {
    each.__name__: each
    for each in (
        markdown,
        structured_notes,
        check_comments,
        manifests,
        clauses,
        sessions,
        hook_payloads,
        review_answers,
    )
}
