"""The dtypes that a model can run in, what is recorded of it, and how it is refused."""

from typing import TypedDict

from tercet.errors import TercetError

DTYPES = ("float32", "bfloat16", "float16")


class ModelDetails(TypedDict):
    """What was loaded, and how. Runs store it."""

    revision: str
    dtype: str
    device: str
    max_tokens: int
    versions: dict[str, str]  # by library


class ModelError(TercetError):
    """A model cannot be loaded or cannot run."""
