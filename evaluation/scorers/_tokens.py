"""Contexts and choices as tokens, split where lm-evaluation-harness splits them."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import TemplateError

from evaluation.scorers._interface import Question, ScorerError

Tokens = tuple[int, ...]


class Encoded(NamedTuple):
    context: Tokens
    choices: tuple[Tokens, ...]

    @property
    def longest_input(self) -> int:
        """A choice's last token is predicted but never read."""
        return len(self.context) + max(map(len, self.choices)) - 1

    @property
    def packed_length(self) -> int:
        """How many tokens are read if all the choices share one reading of the context."""
        return len(self.context) + sum(len(choice) - 1 for choice in self.choices)


def common_start(rows: Sequence[Tokens]) -> Tokens:
    """The tokens that all the rows start with."""
    # In sorted order, what the first and the last share is shared by all between them.
    first = min(rows)
    last = max(rows)
    for index, token in enumerate(first):
        if token != last[index]:
            return first[:index]
    return first


class Encoder:
    def __init__(self, name: str, tokenizer: Any) -> None:
        self._name = name
        self._tokenizer = tokenizer
        # What the tokenizer puts before a text. What it puts after would end up between context and choice.
        marked = tokenizer("a", add_special_tokens=True)["input_ids"]
        bare = tokenizer("a", add_special_tokens=False)["input_ids"]
        self._opening = tuple(marked[: marked.index(bare[0])])

    def prefix(self, text: str, *, chat: bool) -> Tokens:
        """The last of these tokens may differ from a context's, where the text that follows merges with them."""
        if not text:
            return ()
        if chat:
            text = self._as_message(text)
        return self._encode([text])[0]

    def question(self, question: Question, *, chat: bool) -> Encoded:
        context = question.context
        choices = question.choices
        if not choices:
            raise ScorerError(f"{self._name} is a causal language model, which needs a prompt with choices.")
        if chat:
            context = self._as_message(context)
            choices = tuple(choice.removeprefix(" ") for choice in choices)
        # Whitespace that ends the context belongs to the choice, whose first token usually absorbs it.
        start, *wholes = self._encode([context.rstrip(), *(context + choice for choice in choices)])
        endings = tuple(whole[len(start) :] for whole in wholes)
        for choice, ending in zip(choices, endings, strict=True):
            if not ending:
                raise ScorerError(f'The choice "{choice}" adds no token to its context; reword the prompt.')
        return Encoded(start or self._empty_context(), endings)

    def _encode(self, texts: list[str]) -> list[Tokens]:
        rows = self._tokenizer(texts, add_special_tokens=False, return_attention_mask=False)["input_ids"]
        # A chat template may have written the BOS already.
        opening = self._opening
        return [row if row[: len(opening)] == opening else opening + row for row in map(tuple, rows)]

    def _empty_context(self) -> Tokens:
        for token in (self._tokenizer.bos_token_id, self._tokenizer.eos_token_id):
            if token is not None:
                return (token,)
        raise ScorerError(f"{self._name} cannot score a choice that has no context; reword the prompt.")

    def _as_message(self, text: str) -> str:
        if not self._tokenizer.chat_template:
            raise ScorerError(f"{self._name} has no chat template; run it without one.")
        try:
            return self._tokenizer.apply_chat_template(
                [{"role": "user", "content": text}], tokenize=False, add_generation_prompt=True
            )
        except (TemplateError, ValueError) as error:
            raise ScorerError(
                f"The chat template of {self._name} failed ({error}); run it without one."
            ) from error
