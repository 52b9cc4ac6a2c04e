"""The dtypes that a model can run in, and how a model is refused."""

from tercet.errors import TercetError

DTYPES = ("float32", "bfloat16", "float16")


class ModelError(TercetError):
    """A model cannot be loaded or cannot run."""
