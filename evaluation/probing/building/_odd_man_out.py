"""SOMO: whether a noun or a verb was replaced by another that counting cannot tell from it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from evaluation.probing.building._sampling import Change, Draft, alter_half
from evaluation.probing.building._selection import fingerprint
from evaluation.probing.building._texts import Text
from evaluation.probing.building._tokenizer import is_alphabetic
from evaluation.probing.tasks import ProbingError

_END = ""  # the right neighbour of a text's last word
_SHORTEST = 3
_TRIES = 20  # for each word; a bound keeps the time in step with the corpus


class _Kind(NamedTuple):
    tag: str
    inflection: str
    starts_with_a_capital: bool
    has_later_capitals: bool


def draft_odd_man_out(texts: Sequence[Text], random: Random) -> Draft:
    tagged = [text for text in texts if text.tags]
    if not tagged:
        raise ProbingError(
            "No word has a part of speech. Fill the UPOS column, or give the corpus as plain text."
        )
    draft = Draft()
    draft.dropped["no parts of speech"] = len(texts) - len(tagged)
    lexicon = _Lexicon(tagged)
    taken = {fingerprint(text.tokens) for text in texts}
    changes = []
    for text in tagged:
        for tokens in lexicon.variants(text, random):
            changed = fingerprint(tokens)
            if changed not in taken:
                taken.add(changed)
                changes.append(Change(text, tokens))
                break
        else:
            draft.dropped["no noun or verb with a replacement of like frequency"] += 1
    draft.groups = alter_half(changes, label_name="C", random=random)
    return draft


class _Lexicon:
    """The corpus's nouns and verbs, by what a replacement must share with the word that it replaces."""

    def __init__(self, texts: Sequence[Text]) -> None:
        self._counts = Counter(token.lower() for text in texts for token in text.tokens)
        self._bigrams = Counter(pair for text in texts for pair in pairwise(_lowered(text)))
        self._kinds = _usual_kinds(texts)
        # By kind and frequency band, and again by those with a neighbour and the band of that bigram.
        self._forms: dict[tuple[object, ...], list[str]] = defaultdict(list)
        spellings = defaultdict(list)
        for form, kind in self._kinds.items():
            key = (kind, _band(self._counts[form.lower()]))
            self._forms[key].append(form)
            spellings[form.lower()].append((form, key))
        for (first, second), count in self._bigrams.items():
            for form, key in spellings.get(second, ()):
                self._forms[*key, "after", first, _band(count)].append(form)
            for form, key in spellings.get(first, ()):
                self._forms[*key, "before", second, _band(count)].append(form)

    def variants(self, text: Text, random: Random) -> Iterator[tuple[str, ...]]:
        """The text's tokens with one word replaced, in a random order."""
        words = _lowered(text)
        replaceable = [index for index in range(1, len(text.tokens)) if self._is_replaceable(text, index)]
        random.shuffle(replaceable)
        for index in replaceable:
            kind = self._kinds[text.tokens[index]]
            left, word, right = words[index - 1 : index + 2]
            for form in self._replacements(kind, left, word, right, random=random):
                if form.lower() not in words:
                    yield (*text.tokens[:index], form, *text.tokens[index + 1 :])

    def _is_replaceable(self, text: Text, index: int) -> bool:
        token = text.tokens[index]
        # Spelling does not tell which of the two articles a word takes: "an hour", "a unit".
        return (
            token in self._kinds
            and self._kinds[token] == _kind(text, index)
            and text.tokens[index - 1].lower() not in ("a", "an")
            and text.is_free_word(index)
        )

    def _replacements(
        self, kind: _Kind, left: str, word: str, right: str, *, random: Random
    ) -> Iterator[str]:
        # This very use is not counted, or only untouched texts would hold words and bigrams seen once.
        key = (kind, _band(self._counts[word] - 1))
        left_band = _band(self._bigrams[left, word] - 1)
        right_band = _band(self._bigrams[word, right] - 1)
        # Unseen bigrams are not listed, so on such a side any form of this kind and band may do.
        left_key = (*key, "after", left, left_band) if left_band else key
        right_key = (*key, "before", right, right_band) if right_band else key
        forms = min(self._forms.get(left_key, []), self._forms.get(right_key, []), key=len)
        for form in random.sample(forms, min(len(forms), _TRIES)):
            other = form.lower()
            fits_left = _band(self._bigrams[left, other]) == left_band
            if fits_left and _band(self._bigrams[other, right]) == right_band:
                yield form


def _usual_kinds(texts: Sequence[Text]) -> dict[str, _Kind]:
    """The forms that are a whole noun or verb of one kind in more than half of their uses."""
    uses = Counter(token for text in texts for token in text.tokens)
    uses_as_kind: Counter[tuple[str, _Kind]] = Counter()
    for text in texts:
        for index, token in enumerate(text.tokens):
            if text.tags[index] in ("NOUN", "VERB") and text.is_free_word(index):
                uses_as_kind[token, _kind(text, index)] += 1
    kinds = {}
    for (form, kind), count in uses_as_kind.items():
        if 2 * count > uses[form] and len(form) >= _SHORTEST and is_alphabetic(form):
            kinds[form] = kind
    return kinds


def _kind(text: Text, index: int) -> _Kind:
    token = text.tokens[index]
    has_later_capitals = token[1:] != token[1:].lower()
    return _Kind(text.tags[index], text.inflections[index], token[0].isupper(), has_later_capitals)


def _lowered(text: Text) -> list[str]:
    return [*map(str.lower, text.tokens), _END]


def _band(count: int) -> int:
    """The same for 2–3, for 4–7, for 8–15 and so on."""
    return count.bit_length()
