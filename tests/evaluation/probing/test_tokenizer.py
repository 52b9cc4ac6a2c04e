import pytest

from evaluation.probing.building._tokenizer import tokenize


@pytest.mark.parametrize(
    ("line", "tokens"),
    [
        ("Wow,really?!  Yes...", "Wow , really ?! Yes ..."),
        ("@ann_1's cat:@bob", "@ann_1 's cat : @bob"),
        ("#no_1#žltá!", "#no_1 #žltá !"),
        ("(see https://example.com/a_(b)?c=1#d).", "( see https://example.com/a_(b)?c=1#d ) ."),
        (
            "newshttps://example.com/x #taghttp://example.com",
            "news https://example.com/x #tag http://example.com",
        ),
        ("【https://example.com/x】#tag", "【 https://example.com/x 】 #tag"),
        ("www.example.com, ann@example.org!", "www.example.com , ann@example.org !"),
        ("hi👩‍👩‍👧🇸🇰👍🏽❤️1️⃣ok", "hi 👩‍👩‍👧 🇸🇰 👍🏽 ❤️ 1️⃣ ok"),
        ("https://example.com/a😀", "https://example.com/a 😀"),
        ("fine :-) <3 &amp; you", "fine :-) <3 &amp; you"),
        ("U.S. one-sided $1,250.50 at 3:30", "U.S. one-sided $ 1,250.50 at 3:30"),
        ("I don't, she’ll", "I do n't , she ’ll"),
        ("नमस्ते दुनिया", "नमस्ते दुनिया"),
        ("a\u00a0b\tc \u200b d", "a b c d"),
    ],
)
def test_noisy_text_is_cut_where_a_reader_would_cut_it(line, tokens):
    assert tokenize(line, english=True) == tuple(tokens.split(" "))


def test_clitics_are_split_in_english_only():
    assert tokenize("twee auto's", english=False) == ("twee", "auto's")
