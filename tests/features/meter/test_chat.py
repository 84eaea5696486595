import pytest

from stilltrue.claims.lexicon import load_lexicon
from stilltrue.features.meter.chat import decisions_in
from stilltrue.text.masking import mask
from stilltrue.transcripts.excerpts import excerpt


def decisions(prompt):
    return [decision.text for decision in decisions_in(prompt, 1, load_lexicon())]


@pytest.mark.parametrize(
    "sentence",
    [
        "Let's use Postgres for the orders.",
        "We decided to keep prices in cents.",
        "From now on every endpoint returns JSON.",
        "Don't use axios.",
        "Use `Money` instead of floats.",
        "Never edit the existing migrations.",
        "Decision: page size is A4.",
        "call it `formatPrice`, not `priceFormat`",
        "We'll go with server-side rendering.",
    ],
)
def test_a_decision_is_picked_out(sentence):
    assert decisions(f"Thanks, that works. OK, so {sentence}\nNow fix the header.") == [sentence]


@pytest.mark.parametrize(
    "prompt",
    [
        "Should we use Postgres?",
        "Maybe we'll use Redis later.",
        "Use grep to find the callers.",
        "Use the second one, not the first.",
        "Let's go with that.",
        "Let's go with option 2.",
        "Never mind, carry on.",
        "Always fails on CI.",
        "Use next week's data.",
        "If it is slow, switch to Redis.",
        "The README says:\n> Always use pnpm.\n```\nNever commit this file\n```",
    ],
)
def test_other_talk_is_not(prompt):
    assert decisions(prompt) == []


@pytest.mark.parametrize(
    ("before", "secret", "after"),
    [
        ("the key ", "sk-" + "ant-api03-Zx9Qw8Er7Ty6Ui5Op4", " for staging"),
        ("with ", "ghp_" + "a1B2c3D4e5F6g7H8i9J0k1", ""),
        ("id ", "AKIA" + "ABCDEFGHIJKLMNOP", ""),
        ("postgres://app:", "p@ss.word", "@db/shop"),
        ("DB_PASSWORD=", "swordfish", " in prod"),
        ('"api_key": "', "open sesame", '"'),
        ("the password is ", "hunter2", "."),
        ("the admin password is ", "swordfish", "."),
        ("password: ", "swordfish", ""),
        ("Authorization: Bearer ", "abc123.def456", ""),
        ("sign with ", "9f86d081884c7d659a2feaa0c55ad015", ""),
        ("", "-----BEGIN RSA " + "PRIVATE KEY-----\nMIIE\n-----END RSA PRIVATE KEY-----", " ok"),
    ],
)
def test_a_secret_is_masked(before, secret, after):
    assert mask(before + secret + after) == f"{before}[secret]{after}"


@pytest.mark.parametrize(
    "text",
    [
        "The token is refreshed hourly, and the password is hashed with argon2.",
        "Keep src/components/v2/CheckoutSummaryPanel.tsx and migrations/0042_add_order_totals.py",
        "The password is required.",
        "Use sk-learn-compatible estimators at https://example.com:8080/a",
        "API_KEY=$STRIPE_KEY, with a token limit of 4000",
    ],
)
def test_ordinary_text_is_left_alone(text):
    assert mask(text) == text


def test_a_decision_comes_masked():
    assert decisions("We'll use Redis at redis://:s3cret@cache.") == ["We'll use Redis at redis://:[secret]@cache."]


def test_an_excerpt_is_one_printable_line_around_the_term():
    assert excerpt("a\x1b[31m\nb\ud800") == "a [31m b"
    assert "httpx" in excerpt("word " * 100 + "httpx" + " word" * 100, around="httpx")
