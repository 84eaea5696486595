import shutil
import signal
import socket
import ssl
import subprocess
import sys
import time

import pytest

from stilltrue.features.review import asking
from stilltrue.text.tokens import count_tokens
from tests.support.repos import build
from tests.support.reviews import (
    CONTACT,
    HANG_UP,
    LOGS,
    STALL,
    answer,
    completion,
    conflict,
    endpoint,
    many_notes,
    report,
    reviewed_findings,
    run,
)

GOOD, EMPTY = completion(answer(conflict())), completion(answer())


@pytest.fixture(autouse=True)
def _no_waiting(monkeypatch):
    monkeypatch.setattr(asking, "_WAITS", (0, 0))


def options(server):
    return "review", "--endpoint", server.url, "--model", "sage"


def test_it_announces_asks_once_and_stores(game, monkeypatch):
    monkeypatch.setenv("STILLTRUE_API_KEY", "made-up")
    with endpoint(GOOD) as server:
        done = run(*options(server))
        assert run(*options(server)).exit_code == 0
    (request,) = server.requests
    assert (request["path"], request["key"], request["model"]) == ("/v1/chat/completions", "Bearer made-up", "sage")
    assert "tools" not in request
    assert done.stderr.index("tokens in 1 question") < done.stderr.index("Question 1 of 1")
    assert "sage found 1 conflict. Every live entry is reviewed." in done.stdout
    assert len(reviewed_findings()) == 1


@pytest.mark.parametrize(
    "trouble",
    [
        (429, {"Retry-After": "0"}, {}),
        (429, {}, {"message": "Too many tokens, please wait"}),
        (503, {}, {}),
        (200, {}, {"error": {"code": 429, "message": "Slow down"}}),
        (200, {}, {"error": {"code": "rate_limit_exceeded", "message": "Slow down"}}),
        HANG_UP,
    ],
)
def test_passing_trouble_is_retried(game, trouble):
    with endpoint(trouble, trouble, GOOD) as server:
        assert len(report(*options(server))["findings"]) == 1


@pytest.mark.parametrize(
    ("trouble", "said", "requests"),
    [
        ((401, {}, {"error": {"message": "made-up is wrong"}}), "401: … is wrong. Check the key", 1),
        ((404, {}, {"error": "no such model"}), "404: no such model", 1),
        ((307, {"Location": "/elsewhere"}, {}), "307: Temporary Redirect. A redirect is not followed", 1),
        ((400, {}, [{"error": {"code": 400, "message": "No such region."}}]), "400: No such region.", 1),
        ((400, {}, {"object": "error", "message": "No such model"}), "400: No such model.", 1),
        ((404, {}, {"detail": "No such route"}), "404: No such route.", 1),
        ((422, {}, {"detail": [{"msg": "Field required"}]}), "422: Field required.", 1),
        ((404, {}, "<html>Lost</html>"), "404: Not Found.", 1),
        ((200, {}, {"error": {"code": 402, "message": "No credit"}}), "402: No credit.", 1),
        ((200, {}, {"choices": [{"error": {"message": "Broken"}}]}), "with an error: Broken.", 1),
        ((200, {}, {"choices": [{"message": {"content": None, "refusal": "Not this."}}]}), "declined: Not this.", 1),
        (completion([{"type": "refusal", "refusal": "Not this."}]), "declined: Not this.", 1),
        (completion(None, "content_filter"), "content filter", 1),
        (completion(None), "it is empty", 1),
        (completion("x" * 2**23), "far more than any answer", 1),
        ((400, {}, {"error": "prompt is too long"}), "Raise its context length", 1),
        ((429, {"Retry-After": "3600"}, {}), "asks to wait 3600 s", 1),
        ((500, {}, "oops"), "500", 3),
        ((200, {}, {"hello": 1}), "no chat completion", 1),
        (completion("I would rather not."), "no review", 1),
    ],
)
def test_lasting_trouble_is_explained_and_writes_nothing(game, monkeypatch, trouble, said, requests):
    monkeypatch.setenv("STILLTRUE_API_KEY", "made-up")
    with endpoint(trouble) as server:
        assert said in str(run(*options(server)).exception)
    assert len(server.requests) == requests
    assert not (game / ".stilltrue").exists()


def test_a_server_that_is_down(game):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))  # held, so that no other test's server gets the port
        url = f"http://127.0.0.1:{deaf.getsockname()[1]}/v1"
        assert "Cannot reach" in str(run("review", "--endpoint", url, "--model", "sage").exception)


def test_a_server_that_never_shakes_hands_is_not_waited_for(game, monkeypatch):
    monkeypatch.setattr("stilltrue.features.review.models.endpoint._CONNECT_SECONDS", 0.05)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        url = f"https://127.0.0.1:{silent.getsockname()[1]}/v1"
        assert "starts with http://" in str(run("review", "--endpoint", url, "--model", "sage").exception)


@pytest.mark.skipif(sys.platform != "linux" or not shutil.which("openssl"), reason="needs OpenSSL's own store")
def test_an_https_server_is_sent_nothing_until_its_certificate_is_trusted(game, tmp_path, monkeypatch):
    pem = tmp_path / "server.pem"
    request = "req -x509 -nodes -newkey ed25519 -subj /CN=sage -addext subjectAltName=IP:127.0.0.1"
    subprocess.run(["openssl", *request.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with endpoint(GOOD, tls=tls) as server:
        assert "certificate" in str(run(*options(server)).exception)
        assert server.requests == []
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        assert len(report(*options(server))["findings"]) == 1


@pytest.mark.parametrize("url", ["localhost:11434", "file:///notes", "http://127.0.0.1:port", "http://me:pw@127.0.0.1"])
def test_what_is_no_address(game, url):
    assert "must be an address" in str(run("review", "--endpoint", url, "--model", "sage").exception)


@pytest.mark.parametrize(
    "trouble",
    [
        completion("{", "length"),
        completion(answer(conflict())[:-20]),
        completion([{"type": "thinking", "text": answer()}]),
    ],
)
def test_too_much_is_asked_again_in_halves(game, trouble):
    with endpoint(trouble, GOOD) as server:
        told = report(*options(server))
    assert (told["answers"], told["unreviewed"], len(told["findings"])) == (2, 0, 1)


def sizes(server):
    return [count_tokens(request["messages"][0]["content"]) for request in server.requests]


@pytest.mark.parametrize(
    "trouble",
    [
        completion("{", "length"),
        (413, {}, {}),
        (400, {}, {"error": {"message": "prompt is too long: 9000 tokens > 8192 maximum"}}),
        (400, {}, {"error": {"message": "Shorten it.", "code": "context_length_exceeded"}}),
        (400, {}, [{"error": {"message": "The input token count exceeds the maximum number of tokens allowed."}}]),
        (429, {}, {"error": {"message": "Request too large for sage", "code": "rate_limit_exceeded"}}),
        (500, {}, {"error": {"message": "Context size has been exceeded."}}),
    ],
)
def test_the_parts_of_a_large_question_are_half_its_size(root, trouble):
    build(root, many_notes(160))
    with endpoint(trouble, EMPTY) as server:
        assert report(*options(server))["unreviewed"] == 0
    first, *rest = sizes(server)
    assert max(rest) <= first / 2


def test_a_question_is_halved_until_it_fits(root):
    build(root, many_notes(200))
    too_long = 400, {}, {"error": "over the context length"}
    with endpoint(too_long, too_long, EMPTY) as server:
        assert report(*options(server))["unreviewed"] == 0
    first, second, *rest = sizes(server)
    assert first > second > 3000 >= max(rest)


def test_an_answer_in_chunks_is_joined(game):
    text = answer(conflict())
    chunks = [{"type": "thinking", "thinking": []}, *({"type": "text", "text": part} for part in (text[:9], text[9:]))]
    with endpoint(completion(chunks)) as server:
        assert len(report(*options(server))["findings"]) == 1


def test_a_declined_question_does_not_end_the_review(root):
    build(root, many_notes(60))
    with endpoint(completion(None, "content_filter"), EMPTY) as server:
        told = report(*options(server), "--tokens", "3000")
    assert told["answers"] == len(server.requests) - 1 > 0
    assert told["unreviewed"] > 0


def test_plain_http_goes_through_no_proxy(game, monkeypatch):
    with endpoint(GOOD) as server, endpoint(GOOD) as proxy:
        for name in ("HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"):
            monkeypatch.setenv(name, proxy.url.removesuffix("/v1"))
        assert report(*options(server))["answers"] == 1
    assert (len(server.requests), proxy.requests) == (1, [])


def test_https_goes_through_the_proxy(game, monkeypatch):
    with endpoint(GOOD) as server, endpoint(GOOD) as proxy:
        monkeypatch.setenv("HTTPS_PROXY", f"127.0.0.1:{proxy.server_port}")
        done = run("review", "--endpoint", server.url.replace("http", "https"), "--model", "sage")
    assert "Unsupported method ('CONNECT')" in str(done.exception)


def test_a_server_that_stalls_is_given_up_on(game):
    with endpoint(STALL) as server:
        assert "did not answer within 0.1 s" in str(run(*options(server), "--timeout", "0.1").exception)


def test_invented_quotes_are_dropped(game):
    with endpoint(completion(answer(conflict(), conflict(CONTACT | {"quote": "gems explode"})))) as server:
        assert "Dropped: 1 with a quote that is not in the notes" in run(*options(server)).stdout
    assert len(reviewed_findings()) == 1


def test_a_server_that_silently_cuts_the_question_is_caught(root):
    build(root, many_notes(120))
    with endpoint(completion(answer(), usage={"prompt_tokens": 2048})) as server:
        assert "read only 2,048 tokens" in str(run(*options(server)).exception)


def test_finished_batches_are_kept_and_the_rest_is_resumed(root):
    build(root, many_notes(60))
    with endpoint(EMPTY, (403, {}, {})) as server:
        first = report(*options(server), "--tokens", "3000")
    assert first["answers"] == 1
    assert 0 < first["unreviewed"] < 120
    with endpoint(EMPTY) as server:
        done = run(*options(server))
    assert f"on {first['unreviewed']} entries" in done.stderr
    assert "Every live entry is reviewed" in done.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_keeps_what_has_finished(root):
    build(root, many_notes(60))
    with endpoint(EMPTY, STALL) as server:
        command = [sys.executable, "-m", "stilltrue", *options(server), "--tokens", "3000"]
        process = subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            text=True,
            preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
        )
        while len(server.requests) < 2 and process.poll() is None:
            time.sleep(0.02)
        process.send_signal(signal.SIGINT)
        assert "cancelled. 1 answer kept" in process.communicate()[1]
    assert process.returncode == 2
    assert (root / ".stilltrue/reviewed.jsonl").exists()


@pytest.mark.parametrize(("typed", "requests", "added"), [("n\n", 0, False), ("y\n\n", 1, False), ("y\ny\n", 1, True)])
def test_a_terminal_is_asked_before_sending_and_before_a_check_is_added(game, monkeypatch, typed, requests, added):
    monkeypatch.setattr("stilltrue.cli.commands.review._is_interactive", lambda: True)
    with endpoint(completion(answer(checks=[{"decision": LOGS, "forbid": "console.log"}]))) as server:
        assert run(*options(server), stdin=typed).exit_code == 0
    assert len(server.requests) == requests
    assert ("check:" in (game / "CLAUDE.md").read_text()) == added


@pytest.mark.parametrize("subjects", [70, 130])
def test_a_question_that_was_read_in_part_is_asked_again_in_parts_that_fit(root, subjects):
    build(root, many_notes(subjects))
    with endpoint(completion(answer(), usage={"prompt_tokens": 4096}), EMPTY) as server:
        assert report(*options(server))["unreviewed"] == 0
    first, *rest = sizes(server)
    assert 4096 < first < 8192
    assert len(rest) > 1
    assert max(rest) <= 3072


def test_a_question_that_was_read_in_part_counts_for_nothing(root):
    build(root, many_notes(130))
    with endpoint(completion(answer(), usage={"prompt_tokens": 4096}), (403, {}, {})) as server:
        assert report(*options(server))["unreviewed"] == 260


@pytest.mark.parametrize("share", [0.9, 1.2])
def test_another_tokenizers_count_is_no_cut(game, share):
    read = int(report("review")["tokens"] * share)
    with endpoint(completion(answer(), usage={"prompt_tokens": read})) as server:
        assert report(*options(server))["unreviewed"] == 0
    assert len(server.requests) == 1


@pytest.mark.parametrize("text", [f"So far {answer()} but wait.</think>\n", f"<think>So far {answer()} but wait"])
def test_reasoning_is_no_answer(game, text):
    with endpoint(completion(text)) as server:
        outcome = report(*options(server))
    assert (outcome["answers"], outcome["unreviewed"] > 0, len(server.requests) > 1) == (0, True, True)


def test_the_answer_after_reasoning_counts_even_if_it_quotes_a_tag(game):
    with endpoint(completion(f"{answer()}</think>{answer(conflict(reason='One says </think>.'))}")) as server:
        assert len(report(*options(server))["findings"]) == 1


def test_the_question_is_no_answer(game):
    question = run("review", "--prompt").stdout
    assert "it is the question" in str(run("review", "--answer", "-", stdin=question).exception)
