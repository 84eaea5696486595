"""Figures with their units."""

import pytest

from stilltrue.language.amounts import amount_at
from stilltrue.language.words import words_of


@pytest.mark.parametrize(
    ("text", "value", "dimension"), [("wait half an hour", 1800, "time"), ("step 0a", 0, "a"), ("step 2a", 2, "a")]
)
def test_an_article_is_passed_over_only_as_a_word_of_its_own(text, value, dimension):
    amount = amount_at(words_of(text), 1)
    assert (amount.value, amount.dimension) == (value, dimension)
