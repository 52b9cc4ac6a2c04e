"""A model's files, from a folder or the hub, at one revision."""

import hashlib
import json
import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from huggingface_hub import errors, hf_hub_download, snapshot_download

from evaluation.pretrained.terms import ModelError

# Configuration, tokenizer and weights: no code and no pickles.
_PATTERNS = ["*.json", "*.jinja", "*.model", "*.tiktoken", "merges.txt", "vocab.txt", "model*.safetensors"]


class Source(NamedTuple):
    name: str
    folder: Path
    revision: str
    on_hub: bool


def locate(name: str, revision: str) -> Source:
    """Settle the revision, fetching only config.json so that an unusable model is refused early."""
    folder = Path(name)
    if os.path.isdir(name):  # noqa: PTH112 (pathlib raises on an over-long name, and takes "" for ".")
        if not (folder / "config.json").is_file():
            raise ModelError(f"{name} has no config.json; name a folder written by save_pretrained.")
        checksum = _checksum(folder)
        if revision and revision != checksum:
            raise ModelError(f"The files in {name} have changed since the run began; start a new run.")
        return Source(name, folder, checksum, on_hub=False)
    with _explaining(name, revision):
        folder = Path(hf_hub_download(name, "config.json", revision=revision or None)).parent
    return Source(name, folder, folder.name, on_hub=True)


def fetch_weights(source: Source) -> None:
    """Fill the source's folder. Left to transformers, a model without safetensors is sent for conversion."""
    if source.on_hub:
        with _explaining(source.name, source.revision):
            snapshot_download(
                source.name,
                revision=source.revision,
                allow_patterns=_PATTERNS,
                ignore_patterns=["*/*", "adapter*"],
            )
    index = source.folder / "model.safetensors.index.json"
    files = {"model.safetensors"}
    if index.is_file():
        files = set(json.loads(index.read_bytes())["weight_map"].values())
    if not all(file.endswith(".safetensors") and (source.folder / file).is_file() for file in files):
        raise ModelError(
            f"{source.name} has no complete safetensors weights, and other formats can run code when loaded; "
            "convert it or choose another model."
        )


@contextmanager
def _explaining(name: str, revision: str) -> Iterator[None]:
    try:
        yield
    except errors.GatedRepoError as error:
        raise ModelError(
            f"{name} is gated; accept its terms on huggingface.co and set HF_TOKEN where the worker runs."
        ) from error
    except errors.RevisionNotFoundError as error:
        raise ModelError(f'{name} has no revision "{revision}"; start a new run.') from error
    except errors.HFValidationError as error:
        raise ModelError(f'There is no model "{name}": it is neither a folder nor a hub name.') from error
    except errors.RemoteEntryNotFoundError as error:
        raise ModelError(
            f"{name} has no config.json on the hub; choose a model in transformers format."
        ) from error
    except Exception as error:
        # The hub's client wraps some refusals in the error that it also raises for a dead network.
        statuses = {_http_status(error), _http_status(error.__cause__)}
        if statuses & {401, 403, 404}:
            raise ModelError(
                f'There is no model "{name}" that this machine may read; check the name, '
                "and set HF_TOKEN if it is private."
            ) from error
        if isinstance(error, OSError) and error.errno:
            raise ModelError(
                f"{name} could not be downloaded ({error.strerror}); check the disk that HF_HOME names."
            ) from error
        raise ModelError(
            f"The hub could not be reached to download {name}; check the network, or name a folder instead."
        ) from error


def _http_status(error: BaseException | None) -> int:
    response = getattr(error, "response", None)
    return getattr(response, "status_code", 0)


def _checksum(folder: Path) -> str:
    whole = hashlib.sha256()
    try:
        paths = {path for pattern in _PATTERNS for path in folder.glob(pattern) if path.is_file()}
        for path in sorted(paths):
            stat = path.stat()
            digest = _digest(path.resolve(), stat.st_size, stat.st_mtime_ns, stat.st_ctime_ns)
            whole.update(path.name.encode() + digest)
    except OSError as error:
        raise ModelError(f"{error.filename} cannot be read ({error.strerror}).") from error
    return whole.hexdigest()


@lru_cache(maxsize=1024)
def _digest(path: Path, *_stamp: int) -> bytes:
    """Weights run to many gigabytes, so a file is read again only when its stamp changes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").digest()
