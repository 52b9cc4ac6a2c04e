"""Tags and trees for texts that came without, from spaCy."""

import shlex
import sys
from collections.abc import Iterator, Sequence
from pathlib import Path

from evaluation.probing.building._texts import Text, tree_depth
from evaluation.probing.tasks import ProbingError

_OTHERWISE = "or give the corpus as CoNLL-U with its own tags and trees."


class Parser:
    def __init__(self, name: str, *, language: str) -> None:
        python = shlex.quote(sys.executable)
        try:
            import spacy
        except ImportError:
            raise ProbingError(
                f"Plain text must be parsed, and spaCy (the parsing extra) is not installed. Run {python} -m pip "
                f"install spacy and then {python} -m spacy download {name}, {_OTHERWISE}"
            ) from None
        # Given any other name, spaCy would import whichever package has it.
        if name not in spacy.util.get_installed_models() and not (Path(name) / "config.cfg").is_file():
            raise ProbingError(
                f"Plain text must be parsed, and the spaCy model {name} is not installed. "
                f"Run {python} -m spacy download {name}, {_OTHERWISE}"
            )
        try:
            self._pipeline = spacy.load(name, exclude=["ner", "lemmatizer"])
        except (OSError, ValueError, ImportError) as error:
            raise ProbingError(
                f"The spaCy model {name} cannot be loaded. Install it again, {_OTHERWISE}"
            ) from error
        if "parser" not in self._pipeline.pipe_names:
            raise ProbingError(f"The spaCy model {name} has no parser. Name one that has, {_OTHERWISE}")
        code = language.partition("-")[0].lower()
        if code and self._pipeline.lang not in (code, "xx"):
            raise ProbingError(
                f'The spaCy model {name} parses "{self._pipeline.lang}", but the corpus is in "{code}". '
                f"Name a model of that language, {_OTHERWISE}"
            )
        self.title = f"spaCy's {name} {self._pipeline.meta['version']}"

    def parse(self, texts: Sequence[Text]) -> Iterator[Text]:
        from spacy.tokens import Doc

        # Handed the tokens, spaCy cannot split a hashtag or a link its own way.
        unparsed = (Doc(self._pipeline.vocab, words=list(text.tokens)) for text in texts)
        for text, words in zip(texts, self._pipeline.pipe(unparsed, batch_size=128), strict=True):
            # spaCy counts words from 0, and makes a root its own head.
            heads = [0 if word.head.i == word.i else word.head.i + 1 for word in words]
            yield text._replace(
                tags=tuple(sys.intern(word.pos_) for word in words),
                inflections=tuple(sys.intern(f"{word.tag_} {word.morph}") for word in words),
                depth=tree_depth(heads),
            )
