"""SOMO: whether a noun or a verb was replaced by another that counting cannot tell from it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import pairwise
from random import Random
from typing import NamedTuple

from evaluation.probing.building._sampling import Draft, alter_half
from evaluation.probing.building._selection import fingerprint
from evaluation.probing.building._texts import Text
from evaluation.probing.building._tokenizer import is_alphabetic
from evaluation.probing.tasks import ProbingError

_END = ""
_SHORTEST = 3
_TRIES = 20  # for each word; a bound keeps the time in step with the corpus


class _Kind(NamedTuple):
    tag: str
    inflection: str
    capitals: tuple[bool, bool]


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
            if (changed := fingerprint(tokens)) not in taken:
                taken.add(changed)
                changes.append((text, tokens))
                break
        else:
            draft.dropped["no noun or verb with a replacement of like frequency"] += 1
    draft.groups = alter_half(changes, label="C", random=random)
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
        words = _lowered(text)
        places = [at for at in range(1, len(text.tokens)) if self._is_replaceable(text, at)]
        random.shuffle(places)
        for at in places:
            for form in self._replacements(
                self._kinds[text.tokens[at]], *words[at - 1 : at + 2], random=random
            ):
                if form.lower() not in words:
                    yield (*text.tokens[:at], form, *text.tokens[at + 1 :])

    def _is_replaceable(self, text: Text, at: int) -> bool:
        # Spelling does not tell which of the two articles a word takes: "an hour", "a unit".
        return (
            text.tokens[at] in self._kinds
            and self._kinds[text.tokens[at]] == _kind(text, at)
            and text.tokens[at - 1].lower() not in ("a", "an")
            and text.is_free_word(at)
        )

    def _replacements(
        self, kind: _Kind, left: str, word: str, right: str, *, random: Random
    ) -> Iterator[str]:
        # This very use is not counted, or only untouched texts would hold words and bigrams seen once.
        key = (kind, _band(self._counts[word] - 1))
        bands = _band(self._bigrams[left, word] - 1), _band(self._bigrams[word, right] - 1)
        forms = min(
            self._forms.get((*key, "after", left, bands[0]) if bands[0] else key, []),
            self._forms.get((*key, "before", right, bands[1]) if bands[1] else key, []),
            key=len,
        )
        for form in random.sample(forms, min(len(forms), _TRIES)):
            other = form.lower()
            if (_band(self._bigrams[left, other]), _band(self._bigrams[other, right])) == bands:
                yield form


def _usual_kinds(texts: Sequence[Text]) -> dict[str, _Kind]:
    """The forms that are a whole noun or verb of one kind in more than half of their uses."""
    uses = Counter(token for text in texts for token in text.tokens)
    as_kind = Counter(
        (token, _kind(text, at))
        for text in texts
        for at, token in enumerate(text.tokens)
        if text.tags[at] in ("NOUN", "VERB") and text.is_free_word(at)
    )
    return {
        form: kind
        for (form, kind), count in as_kind.items()
        if 2 * count > uses[form] and len(form) >= _SHORTEST and is_alphabetic(form)
    }


def _kind(text: Text, at: int) -> _Kind:
    token = text.tokens[at]
    return _Kind(text.tags[at], text.inflections[at], (token[0].isupper(), token[1:] != token[1:].lower()))


def _lowered(text: Text) -> list[str]:
    return [*map(str.lower, text.tokens), _END]


def _band(count: int) -> int:
    """The same for 2–3, for 4–7, for 8–15 and so on."""
    return count.bit_length()
