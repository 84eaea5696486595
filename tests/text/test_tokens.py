import pytest

from stilltrue.text import tokens
from stilltrue.text.tokens import count_tokens


@pytest.mark.parametrize(("text", "count"), [("", 0), ("hello world", 2), ("tiktoken is great!", 6)])
def test_counts_as_o200k_base_does(text, count):
    assert count_tokens(text) == count


def test_a_special_token_is_ordinary_text():
    assert count_tokens("<|endoftext|>") > 1


def test_a_lone_surrogate_and_a_long_run_are_counted():
    assert count_tokens("a\ud800b") >= 2
    assert 1_000 < count_tokens(" " * 1_000_000) < 20_000


def test_cutting_into_chunks_does_not_change_the_count():
    text = "def price(order):\n    return sum(line.total for line in order)  # größe 日本語\n\n" * 900
    assert count_tokens(text) == len(tokens._encoding().encode_ordinary(text))
