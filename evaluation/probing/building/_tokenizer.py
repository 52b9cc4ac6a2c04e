"""Splitting noisy text into tokens, with mentions, hashtags, links and emoji kept whole."""

import sys
from functools import lru_cache

import regex

_KEYCAP = r"[0-9\#*]\ufe0f?\u20e3"
_ENDS_A_WORD = rf"{_KEYCAP}|\p{{Extended_Pictographic}}|(?i:https?://)"  # often with no space before them
_LETTER = rf"(?:(?!{_ENDS_A_WORD})[\p{{L}}\p{{N}}_][\p{{M}}\u200c\u200d\u00ad]*)"
_IN_LINK = r"""[^<>"“”„…()\u3001-\u3011\p{Extended_Pictographic}\p{Regional_Indicator}]"""
_PATH = rf"(?:{_IN_LINK}|\({_IN_LINK}*\))+(?<![.,;:!?'’»\]])"
_HOST = r"(?:[A-Za-z0-9-]{1,63}\.){1,5}"
_LINK = rf"""
    (?i:https?://|www\.){_PATH}
  | {_HOST}[a-z]{{2,6}}/{_PATH}
  | (?:[\w.+-]{{1,64}}@{_HOST}[a-z]{{2,12}}|{_HOST}(?:com|org|net|edu|gov))\b
"""
_TOKEN = regex.compile(
    rf"""
    {_KEYCAP}
  | {_LINK}
  | [@＠]{_LETTER}+(?:@{_HOST}[a-z]{{2,12}}\b)?
  | [\#＃]{_LETTER}+
  | &(?:[a-z]{{2,6}}|\#[0-9]{{1,7}});           # as in &amp;
  | (?:[:;=]['-]?(?:\)+|\(+|[DPpO/|*])|</?3+)(?!\w)   # emoticons
  | (?:\p{{L}}\.){{2,}}(?!\w)                   # as in U.S.
  | {_LETTER}+(?:(?:['’-]|(?<=\d)[.,:/](?=\d)){_LETTER}+)*
  | [.!?…]+ | -+
  | \X                                          # one character as a reader sees it: a flag, a family
    """,
    regex.VERBOSE,
)
# Corpora that hide their links write URL, often with a number.
_ADDRESS = regex.compile(rf"[@＠]\w+ | (?:RT|URL\d*|HTTPURL)$ | {_LINK}", regex.VERBOSE)
_CLITIC = r"(?i:n['’]t|['’](?:s|re|ve|ll|d|m))"
_WITH_CLITIC = regex.compile(rf"([\w-]+?)({_CLITIC})")
_CLITIC_ALONE = regex.compile(rf"{_CLITIC}|(?i:nt)")
_INVISIBLE = regex.compile(r"[\p{Cc}\p{Cf}\p{Variation_Selector}]+")
_ALPHABETIC = regex.compile(r"\p{L}[\p{L}\p{M}]*")
_REMEMBERED = 1 << 16


def tokenize(line: str, *, english: bool) -> tuple[str, ...]:
    """English clitics are split off ("do n't"), as treebanks and the parsers trained on them have it."""
    return tuple(token for chunk in line.split() for token in _split(chunk, english))


@lru_cache(_REMEMBERED)
def is_address(token: str) -> bool:
    """Whether this is a mention, a link or "RT": what changes when a text is passed on."""
    return bool(_ADDRESS.match(token))


def is_word(token: str) -> bool:
    return token[0].isalnum() and "\u20e3" not in token and not is_address(token)


@lru_cache(_REMEMBERED)
def is_clitic(token: str) -> bool:
    return bool(_CLITIC_ALONE.fullmatch(token))


def is_alphabetic(token: str) -> bool:
    """Unlike `str.isalpha`, this accepts scripts that write vowels as combining marks."""
    return token.isalpha() or bool(_ALPHABETIC.fullmatch(token))


@lru_cache(_REMEMBERED)
def _split(chunk: str, english: bool) -> tuple[str, ...]:
    tokens: list[str] = []
    for token in _TOKEN.findall(chunk):
        with_clitic = _WITH_CLITIC.fullmatch(token) if english else None
        if with_clitic:
            tokens += with_clitic.groups()
        elif english and _ends_a_clitic(token, earlier=tokens):
            tokens[-1] += token
        elif not _INVISIBLE.fullmatch(token):
            tokens.append(token)
    return tuple(map(sys.intern, tokens))


def _ends_a_clitic(token: str, *, earlier: list[str]) -> bool:
    """Whether this token and an apostrophe before it are the clitic of a mention or a hashtag, as in "@ann's"."""
    if len(earlier) < 2 or earlier[-1] not in ("'", "’"):
        return False
    host, apostrophe = earlier[-2:]
    return host[-1].isalnum() and is_clitic(apostrophe + token)
