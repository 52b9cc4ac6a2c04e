"""A lead's Markdown as HTML, at a bounded cost.

A short text can stand for a vast page: each use of a reference link repeats its address, and each row of a table
is filled up to the width of its header.
"""

from functools import lru_cache

from django.utils.html import linebreaks
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt
from markdown_it.rules_block import StateBlock
from markdown_it.rules_core import StateCore
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token

_LONGEST_TEXT = 300_000  # characters; a stored manual may be longer than a new one can be
_MOST_LINK_CHARACTERS = 1_000_000
_MOST_BLOCK_TOKENS = 60_000  # a table's cell is three
_MOST_STEPS = 300_000  # of the parser; prose takes about one for ten characters


class _TooCostly(Exception):
    pass


class _BlockTokens(list[Token]):
    def append(self, token: Token) -> None:
        if len(self) >= _MOST_BLOCK_TOKENS:
            raise _TooCostly
        super().append(token)


def _limit_tokens(state: StateCore) -> None:
    state.tokens = _BlockTokens()


def _count_step(state: StateBlock | StateInline, *_where: object) -> bool:
    """A rule that is tried first wherever the parser stands, and never matches."""
    state.env["steps"] += 1
    if state.env["steps"] > _MOST_STEPS:
        raise _TooCostly
    return False


# With HTML off, markdown-it escapes every tag and refuses script links. An image would call another host.
_MARKDOWN = MarkdownIt("commonmark", {"html": False}).enable("table").disable("image")
_MARKDOWN.core.ruler.before("block", "limit_tokens", _limit_tokens)
_MARKDOWN.block.ruler.before(
    "table", "count", _count_step, {"alt": ["paragraph", "reference", "blockquote", "list"]}
)
_MARKDOWN.inline.ruler.before("text", "count", _count_step)


def render_markdown(text: str) -> SafeString:
    """A text that costs too much to format is shown whole, as it was typed."""
    html = _html(text)
    return mark_safe(linebreaks(text, autoescape=True) if html is None else html)


def can_be_rendered(text: str) -> bool:
    return _html(text) is not None


@lru_cache(maxsize=16)
def _html(text: str) -> str | None:
    if len(text) > _LONGEST_TEXT:
        return None
    environment = {"steps": 0}
    try:
        tokens = _MARKDOWN.parse(text, environment)
    except _TooCostly:
        return None
    # Until they are rendered, all uses of a reference share one address and one title.
    inline = (child for token in tokens for child in token.children or ())
    attributes = (str(value) for token in inline for value in token.attrs.values())
    if sum(map(len, attributes)) > _MOST_LINK_CHARACTERS:
        return None
    return _MARKDOWN.renderer.render(tokens, _MARKDOWN.options, environment)
