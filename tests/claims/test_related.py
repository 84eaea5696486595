from stilltrue.claims.related import Related

TEXTS = [
    "The app retries the upload three times.",
    "Prices go through formatCurrency.",
    "The app is blue.",
    "缓存使用内存数据库",
    "The app logs to a file.",
]


def best(query, limit=1):
    return Related(TEXTS, str).to(query, limit)


def test_a_rare_word_outweighs_common_ones_whatever_its_ending():
    assert best("the app stops uploading") == [TEXTS[0]]


def test_an_identifier_matches_whole_and_in_parts():
    assert best("currency") == best("format_currency") == best("formatCurrency") == [TEXTS[1]]


def test_text_without_spaces_matches_in_pairs():
    assert best("不再使用缓存") == [TEXTS[3]]


def test_what_shares_no_word_is_not_related():
    assert best("bats", 5) == Related([], str).to("bats") == []
