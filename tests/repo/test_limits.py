"""Each limit in docs/limits.md, just within it and just past it."""

import pytest

from stilltrue.engine.check import require_records
from stilltrue.notes import blocks, markdown, reading
from stilltrue.notes.discovery import included
from stilltrue.repo import manifests
from stilltrue.repo.tree import MAX_FILE_BYTES
from stilltrue.settings import loading
from stilltrue.text import structured, yaml_tree
from stilltrue.text.document import Document
from stilltrue.text.errors import StilltrueError
from stilltrue.transcripts import records, transcript
from tests.support.checking import snapshot_of

JSON, YAML = "a.checkpoint.json", "a.checkpoint.yaml"
# The limit is lowered to this, since a file at the real one takes seconds to read.
LOW = 20


def problem_of(path, text):
    document = Document(path, text)
    if path == "stilltrue.toml":
        complaint = loading.load_settings(document, ()).complaint
        return complaint.message if complaint else ""
    if manifests.is_manifest(path):
        return "" if manifests.parse_manifest(document).parsed else "passed over"
    return " ".join(each.message for each in reading.read_note(document, included(path)).problems)


@pytest.mark.parametrize(
    ("module", "limit", "path", "sized", "words"),
    [
        (reading, "MAX_LINE_LENGTH", "CLAUDE.md", lambda n: f"a\r\n{'b' * n}\r\n", "20 characters on line 2"),
        (reading, "MAX_LINES", "CLAUDE.md", lambda n: "a\r" * n, "20 lines"),
        (blocks, "MAX_BLOCKS", "CLAUDE.md", lambda n: "# a\n\n- - b\n\n" * 6 + "- c\n" * (n - 18), "20 list items"),
        (markdown, "MAX_CELLS", "CLAUDE.md", lambda n: "a|b\n-|-\n" + "c\n" * ((n - 1) // 2), "20 table cells"),
        (structured, "MAX_VALUES", JSON, lambda n: f'{{"a": {[1] * (n - 3)}}}', "keys and values"),
        (yaml_tree, "MAX_VALUES", YAML, lambda n: f"a: {[1] * (n - 3)}", "keys and values"),
        (yaml_tree, "MAX_ALIASED_VALUES", YAML, lambda n: f"a: &a 1\nb: [{'*a, ' * n}]", "20 values by aliases"),
        (loading, "MAX_LIST_LENGTH", "stilltrue.toml", lambda n: f"notes.exclude = {['a'] * n}", "20 items"),
        (manifests, "MAX_DEPENDENCIES", "requirements.txt", lambda n: "a\n" * n, "passed over"),
        (manifests, "MAX_LINES", "requirements.txt", lambda n: "\n" * n, "passed over"),
    ],
)
def test_sizes(monkeypatch, module, limit, path, sized, words):
    monkeypatch.setattr(module, limit, LOW)
    assert problem_of(path, sized(LOW)) == ""
    assert words in problem_of(path, sized(LOW + 1))


@pytest.mark.parametrize(
    ("path", "nested", "words"),
    [
        ("CLAUDE.md", lambda n: "> " * n + "a", "more than 64 deep"),
        ("CLAUDE.md", lambda n: "- " * n + "*a*", "more than 64 deep"),
        (JSON, lambda n: '{"a":' * n + "1" + "}" * n, "more than 64 levels"),
        (YAML, lambda n: "{a: " * n + "1" + "}" * n, "more than 64 levels"),
        ("pyproject.toml", lambda n: "a." * (n - 1) + "a = 1", "passed over"),
        ("pyproject.toml", lambda n: "x = {" + "'a' . " * (n - 1) + "a = 1}", "passed over"),
        ("pom.xml", lambda n: "<a>" * n + "</a>" * n, "passed over"),
    ],
)
def test_nesting(path, nested, words):
    assert problem_of(path, nested(64)) == ""
    assert words in problem_of(path, nested(65))


@pytest.mark.parametrize("text", ["[" + "a." * 100_000 + "a]", "a = " + "[" * 100_000], ids=["key", "list"])
def test_settings_that_are_nested_too_deep(text):
    assert problem_of("stilltrue.toml", text) == "is nested more than 64 levels deep"


def test_padded_tables_are_refused_before_the_parser_runs_out_of_memory(monkeypatch):
    monkeypatch.setattr(blocks, "pyromark", None)
    assert "table cells" in problem_of("CLAUDE.md", ("|a" * 500 + "\n" + "|-" * 500 + "\n" + "a\n" * 500 + "\n") * 90)


def test_a_baseline_that_is_too_large_stops_the_check(tmp_path):
    snapshot = snapshot_of(tmp_path, "--- .stilltrue/baseline.jsonl\n" + " " * (MAX_FILE_BYTES + 1) + "{}")
    with pytest.raises(StilltrueError, match=r"baseline\.jsonl is larger than the limit of 2 MiB"):
        require_records(snapshot)


def test_a_transcripts_record_with_too_many_values_is_not_parsed(monkeypatch):
    monkeypatch.setattr(records, "MOST_VALUES", LOW)
    assert records.parse(str([1] * LOW)) == [1] * LOW
    assert records.parse(str([1] * (LOW + 1))) is None


def test_nor_is_a_transcript_that_is_one_such_document(tmp_path, monkeypatch):
    monkeypatch.setattr(records, "MOST_VALUES", LOW)
    (tmp_path / "chat.json").write_text('[{"role": "user", "content": "hello"}' + ", 1" * LOW + "]")
    chat = transcript.Transcript(tmp_path / "chat.json")
    assert (list(chat.events()), "values, and was not read" in chat.problem) == ([], True)


@pytest.mark.parametrize(("lines", "problem"), [(LOW, ""), (LOW + 1, "The file has more than 20 lines")])
def test_a_pasted_chat(tmp_path, monkeypatch, lines, problem):
    monkeypatch.setattr(transcript, "MOST_CHAT_LINES", LOW)
    (tmp_path / "chat.md").write_text("User: hello\n" * lines)
    chat = transcript.Transcript(tmp_path / "chat.md")
    assert (bool(list(chat.events())), chat.problem.partition(",")[0]) == (not problem, problem)
