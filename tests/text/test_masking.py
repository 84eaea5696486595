import pytest

from stilltrue.text.document import Document, Span
from stilltrue.text.masking import mask, mask_quote
from tests.support.secrets import FORMS, clear, hidden


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("form", FORMS)
def test_a_secret_is_masked_and_nothing_else(form, line_end):
    form = form.replace("\n", line_end)
    assert mask(clear(form)) == hidden(form)
    assert mask(hidden(form)) == hidden(form)


@pytest.mark.parametrize(
    "text",
    [
        "**Password**: hashed with argon2id, never logged",
        "Password: at least 12 characters",
        "Forgot password: sends an email with a link",
        "The password is required, and the token is refreshed hourly.",
        "**API key:** `STRIPE_API_KEY` in `.env`",
        "API key: stored in the vault",
        "Token: JWT, signed with RS256",
        "Key: `user:123:cart`",
        "First pass: lint. Second pass: tests.",
        "Pass: 120, fail: 0. These must pass: lint",
        "Pass `timeout` to the client. Pin `react` to 18.",
        "Pin `react@18.2.0`, and pin to `v1.2.3`.",
        "The relay is on pin 13, so RELAY_PIN=13. Pin 2026-01-05 as the date.",
        "DB_PASSWORD=${DB_PASSWORD} API_KEY=<your key> JWT_SECRET=... max_token=4000",
        "const apiKey = process.env.API_KEY; connect(password=password)",
        "password: string;",
        "**Where do credentials live?** The token *values* differ. OPENAI_API_KEY=sk-...",
        "| Result | Test |\n|---|---|\n| PASS | test_e2e.py: all |",
        "Secret: `config/secrets.yml`",
        "| Token | Value |\n|---|---|\n| `gray-500` | #6b7280 |",
        "| Field | Type |\n|---|---|\n| password | string |",
        "| Route | Password |\n|---|---|\n| /admin | required |",
        "Run `mysql -u root -p shop`, `mkdir -p build` and `docker run -p 8080:80 -u 1000:1000 mongo`.",
        "Login: email / password form",
        "Fixed in commit 9f86d081884c7d659a2feaa0c55ad015a3bf4f1b.",
        "See http://localhost:3000/@bob and git@shop.test:shop/api.git",
        "A key file opens with BEGIN PRIVATE KEY.\n\nNever commit one.",
    ],
)
def test_ordinary_notes_are_left_alone(text):
    assert mask(text) == text


@pytest.mark.parametrize("label", ["PASSWORD: ", "Apı Key: ", "APİ_KEY=", "ПАРОЛЬ: ", "Authorization: BEARER "])
def test_a_label_in_any_letter_case_after_letters_that_grow_in_lower_case(label):
    assert mask(f"İİİ, İzmir\n{label}hunter22x9") == f"İİİ, İzmir\n{label}[secret]"


@pytest.mark.parametrize("secret", ["wickedspeed", "my.own.words", "yourself99", "$ecret123"])
@pytest.mark.parametrize("label", ["Password: ", "**API key**: ", "DB_PASS=", "token="])
def test_a_secret_that_looks_like_a_word_or_a_name(label, secret):
    assert mask(label + secret) == f"{label}[secret]"


@pytest.mark.parametrize(
    "form",
    [
        "pass: «hunter2»",
        "pass: «swordfish»",
        "- User: dana\n- **Pass:** «swordfish»",
        "user: dana, pass: `«swordfish»`",
        "user: dana pass: «swordfish» host: db",
        "pass `«s3cr3t!»`",
        "Pass `«hunter2»` to the client",
        "Pass `«admin@1.2.3»`",
        "Pin `«s3cr3t!»`",
        "Pin `«admin@123»`",
        "Pin `«Adm1n@1.2»`",
        "Pin: `«admin@1.2.3»`",
        "PIN `«admin@1.2.3»`",
        "PIN «4821»",
        "Pin `«4821»` opens the door.",
        "**PIN:** «482193»",
        "The PIN for the test card is «4821».",
        "PIN code: «4821»",
        "CARD_PIN=«4821»",
        "unlock --pin «4821»",
        "| Card | PIN |\n|---|---|\n| test | «4821» |",
    ],
)
def test_a_secret_after_pass_or_pin(form):
    assert mask(clear(form)) == hidden(form)


@pytest.mark.parametrize(
    ("label", "form"),
    [
        ("Password: pass", "Never bypass the proxy, which passes the password on. Type «pass»."),
        ("Password: pass", "Staging has admin«pass», «pass»123 and by«pass»9."),
        ("Password: pass", "Run it with -p«pass»."),
        ("Password: pass\nOld password: bypass", "It was «bypass»."),
        ("Password: sword\nOld password: swordfish", "It was «swordfish», or my«sword»."),
        ("Password: compass", "Try en«compass»."),
        ("Password: hunter2\nOld password: secret", "Try «hunter2» or «secret»."),
    ],
)
def test_a_quote_hides_the_secrets_of_its_passage_and_no_ordinary_word(label, form):
    document = Document("NOTES.md", f"{label}\n\n{clear(form)}\n")
    assert mask_quote(clear(form), document.at(Span(0, len(document.text)))) == hidden(form)
