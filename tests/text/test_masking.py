import pytest

from stilltrue.text.masking import mask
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
