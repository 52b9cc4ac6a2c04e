"""A BERT vocabulary, from the hub, a model's folder or a file."""

import json
import os
from pathlib import Path

from huggingface_hub import errors, hf_hub_download

from annotate.reading.allowance import Allowance
from annotate.reading.json_rows import memory_to_parse
from evaluation.probing.lines import numbered_lines
from evaluation.probing.tasks import ProbingError

_FILES = ("tokenizer.json", "vocab.txt")
_ADVICE = "Name a BERT model's hub name or folder, or its tokenizer.json or vocab.txt."


def load_vocabulary(name: str) -> frozenset[str]:
    path = _locate(name)
    lines = [line for _, line in numbered_lines(path, name=name, language="", encoding="")]
    # No BERT vocabulary opens with a brace, and an upload has no ending to go by.
    if not lines or not lines[0].lstrip().startswith("{"):
        return frozenset(map(str.strip, lines))
    if memory_to_parse(lines) > Allowance.of(path).whole:
        raise ProbingError(f"{name} unpacks to more than any vocabulary does. {_ADVICE}")
    try:
        model = json.loads("\n".join(lines))["model"]
        # Other kinds of tokenizer list the pieces of words just as they list whole words.
        if model.get("continuing_subword_prefix") or model.get("type") == "WordLevel":
            return frozenset(model["vocab"])
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        pass
    raise ProbingError(f"{name} is not a WordPiece vocabulary. {_ADVICE}")


def _locate(name: str) -> Path:
    if not os.path.exists(name):  # noqa: PTH110 (pathlib raises on an over-long name, and takes "" for ".")
        return _download(name)
    for path in (Path(name), *(Path(name, file) for file in _FILES)):
        if path.is_file():
            return path
    raise ProbingError(f"{name} holds no vocabulary. {_ADVICE}")


def _download(name: str) -> Path:
    if name.endswith((".json", ".txt")):
        raise ProbingError(f"There is no file {name}. {_ADVICE}")
    for file in _FILES:
        try:
            return Path(hf_hub_download(name, file))
        except errors.RemoteEntryNotFoundError:
            continue
        except errors.HFValidationError as error:
            raise ProbingError(f'"{name}" is neither a file, a folder nor a hub name. {_ADVICE}') from error
        except Exception as error:
            # The hub's client raises one error for a dead network and for some refusals.
            raise ProbingError(
                f"The vocabulary of {name} could not be downloaded. Check the name and the network, "
                "set HF_TOKEN if the model is private, or name a tokenizer.json or vocab.txt on this machine."
            ) from error
    raise ProbingError(f"{name} has no vocabulary on the hub. {_ADVICE}")
